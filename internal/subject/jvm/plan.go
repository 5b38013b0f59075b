package jvm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// ChangeFrom analyses the change from the JAR at path. It returns c, or if that is nil the changed code's coverage.
// What is affected never rests on c, which may be stale or partial. But a benchmark that c shows
// to run changed code goes first, and so does one that was edited.
func (jar *Jar) ChangeFrom(ctx context.Context, path string, c *plan.Coverage) (*plan.Coverage, *plan.Change, error) {
	jar.subject.Progress(job.Progress{Stage: job.Analysing})
	base, err := jar.subject.openJar(path)
	if err != nil {
		return nil, nil, err
	}
	defer base.Close()
	reached, change, err := jarchange.Analyse(ctx, base.Jar, jar.Jar, base.benchmarks, jar.benchmarks)
	if err != nil {
		return nil, nil, err
	}
	if c == nil {
		return jar.Adopt(reached), change, nil
	}
	changed, err := jarchange.Changed(ctx, base.Jar, jar.Jar)
	if err != nil {
		return nil, nil, err
	}
	change.Only, change.First = map[plan.Unit]bool{}, map[string]bool{}
	for _, u := range c.Units {
		change.Only[u] = changed(u)
	}
	for i, b := range c.Benchmarks {
		edited := b.Error != "" || slices.ContainsFunc(ownMethods(jar.benchmarks[i]), changed)
		first := func(r *plan.Reach) bool {
			return edited || slices.ContainsFunc(r.Units, func(u int32) bool { return change.Only[c.Units[u]] })
		}
		change.First[b.ID()] = first(&b.Reach)
		for _, s := range b.Subs {
			id := report.Identity{Group: b.Group, Name: s.Name, Params: s.Params}
			change.First[id.ID()] = first(cmp.Or(s.Reach, &b.Reach))
		}
	}
	return c, change, nil
}

// ownMethods returns a benchmark's methods and its fixtures.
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

// Order is plan.Order, with the time that each entry's settings take, and the command that runs it.
// forkTime is what the start of each JVM adds.
func (jar *Jar) Order(c *plan.Coverage, opts plan.Options, forkTime time.Duration) (*plan.Plan, error) {
	var estimated map[string]bool
	opts.Seconds, estimated = jar.durations(opts.Seconds, forkTime)
	p, err := plan.Order(c, opts)
	if err != nil {
		return nil, err
	}
	byID := map[string]jmh.Benchmark{}
	for _, b := range jar.benchmarks {
		byID[b.ID()] = b
	}
	for _, entries := range [][]plan.Entry{p.Benchmarks, p.LeftOut} {
		for i, e := range entries {
			entries[i].Estimated = e.Estimated || estimated[e.ID()]
			entries[i].Command = jar.subject.command(byID[report.Identity{Group: e.Group, Name: e.Name}.ID()], e.Params)
		}
	}
	// Each command gets a result file of its own, unless the user has set -rf or -rff.
	if !slices.ContainsFunc(jar.subject.JMH, func(word string) bool { return strings.HasPrefix(word, "-rf") }) {
		for i, e := range p.Benchmarks {
			p.Benchmarks[i].Command = append(e.Command, "-rf", "json", "-rff", fmt.Sprintf("jmh-result-%d.json", i+1))
		}
	}
	return p, nil
}

// durations gives each entry that has no recorded seconds those of its settings.
// For the estimated ones, such as single-shot benchmarks, that is only the least that they can take.
func (jar *Jar) durations(recorded map[string]float64, forkTime time.Duration) (map[string]float64, map[string]bool) {
	seconds := map[string]float64{}
	maps.Copy(seconds, recorded)
	estimated := map[string]bool{}
	for _, b := range jar.benchmarks {
		each, known := b.Duration()
		each += forkTime * time.Duration(len(b.Settings.Modes)*(b.Settings.Forks+b.Settings.WarmupForks))
		var whole float64
		for _, combination := range b.Combinations() {
			id := report.Identity{Group: b.Group, Name: b.Name, Params: combination}.ID()
			if _, has := seconds[id]; !has {
				seconds[id] = each.Seconds()
				estimated[id], estimated[b.ID()] = !known, !known
			}
			whole += seconds[id]
		}
		seconds[b.ID()] = whole
	}
	return seconds, estimated
}

// command is the one that runs a benchmark of head's JAR, with one combination of parameters or with all.
func (o Options) command(b jmh.Benchmark, combination map[string]string) []string {
	flags := o.JMH
	if len(combination) > 0 {
		// JMH would add the values of another -p to the combination's.
		_, flags = parameterFlags(flags)
	}
	return slices.Concat([]string{cmp.Or(o.Java, "java"), "-jar", o.Jars[job.Head]}, b.Args(combination), flags)
}
