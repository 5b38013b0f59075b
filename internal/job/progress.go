package job

import (
	"fmt"
	"math"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

// A Stage is what a job is mainly doing. The engine's activities are stages too.
type Stage string

// The stages around measuring.
const (
	Preparing Stage = "preparing"
	Analysing Stage = "analysing"
	Building        = Stage(engine.Building)
	Covering  Stage = "covering"
	Profiling Stage = "profiling"
	Bisecting Stage = "bisecting"
)

// Progress is the state of a job, as tare.Progress describes it.
type Progress struct {
	Stage           Stage
	Done, Total     int
	Current         string
	Left            time.Duration
	Warning, Notice string
	Finding         *compare.Case
	Estimate        *engine.Estimate
}

func (j *Job) observer() engine.Observer {
	return engine.Observer{
		Progress:  j.showProgress,
		Planned:   j.announcePlan,
		Found:     func(c compare.Case) { j.Progress(Progress{Finding: &c}) },
		Imprecise: j.warnOfPrecision,
	}
}

func (j *Job) showProgress(p engine.Progress) {
	state := Progress{Stage: Stage(p.Activity), Done: p.Done, Total: p.Total, Current: p.Current, Estimate: p.Estimate}
	// The budget does not pay for builds, so it must not seem to run down during one.
	if p.Activity != engine.Building {
		state.Left = max(0, p.Left)
	}
	j.Progress(state)
}

func (j *Job) announcePlan(p engine.Plan) {
	expected := p.Expected.Round(time.Second)
	if p.Fits() {
		j.Progress(Progress{Notice: fmt.Sprintf("the budget is %v, for a plan of about %v; top-level benchmarks: %d",
			p.Budget, max(time.Second, expected), p.Benchmarks)})
		return
	}
	// A plan's cost is a rough figure, so leave some room.
	needed := p.Expected * 3 / 2
	// Each candidate gets only a part of --budget.
	needed *= time.Duration(max(1, j.Candidates))
	shards := int(math.Ceil(float64(needed)/float64(p.Budget))) * max(1, j.Shards)
	warning := fmt.Sprintf("the plan needs about %v, and the budget is %v, so the run may end inconclusive. "+
		"It would fit with --budget %v", expected, p.Budget, (needed + time.Minute).Truncate(time.Minute))
	if p.Benchmarks > 1 && j.Candidates == 0 {
		warning += fmt.Sprintf(", or in %d shards (--shard I/%[1]d); --bench narrows it", shards)
	}
	j.Progress(Progress{Warning: warning})
}
