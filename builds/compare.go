package builds

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	added   = "added"
	removed = "removed"
)

// Compare compares two builds. The result shares rows with the cubes.
func Compare(baseline, candidate *Cube, relations ...Relation) (*Comparison, error) {
	for _, c := range []*Cube{baseline, candidate} {
		if c.Build.ID == "" {
			return nil, refuse(codeMissingID, "a cube has no build.build_id")
		} else if err := c.check(); err != nil {
			return nil, refuse(codeCubeShape, "build %q: %v", c.Build.ID, err)
		}
	}
	if baseline.Build.ID == candidate.Build.ID {
		return nil, refuse(codeDuplicateID, "both cubes have the build_id %q", baseline.Build.ID)
	}
	return compareChecked(baseline, candidate, relations)
}

func compareChecked(baseline, candidate *Cube, relations []Relation) (c *Comparison, err error) {
	p := pairing{Comparison: &Comparison{K: ComparisonKind, V: Version, Builds: []Build{baseline.Build, candidate.Build}}}
	if p.Relations, err = settleRelations(relations, p.Builds); err != nil {
		return nil, err
	}
	for test := range joinTests(baseline.Facts, candidate.Facts) {
		p.add(test)
		if p.err != nil {
			break
		}
	}
	if err := cmp.Or(p.err, p.judgeDrifts()); err != nil {
		return nil, err
	}
	p.Measures = p.measures()
	p.fill()
	return p.Comparison, nil
}

// take removes the first case with its rows, if it is of that test.
func (f *Facts) take(t Test) *CaseFacts {
	if len(f.Cases) == 0 || f.Cases[0].Test != t {
		return nil
	}
	c := f.Cases[0]
	f.Cases = f.Cases[1:]
	return &CaseFacts{c.Status, takeRows(&f.Actions, c.ID), takeRows(&f.Asserts, c.ID), takeRows(&f.Telemetry, c.ID)}
}

func takeRows[R child](rows *[]R, id string) (taken []R) {
	n := 0
	for n < len(*rows) && (*rows)[n].owner() == id {
		n++
	}
	taken, *rows = (*rows)[:n:n], (*rows)[n:]
	return taken
}

// A pairing is a Comparison in the making.
type pairing struct {
	*Comparison
	// vectors holds both sides' samples for each of Tables.Drifts.
	vectors [][2][]Telemetry
	err     error
}

func (f *CaseFacts) status() Status {
	if f == nil {
		return Missing
	}
	return f.Status
}

func (s Status) ran() bool { return s == Pass || s == Fail }

// orMissing is a status in a table that knows no skips.
func (s Status) orMissing() Status {
	if s.ran() {
		return s
	}
	return Missing
}

func category(before, after Status) string {
	switch {
	case before == Missing:
		return added
	case after == Missing:
		return removed
	}
	return string(before) + "_to_" + string(after)
}

func (p *pairing) add(test TestFacts) {
	t, before, after := &p.Tables, test.Baseline.status(), test.Candidate.status()
	if !before.ran() && !after.ran() {
		return
	}
	row := StatusChange{test.Test, before.orMissing(), after.orMissing(), category(before.orMissing(), after.orMissing())}
	t.Statuses = append(t.Statuses, row)
	if before == Skip || after == Skip {
		t.Skips = append(t.Skips, StatusChange{test.Test, before, after, category(before, after)})
	}
	worthKeeping := before != Pass || after != Pass
	if before.ran() && after.ran() {
		failures, metrics := p.addFailures(test), p.addMetrics(test)
		worthKeeping = worthKeeping || failures || metrics
	} else {
		t.MissingOrAdded = append(t.MissingOrAdded, Presence{test.Test, row.Category})
	}
	if worthKeeping {
		p.Facts = append(p.Facts, test)
	}
}

// addFailures reports whether it added a row.
func (p *pairing) addFailures(test TestFacts) bool {
	type way struct{ action, kind string }
	var asserts [2]int
	actions, ways := map[string][2]int{}, map[way][2]int{}
	for side, facts := range []*CaseFacts{test.Baseline, test.Candidate} {
		for _, a := range facts.Asserts {
			asserts[side] += count(a.Status == Fail)
		}
		for _, a := range facts.Actions {
			if a.Status == Fail {
				tally(actions, a.Name, side)
				tally(ways, way{a.Name, cmp.Or(a.FailKind, "unknown")}, side)
			}
		}
	}
	t := &p.Tables
	had := len(t.Asserts) + len(t.FailKinds)
	if f := failures(asserts); f.Delta != 0 {
		t.Asserts = append(t.Asserts, AssertChange{test.Test, f})
	}
	if len(actions) > 0 {
		for _, action := range slices.Sorted(maps.Keys(actions)) {
			if f := failures(actions[action]); f.Delta != 0 {
				t.Actions = append(t.Actions, ActionChange{test.Test, action, f})
			}
		}
		for _, w := range slices.SortedFunc(maps.Keys(ways), func(a, b way) int {
			return cmp.Or(strings.Compare(a.action, b.action), strings.Compare(a.kind, b.kind))
		}) {
			if f := failures(ways[w]); f.Delta != 0 {
				t.FailKinds = append(t.FailKinds, FailKindChange{test.Test, w.action, w.kind, f})
			}
		}
	}
	// An action's count cannot change unless that of one of its kinds does.
	return len(t.Asserts)+len(t.FailKinds) > had
}

func tally[K comparable](counts map[K][2]int, key K, side int) {
	both := counts[key]
	both[side]++
	counts[key] = both
}

func failures(n [2]int) Failures { return Failures{n[0], n[1], n[1] - n[0]} }

// fill makes what is absent empty, so that JSON has no null in its place.
func (c *Comparison) fill() {
	t := &c.Tables
	fill(&t.Statuses)
	fill(&t.Actions)
	fill(&t.Metrics)
	fill(&t.MissingOrAdded)
	fill(&t.Asserts)
	fill(&t.FailKinds)
	fill(&t.Drifts)
	fill(&t.Units)
	fill(&t.Skips)
	fill(&c.Facts)
	fillMeta(c.Builds)
}

func fill[R any](rows *[]R) {
	if *rows == nil {
		*rows = []R{}
	}
}

func fillMeta(builds []Build) {
	for i := range builds {
		if builds[i].Meta == nil {
			builds[i].Meta = map[string]string{}
		}
	}
}
