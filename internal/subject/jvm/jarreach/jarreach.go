package jarreach

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

// Options say how graphs are built.
type Options struct {
	// Algorithm is that of a call graph. It defaults to plan.RTA.
	Algorithm plan.Source
	// Each builds a graph for each benchmark, which is more precise than one for all. It means nothing to cha.
	Each bool
	// Include picks the classes to list, by their dotted names. Nil lists all. The others are still walked through.
	Include func(class string) bool
	// Reflection resolves reflective calls from constant strings and class literals.
	Reflection bool
	// Progress, if set, is called after each benchmark.
	Progress func(done, total int)
}

// Cover returns the coverage of the benchmarks, in order. Each has its Identity, its Reach, and perhaps an Error.
func Cover(ctx context.Context, jar *classfile.Jar, benchmarks []jmh.Benchmark, opts Options) (*plan.Coverage, error) {
	algorithm := cmp.Or(opts.Algorithm, plan.RTA)
	if !slices.Contains([]plan.Source{plan.CHA, plan.RTA, plan.VTA}, algorithm) {
		return nil, fmt.Errorf("the algorithm %q is unknown: use cha, rta or vta", algorithm)
	}
	p := newProgram(jar, algorithm == plan.VTA, opts.Reflection)
	size := max(1, len(benchmarks))
	if opts.Each && algorithm != plan.CHA {
		size = 1
	}
	c := &plan.Coverage{Kind: plan.CoverageKind, SchemaVersion: plan.SchemaVersion, Source: algorithm}
	l := &listing{include: opts.Include, numbers: map[plan.Unit]int32{}}
	for part := range slices.Chunk(benchmarks, size) {
		g := p.newGraph()
		if algorithm == plan.CHA {
			g.instantiateAll()
		}
		var entrances []*entrance
		for _, b := range part {
			entrances = append(entrances, g.enter(b))
		}
		if err := g.solve(ctx); err != nil {
			return nil, err
		}
		for i, e := range entrances {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			c.Benchmarks = append(c.Benchmarks, plan.Benchmark{Identity: part[i].Identity, Reach: l.list(g.walk(e.methods)), Error: e.problem})
			if opts.Progress != nil {
				opts.Progress(len(c.Benchmarks), len(benchmarks))
			}
		}
	}
	l.sort(c)
	return c, nil
}
