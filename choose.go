package tare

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
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// affected finds the benchmarks that the working tree's change from a revision
// can reach. The coverage has only the changed declarations, each with a
// probability of 1 over the steps that lead to it.
func affected(ctx context.Context, opts Options, base string) (*plan.Coverage, *plan.Change, error) {
	j := newJob(ABOptions{Options: opts, Base: Side{Revision: base}})
	if err := j.validate(); err != nil {
		return nil, nil, err
	}
	if err := j.open(ctx, git.Open); err != nil {
		return nil, nil, err
	}
	defer j.space.Close()
	if err := j.setUpSides(ctx); err != nil && !errors.Is(err, ErrIdentical) {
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
		return nil, nil, j.nothingSelected()
	}
	return coverage, change, ctx.Err()
}

// analyseChange covers head's benchmarks.
func (j *job) analyseChange(ctx context.Context, groups []string, targets [2][]*target) (*plan.Coverage, *plan.Change) {
	j.Progress(Progress{Stage: "analysing"})
	effects := j.effects(ctx, targets)
	var outcomes []gochange.Outcome
	for i, head := range targets[engine.Head] {
		if head != nil {
			head.effects = effects[i]
		}
		for k := 0; head != nil && k < len(head.benchmarks); k++ {
			effect, analysed := effects[i][head.benchmarks[k]]
			if effect.Reason = j.space.Shorten(effect.Reason); !analysed {
				effect.Reason = "it is new, or its package has moved or does not load"
			}
			if name := caseName(head.benchmarks[k]); !j.rulesFor(groups[i]).of(name).Exclude {
				outcomes = append(outcomes, gochange.Outcome{Identity: report.Identity{Group: groups[i], Name: name}, Effect: effect})
			}
		}
	}
	return gochange.ForPlan(outcomes)
}

// effects has an entry for each benchmark that both sides have in the same place.
func (j *job) effects(ctx context.Context, targets [2][]*target) []map[string]gochange.Effect {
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
		c := cmp.Or(changes[head.Module], &gochange.Change{Changed: j.changed})
		for side, t := range []*target{base, head} {
			root := j.sides[side].tree.Root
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

// A choice is what the analysis of the change has decided.
type choice struct {
	unaffected []report.Case
	// reasons is keyed by variant.
	reasons map[string]map[unit]string
}

// choose takes the unaffected benchmarks out of the targets, and puts the rest
// in the order of a plan. It returns the order of the packages.
func (j *job) choose(ctx context.Context, variant string, groups []string, targets [2][]*target) (order []int, err error) {
	for i := range groups {
		order = append(order, i)
	}
	if len(j.changed) == 0 {
		return order, nil
	}
	coverage, change := j.analyseChange(ctx, groups, targets)
	j.noteFailedAnalysis(targets[engine.Head])
	p, err := plan.Order(coverage, plan.Options{Change: change})
	if err = errors.Join(ctx.Err(), err); err != nil {
		return nil, err
	}
	if j.choice.reasons == nil {
		j.choice.reasons = map[string]map[unit]string{}
	}
	j.choice.reasons[variant] = map[unit]string{}
	// Places count up to 0, which is also that of what only base has.
	places, firsts, skipped := map[unit]int{}, map[string]int{}, map[unit]bool{}
	for i, e := range p.Benchmarks {
		key := unit{e.Group, e.Name}
		places[key], skipped[key], firsts[e.Group] = i-len(p.Benchmarks), !e.Affected, cmp.Or(firsts[e.Group], i-len(p.Benchmarks))
		if j.choice.reasons[variant][key] = e.Reason; e.Affected {
			continue
		}
		for _, cpu := range slices.Compact(slices.Sorted(slices.Values(j.rulesFor(e.Group).of(e.Name).CPU))) {
			j.choice.unaffected = append(j.choice.unaffected, report.Case{
				Identity: report.Identity{Group: e.Group, Name: e.Name, Params: j.params(cpu, variant)}, Status: report.Unaffected,
				Message: report.Unreachable,
			})
		}
	}
	for i, group := range groups {
		for _, t := range []*target{targets[engine.Base][i], targets[engine.Head][i]} {
			if t != nil {
				t.benchmarks = slices.DeleteFunc(t.benchmarks, func(source string) bool { return skipped[unit{group, caseName(source)}] })
				slices.SortStableFunc(t.benchmarks, func(a, b string) int {
					return places[unit{group, caseName(a)}] - places[unit{group, caseName(b)}]
				})
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return firsts[groups[a]] - firsts[groups[b]] })
	return order, nil
}

// noteFailedAnalysis says which packages are measured in full because the analysis could not judge them.
func (j *job) noteFailedAnalysis(heads []*target) {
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
	j.note(fmt.Sprintf("tare could not select the affected benchmarks of %s, so it measures them all: %s",
		where, firstLine(j.space.Shorten(cause))))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// complete gives a side's cases their reasons, and adds those that were not run.
func (c choice) complete(cases []report.Case) []report.Case {
	for i, k := range cases {
		if k.Status != report.Unaffected {
			cases[i].Reach = cmp.Or(k.Reach, c.reasons[k.Params["variant"]][unit{k.Group, topLevel(k.Name)}])
		}
	}
	return append(cases, c.unaffected...)
}
