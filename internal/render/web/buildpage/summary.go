package buildpage

import (
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/units"
)

// A summary is a page's conclusion.
type summary struct {
	Headline string      `json:"headline"`
	Tone     string      `json:"tone"`
	Details  []string    `json:"details,omitempty"`
	Subjects [][2]string `json:"subjects,omitempty"`
	Groups   []group     `json:"groups,omitempty"`
	// Slower has all the tests of a pair that passed but took much longer, the largest loss first.
	Slower []builds.Test `json:"slower,omitempty"`
}

// A group is the tests that need attention for one reason.
type group struct {
	// Name is also the value of the filter that shows them all.
	Name  string    `json:"name"`
	Count int       `json:"count"`
	First []finding `json:"first"`
}

type finding struct {
	builds.Test
	Note string `json:"note"`
}

// mostNamed bounds the tests that a group names.
const mostNamed = 50

// A tally sorts tests into groups by name.
type tally map[string]group

func (t tally) add(name string, test builds.Test, note string) {
	g := t[name]
	if g.Name, g.Count = name, g.Count+1; len(g.First) < mostNamed {
		g.First = append(g.First, finding{test, note})
	}
	t[name] = g
}

// groups returns those of the named ones that have a test.
func (t tally) groups(names ...string) (found []group) {
	for _, name := range names {
		if g, ok := t[name]; ok {
			found = append(found, g)
		}
	}
	return found
}

// counts returns the likes of "3 fixed".
func (t tally) counts(names ...string) (texts []string) {
	for _, g := range t.groups(names...) {
		texts = append(texts, units.Grouped(g.Count)+" "+g.Name)
	}
	return texts
}

func headline(lead string, findings []string) string {
	return strings.ToUpper(lead[:1]) + lead[1:] + ": " + strings.Join(findings, ", ") + "."
}

func tone(bad, wary bool) string {
	switch {
	case bad:
		return "bad"
	case wary:
		return "wary"
	}
	return "good"
}

func subject(role string, b builds.Build) [2]string {
	parts := []string{b.ID}
	for _, key := range slices.Sorted(maps.Keys(b.Meta)) {
		parts = append(parts, key+"="+b.Meta[key])
	}
	return [2]string{role, render.Plain(strings.Join(parts, " · "))}
}

func count(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return units.Grouped(n) + " " + noun + "s"
}

// text is what shows without scripts.
func (s summary) text() string {
	lines := append([]string{s.Headline}, s.Details...)
	for _, subject := range s.Subjects {
		lines = append(lines, subject[0]+": "+subject[1])
	}
	for _, g := range s.Groups {
		lines = append(lines, "", g.Name+":")
		for _, f := range g.First {
			line := "  " + f.Item + " " + f.Name
			if f.Note != "" {
				line += " (" + f.Note + ")"
			}
			lines = append(lines, line)
		}
		if more := g.Count - len(g.First); more > 0 {
			lines = append(lines, "  and "+units.Grouped(more)+" more")
		}
	}
	lines = append(lines, "", "The tables and the plots need JavaScript. If they do not appear, save this file and open it from disk.")
	return render.Plain(strings.Join(lines, "\n"))
}
