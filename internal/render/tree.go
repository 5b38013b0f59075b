package render

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// addNested adds cases under the headings of their suites.
func (t *table) addNested(d *digest, entries []entry, level detail) {
	for _, e := range gather(entries) {
		suites, rest := suitesOf(e.Case)
		if len(suites) == 0 {
			t.open(nil)
			t.add(d, e, e.name(), level)
			continue
		}
		t.open(slices.Concat([]string{e.prefix + suites[0]}, suites[1:]))
		t.add(d, e, rest+e.params, level)
	}
}

// suitesOf returns a case's suites, and what is left of its name.
func suitesOf(c *compare.Case) (suites []string, rest string) {
	rest = c.Name
	for i, suite := range c.Suites {
		inner, ok := strings.CutPrefix(rest, suite+"/")
		if !ok {
			return c.Suites[:i], rest
		}
		rest = inner
	}
	return c.Suites, rest
}

// gather moves each case up to the others of its suite. Those that need
// attention stay ahead of all the rest, and so may repeat a suite's heading.
func gather(entries []entry) []entry {
	if !slices.ContainsFunc(entries, func(e entry) bool { return len(e.Suites) > 0 }) {
		return entries
	}
	type placed struct {
		entry
		// places has the position of the first case in each of its suites, and then its own.
		places []int
	}
	all := make([]placed, len(entries))
	firsts := map[string]int{}
	for i, e := range entries {
		key := e.Group
		if e.standing <= excused {
			key += " urgent"
		}
		suites, _ := suitesOf(e.Case)
		for _, suite := range suites {
			key += " " + suite
			if _, ok := firsts[key]; !ok {
				firsts[key] = i
			}
			all[i].places = append(all[i].places, firsts[key])
		}
		all[i].entry = e
		all[i].places = append(all[i].places, i)
	}
	slices.SortFunc(all, func(x, y placed) int { return slices.Compare(x.places, y.places) })
	gathered := make([]entry, len(all))
	for i := range all {
		gathered[i] = all[i].entry
	}
	return gathered
}

// open adds the headings of the suites that the last case was not in.
func (t *table) open(suites []string) {
	shared := 0
	for shared < min(len(suites), len(t.suites)) && suites[shared] == t.suites[shared] {
		shared++
	}
	for depth := shared; depth < len(suites); depth++ {
		t.lines = append(t.lines, line{name: suites[depth], depth: depth, heading: true})
	}
	t.suites = suites
}
