package engine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// aloneLength is a sample's length, and aloneSamples their number in a process.
	aloneLength  = 50 * time.Millisecond
	aloneSamples = 2
	// aloneLengthPerByte lets a sample on a large heap hold collections, and warm its caches.
	aloneLengthPerByte = 16 * time.Nanosecond
	// leastProcesses is what a case gets in spite of its MaxTime.
	leastProcesses = 5
)

// RunAlone measures head by itself, in the given number of processes for each
// case. Of the options it uses the budget, the seed and the observer's Progress.
func RunAlone(ctx context.Context, suites []Suite, processes int, opts Options) (Outcome, error) {
	opts.CPUs = nil
	opts.Observer.Found = nil
	r := newRun(suites, opts)
	r.budget.limit = cmp.Or(opts.Budget, leastBudget)
	r.Budget = r.budget.limit
	err := r.listAll(ctx)
	random := rand.New(rand.NewPCG(r.Seed, 0))
	for pass := 0; pass < processes && err == nil; pass++ {
		err = r.takePass(ctx, pass, processes, random)
	}
	if errors.Is(err, errOutOfTime) {
		err = nil
	}
	outcome := r.outcome(ctx)
	outcome.Cases[Base] = nil
	r.addPace(outcome.Cases[Head])
	return outcome, unlessStopped(ctx, err)
}

// performNow does an action in the dispatcher's own goroutine.
func (r *run) performNow(ctx context.Context, a *action) error {
	if r.left() <= 0 {
		return errOutOfTime
	}
	done := r.perform(ctx, a, r.CPUs)
	return a.commit(done.spent, done.err)
}

// listAll begins no further benchmark once half of the budget is gone, which those before it need.
func (r *run) listAll(ctx context.Context) error {
	for b := range r.benchmarks {
		if b.program != nil {
			if err := r.warmUpAlone(ctx, b); err != nil {
				return err
			}
			continue
		}
		for b.wantsSearch() && r.left() > r.Budget/2 {
			var a *action
			if b.suite.built[Measuring] {
				a = r.searchAction(b, 0)
			} else {
				a = r.buildAction(b.suite, Measuring)
			}
			r.show(a)
			if err := r.performNow(ctx, a); err != nil {
				return err
			}
		}
		for _, c := range b.cases {
			c.startSeries(report.Alone, "", false)
			c.done = !c.sides[Head].ok()
			c.vouch = vouched
		}
	}
	return nil
}

// warmUpAlone runs a program until it has given its first samples.
func (r *run) warmUpAlone(ctx context.Context, b *benchmark) (err error) {
	p := b.program
	p.Method, p.Reason = report.Alone, ""
	p.Lacks[Base] = true
	// Even a late one gets a call, which shows whether it works at all.
	for err == nil && p.samples == 0 && p.failures[Head] == nil && (p.calls == 0 || r.left() > r.Budget/2) {
		a := r.programAction(b)
		r.show(a)
		err = r.performNow(ctx, a)
	}
	return err
}

// takePass gives each case a fresh process. A pass takes them all, in a new layout and
// order, so that a case's samples are spread over the whole run and none always follows another.
func (r *run) takePass(ctx context.Context, pass, passes int, random *rand.Rand) error {
	var batches [][]*caseState
	for c := range r.cases {
		// A program has had its first process when it was warmed up.
		if c.done || len(c.series.rounds) > pass || pass >= leastProcesses && c.usedOwnTime() {
			continue
		}
		i := slices.IndexFunc(batches, func(batch []*caseState) bool { return batch[0].sharesProcess(c) })
		if i < 0 {
			i = len(batches)
			batches = append(batches, nil)
		}
		batches[i] = append(batches[i], c)
	}
	random.Shuffle(len(batches), func(i, a int) { batches[i], batches[a] = batches[a], batches[i] })
	for i, batch := range batches {
		if r.Observer.Progress != nil {
			r.Observer.Progress(Progress{
				Activity: Running, Done: pass*len(batches) + i, Total: passes * len(batches),
				Current: batch[0].benchmark.Name, Left: max(0, r.left()),
			})
		}
		// A run of one benchmark needs about as many readings as a large one.
		for range max(1, 8/len(batches)) {
			r.pace.take()
		}
		if err := r.performNow(ctx, r.aloneAction(batch, pass, passes, random)); err != nil {
			return err
		}
	}
	for _, s := range r.suites {
		if s.LoopSuite != nil {
			s.Release()
		}
	}
	return nil
}

// usedOwnTime reports a case that has used up the time that its author gives it.
func (c *caseState) usedOwnTime() bool {
	return c.Limits.MaxTime > 0 && c.headTime() > c.Limits.MaxTime && c.samples() >= c.Limits.MinSamples
}

func (r *run) aloneAction(batch []*caseState, pass, passes int, random *rand.Rand) *action {
	if b := batch[0].benchmark; b.program != nil {
		return r.programAction(b)
	}
	s := batch[0].benchmark.suite
	v := &visitor{
		suite: s.LoopSuite, layout: s.firstLayout + uint32(pass), random: random,
		apart: true, processes: 1, left: r.leftAtMost,
	}
	for _, c := range batch {
		t := c.newTask(pass, false)
		t.repeats = aloneSamples
		if t.sizer.cost(t.sizer.short()) > costlyCall {
			t.repeats = 1
		}
		t.repeats = max(t.repeats, (c.Limits.MinSamples+passes-1)/passes)
		t.diagnose = c.Limits.Diagnose
		v.tasks = append(v.tasks, t)
	}
	return &action{
		work: v.visit,
		commit: func(spent time.Duration, err error) error {
			for _, t := range v.tasks {
				c := t.of
				c.running = 0
				c.estimates[Head] = *t.sizer.sides[Head]
				c.spent += spent / time.Duration(len(v.tasks))
				c.wall = c.spent
				if f := t.failures[Head]; f != nil {
					c.fail(Head, f)
				} else if len(t.pairs) > 0 {
					c.series.rounds = append(c.series.rounds, round{v.layout, t.pairs})
				}
			}
			return err
		},
	}
}

// spreadOneTimeCounts takes out of short samples what a call does only once, and
// adds it back as thinly as a plain run would spread it.
func (s *sampler) spreadOneTimeCounts(ctx context.Context) error {
	counts := func(v Value) bool { return v.Grain > 0 && v.rounded() > 0 }
	if len(s.taken) == 0 || s.taken[0].long || !slices.ContainsFunc(s.taken[0].sides[Head].Values, counts) {
		return nil
	}
	single, err := s.session.Sample(ctx, s.request(size{n: [2]int{Head: 1}}, false))
	plain := s.own.sides[Head].iterations(s.own.outline.PlainLength)
	for _, p := range s.taken {
		o := p.sides[Head]
		n := float64(o.Iterations)
		for i, v := range o.Values {
			if once, ok := single[Head].value(v.Metric.Unit); ok && v.Grain > 0 && n > 1 {
				each := max(0, v.Value*n-once) / (n - 1)
				o.Values[i].Value = min(v.Value, each+max(0, once-each)/max(n, plain))
			}
		}
	}
	return err
}

// addPace gives the machine's speed to the times that depend on it.
func (r *run) addPace(results []report.Case) {
	paced := map[string]bool{}
	for c := range r.cases {
		if len(c.series.rounds) > 0 {
			o := c.series.rounds[0].pairs[0].sides[Head]
			// A parsed harness shows no waits, so its times are taken to be those of computing.
			computes := o.result != nil && 2*o.Use.Waiting <= o.Use.Seen
			paced[c.identity.ID()] = computes || len(o.Values) > 0 && o.Values[0].Paced
		}
	}
	for _, result := range results {
		if paced[result.ID()] && len(result.Metrics) > 0 && result.Metrics[0].Unit == units.Time {
			result.Metrics[0].Pace = r.pace.nanoseconds()
		}
	}
}
