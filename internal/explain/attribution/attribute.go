package attribution

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/units"
)

// falseAlarms bounds the chance that noise is named for a metric, over all its functions.
const falseAlarms = 0.01

// A tally sums a cost round by round.
type tally struct {
	sums     [2]float64
	deltas   []float64
	variance float64
}

func (t *tally) add(rounds, round, side int, c cost) {
	if t.deltas == nil {
		t.deltas = make([]float64, rounds)
	}
	t.sums[side] += c.value
	t.deltas[round] += c.value * float64(2*side-1)
	t.variance += c.variance
}

// A judge tells a change from noise. Each round is one observation.
type judge struct {
	// usual and strict are in standard errors as the rounds show them, and
	// counting in those of sampling, which are known. floor is the least change worth a word.
	usual, strict, counting, floor float64
}

func newJudge(rounds, tests int, floor float64) judge {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(max(1, rounds-1))}
	level := 1 - falseAlarms/2/float64(max(1, tests))
	return judge{t.Quantile(0.975), t.Quantile(level), distuv.UnitNormal.Quantile(level), floor}
}

func (j judge) change(t *tally) explain.Change {
	n := float64(len(t.deltas))
	if n == 0 {
		return explain.Change{}
	}
	c := explain.Change{Base: t.sums[base] / n, Head: t.sums[head] / n}
	// A few samples may agree by chance, so the error is at least that of counting them.
	spread, counting := math.Sqrt(stat.Variance(t.deltas, nil)/n), math.Sqrt(t.variance)/n
	rounding := 1e-9 * max(c.Base, c.Head)
	if math.Abs(c.Head-c.Base) > rounding {
		c.Delta = c.Head - c.Base
	}
	if margin := max(j.usual*spread, 1.96*counting); margin > rounding {
		c.Margin = margin
	}
	c.Real = math.Abs(c.Delta) > max(j.strict*spread, j.counting*counting, j.floor)
	return c
}

type account struct {
	own, cumulative tally
	via             map[*function]*tally
	// counted is the last cost that cumulative has, which recursion must not add again.
	counted *cost
}

// owner is the innermost function of the user's, or else the outermost of all.
// callee is what it called on from there, if anything.
func owner(stack []*function) (f, callee *function) {
	i := len(stack) - 1
	for i > 0 && !stack[i].users() {
		i--
	}
	if last := stack[len(stack)-1]; i == len(stack)-1 {
		return last, nil
	} else if last.name == collector {
		return stack[i], last
	}
	return stack[i], stack[i+1]
}

func attribute(unit string, all rounds) explain.Metric {
	var whole tally
	var flame branch
	accounts := map[*function]*account{}
	for i, round := range all {
		for side, costs := range round {
			for k, c := range costs {
				whole.add(len(all), i, side, c)
				flame.add(len(all), i, side, c)
				charged, callee := owner(c.stack)
				for _, f := range c.stack {
					if accounts[f] == nil && (f.users() || f == charged) {
						accounts[f] = &account{via: map[*function]*tally{}}
					}
					if a := accounts[f]; (f.users() || f == charged) && a.counted != &costs[k] {
						a.counted = &costs[k]
						a.cumulative.add(len(all), i, side, c)
					}
				}
				a := accounts[charged]
				a.own.add(len(all), i, side, c)
				if callee != nil {
					a.via[callee] = cmp.Or(a.via[callee], &tally{})
					a.via[callee].add(len(all), i, side, c)
				}
			}
		}
	}
	// Where code lies moves a function's time a little, whatever the layout. Allocations are counted.
	size := max(whole.sums[base], whole.sums[head]) / float64(len(all))
	floor := 0.005 * size
	if unit != units.Time {
		floor = min(floor, 0.1)
	}
	single, many := newJudge(len(all), 1, floor), newJudge(len(all), len(accounts), floor)
	whole.variance = 0 // samples only divide the whole, which a clock has measured
	m := explain.Metric{Unit: unit, Total: single.change(&whole), Functions: []explain.Function{}}
	m.Flame = flame.node(&function{name: "all"}, many, size/1000)
	m.Flame.Real = m.Total.Real
	for f, a := range accounts {
		m.Functions = append(m.Functions, a.describe(f, m.Total, single, many))
	}
	rank := map[explain.Cause]int{explain.Own: 2, explain.Callees: 1}
	weight := func(f explain.Function) float64 {
		delta := f.Own.Delta
		if f.Cause == explain.Callees {
			delta = f.Cumulative.Delta
		}
		// What went against the whole did not cause it, as when work has moved to another function.
		if f.Cause != "" && m.Total.Real {
			return delta * math.Copysign(1, m.Total.Delta)
		}
		return math.Abs(delta)
	}
	slices.SortFunc(m.Functions, func(a, b explain.Function) int {
		return cmp.Or(rank[b.Cause]-rank[a.Cause], cmp.Compare(weight(b), weight(a)), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File))
	})
	return m
}

func (a *account) describe(f *function, total explain.Change, single, many judge) explain.Function {
	out := explain.Function{Name: f.name, File: f.file, Line: f.line, Diff: f.diff, Was: f.was, Own: many.change(&a.own), Cumulative: many.change(&a.cumulative)}
	if out.Own.Real {
		out.Cause = explain.Own
	} else if out.Cumulative.Real && f.diff != "" {
		out.Cause = explain.Callees
	}
	if total.Real {
		out.Share = new(out.Own.Delta / total.Delta)
	}
	for callee, t := range a.via {
		if c := single.change(t); c.Real && out.Own.Real {
			out.Via = append(out.Via, explain.Part{Name: callee.name, Change: c})
		}
	}
	slices.SortFunc(out.Via, func(a, b explain.Part) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Delta), math.Abs(a.Delta)), cmp.Compare(a.Name, b.Name))
	})
	return out
}

// A branch is a flame graph that is being summed.
type branch struct {
	tally
	children map[*function]*branch
}

func (b *branch) add(rounds, round, side int, c cost) {
	b.tally.add(rounds, round, side, c)
	for _, f := range c.stack {
		if b.children == nil {
			b.children = map[*function]*branch{}
		}
		if b.children[f] == nil {
			b.children[f] = &branch{}
		}
		b = b.children[f]
		b.tally.add(rounds, round, side, c)
	}
}

// node leaves out the frames that cost less than least on both sides, unless they really changed.
func (b *branch) node(f *function, j judge, least float64) *explain.Node {
	n := &explain.Node{Name: f.name, Diff: f.diff, Change: j.change(&b.tally)}
	for f, child := range b.children {
		if c := j.change(&child.tally); c.Real || max(c.Base, c.Head) >= least {
			n.Children = append(n.Children, child.node(f, j, least))
		}
	}
	slices.SortFunc(n.Children, func(a, b *explain.Node) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Head, b.Head)) })
	return n
}
