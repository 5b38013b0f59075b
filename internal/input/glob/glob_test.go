package glob

import "testing"

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		match         func(pattern, text string) bool
		pattern, text string
		want          bool
	}{
		{Name, "Decode", "Decode/big", true},
		{Name, "BenchmarkDecode", "Decode", true},
		{Name, "Decode", "DecodeAll", false},
		{Name, "*/k=(x+y)", "Sum/k=(x+y)", true},
		{Name, "a.c", "abc", false},
		{Name, "a*a", "a", false},
		{Group, "codec", "example.org/m/codec", true},
		{Group, "codec", "example.org/m/fastcodec", false},
		{Group, "./codec/...", "example.org/m/codec", true},
		{Group, "./codec/...", "example.org/m/codec/json", true},
		{Group, "./...", "m", true},
		{Below, "Decode/big", "Decode", true},
		{Below, "*/big", "Decode", true},
		{Below, "Decode", "Decode", false},
		{Below, "Encode/*", "Decode", false},
	} {
		if got := c.match(c.pattern, c.text); got != c.want {
			t.Errorf("%q on %q: %v", c.pattern, c.text, got)
		}
	}
}
