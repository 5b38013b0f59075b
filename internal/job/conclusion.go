package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/report"
)

// The gate's reasons that are not those of a single case.
const (
	stoppedEarly = "the run was stopped early"
	faultReason  = "a fault of the surroundings kept benchmarks from being compared"
)

// conclude adds the job's own facts to an analysis, and keeps it from passing on
// what it has not compared. stopped is why measuring ended early, if it did.
func (j *Job) conclude(a *compare.Analysis, outcome engine.Outcome, stopped error) error {
	j.noteIdleRules(a)
	j.noteLapsed(a)
	j.notePrecision(a, outcome.PrecisionBudget)
	j.recordExplainArguments(a)
	a.Notes.Add(j.Notes()...)
	a.Gate.Loosened = appendNew(a.Gate.Loosened, j.loosened...)
	a.Run = &compare.Run{
		Started: j.Started.UTC().Truncate(time.Second), Seconds: j.Seconds(),
		BudgetSeconds: cmp.Or(outcome.Budget, j.Budget).Seconds(), Seed: j.Seed,
		Benchmarks: outcome.Planned, Interrupted: stopped != nil,
	}
	if a.Design == compare.Paired {
		a.Run.FalseAlarmRate = j.share.rate()
		a.Run.Shard = j.share.shard
	}
	if stopped != nil {
		failGate(a, stoppedEarly)
		return stopped
	}
	faults := j.faults
	// A subject that has found a fault of the surroundings has read the same messages.
	if !errors.Is(errors.Join(faults...), surroundings.ErrFault) {
		faults = slices.Concat(FaultsIn(a.Cases, a.Design), faults)
	}
	if len(faults) > 0 {
		for _, fault := range faults {
			a.Run.Faults = append(a.Run.Faults, j.Blanker.Text(fault.Error()))
		}
		failGate(a, faultReason)
		return errors.Join(faults...)
	}
	if j.Shards > 0 {
		return nil // only the merge can tell whether anything was compared
	}
	return refuseEmptyPass(a, j.Scope.MustCompare)
}

// FaultsIn returns the faults of the surroundings that the messages of failed benchmarks show, one for each group.
func FaultsIn(cases []compare.Case, design compare.Design) (faults []error) {
	faulty := map[string]bool{}
	for _, c := range cases {
		for side, outcome := range []*compare.Outcome{c.Base, c.Head} {
			// A stored baseline's failures are not this machine's.
			stored := side == Base && design != compare.Paired
			if outcome == nil || c.Head == nil || outcome.Status != report.Failed || stored || faulty[c.Group] {
				continue
			}
			fault := surroundings.Find(outcome.Message)
			// Head may have broken a server of its own. That fails the gate as it is.
			if fault == nil || side == Head && errors.Is(fault, surroundings.ErrNetwork) {
				continue
			}
			faulty[c.Group] = true
			faults = append(faults, fmt.Errorf("%s could not run: %w", strings.TrimSpace(c.Group+" "+c.Name), fault))
		}
	}
	return faults
}

func failGate(a *compare.Analysis, reason string) {
	a.Gate.Passed = false
	a.Gate.Reasons = appendNew(a.Gate.Reasons, reason)
}
