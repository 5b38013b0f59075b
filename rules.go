package tare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
)

// ruleSet holds the rules for one package. The first matches everything.
type ruleSet []Rule

func (j *job) rulesFor(group string) ruleSet {
	rules := ruleSet{{CPU: j.CPU}}
	if len(j.CPU) == 0 {
		rules[0].CPU = []int{0} // whatever the Go runtime picks
	}
	for _, r := range j.Rules {
		if !glob.Group(r.Group, group) {
			continue
		}
		// Two ways to ask for one count would give two cases one identity.
		if slices.Contains(r.CPU, j.defaultCPU) && len(j.CPU) == 0 {
			r.CPU = append(slices.DeleteFunc(slices.Clone(r.CPU), func(n int) bool { return n == j.defaultCPU }), 0)
		}
		rules = append(rules, r)
	}
	return rules
}

// of merges the rules that match a benchmark.
func (rules ruleSet) of(name string) (merged Rule) {
	for _, r := range rules {
		if !glob.Name(r.Name, name) {
			continue
		}
		merged.Exclude = merged.Exclude || r.Exclude
		merged.Iterations, merged.Method = cmp.Or(r.Iterations, merged.Iterations), cmp.Or(r.Method, merged.Method)
		if len(r.CPU) > 0 {
			merged.CPU = r.CPU
		}
	}
	return merged
}

func (rules ruleSet) cpuCounts() []int {
	var counts []int
	for _, r := range rules {
		counts = append(counts, r.CPU...)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// apply completes a description for the suite that runs with the given CPU count.
func (rules ruleSet) apply(d gosuite.Description, cpu int) gosuite.Description {
	r := rules.of(d.Name)
	d.Exclude, d.Iterations, d.Method = d.Exclude || r.Exclude, r.Iterations, engine.Method(r.Method)
	if !slices.Contains(r.CPU, cpu) {
		d.ParentOnly, d.Elsewhere = true, true
		d.Exclude = d.Exclude || !slices.ContainsFunc(rules, func(r Rule) bool { return slices.Contains(r.CPU, cpu) && glob.Below(r.Name, d.Name) })
	}
	return d
}

// noteIdleRules points out settings that had no effect, which is often a typing
// mistake. A run on part of the benchmarks cannot tell.
func (j *job) noteIdleRules(a *compare.Analysis) {
	if j.Bench != "." || len(j.Versus)+len(j.Tags)+len(j.Commands)+j.Shards > 0 || !slices.Equal(j.Packages, []string{"./..."}) || a.Summary.Counts[compare.Unmeasured] > 0 {
		return
	}
	check := func(group, name string) {
		// The sub-benchmarks of one that was not run are not known.
		matches := func(c compare.Case) bool {
			return glob.Group(group, c.Group) && (glob.Name(name, c.Name) || c.Verdict == compare.Unaffected && glob.Below(name, c.Name))
		}
		if !slices.ContainsFunc(a.Cases, matches) {
			j.note(fmt.Sprintf("the settings for %q match no benchmark of this run", strings.TrimSpace(group+" "+name)))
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
