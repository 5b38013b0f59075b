package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLoosened(t *testing.T) {
	load := func(text string) File {
		path := filepath.Join(t.TempDir(), "tare.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := Load(path, nil)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	const section = "[[benchmark]]\nname = 'A'\n"
	for _, c := range []struct{ base, head, want string }{
		{"", `threshold = "50%"`, "raises the threshold from 2% to 50%"},
		{`tolerance = "5%"`, "", "raises the tolerance from 5% to 10%"},
		{"", `fail_on = "failed"`, "no longer fails on worse, unmeasured"},
		{"", `bench = "Fast"`, "changes what is measured, with bench = Fast"},
		{`pkg = ["./a", "./b"]`, `pkg = ["./a"]`, "changes what is measured, with pkg = ./a"},
		{`cpu = [1, 4]`, "", "drops the key cpu"},
		{"", section + "exclude = true", "excludes A"},
		{"", section + `threshold = "9%"`, "raises the threshold of A from 2% to 9%"},
		{section + `threshold = "1%"`, "", "raises the threshold of A from 1% to 2%"},
		{"", "[metric.time]\ndirection = 'none'", "changes the direction of time"},
		{"", "[metric.memory]\nfloor = 4096", "raises the floor of memory to 4096"},
		{"[variant.purego]\ntags = ['purego']", "", "drops the variant purego"},

		{"", "threshold = '1%'\nbudget = '5m'", ""},
		{`fail_on = "none"`, "", ""},
		{`bench = "Fast"`, "", ""},
		{`pkg = ["./a"]`, `pkg = ["./a", "./b"]`, ""},
		{section + "exclude = true", section + "exclude = true\nmethod = 'in_turn'", ""},
		{"", "[metric.hits]\ndirection = 'higher'", ""},
	} {
		if got := strings.Join(Loosened(load(c.base), load(c.head)), "; "); got != c.want {
			t.Errorf("from %q to %q: got %q, want %q", c.base, c.head, got, c.want)
		}
	}
}
