package cli

import (
	"fmt"
	"slices"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
)

// policyFlagNames are the flags that a comparison is judged by, and that a saved analysis has answered already.
var policyFlagNames = []string{"threshold", "tolerance", "accept", "fail-on"}

// openAsTyped opens a saved document, and sees to it that no typed flag is ignored: an analysis
// takes another --fail-on, and refuses the rest. Those from the settings are for comparisons alone.
func openAsTyped(path string, policy compare.Policy, typed []string) (*compare.Analysis, error) {
	a, err := tare.Open(path, policy)
	if err != nil {
		return nil, err
	}
	holds := map[string]bool{
		"threshold": a.Policy.Threshold == policy.Threshold,
		"tolerance": a.Policy.Tolerance == policy.Tolerance,
		// The flag's own acceptance comes last.
		"accept":  len(policy.Accept) == 0 || slices.Contains(a.Policy.Accept, policy.Accept[len(policy.Accept)-1]),
		"fail-on": true,
	}
	for _, flag := range typed {
		if !holds[flag] {
			return nil, fmt.Errorf("%s is an analysis, which keeps its verdicts; give --%s to the command that makes it",
				path, flag)
		}
	}
	if slices.Contains(typed, "fail-on") {
		return a.WithFailOn(policy.FailOn)
	}
	return a, nil
}
