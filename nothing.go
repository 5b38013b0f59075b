package tare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// ErrNothingMeasured is a job that has no result to pass a change by.
var ErrNothingMeasured = errors.New("nothing was measured")

// refuseEmptyPass is the one rule, for every job, on an analysis that compares
// nothing. It fails the gate and returns why, unless there was nothing to compare.
// oneSided is the error if the sides were named as two, so that there had to be something.
func refuseEmptyPass(a *compare.Analysis, oneSided error) error {
	err := whyNothingCompared(a, oneSided)
	if err != nil {
		failGate(a, ErrNothingMeasured.Error())
	}
	return err
}

func whyNothingCompared(a *compare.Analysis, oneSided error) error {
	some := func(has func(compare.Case) bool) bool { return slices.ContainsFunc(a.Cases, has) }
	first := func(verdict compare.Verdict) string {
		return a.Cases[slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Verdict == verdict })].ID
	}
	paired, counts := a.Design == compare.Paired, a.Summary.Counts
	// The benchmarks of a stored baseline are no result of this run.
	ownResult := func(c compare.Case) bool { return gaveResult(c) && (c.Head != nil || paired) }
	excused := func(c compare.Case) bool {
		return c.Verdict == compare.Unaffected || c.Verdict == compare.Skipped && !c.SkipsOnlyInHead() && (c.Base != nil || paired)
	}
	switch {
	case some(wasCompared):
		return nil
	// The gate has failed on head's account, which is an answer.
	case !a.Gate.Passed && some(func(c compare.Case) bool { return brokeInHead(c) || onBoth(c) && len(c.Metrics) > 0 && !gaveResult(c) }):
		return nil
	case oneSided != nil && some(ownResult):
		return oneSided
	case !some(onBoth) && counts[compare.Added] > 0 && counts[compare.Removed] > 0:
		return fmt.Errorf("%w: no benchmark is on both sides; base has %s, for one, and head %s", ErrNothingMeasured, first(compare.Removed), first(compare.Added))
	case counts[compare.Unsure] > 0:
		return fmt.Errorf("%w: the sides have no metric in common", ErrNothingMeasured)
	case some(ownResult), oneSided == nil && !some(func(c compare.Case) bool { return !excused(c) }):
		return nil
	}
	return fmt.Errorf("%w: no benchmark gave a result", ErrNothingMeasured)
}

func onBoth(c compare.Case) bool { return c.Base != nil && c.Head != nil }

func wasCompared(c compare.Case) bool {
	return gaveResult(c) && slices.ContainsFunc(c.Metrics, func(m compare.Metric) bool { return m.Delta != nil })
}

func gaveResult(c compare.Case) bool {
	return len(c.Metrics) > 0 && !slices.Contains([]compare.Verdict{compare.Failed, compare.Skipped, compare.Unmeasured}, c.Verdict)
}

func brokeInHead(c compare.Case) bool {
	return c.Head != nil && c.Head.Status == report.Failed && !c.BrokenOnBothSides()
}

// oneSided is the error for a run that compares nothing, if its sides were named as two.
func (j *job) oneSided() error {
	if len(j.Versus) > 0 {
		return fmt.Errorf("%w: no benchmark comes as both %q and %q", ErrNothingMeasured, j.Versus[0], j.Versus[1])
	}
	if slices.ContainsFunc(j.Commands, Command.twoLines) {
		return fmt.Errorf("%w: no benchmark has a result from both commands", ErrNothingMeasured)
	}
	return nil
}

func (j *job) nothingSelected() error {
	why := fmt.Sprintf("no benchmark that is not excluded matches --bench %q", j.Bench)
	if len(j.Versus) > 0 {
		why = fmt.Sprintf("no benchmark has %q or %q as a part of its name", j.Versus[0], j.Versus[1])
	} else if len(j.Tags) > 0 {
		why = fmt.Sprintf("no benchmark matches both --bench %q and --tag %s", j.Bench, strings.Join(j.Tags, ","))
	}
	return j.nothingToMeasure(why)
}

func (j *job) nothingToMeasure(why string) error {
	if len(j.loosened) > 0 {
		why += ". The change itself loosens the gate: " + strings.Join(j.loosened, "; ")
	}
	return fmt.Errorf("%w: %s", ErrNothingMeasured, why)
}
