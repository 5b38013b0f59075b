package golang

import (
	"slices"

	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
)

// rulesFor returns the rules for one package. The first matches everything, and has the counts of --cpu.
func (j *Subject) rulesFor(group string) job.Rules {
	rules := job.Rules{{CPU: j.CPU}}
	if len(j.CPU) == 0 {
		rules[0].CPU = []int{0} // whatever the Go runtime picks
	}
	for _, r := range j.Rules.For(group) {
		// Two ways to ask for one count would give two cases one identity.
		if slices.Contains(r.CPU, j.defaultCPU) && len(j.CPU) == 0 {
			r.CPU = append(slices.DeleteFunc(slices.Clone(r.CPU), func(n int) bool { return n == j.defaultCPU }), 0)
		}
		rules = append(rules, r)
	}
	return rules
}

func cpuCounts(rules job.Rules) []int {
	var counts []int
	for _, r := range rules {
		counts = append(counts, r.CPU...)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// applyRules completes a description for the suite that runs with the given CPU count.
func applyRules(rules job.Rules, d gosuite.Description, cpu int) gosuite.Description {
	r := rules.Of(d.Name)
	d.Exclude, d.Iterations, d.Method = d.Exclude || r.Exclude, r.Iterations, r.Method
	if !slices.Contains(r.CPU, cpu) {
		d.ParentOnly, d.Elsewhere = true, true
		d.Exclude = d.Exclude || !slices.ContainsFunc(rules, func(r job.Rule) bool { return slices.Contains(r.CPU, cpu) && glob.Below(r.Name, d.Name) })
	}
	return d
}
