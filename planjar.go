package tare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// planJar is Plan for a JAR.
func planJar(ctx context.Context, opts PlanOptions) (*plan.Plan, error) {
	j := newJob(ABOptions{Options: opts.Options})
	head, err := j.openHeadJar(opts.Jar)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	var c *plan.Coverage
	if opts.ownCoverage() {
		// The JAR itself tells the combinations.
		opts.Subs = opts.Subs && opts.Source == "dynamic"
		if c, err = j.cover(ctx, opts.CoverOptions, head); err != nil {
			return nil, err
		}
	}
	if opts.BaseJar != "" {
		j.Progress(Progress{Stage: "analysing"})
		if c, opts.Order.Change, err = j.changeForPlan(ctx, opts.BaseJar, head, c); err != nil {
			return nil, err
		} else if !opts.ChangedOnly {
			opts.Order.Change.Only = nil
		}
	}
	for i := 0; i < len(j.notes) && !opts.ownCoverage(); i++ {
		opts.Note(j.notes[i])
	}
	if err := opts.readFiles(ctx, c); err != nil {
		return nil, err
	}
	guessed := opts.addDurations(head.benchmarks)
	p, err := plan.Order(c, opts.Order)
	if err != nil {
		return nil, err
	}
	byID := map[string]jmh.Benchmark{}
	for _, b := range head.benchmarks {
		byID[b.ID()] = b
	}
	for _, entries := range [][]plan.Entry{p.Benchmarks, p.LeftOut} {
		for i, e := range entries {
			b := byID[report.Identity{Group: e.Group, Name: e.Name}.ID()]
			entries[i].Estimated = e.Estimated || guessed[e.ID()]
			entries[i].Command = opts.command(b, e.Params)
		}
	}
	for i := 0; i < len(p.Benchmarks) && !slices.ContainsFunc(opts.JMH, func(word string) bool { return strings.HasPrefix(word, "-rf") }); i++ {
		p.Benchmarks[i].Command = append(p.Benchmarks[i].Command, "-rf", "json", "-rff", fmt.Sprintf("jmh-result-%d.json", i+1))
	}
	return p, nil
}

func (o *PlanOptions) command(b jmh.Benchmark, combination map[string]string) []string {
	flags := o.JMH
	if len(combination) > 0 {
		// JMH would add the values of another -p to the combination's.
		_, flags = parameterFlags(flags)
	}
	return slices.Concat([]string{cmp.Or(o.Java, "java"), "-jar", o.Jar}, b.Args(combination), flags)
}

// changeForPlan returns c, or without one the coverage of the changed code. What is affected never rests on c, which
// may be stale or partial. But a benchmark that c shows to run changed code goes first, and so does one that was edited.
func (j *job) changeForPlan(ctx context.Context, baseJar string, head openJar, c *plan.Coverage) (*plan.Coverage, *plan.Change, error) {
	base, err := j.openJar(baseJar)
	if err != nil {
		return nil, nil, err
	}
	defer base.Close()
	reached, change, err := jarchange.Analyse(ctx, base.Jar, head.Jar, base.benchmarks, head.benchmarks)
	if err != nil {
		return nil, nil, err
	} else if c == nil {
		return head.adopt(reached), change, nil
	}
	changed, err := jarchange.Changed(ctx, base.Jar, head.Jar)
	if err != nil {
		return nil, nil, err
	}
	change.Only, change.First = map[plan.Unit]bool{}, map[string]bool{}
	for _, u := range c.Units {
		change.Only[u] = changed(u)
	}
	for i, b := range c.Benchmarks {
		edited := b.Error != "" || slices.ContainsFunc(ownMethods(head.benchmarks[i]), changed)
		first := func(r *plan.Reach) bool {
			return edited || slices.ContainsFunc(r.Units, func(u int32) bool { return change.Only[c.Units[u]] })
		}
		change.First[b.ID()] = first(&b.Reach)
		for _, s := range b.Subs {
			change.First[report.Identity{Group: b.Group, Name: s.Name, Params: s.Params}.ID()] = first(cmp.Or(s.Reach, &b.Reach))
		}
	}
	return c, change, nil
}

func ownMethods(b jmh.Benchmark) (units []plan.Unit) {
	methods := slices.Clone(b.Methods)
	for _, f := range b.Fixtures {
		methods = append(methods, f.Method)
	}
	for _, m := range methods {
		units = append(units, plan.Unit{Group: m.Class, Name: m.Name, Signature: strings.Join(m.Params, ",")})
	}
	return units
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
