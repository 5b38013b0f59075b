package job

import (
	"cmp"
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
// mustCompare is as in Scope.
func refuseEmptyPass(a *compare.Analysis, mustCompare string) error {
	err := whyNothingCompared(a, mustCompare)
	if err != nil {
		failGate(a, ErrNothingMeasured.Error())
	}
	return err
}

func whyNothingCompared(a *compare.Analysis, mustCompare string) error {
	some := func(has func(compare.Case) bool) bool { return slices.ContainsFunc(a.Cases, has) }
	first := func(verdict compare.Verdict) string {
		return a.Cases[slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Verdict == verdict })].ID
	}
	paired, counts := a.Design == compare.Paired, a.Summary.Counts
	// The benchmarks of a stored baseline are no result of this run.
	ownResult := func(c compare.Case) bool { return gaveResult(c) && (c.Head != nil || paired) }
	excused := func(c compare.Case) bool {
		skipsAlike := c.Verdict == compare.Skipped && !c.SkipsOnlyInHead()
		return c.Verdict == compare.Unaffected || skipsAlike && (c.Base != nil || paired)
	}
	switch {
	case some(wasCompared):
		return nil
	// The gate has failed on head's account, which is an answer.
	case !a.Gate.Passed && some(lostInHead):
		return nil
	case mustCompare != "" && some(ownResult):
		return fmt.Errorf("%w: %s", ErrNothingMeasured, mustCompare)
	case !some(onBoth) && counts[compare.Added] > 0 && counts[compare.Removed] > 0:
		return fmt.Errorf("%w: no benchmark is on both sides; base has %s, for one, and head %s",
			ErrNothingMeasured, first(compare.Removed), first(compare.Added))
	case counts[compare.Unsure] > 0:
		return fmt.Errorf("%w: the sides have no metric in common", ErrNothingMeasured)
	case some(ownResult), mustCompare == "" && !some(func(c compare.Case) bool { return !excused(c) }):
		return nil
	}
	return fmt.Errorf("%w: no benchmark gave a result", ErrNothingMeasured)
}

func onBoth(c compare.Case) bool { return c.Base != nil && c.Head != nil }

func wasCompared(c compare.Case) bool {
	return gaveResult(c) && slices.ContainsFunc(c.Metrics, func(m compare.Metric) bool { return m.Delta != nil })
}

func gaveResult(c compare.Case) bool {
	without := []compare.Verdict{compare.Failed, compare.Skipped, compare.Unmeasured}
	return len(c.Metrics) > 0 && !slices.Contains(without, c.Verdict)
}

// lostInHead reports a case that broke in head, or that both sides began and head did not finish.
func lostInHead(c compare.Case) bool {
	broke := c.Head != nil && c.Head.Status == report.Failed && !c.BrokenOnBothSides()
	return broke || onBoth(c) && len(c.Metrics) > 0 && !gaveResult(c)
}

// NothingSelected is the error of a job whose options select no benchmark.
func (j *Job) NothingSelected() error {
	byName := fmt.Sprintf("no benchmark that is not excluded matches --bench %q", j.Bench)
	return j.NothingToMeasure(cmp.Or(j.Scope.NothingSelected, byName))
}

// NothingToMeasure is the error of a job that has no benchmark, for the given reason.
func (j *Job) NothingToMeasure(why string) error {
	if len(j.loosened) > 0 {
		why += ". The change itself loosens the gate: " + strings.Join(j.loosened, "; ")
	}
	return fmt.Errorf("%w: %s", ErrNothingMeasured, why)
}
