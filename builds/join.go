package builds

import (
	"iter"
	"maps"
	"slices"
	"strconv"
)

// joinTests yields each test of two cubes with its rows on both sides, sorted by test.
func joinTests(before, after Facts) iter.Seq[TestFacts] {
	sizes := familySizes{}
	sizes.add(before.Cases)
	sizes.add(after.Cases)
	if len(sizes) == 0 {
		return joinByName(before, after)
	}
	early, late := sizes.namesakes(before), sizes.namesakes(after)
	var tests, gone []TestFacts
	for _, family := range slices.SortedFunc(maps.Keys(sizes), Test.compare) {
		partners := match(early[family], late[family])
		paired := map[*namesake]bool{}
		for _, c := range late[family] {
			test := TestFacts{Test: c.Test, Candidate: c.facts}
			if partner := partners[c]; partner != nil {
				test.Baseline = partner.facts
				paired[partner] = true
			}
			tests = append(tests, test)
		}
		for _, c := range early[family] {
			if !paired[c] {
				gone = append(gone, TestFacts{Test: c.Test, Baseline: c.facts})
			}
		}
	}
	// The candidate's names come first in line.
	tests = slices.Concat(slices.Collect(joinByName(sizes.others(before), sizes.others(after))), tests, gone)
	names := distinctNames{}
	for i := range tests {
		tests[i].Test = names.claim(tests[i].Test)
	}
	slices.SortFunc(tests, func(a, b TestFacts) int { return a.compare(b.Test) })
	return slices.Values(tests)
}

func joinByName(before, after Facts) iter.Seq[TestFacts] {
	return func(yield func(TestFacts) bool) {
		for len(before.Cases)+len(after.Cases) > 0 {
			var test Test
			if len(after.Cases) == 0 || len(before.Cases) > 0 && before.Cases[0].compare(after.Cases[0].Test) < 0 {
				test = before.Cases[0].Test
			} else {
				test = after.Cases[0].Test
			}
			if !yield(TestFacts{test, before.take(test), after.take(test)}) {
				return
			}
		}
	}
}

// others returns the facts of the cases that are in none of the families.
func (s familySizes) others(f Facts) (rest Facts) {
	for len(f.Cases) > 0 {
		c := f.Cases[0]
		rows := f.take(c.Test)
		if s[c.family()] == 0 {
			rest.Cases = append(rest.Cases, c)
			rest.Actions = append(rest.Actions, rows.Actions...)
			rest.Asserts = append(rest.Asserts, rows.Asserts...)
			rest.Telemetry = append(rest.Telemetry, rows.Telemetry...)
		}
	}
	return rest
}

// distinctNames counts how often each name was asked for. Two builds may give one label to different tests.
type distinctNames map[Test]int

// claim returns the name, with a number if it is taken.
func (d distinctNames) claim(t Test) Test {
	for d[t]++; d[t] > 1; d[t]++ {
		t.Item += " [#" + strconv.Itoa(d[t]) + "]"
	}
	return t
}
