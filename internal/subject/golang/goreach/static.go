package goreach

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/callgraph"
	"golang.org/x/tools/go/callgraph/rta"
	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/plan"
)

// static walks a call graph from each benchmark. With each
// set, every benchmark gets a graph of its own, which is slower and tighter.
func static(ctx context.Context, t Target, algorithm plan.Source, each bool) ([]reach.Found, error) {
	program, own, err := load(ctx, t)
	if err != nil {
		return nil, err
	}
	var setup, benchmarks []*ssa.Function
	for _, p := range own {
		// They make values whose methods a benchmark may call.
		for _, name := range []string{"init", "TestMain"} {
			if f := p.Func(name); f != nil {
				setup = append(setup, f)
			}
		}
	}
	for _, name := range t.Benchmarks {
		i := slices.IndexFunc(own, func(p *ssa.Package) bool { return p.Func(name) != nil })
		if i < 0 {
			return nil, fmt.Errorf("%s is not in the loaded package", name)
		}
		benchmarks = append(benchmarks, own[i].Func(name))
	}
	program.Build()
	var g *graph
	found := make([]reach.Found, len(benchmarks))
	for i, b := range benchmarks {
		if each {
			g = newGraph(append(slices.Clip(setup), b), algorithm)
		} else if g == nil {
			g = newGraph(slices.Concat(setup, benchmarks), algorithm)
		}
		if found[i] = (reach.Found{Name: b.Name(), Hits: g.walk(b, t.Include)}); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return found, nil
}

// load returns the program, and the package as its tests see it along with its external tests.
func load(ctx context.Context, t Target) (*ssa.Program, []*ssa.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Mode: packages.LoadAllSyntax | packages.NeedForTest, Tests: true, Dir: t.Dir, Env: append(slices.Clip(t.Go.Env), "PWD="+t.Dir), BuildFlags: t.Go.Flags,
	}, ".")
	if err != nil {
		return nil, nil, err
	}
	loaded = slices.DeleteFunc(loaded, func(p *packages.Package) bool { return p.ForTest == "" })
	for p := range packages.Postorder(loaded) {
		if len(p.Errors) > 0 {
			return nil, nil, errors.New("does not load: " + p.Errors[0].Error())
		}
	}
	program, own := ssautil.AllPackages(loaded, ssa.InstantiateGenerics)
	return program, own, nil
}

// A graph has each function's callees, with the probability of the likeliest call to each.
type graph struct {
	*callgraph.Graph
	// bodies are the functions that could be given to package testing as a value.
	bodies []*ssa.Function
	calls  map[*ssa.Function][]call
}

type call struct {
	callee      *ssa.Function
	probability float64
}

func newGraph(roots []*ssa.Function, algorithm plan.Source) *graph {
	result := rta.Analyze(roots, true)
	g, reachable := &graph{Graph: result.CallGraph, calls: map[*ssa.Function][]call{}}, map[*ssa.Function]bool{}
	for f := range result.CallGraph.Nodes {
		if f != nil {
			reachable[f] = true
		}
	}
	for _, f := range roots {
		reachable[f] = true
	}
	if algorithm == plan.VTA {
		g.Graph = vta.CallGraph(reachable, result.CallGraph)
	}
	for f := range reachable {
		if f.Signature.Params().Len() == 1 && !inTesting(f) && !slices.Contains(roots, f) {
			g.bodies = append(g.bodies, f)
		}
	}
	return g
}

func inTesting(f *ssa.Function) bool { return f.Pkg != nil && f.Pkg.Pkg.Path() == "testing" }

// callees does not go through package testing, whose one call of a benchmark
// function would lead from every benchmark to all the others. It follows the
// function that is handed over instead.
func (g *graph) callees(f *ssa.Function) []call {
	if calls, ok := g.calls[f]; ok || g.Nodes[f] == nil {
		return calls
	}
	sites := map[ssa.CallInstruction][]*ssa.Function{}
	for _, edge := range g.Nodes[f].Out {
		if callee := edge.Callee.Func; !inTesting(callee) {
			sites[edge.Site] = append(sites[edge.Site], callee)
		} else if edge.Site != nil {
			for _, argument := range edge.Site.Common().Args {
				sites[edge.Site] = append(sites[edge.Site], g.functionsIn(argument)...)
			}
		}
	}
	var calls []call
	for _, targets := range sites {
		// A method and its wrapper for a pointer are one target.
		distinct := map[any]bool{}
		for _, target := range targets {
			if target.Object() != nil {
				distinct[target.Object()] = true
			} else {
				distinct[target] = true
			}
		}
		for _, target := range targets {
			calls = append(calls, call{target, 1 / float64(len(distinct))})
		}
	}
	g.calls[f] = calls
	return calls
}

func (g *graph) functionsIn(v ssa.Value) []*ssa.Function {
	switch v := v.(type) {
	case *ssa.Function:
		return []*ssa.Function{v}
	case *ssa.MakeClosure:
		return g.functionsIn(v.Fn)
	}
	signature, ok := v.Type().Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.bodies), func(f *ssa.Function) bool { return !types.Identical(f.Signature, signature) })
}

// walk goes breadth first. It passes through packages that are not included,
// since they call back. A closure or a wrapper adds no depth.
func (g *graph) walk(root *ssa.Function, include func(string) bool) map[plan.Unit]reach.Hit {
	hits, seen := map[plan.Unit]reach.Hit{}, map[*ssa.Function]reach.Hit{root: {Probability: 1}}
	own, _ := unitOf(root)
	for level, depth := []*ssa.Function{root}, int32(0); len(level) > 0; depth++ {
		var next []*ssa.Function
		for i := 0; i < len(level); i++ {
			caller, _ := unitOf(level[i])
			for _, c := range g.callees(level[i]) {
				hit, queue := reach.Hit{Probability: c.probability, Depth: depth + 1}, &next
				if unit, declared := unitOf(c.callee); !declared || unit == caller {
					hit.Depth, queue = depth, &level
				}
				// What a wrapper calls is as likely as the call of the wrapper.
				if _, declared := unitOf(level[i]); !declared {
					hit.Probability *= seen[level[i]].Probability
				}
				if old, known := seen[c.callee]; !known || hit.Depth < old.Depth {
					seen[c.callee], *queue = hit, append(*queue, c.callee)
				} else if old.Depth == hit.Depth && hit.Probability > old.Probability {
					seen[c.callee] = hit
				}
			}
		}
		level = next
	}
	for f, hit := range seen {
		unit, declared := unitOf(f)
		if !declared || unit == own || hit.Depth == 0 || !include(unit.Group) {
			continue
		}
		if old, known := hits[unit]; !known || hit.Depth < old.Depth || hit.Depth == old.Depth && hit.Probability > old.Probability {
			hits[unit] = hit
		}
	}
	return hits
}

// unitOf names the declared function that holds f, if one does.
func unitOf(f *ssa.Function) (unit plan.Unit, declared bool) {
	for f.Parent() != nil {
		f = f.Parent()
	}
	if f.Origin() != nil {
		f = f.Origin()
	}
	if f.Pkg == nil || f.Synthetic != "" && f.Name() != "init" {
		return unit, false
	}
	name, _, _ := strings.Cut(f.Name(), "#")
	if receiver := f.Signature.Recv(); receiver != nil {
		t := types.Unalias(receiver.Type())
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	return plan.Unit{Group: f.Pkg.Pkg.Path(), Name: name}, true
}
