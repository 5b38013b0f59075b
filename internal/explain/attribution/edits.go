package attribution

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/explain"
)

// leastHot is the part of a metric that some lines must have to be worth a word.
const leastHot = 0.001

// edits lists the runs of changed lines that have some of a metric's cost.
func (a *Analysis) edits(l *ledger) (edits []explain.Edit) {
	var spots []spot
	for s := range l.cumulative {
		// Where the diff has not touched the function, its lines were only broken in other places.
		if s.changed() && s.function.diff != "" {
			spots = append(spots, s)
		}
	}
	j, rest := l.judge(len(spots)), a.unchangedLines(l)
	for _, s := range spots {
		c := j.change(l.cumulative[s])
		if cost := max(c.Base, c.Head); !c.Real && (cost < leastHot*l.size() || cost < c.Margin) {
			continue
		}
		e := explain.Edit{Function: s.function.name, File: s.function.file, Cost: c, Rest: j.change(rest.of(s.function))}
		v := a.versions[s.function]
		for side, d := range v.declarations {
			for offset, index := range v.indexes[side] {
				if index == s.index {
					e.Lines = append(e.Lines, l.priced(side, d, d.first+offset))
				}
			}
		}
		edits = append(edits, e)
	}
	slices.SortFunc(edits, func(a, b explain.Edit) int {
		return cmp.Or(
			firstIf(a.Cost.Real, b.Cost.Real), cmp.Compare(math.Abs(b.Cost.Delta), math.Abs(a.Cost.Delta)),
			cmp.Compare(a.File, b.File), cmp.Compare(a.Lines[0].Number, b.Lines[0].Number),
			cmp.Compare(a.Lines[0].Side, b.Lines[0].Side),
		)
	})
	return edits
}

// unchangedLines has what each function that the diff touched spends outside its changed lines.
func (a *Analysis) unchangedLines(l *ledger) tallies[*function] {
	rest := tallies[*function]{}
	// edited says of the touched functions in a stack whether it passes through one of their changed lines.
	edited := map[*function]bool{}
	for at, c := range l.rounds.each() {
		clear(edited)
		for _, f := range c.frames {
			if s, ok := a.spotOf(at.side, f.declaration, f.Line); ok && s.function.diff != "" {
				edited[s.function] = edited[s.function] || s.changed()
			}
		}
		for f, inEdit := range edited {
			if !inEdit {
				rest.of(f).add(at, c)
			}
		}
	}
	return rest
}

// firstIf orders what has a property before what lacks it.
func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
