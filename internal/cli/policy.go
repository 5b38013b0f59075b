package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/settings"
)

// policyFlags say how results are judged.
type policyFlags struct {
	compare.Policy
	failOn  choicesValue
	accept  string
	compare compare.Options
}

func (f *policyFlags) declare(flags *pflag.FlagSet, failOn string) {
	f.Threshold = compare.DefaultThreshold
	verdicts := []string{"worse", "failed", "unmeasured", "unsure", "skipped", "added", "removed", "none"}
	f.failOn = choicesValue{what: "verdict", many: true, allowed: verdicts}
	flags.Var((*percentValue)(&f.Threshold), "threshold", "the smallest change that counts as worse or better")
	f.Tolerance = compare.DefaultTolerance
	flags.Var((*percentValue)(&f.Tolerance), "tolerance",
		"the largest slowdown that a run may fail to rule out, and still pass")
	flags.Var(&f.failOn, "fail-on", "`verdicts` that fail the gate: "+strings.Join(f.failOn.allowed, ", ")+" (default "+failOn+")")
	flags.StringVar(&f.accept, "accept", "", "let every slowdown pass the gate, for this `reason`")
}

// declareApart adds the flags for sides that were measured at different times.
func (f *policyFlags) declareApart(flags *pflag.FlagSet) {
	flags.BoolVar(&f.compare.Strict, "strict", false, "refuse to compare sides that do not have the same benchmarks")
	flags.Func("environment-override", "compare across runners, environments, CPUs or methods, for this `reason`", func(reason string) error {
		if f.compare.Override = reason; strings.TrimSpace(reason) == "" {
			return errors.New("it needs a reason")
		}
		return nil
	})
	flags.BoolVar(&f.BareThreshold, "bare-threshold", false,
		"judge results whose noise is unknown, such as single samples, by the threshold alone")
	declareStore(flags, new(string))
	f.MaxCV, f.MaxOutliers = 0.1, 0.1
	flags.Var((*percentValue)(&f.MaxCV), "max-cv", "note a side whose coefficient of variation is above this")
	flags.Var((*percentValue)(&f.MaxOutliers), "max-outliers", "note a side with a larger share of outliers than this")
}

// over returns the flags' policy with the file's rules.
func (f *policyFlags) over(file settings.File) (compare.Policy, error) {
	p := f.Policy
	p.Metrics, p.Thresholds, p.Accept = file.Policy.Metrics, file.Policy.Thresholds, file.Policy.Accept
	if reason := strings.TrimSpace(f.accept); reason != "" {
		p.Accept = append(p.Accept, compare.Acceptance{Reason: reason})
	}
	switch {
	case slices.Equal(f.failOn.chosen, []string{"none"}):
		p.FailOn = []compare.Verdict{}
	case slices.Contains(f.failOn.chosen, "none"):
		return p, errors.New("--fail-on none cannot be combined with verdicts")
	default:
		for _, verdict := range f.failOn.chosen {
			p.FailOn = append(p.FailOn, compare.Verdict(verdict))
		}
	}
	return p, nil
}
