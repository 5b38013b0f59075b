package job

import (
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
)

func TestBuildingShowsNoBudget(t *testing.T) {
	var last Progress
	j := New(Settings{Progress: func(p Progress) { last = p }})
	for activity, want := range map[engine.Activity]time.Duration{engine.Building: 0, engine.Sampling: time.Minute} {
		j.showProgress(engine.Progress{Activity: activity, Left: time.Minute})
		if last.Left != want {
			t.Errorf("%s shows %v of the budget, want %v", activity, last.Left, want)
		}
	}
}
