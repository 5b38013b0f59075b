package jvm

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// ChangeForPlan returns c, or without one the coverage of the changed code. What is affected never rests on c, which
// may be stale or partial. But a benchmark that c shows to run changed code goes first, and so does one that was edited.
func (j *Subject) ChangeForPlan(ctx context.Context, baseJar string, head Jar, c *plan.Coverage) (*plan.Coverage, *plan.Change, error) {
	base, err := j.openJar(baseJar)
	if err != nil {
		return nil, nil, err
	}
	defer base.Close()
	reached, change, err := jarchange.Analyse(ctx, base.Jar, head.Jar, base.Benchmarks, head.Benchmarks)
	if err != nil {
		return nil, nil, err
	} else if c == nil {
		return head.Adopt(reached), change, nil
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
		edited := b.Error != "" || slices.ContainsFunc(ownMethods(head.Benchmarks[i]), changed)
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

// Command is the one that runs a benchmark of head's JAR, with one combination of parameters or with all.
func (o Options) Command(b jmh.Benchmark, combination map[string]string) []string {
	flags := o.JMH
	if len(combination) > 0 {
		// JMH would add the values of another -p to the combination's.
		_, flags = parameterFlags(flags)
	}
	return slices.Concat([]string{cmp.Or(o.Java, "java"), "-jar", o.Jars[job.Head]}, b.Args(combination), flags)
}
