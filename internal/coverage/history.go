package coverage

import (
	"context"
	"errors"
	"math"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/coverage/planfile"
	historyjob "github.com/tare-bench/tare/internal/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/plan"
)

// readHistory takes from the history what no file has given. Only the default store may be absent.
func (o *PlanOptions) readHistory(ctx context.Context, j *job.Job) (err error) {
	from := historyjob.LoadOptions{Dir: o.Settings.Dir, Store: o.Store, Note: j.AddNote}
	usesChanges := o.Order.Strategy == plan.History || o.Order.Strategy == plan.MultiObjective
	if usesChanges && o.Order.PastChange == nil {
		o.Order.PastChange, err = pastChanges(ctx, from)
	}
	// What tare ab took says nothing of the JMH commands in a JAR's plan.
	if err == nil && o.Order.Seconds == nil && !o.hasJar() {
		o.Order.Seconds, err = durations(ctx, from)
	}
	if !errors.Is(err, store.ErrMissing) || o.Store != "" {
		return err
	}
	if o.Order.Strategy == plan.History && o.Order.PastChange == nil {
		return errors.New("--strategy history needs --changes FILE, or runs in the store; see tare history add")
	}
	return nil
}

// durations gives each entry of a plan the seconds that its cases took together.
func durations(ctx context.Context, from historyjob.LoadOptions) (map[string]float64, error) {
	recorded, err := historyjob.Durations(ctx, from)
	seconds := map[string]float64{}
	for _, d := range recorded {
		for _, id := range planfile.Entries(d.Identity) {
			seconds[id] += d.Seconds
		}
	}
	return seconds, err
}

// pastChanges gives each benchmark the percent by which it has stepped, on
// average at each commit, in the series that moved most.
func pastChanges(ctx context.Context, from historyjob.LoadOptions) (map[string]float64, error) {
	h, err := historyjob.Load(ctx, from)
	if err != nil {
		return nil, err
	}
	found, err := history.Find(h, history.Options{})
	if err != nil {
		return nil, err
	}
	changes := map[string]float64{}
	for i, s := range found.Series {
		var sum float64
		for _, step := range s.Changes {
			// Against the larger level, a step counts the same up as down, and one from 0 has a size.
			sum += 100 * math.Abs(step.After-step.Before) / max(math.Abs(step.After), math.Abs(step.Before))
		}
		for _, id := range planfile.Entries(s.Benchmark) {
			changes[id] = max(changes[id], sum/float64(len(h.Series[i].Values)))
		}
	}
	return changes, nil
}
