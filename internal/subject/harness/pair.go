package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
)

// A pair is a suite on both sides.
type pair struct {
	group string
	// programs has nil for a side that lacks the suite.
	programs [2]*Program
	// names are those of the benchmarks to measure.
	names []string
	// lent says that base has head's version of the files that hold them.
	lent bool
	// fixedLayout says that compiled code differs between the sides, and cannot be moved.
	fixedLayout bool
}

// wholeSuite names the case that stands for benchmarks whose own names are not known.
const wholeSuite = "all benchmarks"

// buildSides builds one side after the other, since a build tool uses all cores.
func (s *Subject) buildSides(ctx context.Context) ([]*pair, error) {
	var built [2][]*Program
	for side, site := range s.sites {
		if len(s.files[side]) == 0 {
			continue
		}
		s.Progress(job.Progress{Stage: job.Building, Done: side, Total: len(s.sites), Current: site.Side.Name})
		var err error
		if built[side], err = s.Harness.Build(ctx, site, s.files[side]); err != nil {
			return nil, err
		}
	}
	return pairUp(built), nil
}

// counterpart returns the program that has another's group, or nil. A project that is broken
// as a whole stands in for each of the other side's suites there, which must not look removed.
func counterpart(programs []*Program, like *Program) *Program {
	for _, p := range programs {
		if p.Group == like.Group && p.Group != "" || p.Group == "" && p.Project == like.Project {
			return p
		}
	}
	return nil
}

// pairUp gives each program its counterpart.
func pairUp(built [2][]*Program) (pairs []*pair) {
	paired := map[*Program]bool{}
	for _, wantsGroup := range []bool{true, false} {
		for _, side := range []int{job.Head, job.Base} {
			for _, program := range built[side] {
				if paired[program] || wantsGroup && program.Group == "" {
					continue
				}
				p := &pair{group: cmp.Or(program.Group, "the project in "+program.Project+"/")}
				p.programs[side], p.programs[1-side] = program, counterpart(built[1-side], program)
				paired[program], paired[p.programs[1-side]] = true, true
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

func (p *Program) isBroken() bool { return p != nil && p.Broken != "" }

func (p *Program) works() bool { return p != nil && p.Broken == "" }

// benchmark returns one of a program's, or nil. A broken program has failed at all.
func (p *Program) benchmark(name string) *Benchmark {
	if p == nil {
		return nil
	}
	if p.Broken != "" {
		return &Benchmark{Name: name, Failure: &engine.Failure{Message: p.Broken}}
	}
	if i := slices.IndexFunc(p.benchmarks, func(b Benchmark) bool { return b.Name == name }); i >= 0 {
		return &p.benchmarks[i]
	}
	return nil
}

// allNames has head's benchmarks in their order, and then those that only base has.
func (p *pair) allNames() (names []string) {
	seen := map[string]bool{}
	for _, program := range []*Program{p.programs[job.Head], p.programs[job.Base]} {
		for i := 0; program.works() && i < len(program.benchmarks); i++ {
			if name := program.benchmarks[i].Name; !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 && p.programs[job.Head].isBroken() {
		return []string{wholeSuite}
	}
	return names
}

// unfit says why the hook cannot steer one of the sides, or is empty.
func (p *pair) unfit() string {
	for _, program := range p.programs {
		if program.works() && program.unfit != "" {
			return program.unfit
		}
	}
	return ""
}
