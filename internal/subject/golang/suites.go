package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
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
func (j *Subject) planBuilds(ctx context.Context) (builds []packageBuild, err error) {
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
func (j *Subject) planSuites(ctx context.Context) ([]engine.Suite, error) {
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
	case len(suites) > 0 || len(j.Unaffected) > 0 || j.Shards > 0:
		return suites, nil
	case j.Bench != ".":
		return nil, j.NothingToMeasure(fmt.Sprintf("no benchmark in %s matches --bench %q", packages, j.Bench))
	}
	return nil, j.NothingToMeasure(packages + " has no benchmarks, other than any behind a build tag or excluded in the settings")
}

func (j *Subject) loadBothSides(ctx context.Context, pairs [][2]*workspace.Package, variant string) (targets [2][]*target, err error) {
	err = job.OnBothSides(func(side int) (err error) {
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

// suitesOf returns a package's suite for each number of CPUs.
func (j *Subject) suitesOf(b packageBuild) (suites []*gosuite.Suite) {
	rules := j.rulesFor(b.group)
	present := func(t *target) bool {
		return t != nil && slices.ContainsFunc(t.benchmarks, func(source string) bool { return !rules.Of(caseName(source)).Exclude })
	}
	if !slices.ContainsFunc(b.targets[:], present) {
		return nil
	}
	p := &gosuite.Package{Group: b.group}
	p.Build = func(ctx context.Context) ([2]gobench.Program, error) { return j.buildSides(ctx, b.targets) }
	p.CannotStart = func(message string) { j.cannotStart(b.group, message) }
	p.TaggedOut = func(name string) { j.Loosens(fmt.Sprintf("head's tags take %s out of what --tag selects", name)) }
	for side, t := range b.targets {
		if t != nil {
			p.Benchmarks[side] = t.benchmarks
		}
	}
	base, head := b.targets[engine.Base], b.targets[engine.Head]
	if base != nil && head != nil && errors.Join(base.broken, head.broken) == nil {
		j.noteToolchains(base, head)
		if len(j.Versus) == 0 {
			p.Borrow = (&borrower{Subject: j, base: base, head: head, variant: j.Variants[b.variant]}).build
		}
		p.Watch = j.watch(head)
	}
	editions := j.editions(base, head)
	cost := func(name string) time.Duration { return j.Remembered.Of(b.group, name) }
	for _, cpu := range cpuCounts(rules) {
		describe := func(side int, source string) gosuite.Description {
			d := j.sibling(side, caseName(source))
			e := editions[engine.KeyOf(b.group, source).Name]
			d.HeadsVersion, d.SameSizes, d.Loops = e.HeadsVersion, e.SameSizes, e.Loops
			d.Note, d.Origin = e.Note, e.Origin
			return applyRules(rules, d, cpu)
		}
		suites = append(suites, &gosuite.Suite{
			Package: p, Workshop: j.workshop, Params: j.params(cpu, b.variant), Procs: cpu, Describe: describe, Cost: cost, Blanker: j.Blanker,
			Solitary: slices.ContainsFunc(rules, func(r job.Rule) bool { return r.Method == engine.InTurn }),
		})
	}
	return suites
}

func (j *Subject) params(cpu int, variant string) map[string]string {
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

// cannotStart records a package whose test binary ends before its first benchmark, on both sides.
func (j *Subject) cannotStart(group, message string) {
	fault := fmt.Errorf("%w in %s, whose tests cannot start on either side; give them what they need, or exclude the package in tare.toml: %s",
		job.ErrNothingMeasured, group, j.Shorten(message))
	j.Fault(fault)
}

// noteConstrained points out the benchmarks that head still has, but behind a build constraint that base lacks.
func (j *Subject) noteConstrained(b packageBuild) {
	base, head := b.targets[engine.Base], b.targets[engine.Head]
	if base == nil || head == nil || !j.BuiltAlike() {
		return
	}
	lost := slices.DeleteFunc(slices.Clone(base.benchmarks), func(name string) bool {
		return slices.Contains(head.tests.Benchmarks, name) || j.Excludes(b.group, caseName(name))
	})
	if len(lost) == 0 {
		return
	}
	files, _ := filepath.Glob(filepath.Join(j.dirOf(engine.Head, head), "*_test.go"))
	all, err := gosrc.Read(files)
	for _, name := range lost {
		if err == nil && slices.Contains(all.Benchmarks, name) {
			j.Loosens(fmt.Sprintf("head's build tags leave out %s", caseName(name)))
		}
	}
}
