package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A packageBuild is a package under one variant, with the benchmarks that are to be measured.
type packageBuild struct {
	group, variant string
	targets        [2]*target
}

func (b packageBuild) empty() bool {
	return !slices.ContainsFunc(b.targets[:], func(t *target) bool { return t != nil && len(t.benchmarks) > 0 })
}

// planBuilds lists what is to be built, in running order.
func (j *job) planBuilds(ctx context.Context) (builds []packageBuild, err error) {
	pairs, err := j.findPackages()
	if err != nil {
		return nil, err
	}
	if j.difference, err = j.findDifference(pairs); err != nil {
		return nil, err
	}
	groups := groupNames(pairs)
	for _, variant := range slices.Sorted(maps.Keys(j.Variants)) {
		targets, err := j.loadBothSides(ctx, pairs, variant)
		if err != nil {
			return nil, err
		}
		if err := j.checkCompiler(ctx, targets[engine.Head]); err != nil {
			return nil, err
		}
		order, err := j.choose(ctx, variant, groups, targets)
		if err != nil {
			return nil, err
		}
		var ofVariant []packageBuild
		for _, i := range order {
			ofVariant = append(ofVariant, packageBuild{groups[i], variant, [2]*target{targets[0][i], targets[1][i]}})
		}
		if ofVariant, err = j.followMoves(ctx, variant, ofVariant); err != nil {
			return nil, err
		}
		builds = append(builds, ofVariant...)
	}
	if j.Shards > 0 {
		j.dealBenchmarks(builds)
	}
	for _, b := range builds {
		j.noteConstrained(b)
	}
	return slices.DeleteFunc(builds, packageBuild.empty), nil
}

// planSuites lists the suites that have benchmarks to measure. The engine builds each when it gets to it.
func (j *job) planSuites(ctx context.Context) ([]engine.Suite, error) {
	builds, err := j.planBuilds(ctx)
	if err != nil {
		return nil, err
	}
	var suites []engine.Suite
	for _, b := range builds {
		for _, suite := range j.suitesOf(b) {
			suites = append(suites, suite)
		}
	}
	packages := strings.Join(j.Packages, " ")
	switch {
	case len(suites) > 0 || len(j.choice.unaffected) > 0 || j.Shards > 0:
		return suites, nil
	case j.Bench != ".":
		return nil, j.nothingToMeasure(fmt.Sprintf("no benchmark in %s matches --bench %q", packages, j.Bench))
	}
	return nil, j.nothingToMeasure(packages + " has no benchmarks, other than any behind a build tag or excluded in the settings")
}

func (j *job) loadBothSides(ctx context.Context, pairs [][2]*workspace.Package, variant string) (targets [2][]*target, err error) {
	err = onBothSides(func(side int) (err error) {
		targets[side], err = j.loadTargets(ctx, side, pairs, j.Variants[variant])
		return err
	})
	return targets, err
}

func groupNames(pairs [][2]*workspace.Package) []string {
	groups, taken := make([]string, len(pairs)), map[string]bool{}
	for i, pair := range pairs {
		// Example modules are often copies of each other, down to their names.
		p := cmp.Or(pair[engine.Head], pair[engine.Base])
		if groups[i] = p.ImportPath; taken[p.ImportPath] {
			groups[i] += "@" + p.Dir
		}
		taken[p.ImportPath] = true
	}
	return groups
}

func onBothSides(f func(side int) error) error {
	var errs [2]error
	var wg sync.WaitGroup
	for side := range errs {
		wg.Go(func() { errs[side] = f(side) })
	}
	wg.Wait()
	return cmp.Or(errs[0], errs[1])
}

// suitesOf returns a package's suite for each number of CPUs.
func (j *job) suitesOf(b packageBuild) (suites []*gosuite.Suite) {
	rules := j.rulesFor(b.group)
	present := func(t *target) bool {
		return t != nil && slices.ContainsFunc(t.benchmarks, func(source string) bool { return !rules.of(caseName(source)).Exclude })
	}
	if !slices.ContainsFunc(b.targets[:], present) {
		return nil
	}
	p := &gosuite.Package{Group: b.group}
	p.Build = func(ctx context.Context) ([2]gobench.Program, error) { return j.buildSides(ctx, b.targets) }
	p.CannotStart = func(message string) { j.cannotStart(b.group, message) }
	p.TaggedOut = func(name string) { j.loosens(fmt.Sprintf("head's tags take %s out of what --tag selects", name)) }
	for side, t := range b.targets {
		if t != nil {
			p.Benchmarks[side] = t.benchmarks
		}
	}
	base, head := b.targets[engine.Base], b.targets[engine.Head]
	if base != nil && head != nil && errors.Join(base.broken, head.broken) == nil {
		j.noteToolchains(base, head)
		if len(j.Versus) == 0 {
			p.Borrow = (&borrower{job: j, base: base, head: head, variant: j.Variants[b.variant]}).build
		}
		p.Watch = j.watch(head)
	}
	editions := j.editions(base, head)
	cost := func(name string) time.Duration { return j.remembered.Of(b.group, name) }
	for _, cpu := range rules.cpuCounts() {
		describe := func(side int, source string) gosuite.Description {
			d := j.sibling(side, caseName(source))
			e := editions[topLevel(source)]
			d.HeadsVersion, d.SameSizes, d.Loops = e.HeadsVersion, e.SameSizes, e.Loops
			d.Note, d.Origin = e.Note, e.Origin
			return rules.apply(d, cpu)
		}
		suites = append(suites, &gosuite.Suite{
			Package: p, Workshop: j.workshop, Params: j.params(cpu, b.variant), Procs: cpu, Describe: describe, Cost: cost, Blanker: j.blanker,
			Solitary: slices.ContainsFunc(rules, func(r Rule) bool { return engine.Method(r.Method) == engine.InTurn }),
		})
	}
	return suites
}

func (j *job) params(cpu int, variant string) map[string]string {
	params := map[string]string{"cpu": strconv.Itoa(cmp.Or(cpu, j.defaultCPU))}
	if variant != "" {
		params["variant"] = variant
	}
	return params
}

// caseName drops the prefix that every Go benchmark has, unless that is all there is.
func caseName(source string) string {
	if name := strings.TrimPrefix(source, "Benchmark"); name != "" && name[0] != '/' {
		return name
	}
	return source
}
