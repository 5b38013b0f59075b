package harness

import (
	"cmp"
	"context"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/report"
)

// A pair is a suite on both sides.
type pair struct {
	group string
	// programs has nil for a side that lacks the suite.
	programs [2]*Program
	// names are those of the benchmarks to measure.
	names []string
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

// pairUp matches programs by their groups. A project that is broken as a whole
// stands in for each of the other side's suites there, which must not look removed.
func pairUp(built [2][]*Program) (pairs []*pair) {
	find := func(side int, like *Program) *Program {
		for _, p := range built[side] {
			if p.Group == like.Group && p.Group != "" || p.Group == "" && p.Project == like.Project {
				return p
			}
		}
		return nil
	}
	paired := map[*Program]bool{}
	for _, wantsGroup := range []bool{true, false} {
		for _, side := range []int{job.Head, job.Base} {
			for _, program := range built[side] {
				if paired[program] || wantsGroup && program.Group == "" {
					continue
				}
				p := &pair{group: cmp.Or(program.Group, "the project in "+program.Project+"/")}
				p.programs[side], p.programs[1-side] = program, find(1-side, program)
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

// layoutAllowance is the threshold of a compiled suite whose layout is fixed. Moving a hot
// loop across a cache line often changes its time by 12%. A threshold above the rare 40% would pass too much.
const layoutAllowance = 0.15

// varyLayout gives a compiled suite its layouts. Where it can have none, its verdicts allow for what moved code can do.
func (s *Subject) varyLayout(ctx context.Context, p *pair) {
	base, head := p.programs[job.Base], p.programs[job.Head]
	if !head.works() || head.Executable == "" || !base.works() && !s.Alone() {
		return
	}
	obstacle := s.makeLayouts(ctx, p)
	if obstacle == "" && s.librariesDiffer(p) {
		obstacle = "the change is in a shared library"
	}
	if obstacle == "" || cmp.Or(s.Policy.Threshold, compare.DefaultThreshold) >= layoutAllowance {
		return
	}
	// It comes first, so that a threshold which the user sets for a benchmark overrides it.
	allowance := compare.CaseThreshold{Selector: compare.Selector{Group: p.group}, Threshold: layoutAllowance}
	s.Policy.Thresholds = slices.Insert(slices.Clone(s.Policy.Thresholds), 0, allowance)
	s.Note(report.HowMeasured, "the layout of %s cannot be varied (%s), so its threshold is %.0f%%: "+
		"code that has only moved can differ by nearly that much", p.group, obstacle, 100*layoutAllowance)
}

// makeLayouts returns what keeps the sides from having any, if something does.
func (s *Subject) makeLayouts(ctx context.Context, p *pair) (obstacle string) {
	if p.unfit() != "" {
		return "it runs as a whole"
	}
	var sets [2]*layout.Set
	for side, program := range p.programs {
		if program == nil {
			continue
		}
		if program.Link == nil {
			return "tare has not linked it"
		}
		set, err := layout.NewSet(ctx, program.Executable, *program.Link, sets[1-side])
		if err != nil {
			return s.Shorten(err.Error())
		}
		s.closers = append(s.closers, set.Clear)
		sets[side] = set
	}
	for side, program := range p.programs {
		if program != nil {
			program.layouts = sets[side]
		}
	}
	return ""
}
