package format

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// separate keeps two benchmarks of one name from being taken for two runs of
// one. Where they differ in a trait, that becomes a parameter.
func separate(cases []*report.Case, traits ...report.Trait) {
	for _, trait := range traits {
		if !varies(cases, trait) {
			continue
		}
		ids := make([]string, len(cases))
		first, shared := map[string]string{}, map[string]bool{}
		for i, c := range cases {
			if value := c.Trait(trait); value != "" {
				id := c.Undistinguished(trait).ID()
				ids[i] = id
				first[id] = cmp.Or(first[id], value)
				shared[id] = shared[id] || first[id] != value
			}
		}
		for i, c := range cases {
			if shared[ids[i]] {
				c.Distinguish(trait)
			}
		}
	}
}

func varies(cases []*report.Case, trait report.Trait) bool {
	first := ""
	return slices.ContainsFunc(cases, func(c *report.Case) bool {
		value := c.Trait(trait)
		first = cmp.Or(first, value)
		return value != "" && value != first
	})
}

// separateParts is separate for the files of one side. Their cases take over what the merged context cannot say.
func separateParts(parts []*report.Report) {
	var cases []*report.Case
	for _, part := range parts {
		for i := range part.Cases {
			cases = append(cases, &part.Cases[i])
		}
	}
	for _, trait := range report.Traits() {
		values := map[string]bool{}
		for _, part := range parts {
			values[part.Context.Trait(trait)] = true
		}
		delete(values, "")
		if len(values) < 2 {
			continue
		}
		for _, part := range parts {
			for i := range part.Cases {
				part.Cases[i].Tag(trait, part.Context.Trait(trait))
			}
		}
	}
	// Units that convert are pooled, so a unit separates only where one file has found that it must.
	separate(cases, slices.DeleteFunc(report.Traits(), func(t report.Trait) bool { return t == report.UnitTrait })...)
}

// keepWithSettings is keep for a case whose harness records settings, such as a JVM's arguments. They are not
// stored. Where a file has several cases of one name, those in which they differ become parameters.
func (s *resultSet) keepWithSettings(line int, c report.Case, settings map[string]string) {
	at := len(s.cases)
	s.keep(line, c)
	if len(s.cases) > at && s.hold(line, entrySize*len(settings)+mapSize(settings)) {
		s.findings[at] = finding{line, settings}
	}
}

// A finding is what a result set knows of a case beside the case itself.
type finding struct {
	line     int
	settings map[string]string
}

// tellApart gives each case of a set an identity of its own: by its traits, then by its settings, and only then by order.
func (s *resultSet) tellApart() {
	groups := map[string][]int{}
	var order []string
	for i := range s.cases {
		if id := s.cases[i].ID(); s.seen[id] > 1 {
			if groups[id] == nil {
				order = append(order, id)
			}
			groups[id] = append(groups[id], i)
		}
	}
	for _, id := range order {
		s.separateNamesakes(groups[id])
	}
	s.numberRepeats()
}

func (s *resultSet) separateNamesakes(group []int) {
	cases := make([]*report.Case, len(group))
	for k, i := range group {
		cases[k] = &s.cases[i]
	}
	separate(cases, report.ThreadsTrait, report.TargetTrait, report.CrateTrait)
	if !unitsConvert(cases) {
		separate(cases, report.UnitTrait)
	}
	for _, key := range slices.Sorted(maps.Keys(s.findings[group[0]].settings)) {
		ids := make([]string, len(cases))
		first, shared := map[string]string{}, map[string]bool{}
		for k, i := range group {
			id, value := cases[k].ID(), s.findings[i].settings[key]
			if _, known := first[id]; !known {
				first[id] = value
			}
			ids[k] = id
			shared[id] = shared[id] || first[id] != value
		}
		for k, i := range group {
			_, taken := cases[k].Params[key]
			if value := s.findings[i].settings[key]; shared[ids[k]] && value != "" && !taken {
				s.checkNames(s.findings[i].line, value)
				cases[k].Params = with(maps.Clone(cases[k].Params), key, value)
			}
		}
	}
}

func unitsConvert(cases []*report.Case) bool {
	first := ""
	return !slices.ContainsFunc(cases, func(c *report.Case) bool {
		unit := c.Trait(report.UnitTrait)
		first = cmp.Or(first, unit)
		_, converts := units.Convert(unit, first)
		return unit != "" && !converts
	})
}

// numberRepeats is the last resort, for cases that nothing in the file tells apart.
func (s *resultSet) numberRepeats() {
	clear(s.seen)
	for i := range s.cases {
		c := &s.cases[i]
		id, name := c.ID(), c.Name
		for first := id; s.seen[id] > 0; id = c.ID() {
			s.seen[first]++
			c.Name = name + "#" + strconv.Itoa(s.seen[first])
		}
		s.seen[id] = 1
		if c.Name != name {
			s.warn(report.Assumed, s.findings[i].line,
				"the name %q is repeated, and is %q here; repeats are matched by their order", name, c.Name)
		}
	}
}
