package attribution

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/explain"
)

type account struct {
	own, cumulative tally
	via             tallies[*function]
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

func attribute(l *ledger, folded folds) explain.Metric {
	var flame branch
	accounts := map[*function]*account{}
	for at, c := range l.rounds.each() {
		flame.add(at, c)
		charged, callee := owner(c.stack)
		for _, f := range c.stack {
			if !f.users() && f != charged {
				continue
			}
			if accounts[f] == nil {
				accounts[f] = &account{via: tallies[*function]{}}
			}
			accounts[f].cumulative.add(at, c)
		}
		accounts[charged].own.add(at, c)
		if callee != nil {
			accounts[charged].via.of(callee).add(at, c)
		}
	}
	single, many := l.judge(1), l.judge(len(accounts))
	whole := l.whole
	whole.variance = 0 // samples only divide the whole, which a clock has measured
	m := explain.Metric{Unit: l.unit, Total: single.change(&whole), Functions: []explain.Function{}}
	m.Flame = flame.node(&function{name: "all"}, many, l.size()/1000)
	m.Flame.Real = m.Total.Real
	for f, a := range accounts {
		described := a.describe(f, single, many)
		described.Folded = folded[f]
		m.Functions = append(m.Functions, described)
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
	shareOut(&m)
	return m
}

// shareOut gives shares to the causes that went the way of the whole. Where they add up to much more
// than the whole, time has moved between functions, and no part of it can be said to be the difference.
func shareOut(m *explain.Metric) {
	if !m.Total.Real {
		return
	}
	var with, against float64
	for _, f := range m.Functions {
		if f.Cause == explain.Own {
			with += max(0, f.Own.Delta/m.Total.Delta)
			against += max(0, -f.Own.Delta/m.Total.Delta)
		}
	}
	slack := 0.1
	if against == 0 {
		slack = max(slack, m.Total.Margin/math.Abs(m.Total.Delta))
	}
	if with > 1+slack {
		return
	}
	for i, f := range m.Functions {
		if share := f.Own.Delta / m.Total.Delta; f.Cause == explain.Own && share > 0 {
			m.Functions[i].Share = new(share / max(1, with))
		}
	}
}

func (a *account) describe(f *function, single, many judge) explain.Function {
	out := explain.Function{Name: f.name, File: f.file, Line: f.line, Diff: f.diff, Was: f.was, Own: many.change(&a.own), Cumulative: many.change(&a.cumulative)}
	if out.Own.Real {
		out.Cause = explain.Own
	} else if out.Cumulative.Real && f.diff != "" {
		out.Cause = explain.Callees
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

func (b *branch) add(at turn, c *cost) {
	b.tally.add(at, c)
	for _, f := range c.stack {
		if b.children == nil {
			b.children = map[*function]*branch{}
		}
		if b.children[f] == nil {
			b.children[f] = &branch{}
		}
		b = b.children[f]
		b.tally.add(at, c)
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
