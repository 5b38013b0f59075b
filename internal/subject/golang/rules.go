package golang

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
)

// rulesFor returns the rules for one package. The first matches everything, and has the counts of --cpu.
func (s *Subject) rulesFor(group string) job.Rules {
	rules := job.Rules{{CPU: s.CPU}}
	if len(s.CPU) == 0 {
		rules[0].CPU = []int{0} // whatever the Go runtime picks
	}
	for _, r := range s.Rules.For(group) {
		// Two ways to ask for one count would give two cases one identity.
		if slices.Contains(r.CPU, s.defaultCPU) && len(s.CPU) == 0 {
			r.CPU = append(without(r.CPU, s.defaultCPU), 0)
		}
		rules = append(rules, r)
	}
	return rules
}

// notExcluded returns the benchmark functions of a package that the settings do not exclude.
func (s *Subject) notExcluded(group string, functions []string) []string {
	rules := s.Rules.For(group)
	return filter(functions, func(function string) bool { return !rules.Of(caseName(function)).Exclude })
}

// cpuCounts returns each number of CPUs that some rule asks for, in rising order.
func cpuCounts(rules ...job.Rule) (counts []int) {
	for _, r := range rules {
		counts = append(counts, r.CPU...)
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// params are those in the identity of a case.
func (s *Subject) params(cpu int, variant string) map[string]string {
	params := map[string]string{"cpu": strconv.Itoa(cmp.Or(cpu, s.defaultCPU))}
	if variant != "" {
		params["variant"] = variant
	}
	return params
}

// applyRules completes a description for the suite that runs with the given CPU count.
func applyRules(rules job.Rules, d gosuite.Description, cpu int) gosuite.Description {
	r := rules.Of(d.Name)
	d.Exclude = d.Exclude || r.Exclude
	d.Iterations, d.Method = r.Iterations, r.Method
	if !slices.Contains(r.CPU, cpu) {
		// Another suite measures it. This one enters it only if a rule may give a sub-benchmark this count.
		d.ParentOnly, d.Elsewhere = true, true
		leadsBelow := func(r job.Rule) bool { return slices.Contains(r.CPU, cpu) && glob.Below(r.Name, d.Name) }
		d.Exclude = d.Exclude || !slices.ContainsFunc(rules, leadsBelow)
	}
	return d
}
