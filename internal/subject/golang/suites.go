package golang

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/report"
)

// planSuites lists the suites that have benchmarks to measure. The engine builds each when it gets to it.
func (s *Subject) planSuites(ctx context.Context) ([]engine.Suite, error) {
	builds, err := s.planBuilds(ctx)
	if err != nil {
		return nil, err
	}
	var suites []engine.Suite
	for _, b := range builds {
		for _, suite := range s.suitesOf(b) {
			suites = append(suites, suite)
		}
	}
	packages := strings.Join(s.Packages, " ")
	switch {
	case len(suites) > 0 || len(s.Unaffected) > 0 || s.Shards > 0:
		return suites, nil
	case s.Bench != ".":
		return nil, s.NothingToMeasure(fmt.Sprintf("no benchmark in %s matches --bench %q", packages, s.Bench))
	}
	return nil, s.NothingToMeasure(
		packages + " has no benchmarks, other than any behind a build tag or excluded in the settings")
}

// suitesOf returns a package's suite for each number of CPUs. They share its test binaries.
func (s *Subject) suitesOf(b packageBuild) (suites []*gosuite.Suite) {
	if len(s.notExcluded(b.group, b.benchmarks())) == 0 {
		return nil
	}
	p := s.packageOf(b)
	rules := s.rulesFor(b.group)
	editions := s.editions(b)
	for _, cpu := range cpuCounts(rules...) {
		suites = append(suites, &gosuite.Suite{
			Package: p, Shared: s.shared, Params: s.params(cpu, b.variant), Procs: cpu, Blanker: s.Blanker,
			Solitary: slices.ContainsFunc(rules, func(r job.Rule) bool { return r.Method == report.InTurn }),
			Cost:     func(name string) time.Duration { return s.Remembered.Of(b.group, name) },
			Describe: func(side int, source string) gosuite.Description {
				d := editions[engine.KeyOf(b.group, source).Name]
				sibling := s.sibling(side, caseName(source))
				d.Name, d.Exclude, d.ParentOnly = sibling.Name, sibling.Exclude, sibling.ParentOnly
				return applyRules(rules, d, cpu)
			},
		})
	}
	return suites
}

// packageOf tells package gosuite how to build a package, and whom to tell what it finds.
func (s *Subject) packageOf(b packageBuild) *gosuite.Package {
	p := &gosuite.Package{
		Group:     b.group,
		Build:     func(ctx context.Context) ([2]gobench.Program, error) { return s.buildSides(ctx, b.targets) },
		TaggedOut: func(name string) { s.Loosens(fmt.Sprintf("head's tags take %s out of what --tag selects", name)) },
		CannotStart: func(message string) {
			s.Fault(fmt.Errorf("%w in %s, whose tests cannot start on either side; give them what they need, "+
				"or exclude the package in tare.toml: %s", job.ErrNothingMeasured, b.group, s.Shorten(message)))
		},
	}
	for side, t := range b.targets {
		if t != nil {
			p.Benchmarks[side] = t.benchmarks
		}
	}
	if b.loadsOnBothSides() {
		s.noteToolchains(b.base(), b.head())
		p.Watch = s.watch(b.head())
		if len(s.Versus) == 0 {
			p.Borrow = (&borrower{Subject: s, base: b.base(), head: b.head(), variant: s.Variants[b.variant]}).build
		}
	}
	return p
}
