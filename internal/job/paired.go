package job

import (
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// PairedOptions are those of the schedulers for commands and JARs.
func (j *Job) PairedOptions() measure.Options {
	return measure.Options{
		Budget: j.Budget, Seed: j.Seed, Cores: proc.Cores(), FalseAlarmRate: j.share.rate(), Undecided: j.undecided,
		Progress: func(p engine.Progress) {
			p.Activity = engine.Sampling
			j.showProgress(p)
		},
	}
}

func (j *Job) undecided(base, head report.Case) (undecided, suspect bool) {
	before, after := report.New(j.Sides[Base].Context, base), report.New(j.Sides[Head].Context, head)
	j.Blanker.Reports(before, after)
	c, err := compare.Compare(before, after, compare.Options{})
	if err != nil {
		return false, false
	}
	judged, standing := j.Policy.Assess(c.Cases[0])
	if undecided = standing.Undecided; j.Steer != nil {
		undecided = j.Steer(judged, undecided)
	}
	if !undecided {
		return false, judged.Verdict == compare.Worse || judged.Verdict == compare.Better
	}
	return true, standing.Suspect
}
