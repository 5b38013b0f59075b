package job

import (
	"context"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
)

// recordExplainArguments lets each worse verdict be shown with its tare explain command.
func (j *Job) recordExplainArguments(a *compare.Analysis) {
	if j.Scope.ExplainArguments != nil && !j.Alone() {
		a.Head.Provenance.Set(report.ArgumentsKey, cmdline.Line(j.Scope.ExplainArguments()...))
	}
}

// Profile has the engine take rounds of the suites for as long as steer asks for them, and ctx lasts.
// It gives no verdicts, so it announces none, and its progress counts down to the given end.
func (j *Job) Profile(ctx context.Context, suites []engine.Suite, steer func(compare.Case) bool, end time.Time) error {
	// The rounds that steer insists on may be slow. Each call has its timeout, so this is only a last resort.
	const overtime = time.Hour
	opts := j.engineOptions()
	opts.Budget = time.Until(end) + overtime
	opts.Steer = func(c compare.Case, _ bool) bool { return steer(c) }
	opts.Observer = engine.Observer{Progress: func(p engine.Progress) {
		left := max(0, time.Until(end))
		j.Progress(Progress{Stage: Profiling, Done: p.Done, Total: p.Total, Current: p.Current, Left: left})
	}}
	_, err := engine.Run(ctx, suites, opts)
	return err
}
