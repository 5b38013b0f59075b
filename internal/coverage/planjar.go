package coverage

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// planJar is Plan for a JAR.
func planJar(ctx context.Context, j *job.Job, opts PlanOptions) (*plan.Plan, error) {
	subject := opts.jvmSubject(j)
	head, err := subject.OpenHeadJar(opts.Jar)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	var c *plan.Coverage
	if opts.ownCoverage() {
		// The JAR itself tells the combinations.
		opts.Subs = opts.Subs && opts.Source == "dynamic"
		if c, err = cover(ctx, j, opts.CoverOptions, head); err != nil {
			return nil, err
		}
	}
	if opts.BaseJar != "" {
		j.Progress(job.Progress{Stage: job.Analysing})
		if c, opts.Order.Change, err = subject.ChangeForPlan(ctx, opts.BaseJar, head, c); err != nil {
			return nil, err
		} else if !opts.ChangedOnly {
			opts.Order.Change.Only = nil
		}
	}
	if err := opts.readFiles(ctx, c); err != nil {
		return nil, err
	}
	guessed := opts.addDurations(head.Benchmarks)
	p, err := plan.Order(c, opts.Order)
	if err != nil {
		return nil, err
	}
	byID := map[string]jmh.Benchmark{}
	for _, b := range head.Benchmarks {
		byID[b.ID()] = b
	}
	for _, entries := range [][]plan.Entry{p.Benchmarks, p.LeftOut} {
		for i, e := range entries {
			b := byID[report.Identity{Group: e.Group, Name: e.Name}.ID()]
			entries[i].Estimated = e.Estimated || guessed[e.ID()]
			entries[i].Command = opts.JVM.Command(b, e.Params)
		}
	}
	for i := 0; i < len(p.Benchmarks) && !slices.ContainsFunc(opts.JVM.JMH, func(word string) bool { return strings.HasPrefix(word, "-rf") }); i++ {
		p.Benchmarks[i].Command = append(p.Benchmarks[i].Command, "-rf", "json", "-rff", fmt.Sprintf("jmh-result-%d.json", i+1))
	}
	return p, nil
}

// addDurations gives what has no recorded duration that of its settings. It returns the
// entries for which that is only the least that they can take.
func (o *PlanOptions) addDurations(benchmarks []jmh.Benchmark) (guessed map[string]bool) {
	seconds, guessed := map[string]float64{}, map[string]bool{}
	maps.Copy(seconds, o.Order.Seconds)
	for _, b := range benchmarks {
		each, known := b.Duration()
		each += o.ForkTime * time.Duration(len(b.Settings.Modes)*(b.Settings.Forks+b.Settings.WarmupForks))
		var whole float64
		for _, combination := range b.Combinations() {
			id := report.Identity{Group: b.Group, Name: b.Name, Params: combination}.ID()
			if _, recorded := seconds[id]; !recorded {
				seconds[id], guessed[id], guessed[b.ID()] = each.Seconds(), !known, !known
			}
			whole += seconds[id]
		}
		seconds[b.ID()] = whole
	}
	o.Order.Seconds = seconds
	return guessed
}
