package tare

import (
	"fmt"
	"math"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

// Progress is the state of a run.
type Progress struct {
	// Stage is "preparing" and "analysing", and then, in any order, "building", "exploring"
	// and "measuring" in AB or "running" in Run. Cover has "covering".
	Stage string
	// Done and Total count the cases that are known so far, and in Run the processes.
	Done, Total int
	// Current names what is being worked on.
	Current string
	// Left is what remains of the budget, once that has started. It is 0 while building.
	Left time.Duration

	// Each of these is for the user to see at once. If one is set, the other fields are empty.
	// Notice is the budget, and Finding a case that has just proved worse or better, or has failed.
	Warning, Notice string
	Finding         *compare.Case
}

func (j *job) observer() engine.Observer {
	return engine.Observer{
		Progress: j.measuring,
		Planned:  j.announcePlan,
		Found:    func(c compare.Case) { j.Progress(Progress{Finding: &c}) },
	}
}

func (j *job) measuring(p engine.Progress) {
	state := Progress{Stage: string(p.Activity), Done: p.Done, Total: p.Total, Current: p.Current}
	// The budget does not pay for builds, so it must not seem to run down during one.
	if p.Activity != engine.Building {
		state.Left = max(0, p.Left)
	}
	j.Progress(state)
}

func (j *job) announcePlan(p engine.Plan) {
	expected := p.Expected.Round(time.Second)
	if p.Fits() {
		j.Progress(Progress{Notice: fmt.Sprintf("the budget is %v, for a plan of about %v; top-level benchmarks: %d",
			p.Budget, max(time.Second, expected), p.Benchmarks)})
		return
	}
	// A plan's cost is a rough figure, so leave some room.
	needed := p.Expected * 3 / 2
	shards := int(math.Ceil(float64(needed)/float64(p.Budget))) * max(1, j.Shards)
	j.Progress(Progress{Warning: fmt.Sprintf(
		"the plan needs about %v, and the budget is %v, so the run may end inconclusive. "+
			"It would fit with --budget %v, or in %d shards (--shard I/%[4]d); --pkg and --bench narrow it",
		expected, p.Budget, (needed + time.Minute).Truncate(time.Minute), shards)})
}
