package gosuite

import (
	"maps"
	"strings"
	"testing"
)

func TestPairNames(t *testing.T) {
	for _, c := range []struct{ what, base, head, want string }{
		{"a constant", "A/block=4096", "A/block=64", "A/block=4096>A/block=64"},
		{"in a parent", "A/n=8/x A/n=8/y", "A/n=9/x A/n=9/y", "A/n=8/x>A/n=9/x A/n=8/y>A/n=9/y"},
		{"among fixed sizes", "A/64 A/4096 A/65536", "A/64 A/16 A/65536", "A/4096>A/16"},
		{"with units, in a map's order", "A/8KiB A/4KiB", "A/512B A/1KiB", "A/4KiB>A/512B A/8KiB>A/1KiB"},
		{"a time", "A/wait_500ms A/none", "A/wait_1s A/none", "A/wait_500ms>A/wait_1s"},
		{"a word", "A/mode=fast A/size=1", "A/mode=safe A/size=1", "A/mode=fast>A/mode=safe"},
		{"a new spelling", "A/fast A/1 A/2", "A/Fast A/n=1 A/n=2", "A/fast>A/Fast A/1>A/n=1 A/2>A/n=2"},
		{"another word with the same number", "A/md5 A/crc", "A/rc5 A/crc", ""},
		{"an only child", "A/fast", "A/safe", "A/fast>A/safe"},
		{"a series that has shifted", "A/1 A/2 A/4", "A/2 A/4 A/8", ""},
		{"a series that has grown", "A/1 A/2", "A/1 A/2 A/4", ""},
		{"another entry of a list", "A/codec=json A/codec=gob", "A/codec=json A/codec=xml", ""},
		{"another top-level benchmark", "A/1", "B/2", ""},
	} {
		want := map[string]string{}
		for pair := range strings.FieldsSeq(c.want) {
			before, after, _ := strings.Cut(pair, ">")
			want[before] = after
		}
		if got := PairNames(strings.Fields(c.base), strings.Fields(c.head)); !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", c.what, got, want)
		}
	}
}
