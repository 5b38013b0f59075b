package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestMatchPrinted(t *testing.T) {
	// A name such as "Cart:add" has a group.
	side := func(format, texts string) *report.Report {
		r := matchSide(format, 1, texts)
		for i := range r.Cases {
			if group, name, ok := strings.Cut(r.Cases[i].Name, ":"); ok {
				r.Cases[i].Group, r.Cases[i].Name = group, name
			}
		}
		return r
	}
	for name, c := range map[string]struct{ format, base, head, want string }{
		"no package":       {"jmh-text", "Cart:a n=1, Cart:a n=2", "shop.Cart:a n=2, shop.Cart:a n=1", "21 12"},
		"initials":         {"jmh-text", "s.Cart:a, t.Cart:a", "org.till.Cart:a, org.shop.Cart:a", "21 12"},
		"another class":    {"jmh-text", "Cart:a", "shop.GoCart:a", "-1 1-"},
		"a new parameter":  {"jmh-text", "Cart:a", "shop.Cart:a n=1", "-1 1-"},
		"other threads":    {"jmh-text", "Cart:a 2threads", "shop.Cart:a 4threads", "-1 1-"},
		"no module":        {"pytest-benchmark-text", "a", "x.py:a", "11"},
		"two modules":      {"pytest-benchmark-text", "a", "x.py:a, y.py:a", "-1 -2 1-"},
		"no type":          {"benchmarkdotnet-text", "A", "Shop.Cart:A", "11"},
		"Markdown":         {"benchmarkdotnet-markdown", "A", "Shop.Cart:A", "11"},
		"no parameters":    {"hyperfine-text", "a", "a n=1", "11"},
		"a command fails":  {"hyperfine-text", "a", "a n=1 exit_status=1", "1!"},
		"nothing left out": {"jmh", "Cart:a", "shop.Cart:a", "-1 1-"},
	} {
		base, head := side(c.format, c.base), side("json", c.head)
		matches, notes := match(base, head, Options{})
		if got := matchOutline(base, head, matches); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if noted := strings.Contains(fmt.Sprint(notes), "by their names"); noted == strings.Contains(c.want, "-") {
			t.Errorf("%s: the notes are %v", name, notes)
		}
	}
}
