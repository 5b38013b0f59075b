package job

import (
	"context"

	"github.com/tare-bench/tare/internal/engine"
)

// Survey has the engine survey the suites of a job whose sides are the same code, and remembers their costs.
// looksNoisy is as in engine.SurveyOptions.
func (j *Job) Survey(
	ctx context.Context, suites []engine.Suite, looksNoisy func(engine.Reading) bool,
) (engine.Findings, error) {
	opts := engine.SurveyOptions{Options: j.engineOptions(), Timeout: j.Timeout, LooksNoisy: looksNoisy}
	opts.Observer.Progress = func(p engine.Progress) {
		// A survey decides no case, and its estimates are of a change that is not there.
		j.showProgress(engine.Progress{Activity: p.Activity, Current: p.Current, Left: p.Left})
	}
	findings, err := engine.Survey(ctx, suites, opts)
	if err == nil && ctx.Err() == nil {
		j.saveCosts(engine.Outcome{Costs: findings.Costs})
	}
	return findings, err
}
