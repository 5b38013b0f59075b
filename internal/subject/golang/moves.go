package golang

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// An unpaired is a top-level benchmark that the other side does not have in the same place.
type unpaired struct {
	name     string
	build    packageBuild
	likeness *gosrc.Likeness
}

// A move is a benchmark of base's that head has under another name, or in another package.
type move struct {
	from, to *unpaired
	score    float64
}

// followMoves pairs the benchmarks that the change has renamed or moved. Base is
// built with head's names for them, so from here on the sides pair by name.
func (s *Subject) followMoves(ctx context.Context, variant string, builds []packageBuild) ([]packageBuild, error) {
	if !slices.ContainsFunc(slices.Concat(s.difference.testCode, s.difference.rest), isTestCode) {
		return builds, nil
	}
	added, err := s.findUnpaired(job.Head, builds)
	if err != nil || len(added) == 0 {
		return builds, err
	}
	unselected, err := s.loadUnselected(ctx, variant, builds)
	if err != nil {
		return nil, err
	}
	removed, err := s.findUnpaired(job.Base, slices.Concat(builds, unselected))
	if err != nil {
		return nil, err
	}
	moves := bestMoves(removed, added)
	for _, m := range moves {
		before, after := caseName(m.from.name), caseName(m.to.name)
		if s.Excludes(m.to.build.group, after) && !s.Excludes(m.from.build.base().ImportPath, before) {
			s.Loosens(fmt.Sprintf("%s is now %s %s, which the settings exclude", before, m.to.build.group, after))
		}
	}

	// Moves between packages come first, since they copy the targets that a rename edits.
	var crossing []packageBuild
	for _, route := range routes(moves) {
		if route[0].from.build != route[0].to.build {
			crossing = append(crossing, splitOff(route))
		}
	}
	// The new benchmarks of a package that has moved can be built against the old one.
	for _, moved := range crossing {
		for _, b := range builds {
			if b.group == moved.group && b.base() == nil {
				moved.head().benchmarks = append(moved.head().benchmarks, b.head().benchmarks...)
				b.head().benchmarks = nil
			}
		}
	}
	for _, route := range routes(moves) {
		if b := route[0].to.build; b == route[0].from.build {
			b.base().takeHeadsNames(route, "")
		}
	}
	return append(crossing, builds...), nil
}

// loadUnselected loads the packages of base that --pkg leaves out, and that a benchmark may have come from.
func (s *Subject) loadUnselected(ctx context.Context, variant string, selected []packageBuild) ([]packageBuild, error) {
	var packages [2][]workspace.Package
	for i, side := range s.Sides {
		var err error
		if packages[i], _, err = side.Tree.Packages([]string{"..."}); err != nil {
			return nil, err
		}
	}
	var pairs []packagePair
	for _, p := range packages[job.Base] {
		edited := slices.ContainsFunc(s.difference.testCode, func(file string) bool { return path.Dir(file) == p.Dir })
		known := slices.ContainsFunc(selected, func(b packageBuild) bool { return b.base() != nil && b.base().Dir == p.Dir })
		if !p.Benchmarks || !edited || known {
			continue
		}
		pair := packagePair{job.Base: &p}
		if i := slices.IndexFunc(packages[job.Head], func(q workspace.Package) bool { return q.Dir == p.Dir }); i >= 0 {
			pair[job.Head] = &packages[job.Head][i]
		}
		pairs = append(pairs, pair)
	}
	return s.load(ctx, pairs, variant)
}

// findUnpaired lists the benchmarks that only one side has.
func (s *Subject) findUnpaired(side int, builds []packageBuild) (found []*unpaired, err error) {
	var changed gosrc.Code
	for _, b := range builds {
		t := b.targets[side]
		if t == nil {
			continue
		}
		names := t.benchmarks
		if side == job.Base {
			names = t.tests.Benchmarks // --bench may know only the new name
		}
		if other := b.targets[1-side]; other != nil {
			names = without(names, other.tests.Benchmarks...)
		}
		if len(names) == 0 {
			continue
		}
		if changed == nil {
			if changed, err = s.readCode(side, s.difference.rest); err != nil {
				return nil, err
			}
		}
		own, err := s.readCode(side, s.Sides[side].Tree.FilesIn(t.Dir))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			found = append(found, &unpaired{name, b, t.tests.Likeness(name, own, changed)})
		}
	}
	return found, nil
}

// readCode indexes those of some files that a side has, and that are Go code under test.
func (s *Subject) readCode(side int, files []string) (gosrc.Code, error) {
	tree := s.Sides[side].Tree
	var paths []string
	for _, file := range files {
		if strings.HasSuffix(file, ".go") && !isTestCode(file) && tree.Has(file) {
			paths = append(paths, filepath.Join(tree.Root, file))
		}
	}
	return gosrc.ReadCode(paths)
}

// bestMoves gives each benchmark at most one partner, the most alike first.
func bestMoves(removed, added []*unpaired) (moves []move) {
	var candidates []move
	for _, from := range removed {
		for _, to := range added {
			base, head := from.build.base(), to.build.head()
			// Base could not be given a name that its package has for something else.
			if from.name != to.name && slices.Contains(base.tests.Benchmarks, to.name) {
				continue
			}
			related := from.build == to.build || path.Base(base.Dir) == path.Base(head.Dir)
			if score := gosrc.Resemblance(from.likeness, to.likeness, related); score > 0 {
				candidates = append(candidates, move{from, to, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b move) int { return cmp.Compare(b.score, a.score) })
	taken := map[*unpaired]bool{}
	for _, m := range candidates {
		if !taken[m.from] && !taken[m.to] {
			taken[m.from], taken[m.to] = true, true
			moves = append(moves, m)
		}
	}
	return moves
}

// routes groups the moves that lead from one package to one package.
func routes(moves []move) (routes [][]move) {
	for _, m := range moves {
		i := slices.IndexFunc(routes, func(route []move) bool {
			return route[0].from.build == m.from.build && route[0].to.build == m.to.build
		})
		if i < 0 {
			routes = append(routes, []move{m})
		} else {
			routes[i] = append(routes[i], m)
		}
	}
	return routes
}

// splitOff takes the benchmarks of a route out of their builds, and into one
// that has the old package as its base and the new one as its head.
func splitOff(route []move) packageBuild {
	from, to := route[0].from.build, route[0].to.build
	base, head := *from.base(), *to.head()
	base.benchmarks, head.benchmarks = nil, nil
	for _, m := range route {
		head.benchmarks = append(head.benchmarks, m.to.name)
		from.base().benchmarks = without(from.base().benchmarks, m.from.name)
		to.head().benchmarks = without(to.head().benchmarks, m.to.name)
	}
	base.takeHeadsNames(route, " of "+base.ImportPath)
	return packageBuild{group: to.group, variant: to.variant, targets: [2]*target{&base, &head}}
}

// takeHeadsNames renames the benchmarks of a route in base's test files. place names the package, if that is another.
func (t *target) takeHeadsNames(route []move, place string) {
	names := map[string]string{}
	t.origins = map[string]string{}
	for _, m := range route {
		names[m.from.name] = m.to.name
		t.benchmarks = append(without(t.benchmarks, m.from.name), m.to.name)
		t.origins[m.to.name] = fmt.Sprintf("in base it is %s%s", caseName(m.from.name), place)
	}
	t.tests = t.tests.Renamed(names)
	t.goCommand.Sources = t.overlay(t.tests.Files())
}

func isTestCode(file string) bool { return strings.HasSuffix(file, "_test.go") }
