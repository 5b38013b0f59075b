package job

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/report"
)

// A Rule sets how some benchmarks are measured, as tare.Rule describes it.
type Rule struct {
	Group, Name string
	Exclude     bool
	CPU         []int
	Iterations  int
	Method      report.MethodName
}

// Rules apply in order, so later ones override earlier ones.
type Rules []Rule

// For returns the rules that match a group.
func (rules Rules) For(group string) Rules {
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return !glob.Group(r.Group, group) })
}

// Of merges the rules that match a benchmark's name, whatever their group.
func (rules Rules) Of(name string) (merged Rule) {
	for _, r := range rules {
		if !glob.Name(r.Name, name) {
			continue
		}
		merged.Exclude = merged.Exclude || r.Exclude
		merged.Iterations = cmp.Or(r.Iterations, merged.Iterations)
		merged.Method = cmp.Or(r.Method, merged.Method)
		if len(r.CPU) > 0 {
			merged.CPU = r.CPU
		}
	}
	return merged
}

// Excludes reports whether the rules leave a benchmark out.
func (j *Job) Excludes(group, name string) bool { return j.Rules.For(group).Of(name).Exclude }

// MeasuresOnlySome reports a run that cannot know of all the project's benchmarks.
func (j *Job) MeasuresOnlySome() bool { return j.Bench != "." || j.Shards > 0 || j.Scope.Partial }

// noteIdleRules points out settings that had no effect, which is often a typing mistake.
func (j *Job) noteIdleRules(a *compare.Analysis) {
	if j.MeasuresOnlySome() || a.Summary.Counts[compare.Unmeasured] > 0 {
		return
	}
	check := func(group, name string) {
		matches := func(c compare.Case) bool {
			// The sub-benchmarks of one that was not run are not known.
			mayMatchBelow := c.Verdict == compare.Unaffected && glob.Below(name, c.Name)
			return glob.Group(group, c.Group) && (glob.Name(name, c.Name) || mayMatchBelow)
		}
		if !slices.ContainsFunc(a.Cases, matches) {
			j.Note(report.NoEffect, "the settings for %q match no benchmark of this run",
				strings.TrimSpace(group+" "+name))
		}
	}
	for _, r := range j.Rules {
		if !r.Exclude {
			check(r.Group, r.Name)
		}
	}
	for _, t := range j.Policy.Thresholds {
		check(t.Group, t.Name)
	}
	for _, accepted := range j.Policy.Accept {
		check(accepted.Group, accepted.Name)
	}
}
