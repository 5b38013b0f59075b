package golang

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A stray is a top-level benchmark that the other side does not have in the same place.
type stray struct {
	name string
	// home is the build that has it.
	home     *packageBuild
	likeness *gosrc.Likeness
}

// A move is a benchmark of base's that head has under another name, or in another package.
type move struct {
	from, to *stray
	score    float64
}

// followMoves pairs the benchmarks that the change has renamed or moved. Base is
// built with head's names for them, so from here on the sides pair by name.
func (j *Subject) followMoves(ctx context.Context, variant string, builds []packageBuild) ([]packageBuild, error) {
	if !slices.ContainsFunc(slices.Concat(j.difference.testCode, j.difference.rest), isTestCode) {
		return builds, nil
	}
	homes := make([]*packageBuild, len(builds))
	for i := range builds {
		homes[i] = &builds[i]
	}
	arrivals, err := j.strays(engine.Head, homes)
	if err != nil || len(arrivals) == 0 {
		return builds, err
	}
	unselected, err := j.unselectedSources(ctx, variant, homes)
	if err != nil {
		return nil, err
	}
	departures, err := j.strays(engine.Base, slices.Concat(homes, unselected))
	if err != nil {
		return nil, err
	}
	moves := bestMoves(departures, arrivals)
	for _, m := range moves {
		before, after := caseName(m.from.name), caseName(m.to.name)
		if j.Excludes(m.to.home.group, after) && !j.Excludes(m.from.home.targets[engine.Base].ImportPath, before) {
			j.Loosens(fmt.Sprintf("%s is now %s %s, which the settings exclude", before, m.to.home.group, after))
		}
	}

	// A pair of packages gets one build. Those of moves between packages copy their targets before a rename edits them.
	var added []packageBuild
	for _, route := range routes(moves) {
		if route[0].from.home != route[0].to.home {
			added = append(added, j.splitOff(route))
		}
	}
	// The new benchmarks of a package that has moved can be built against the old one.
	for _, b := range added {
		for _, home := range homes {
			if head := home.targets[engine.Head]; home.group == b.group && home.targets[engine.Base] == nil {
				b.targets[engine.Head].benchmarks = append(b.targets[engine.Head].benchmarks, head.benchmarks...)
				head.benchmarks = nil
			}
		}
	}
	for _, route := range routes(moves) {
		if home := route[0].to.home; home == route[0].from.home {
			j.giveHeadsNames(home.targets[engine.Base], route, "")
		}
	}
	return slices.Concat(added, builds), nil
}

// unselectedSources loads the packages of base that --pkg leaves out, and that a benchmark may have come from.
func (j *Subject) unselectedSources(ctx context.Context, variant string, selected []*packageBuild) (homes []*packageBuild, err error) {
	var pairs [][2]*workspace.Package
	var packages [2][]workspace.Package
	for side, s := range j.Sides {
		if packages[side], _, err = s.Tree.Packages([]string{"..."}); err != nil {
			return nil, err
		}
	}
	for _, p := range packages[engine.Base] {
		edited := slices.ContainsFunc(j.difference.testCode, func(file string) bool { return path.Dir(file) == p.Dir })
		known := slices.ContainsFunc(selected, func(b *packageBuild) bool {
			return b.targets[engine.Base] != nil && b.targets[engine.Base].Dir == p.Dir
		})
		if !p.Benchmarks || !edited || known {
			continue
		}
		pair := [2]*workspace.Package{&p, nil}
		if i := slices.IndexFunc(packages[engine.Head], func(q workspace.Package) bool { return q.Dir == p.Dir }); i >= 0 {
			pair[engine.Head] = &packages[engine.Head][i]
		}
		pairs = append(pairs, pair)
	}
	targets, err := j.loadBothSides(ctx, pairs, variant)
	for i := 0; err == nil && i < len(pairs); i++ {
		homes = append(homes, &packageBuild{targets: [2]*target{targets[engine.Base][i], targets[engine.Head][i]}})
	}
	return homes, err
}

// strays lists a side's strays. Base's need not be selected: --bench may know only the new name.
func (j *Subject) strays(side int, homes []*packageBuild) (strays []*stray, err error) {
	var changed gosrc.Code
	for _, home := range homes {
		t, other := home.targets[side], home.targets[1-side]
		if t == nil {
			continue
		}
		names := slices.Clone([][]string{t.tests.Benchmarks, t.benchmarks}[side])
		if other != nil {
			names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(other.tests.Benchmarks, name) })
		}
		if len(names) == 0 {
			continue
		}
		if changed == nil {
			if changed, err = j.readCode(side, j.difference.rest); err != nil {
				return nil, err
			}
		}
		own, err := j.readCode(side, j.Sides[side].Tree.FilesIn(t.Dir))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			strays = append(strays, &stray{name, home, t.tests.Likeness(name, own, changed)})
		}
	}
	return strays, nil
}

// readCode indexes those of some files that a side has, and that are Go code under test.
func (j *Subject) readCode(side int, files []string) (gosrc.Code, error) {
	tree := j.Sides[side].Tree
	var paths []string
	for _, file := range files {
		if strings.HasSuffix(file, ".go") && !isTestCode(file) && tree.Has(file) {
			paths = append(paths, filepath.Join(tree.Root, file))
		}
	}
	return gosrc.ReadCode(paths)
}

// bestMoves gives each stray at most one partner, the most alike first.
func bestMoves(departures, arrivals []*stray) (moves []move) {
	var candidates []move
	for _, from := range departures {
		for _, to := range arrivals {
			base, head := from.home.targets[engine.Base], to.home.targets[engine.Head]
			// Base could not be given a name that its package has for something else.
			if from.name != to.name && slices.Contains(base.tests.Benchmarks, to.name) {
				continue
			}
			relatives := from.home == to.home || path.Base(base.Dir) == path.Base(head.Dir)
			if score := gosrc.Resemblance(from.likeness, to.likeness, relatives); score > 0 {
				candidates = append(candidates, move{from, to, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b move) int { return cmp.Compare(b.score, a.score) })
	taken := map[*stray]bool{}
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
		i := slices.IndexFunc(routes, func(route []move) bool { return route[0].from.home == m.from.home && route[0].to.home == m.to.home })
		if i < 0 {
			i, routes = len(routes), append(routes, nil)
		}
		routes[i] = append(routes[i], m)
	}
	return routes
}

// splitOff takes the benchmarks of a route out of their builds, and into one that has both packages.
func (j *Subject) splitOff(route []move) packageBuild {
	source, destination := route[0].from.home.targets[engine.Base], route[0].to.home.targets[engine.Head]
	base, head := *source, *destination
	base.benchmarks, head.benchmarks = nil, nil
	for _, m := range route {
		head.benchmarks = append(head.benchmarks, m.to.name)
		source.benchmarks = without(source.benchmarks, m.from.name)
		destination.benchmarks = without(destination.benchmarks, m.to.name)
	}
	j.giveHeadsNames(&base, route, " of "+base.ImportPath)
	b := *route[0].to.home
	b.targets = [2]*target{&base, &head}
	return b
}

// giveHeadsNames renames the benchmarks of a route in base's test files. place names the package, if that is another.
func (j *Subject) giveHeadsNames(base *target, route []move, place string) {
	names := map[string]string{}
	base.origins = map[string]string{}
	for _, m := range route {
		names[m.from.name] = m.to.name
		base.benchmarks = append(without(base.benchmarks, m.from.name), m.to.name)
		base.origins[m.to.name] = fmt.Sprintf("in base it is %s%s", caseName(m.from.name), place)
	}
	base.tests = base.tests.Renamed(names)
	base.goCommand.Sources = overlayOf(j.dirOf(engine.Base, base), base.tests.Files())
}

func isTestCode(file string) bool { return strings.HasSuffix(file, "_test.go") }

func without(names []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == unwanted })
}
