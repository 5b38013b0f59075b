package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Affected finds which of head's benchmarks the change can reach. The coverage is as from reach.OfChange.
func (s *Subject) Affected(ctx context.Context) (*plan.Coverage, *plan.Change, error) {
	if err := s.setUpSides(ctx); err != nil && !errors.Is(err, job.ErrIdentical) {
		return nil, nil, err
	}
	builds, err := s.loadPlain(ctx)
	if err != nil {
		return nil, nil, err
	}
	coverage, change := s.analyseChange(ctx, builds)
	if len(coverage.Benchmarks) == 0 {
		return nil, nil, s.NothingSelected()
	}
	return coverage, change, ctx.Err()
}

// analyseChange says how the change bears on each of head's benchmarks that is not excluded.
func (s *Subject) analyseChange(ctx context.Context, builds []packageBuild) (*plan.Coverage, *plan.Change) {
	s.Progress(job.Progress{Stage: job.Analysing})
	s.findEffects(ctx, builds)
	var effects []reach.Effect
	for _, b := range builds {
		if b.head() == nil {
			continue
		}
		for _, function := range s.notExcluded(b.group, b.head().benchmarks) {
			found, analysed := b.head().effects[function]
			if !analysed {
				found.Reason = "it is new, or its package has moved or does not load"
			}
			id := report.Identity{Group: b.group, Name: caseName(function)}
			effects = append(effects, reach.Effect{Identity: id, Reason: s.Shorten(found.Reason), Steps: found.Distances})
		}
	}
	return reach.OfChange(effects)
}

// findEffects gives head's targets an effect for each benchmark that base has in the same place.
func (s *Subject) findEffects(ctx context.Context, builds []packageBuild) {
	// A module is analysed as a whole. Its heads parallel its change's packages.
	changes := map[string]*gochange.Change{}
	heads := map[string][]*target{}
	for _, b := range builds {
		base, head := b.base(), b.head()
		if !b.loadsOnBothSides() || base.ImportPath != head.ImportPath || base.Dir != head.Dir || base.Module != head.Module {
			continue
		}
		added := without(head.benchmarks, base.benchmarks...)
		p := gochange.Package{ImportPath: head.ImportPath, Benchmarks: without(head.benchmarks, added...)}
		if len(p.Benchmarks) == 0 {
			continue
		}
		c := cmp.Or(changes[head.Module], &gochange.Change{Changed: s.Changed})
		for side, t := range b.targets {
			c.Sides[side] = gochange.Side{Root: s.Sides[side].Tree.Root, Go: t.goCommand}
			p.Dirs[side] = t.absDir
		}
		c.Packages = append(c.Packages, p)
		changes[head.Module] = c
		heads[head.Module] = append(heads[head.Module], head)
	}
	analyser := gochange.New()
	for module, c := range changes {
		for i, effects := range analyser.Analyse(ctx, *c) {
			heads[module][i].effects = effects
		}
	}
}

// noteFailedAnalysis says which packages are measured in full because the analysis could not judge them.
func (s *Subject) noteFailedAnalysis(builds []packageBuild) {
	failed := filter(builds, func(b packageBuild) bool { return b.head() != nil && b.head().analysisFailure() != "" })
	if len(failed) == 0 {
		return
	}
	where := failed[0].head().ImportPath
	if len(failed) > 1 {
		where = fmt.Sprintf("%d packages, such as %s", len(failed), where)
	}
	s.Note(report.HowMeasured, "tare could not select the affected benchmarks of %s, so it measures them all: %s",
		where, firstLine(s.Shorten(failed[0].head().analysisFailure())))
}

// analysisFailure may ask any benchmark, since the analysis fails for a package as a whole.
func (t *target) analysisFailure() string {
	for _, effect := range t.effects {
		return effect.Failure
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
