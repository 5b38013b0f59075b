package testrun

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
)

// goEvents reads the stream of go test -json, in which packages interleave.
type goEvents struct {
	*run
	meter *meter
	path  string
	found bool
	open  map[string]*goPackage
	// failed has the packages that did not end well.
	failed map[string]bool
	// builds has the compiler's output by import path. building is the one that the latest event was of.
	builds     map[string]*goBuild
	building   *goBuild
	benchmarks goBenchmarks
}

type goBuild struct {
	output          excerpt
	failed, claimed bool
}

func newGoEvents(m *meter, path string) *goEvents {
	return &goEvents{run: m.run, meter: m, path: path, open: map[string]*goPackage{}, failed: map[string]bool{}, builds: map[string]*goBuild{}}
}

// take reports whether v was an event of a known kind.
func (g *goEvents) take(v jsontree.Value) bool {
	action, pkg, test := v.Get("Action").Text(), v.Get("Package").Text(), v.Get("Test").Text()
	var build *goBuild
	switch action {
	case "build-output", "build-fail":
		build = g.build(v.Get("ImportPath").Text())
		build.output.write(v.Get("Output").Text())
		build.failed = build.failed || action == "build-fail"
	case "start":
		if p := g.open[pkg]; p != nil {
			g.end(p, "", jsontree.Value{})
		}
		g.pkg(pkg)
	case "run":
		g.pkg(pkg).start(test)
	case "output":
		if g.pkg(pkg).output(test, v.Get("Output").Text()); test == "" || isBenchmark(test) {
			g.benchmarks.keep(v)
		}
	case pass, fail, skip:
		if test == "" {
			g.end(g.pkg(pkg), action, v)
		} else {
			g.pkg(pkg).stop(test, action, g.elapsed(v.Get("Elapsed").Text()))
		}
	case "pause", "cont", "bench", "attr", "artifacts":
		g.pkg(pkg).lastFailed = nil
	default:
		return false
	}
	g.found, g.building = true, build
	g.meter.err = cmp.Or(g.meter.err, g.benchmarks.check(g.meter.tally))
	return true
}

func (g *goEvents) build(importPath string) *goBuild {
	if g.builds[importPath] == nil {
		g.builds[importPath] = &goBuild{}
		g.meter.add(limit.Memory, recordSize+len(importPath))
	}
	return g.builds[importPath]
}

func (g *goEvents) pkg(name string) *goPackage {
	if g.open[name] == nil {
		g.open[name] = &goPackage{
			run: g.run, meter: g.meter, name: name, benchmarks: &g.benchmarks, running: map[string]*goTest{},
			hidden: hiddenLines{started: map[string]bool{}, ends: map[string]hiddenEnd{}},
			own:    g.add(name, packageCase, &Attempt{}),
		}
	}
	return g.open[name]
}

// end closes a package. Its status is empty if the stream did not say.
func (g *goEvents) end(p *goPackage, status string, event jsontree.Value) {
	delete(g.open, p.name)
	g.failed[p.name] = g.failed[p.name] || status == fail || status == ""
	if status == "" {
		g.warn("%s: the stream breaks off before the end of %s", g.path, cmp.Or(p.name, "the run"))
	}
	if importPath := event.Get("FailedBuild").Text(); importPath != "" {
		build := g.build(importPath)
		build.claimed, p.unbuilt = true, true
		p.text.write(build.output.String())
	}
	p.end(status, g.elapsed(event.Get("Elapsed").Text()))
}

func (g *goEvents) finish() error {
	for _, name := range slices.Sorted(maps.Keys(g.open)) {
		g.end(g.open[name], "", jsontree.Value{})
	}
	// A build's events come before its package's, so the stream may end between them.
	for _, importPath := range slices.Sorted(maps.Keys(g.builds)) {
		build, kind := g.builds[importPath], kindIncomplete
		if build.failed {
			kind = kindBuild
		}
		if pkg, _, _ := strings.Cut(importPath, " ["); !build.claimed && (build.failed || build == g.building) && !g.failed[pkg] {
			g.add(pkg, packageCase, &Attempt{Status: fail, Kind: kind, Message: g.message(build.output.String())})
		}
	}
	return g.benchmarks.finish(g.meter, g.path)
}
