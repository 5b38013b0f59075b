package attribution

import (
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/units"
)

// A ledger has one metric's costs, and their sums by line.
type ledger struct {
	unit   string
	rounds rounds
	whole  tally
	// own has what a spot spends itself and in libraries, and cumulative adds its other callees.
	own, cumulative tallies[spot]
	lines           tallies[sideLine]
}

// A sideLine is a line of one side.
type sideLine struct {
	side int
	compilerlog.Position
}

func (a *Analysis) newLedger(unit string, all rounds) *ledger {
	l := &ledger{unit: unit, rounds: all, own: tallies[spot]{}, cumulative: tallies[spot]{}, lines: tallies[sideLine]{}}
	for at, c := range all.each() {
		l.whole.add(at, c)
		innermost := c.innermost()
		for i, f := range c.frames {
			s, ok := a.spotOf(at.side, f.declaration, f.Line)
			if !ok {
				continue
			}
			l.cumulative.of(s).add(at, c)
			l.lines.of(sideLine{at.side, f.position()}).add(at, c)
			if i == innermost {
				l.own.of(s).add(at, c)
			}
		}
	}
	return l
}

// size is the cost of an operation on the costlier side.
func (l *ledger) size() float64 {
	return max(l.whole.sums[base], l.whole.sums[head]) / float64(len(l.rounds))
}

// judge returns one for so many questions about the metric.
func (l *ledger) judge(tests int) judge {
	// Where code lies moves a function's time a little, whatever the layout. Allocations are counted.
	floor := 0.005 * l.size()
	if l.unit != units.Time {
		floor = min(floor, 0.1)
	}
	return newJudge(len(l.rounds), tests, floor)
}

// priced adds a line's cost, if its samples are enough for a figure.
func (l *ledger) priced(side int, d *declaration, number int) explain.Line {
	line := d.line(side, number)
	c := l.judge(1).change(l.lines.of(sideLine{side, compilerlog.Position{File: d.root + d.file, Line: number}}))
	// With a margin of two thirds, which takes nine samples or more, a figure gives at least the order of magnitude.
	if cost := c.Base + c.Head; cost >= 1.5*c.Margin {
		line.Cost, line.Margin = cost, c.Margin
	}
	return line
}
