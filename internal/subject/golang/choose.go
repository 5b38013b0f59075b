package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Affected finds the benchmarks that the change
// can reach. The coverage has only the changed declarations, each with a
// probability of 1 over the steps that lead to it.
func (j *Subject) Affected(ctx context.Context) (*plan.Coverage, *plan.Change, error) {
	if err := j.setUpSides(ctx); err != nil && !errors.Is(err, job.ErrIdentical) {
		return nil, nil, err
	}
	pairs, err := j.findPackages()
	if err != nil {
		return nil, nil, err
	}
	targets, err := j.loadBothSides(ctx, pairs, "")
	if err != nil {
		return nil, nil, err
	}
	coverage, change := j.analyseChange(ctx, groupNames(pairs), targets)
	if len(coverage.Benchmarks) == 0 {
		return nil, nil, j.NothingSelected()
	}
	return coverage, change, ctx.Err()
}

// analyseChange covers head's benchmarks.
func (j *Subject) analyseChange(ctx context.Context, groups []string, targets [2][]*target) (*plan.Coverage, *plan.Change) {
	j.Progress(job.Progress{Stage: job.Analysing})
	effects := j.effects(ctx, targets)
	var outcomes []gochange.Outcome
	for i, head := range targets[engine.Head] {
		if head != nil {
			head.effects = effects[i]
		}
		for k := 0; head != nil && k < len(head.benchmarks); k++ {
			effect, analysed := effects[i][head.benchmarks[k]]
			if effect.Reason = j.Shorten(effect.Reason); !analysed {
				effect.Reason = "it is new, or its package has moved or does not load"
			}
			if name := caseName(head.benchmarks[k]); !j.Excludes(groups[i], name) {
				outcomes = append(outcomes, gochange.Outcome{Identity: report.Identity{Group: groups[i], Name: name}, Effect: effect})
			}
		}
	}
	return gochange.ForPlan(outcomes)
}

// effects has an entry for each benchmark that both sides have in the same place.
func (j *Subject) effects(ctx context.Context, targets [2][]*target) []map[string]gochange.Effect {
	changes, members := map[string]*gochange.Change{}, map[string][]int{}
	for i, head := range targets[engine.Head] {
		base := targets[engine.Base][i]
		if head == nil || base == nil || base.ImportPath != head.ImportPath || base.Dir != head.Dir || base.Module != head.Module || errors.Join(base.broken, head.broken) != nil {
			continue
		}
		p := gochange.Package{ImportPath: head.ImportPath}
		p.Benchmarks = slices.DeleteFunc(slices.Clone(head.benchmarks), func(name string) bool { return !slices.Contains(base.benchmarks, name) })
		if len(p.Benchmarks) == 0 {
			continue
		}
		c := cmp.Or(changes[head.Module], &gochange.Change{Changed: j.Changed})
		for side, t := range []*target{base, head} {
			root := j.Sides[side].Tree.Root
			c.Sides[side], p.Dirs[side] = gochange.Side{Root: root, Go: t.goCommand}, filepath.Join(root, t.Dir)
		}
		c.Packages = append(c.Packages, p)
		changes[head.Module], members[head.Module] = c, append(members[head.Module], i)
	}
	effects, analyser := make([]map[string]gochange.Effect, len(targets[engine.Head])), gochange.New()
	for module, c := range changes {
		for k, found := range analyser.Analyse(ctx, *c) {
			effects[members[module][k]] = found
		}
	}
	return effects
}

// choose takes the unaffected benchmarks out of the targets, and puts the rest
// in the order of a plan. It returns the order of the packages.
func (j *Subject) choose(ctx context.Context, variant string, groups []string, targets [2][]*target) (order []int, err error) {
	for i := range groups {
		order = append(order, i)
	}
	if len(j.Changed) == 0 {
		return order, nil
	}
	coverage, change := j.analyseChange(ctx, groups, targets)
	j.noteFailedAnalysis(targets[engine.Head])
	p, err := plan.Order(coverage, plan.Options{Change: change})
	if err = errors.Join(ctx.Err(), err); err != nil {
		return nil, err
	}
	// Places count up to 0, which is also that of what only base has.
	places, firsts, skipped := map[engine.Key]int{}, map[string]int{}, map[engine.Key]bool{}
	for i, e := range p.Benchmarks {
		key := engine.Key{Group: e.Group, Name: e.Name}
		places[key], skipped[key], firsts[e.Group] = i-len(p.Benchmarks), !e.Affected, cmp.Or(firsts[e.Group], i-len(p.Benchmarks))
		j.SetReach(key, variant, e.Reason)
		if e.Affected {
			continue
		}
		for _, cpu := range slices.Compact(slices.Sorted(slices.Values(j.rulesFor(e.Group).Of(e.Name).CPU))) {
			j.Unaffected = append(j.Unaffected, report.Case{
				Identity: report.Identity{Group: e.Group, Name: e.Name, Params: j.params(cpu, variant)}, Status: report.Unaffected,
				Message: report.Unreachable,
			})
		}
	}
	for i, group := range groups {
		for _, t := range []*target{targets[engine.Base][i], targets[engine.Head][i]} {
			if t != nil {
				t.benchmarks = slices.DeleteFunc(t.benchmarks, func(source string) bool { return skipped[engine.Key{Group: group, Name: caseName(source)}] })
				slices.SortStableFunc(t.benchmarks, func(a, b string) int {
					return places[engine.Key{Group: group, Name: caseName(a)}] - places[engine.Key{Group: group, Name: caseName(b)}]
				})
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return firsts[groups[a]] - firsts[groups[b]] })
	return order, nil
}

// noteFailedAnalysis says which packages are measured in full because the analysis could not judge them.
func (j *Subject) noteFailedAnalysis(heads []*target) {
	var failed []string
	var cause string
	for _, head := range heads {
		// A failure is that of a whole package.
		if head == nil || len(head.effects) == 0 {
			continue
		}
		if failure := slices.Collect(maps.Values(head.effects))[0].Failure; failure != "" {
			failed, cause = append(failed, head.ImportPath), cmp.Or(cause, failure)
		}
	}
	if len(failed) == 0 {
		return
	}
	where := failed[0]
	if len(failed) > 1 {
		where = fmt.Sprintf("%d packages, such as %s", len(failed), failed[0])
	}
	j.Note(fmt.Sprintf("tare could not select the affected benchmarks of %s, so it measures them all: %s",
		where, firstLine(j.Shorten(cause))))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
