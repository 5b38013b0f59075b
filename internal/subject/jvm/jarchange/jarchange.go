package jarchange

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tare-bench/tare/internal/coverage/reach"
	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/jarreach"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

type analysis struct {
	*diff
	tracers [2]*jarreach.Tracer
	hints   map[cf.Ref]bool
	// everywhere is a reason that holds for all benchmarks.
	everywhere string
}

// Analyse gives the coverage of the changed methods, as from reach.OfChange, and why each benchmark is affected.
// The coverage lists the benchmarks of head, and the reasons those of both sides.
func Analyse(ctx context.Context, base, head *cf.Jar, baseBenchmarks, headBenchmarks []jmh.Benchmark) (*plan.Coverage, *plan.Change, error) {
	a, err := newAnalysis(ctx, base, head)
	if err != nil {
		return nil, nil, err
	}
	before := map[string]*jmh.Benchmark{}
	for i, b := range baseBenchmarks {
		before[b.ID()] = &baseBenchmarks[i]
	}
	effects := make([]reach.Effect, len(headBenchmarks))
	for i, b := range headBenchmarks {
		if effects[i], err = a.effectOn(ctx, [2]*jmh.Benchmark{before[b.ID()], &b}); err != nil {
			return nil, nil, err
		}
	}
	c, change := reach.OfChange(effects)
	for id := range before {
		if _, inHead := change.Reasons[id]; !inHead {
			change.Reasons[id] = onlyOn[baseSide]
		}
	}
	return c, change, nil
}

func newAnalysis(ctx context.Context, base, head *cf.Jar) (*analysis, error) {
	d, err := compare(ctx, base, head)
	if err != nil {
		return nil, err
	}
	a := &analysis{diff: d, tracers: [2]*jarreach.Tracer{jarreach.NewTracer(base), jarreach.NewTracer(head)}}
	if a.everywhere, err = d.common(ctx); err != nil {
		return nil, err
	}
	var wide bool
	if a.hints, wide, err = d.changedHints(); wide {
		a.everywhere = cmp.Or(a.everywhere, "the compiler hints changed")
	}
	return a, err
}

func (a *analysis) effectOn(ctx context.Context, sides [2]*jmh.Benchmark) (reach.Effect, error) {
	e := reach.Effect{Identity: sides[headSide].Identity, Steps: map[plan.Unit]int{}}
	e.Reason = redefined(sides[baseSide], sides[headSide])
	var traced [2]*jarreach.Dependencies
	var group errgroup.Group
	for side, b := range sides {
		if b != nil && (len(a.classes) > 0 || len(a.hints) > 0) {
			group.Go(func() (err error) {
				traced[side], err = a.tracers[side].Trace(ctx, *b)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return e, err
	}
	var doubt string
	for side, uses := range slices.Backward(traced[:]) {
		if uses == nil {
			continue
		}
		a.collect(&e, side, uses)
		doubt = cmp.Or(doubt, uses.Problem)
		if opaque := cmp.Or(uses.Opaque, a.opaqueArgument(side, sides[side].Settings)); opaque != "" {
			what := "the compiler hints"
			if len(a.classes) > 0 {
				what = cf.Dotted(a.classes[0])
			}
			doubt = cmp.Or(doubt, fmt.Sprintf("uses %s, which may reach the change to %s", opaque, what))
		}
	}
	e.Reason = cmp.Or(e.Reason, a.everywhere, doubt)
	return e, nil
}

// redefined says how JMH would run a benchmark differently, or "".
func redefined(before, after *jmh.Benchmark) string {
	differ := func(a, b any) bool { return !reflect.DeepEqual(a, b) }
	// Their order follows that of the class's members.
	spell := func(b *jmh.Benchmark) (all []string) {
		for _, f := range b.Fixtures {
			all = append(all, fmt.Sprint(f))
		}
		return union(all, b.States)
	}
	switch {
	case before == nil:
		return onlyOn[headSide]
	case differ(before.Settings, after.Settings):
		return "its settings changed"
	case differ(before.Parameters, after.Parameters):
		return "its parameters changed"
	case differ(spell(before), spell(after)):
		return "its states or fixtures changed"
	case before.Class != after.Class || differ(before.Methods, after.Methods):
		return "its methods changed"
	}
	return ""
}

// opaqueArgument returns an argument of the JVM that may load code of the JAR, or "".
func (a *analysis) opaqueArgument(side int, s jmh.Settings) string {
	for _, arg := range slices.Concat(s.JVMArgsPrepend, s.JVMArgs, s.JVMArgsAppend) {
		_, value, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(arg, "-javaagent") || strings.HasPrefix(arg, "-agent") || a.jars[side].Has(cf.Slashed(value)) {
			return arg
		}
	}
	return ""
}

// collect notes the changes among what a benchmark uses on one side. The nearest gives the reason.
func (a *analysis) collect(e *reach.Effect, side int, uses *jarreach.Dependencies) {
	for _, use := range uses.Methods {
		how := a.methods[side][use.Ref]
		if how == "" && (a.hints[cf.Ref{Class: use.Class, Name: use.Name}] || a.hints[cf.Ref{Class: use.Class, Name: "*"}]) {
			how = "has other compiler hints"
		}
		if how == "" && a.shapes[use.Class] == "" {
			continue
		}
		unit := reach.Method(use.Ref)
		if old, known := e.Steps[unit]; !known || use.Steps < old {
			e.Steps[unit] = use.Steps
		}
		switch name := unit.Group + "." + unit.Name; {
		case how == "" || e.Reason != "":
		case use.Around:
			e.Reason = "depends on " + name + ", which " + how
		case use.Steps == 1:
			e.Reason = name + " " + how
		default:
			e.Reason = "calls " + name + ", which " + how
		}
	}
	for _, name := range uses.Classes {
		if how := a.shapes[name]; how != "" && e.Reason == "" {
			e.Reason = "uses " + cf.Dotted(name) + ", " + how
		}
	}
}
