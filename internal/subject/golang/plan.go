package golang

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/report"
)

// planBuilds lists what is to be built, in running order.
func (s *Subject) planBuilds(ctx context.Context) (all []packageBuild, err error) {
	pairs, err := s.findPackages()
	if err != nil {
		return nil, err
	}
	if s.difference, err = s.findDifference(pairs); err != nil {
		return nil, err
	}
	for _, variant := range slices.Sorted(maps.Keys(s.Variants)) {
		builds, err := s.load(ctx, pairs, variant)
		if err != nil {
			return nil, err
		}
		if err := s.checkCompiler(ctx, builds); err != nil {
			return nil, err
		}
		if err := s.keepAffected(ctx, variant, builds); err != nil {
			return nil, err
		}
		if builds, err = s.followMoves(ctx, variant, builds); err != nil {
			return nil, err
		}
		all = append(all, builds...)
	}
	if s.Shards > 0 {
		s.keepOwnShard(all)
	}
	for _, b := range all {
		s.noteConstrained(b)
	}
	return slices.DeleteFunc(all, packageBuild.empty), nil
}

// keepAffected takes out the benchmarks that the change cannot reach. It sorts
// the others, and the builds, so that those nearest to the change run first.
func (s *Subject) keepAffected(ctx context.Context, variant string, builds []packageBuild) error {
	if len(s.Changed) == 0 {
		return nil
	}
	ranking, err := job.Rank(s.analyseChange(ctx, builds))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	s.noteFailedAnalysis(builds)
	// lead is how far ahead of the plan's end a package's first benchmark is.
	lead := map[string]int{}
	for i, e := range ranking.Entries {
		lead[e.Group] = max(lead[e.Group], len(ranking.Entries)-i)
		s.SetReach(engine.Key{Group: e.Group, Name: e.Name}, variant, e.Reason)
		if e.Affected {
			continue
		}
		for _, cpu := range cpuCounts(s.rulesFor(e.Group).Of(e.Name)) {
			id := report.Identity{Group: e.Group, Name: e.Name, Params: s.params(cpu, variant)}
			c := report.Case{Identity: id, Status: report.Unaffected, Message: report.Unreachable}
			s.Unaffected = append(s.Unaffected, c)
		}
	}
	for _, b := range builds {
		b.drop(func(function string) bool { return !ranking.Entry(b.key(function)).Affected })
		for _, t := range b.present() {
			slices.SortStableFunc(t.benchmarks, func(f, g string) int {
				return ranking.Place(b.key(f)) - ranking.Place(b.key(g))
			})
		}
	}
	slices.SortStableFunc(builds, func(a, b packageBuild) int { return lead[b.group] - lead[a.group] })
	return nil
}

// keepOwnShard takes out the benchmarks that other shards measure.
func (s *Subject) keepOwnShard(builds []packageBuild) {
	// The two siblings of --vs are one case, and must go to one shard.
	keyOf := func(b packageBuild, function string) engine.Key {
		for side := range s.Sides {
			if d := s.sibling(side, caseName(function)); !d.Exclude {
				return engine.Key{Group: b.group, Name: d.Name}
			}
		}
		return b.key(function)
	}
	var measured []engine.Key
	for _, b := range builds {
		for _, function := range s.notExcluded(b.group, b.benchmarks()) {
			measured = append(measured, keyOf(b, function))
		}
	}
	own := s.Deal(measured)
	for _, b := range builds {
		b.drop(func(function string) bool { return !own[keyOf(b, function)] })
	}
}

// noteConstrained points out the benchmarks that head still has, but behind a build constraint that base lacks.
func (s *Subject) noteConstrained(b packageBuild) {
	if b.base() == nil || b.head() == nil || !s.BuiltAlike() {
		return
	}
	lost := s.notExcluded(b.group, without(b.base().benchmarks, b.head().tests.Benchmarks...))
	if len(lost) == 0 {
		return
	}
	all, err := gosrc.Read(b.head().allTestFiles())
	for _, function := range lost {
		if err == nil && slices.Contains(all.Benchmarks, function) {
			s.Loosens(fmt.Sprintf("head's build tags leave out %s", caseName(function)))
		}
	}
}
