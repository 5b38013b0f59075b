package jvm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/forks"
	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

// chooseCases returns this shard's cases that the change can reach, in the order of a plan.
func (s *Subject) chooseCases(ctx context.Context) ([]forks.Case, error) {
	ranking, err := s.planJars(ctx)
	if err != nil {
		return nil, err
	}
	var order []engine.Key
	pairs := map[engine.Key][2]*jmh.Benchmark{}
	for _, side := range []int{job.Head, job.Base} {
		for _, b := range s.jars[side].benchmarks {
			key := engine.Key{Group: b.Group, Name: b.Name}
			pair, known := pairs[key]
			if !known {
				order = append(order, key)
			}
			pair[side] = &b
			pairs[key] = pair
		}
	}
	if len(pairs) == 0 {
		return nil, s.NothingSelected()
	}
	slices.SortStableFunc(order, func(a, b engine.Key) int { return ranking.Place(a) - ranking.Place(b) })
	var cases []forks.Case
	var measured []engine.Key
	for _, key := range order {
		entry := ranking.Entry(key)
		for _, c := range forks.Cases(pairs[key]) {
			// Here a variant is a parameter like any other.
			s.SetReach(key, c.Params["variant"], entry.Reason)
			if !entry.Affected && c.Paired() {
				s.Unaffected = append(s.Unaffected, report.Case{Identity: c.Identity, Status: report.Unaffected})
				continue
			}
			c.Method = s.Rules.For(key.Group).Of(key.Name).Method
			cases = append(cases, c)
			measured = append(measured, key)
		}
	}
	own := s.Deal(measured)
	isOthers := func(c forks.Case) bool { return !own[engine.Key{Group: c.Group, Name: c.Name}] }
	return slices.DeleteFunc(cases, isOthers), nil
}

// planJars returns the zero Ranking if the JARs' code cannot tell what to measure.
func (s *Subject) planJars(ctx context.Context) (job.Ranking, error) {
	base, head := s.jars[job.Base], s.jars[job.Head]
	switch {
	case base.Path == "" || head.Path == "" || s.All || !s.BuiltAlike() || len(head.benchmarks) == 0:
		return job.Ranking{}, nil
	case !slices.Equal(base.Libraries, head.Libraries):
		s.Note(report.HowMeasured, "the libraries in the JARs' Class-Path differ, so all benchmarks are measured")
		return job.Ranking{}, nil
	case base.SHA256 == head.SHA256:
		return job.Ranking{}, fmt.Errorf("%w: %s and %s have the same bytes. Pass --all to measure them anyway",
			job.ErrIdentical, cmp.Or(s.Jars[job.Base], "base's JAR"), s.Jars[job.Head])
	}
	s.Progress(job.Progress{Stage: job.Analysing})
	var opened [2]*classfile.Jar
	for i, jar := range s.jars {
		var err error
		if opened[i], err = classfile.Open(jar.Path); err != nil {
			return job.Ranking{}, err
		}
		defer opened[i].Close()
	}
	coverage, change, err := jarchange.Analyse(ctx, opened[job.Base], opened[job.Head],
		base.benchmarks, head.benchmarks)
	if err != nil {
		return job.Ranking{}, err
	}
	return job.Rank(coverage, change)
}
