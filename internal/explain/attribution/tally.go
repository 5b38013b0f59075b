package attribution

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/explain"
)

// falseAlarms bounds the chance that noise is named for a metric, over all its functions.
const falseAlarms = 0.01

// A tally sums a cost round by round.
type tally struct {
	sums     [2]float64
	deltas   []float64
	variance float64
	// counted is the last cost that was added, which recursion must not add again.
	counted *cost
}

func (t *tally) add(at turn, c *cost) {
	if t.counted == c {
		return
	}
	t.counted = c
	if t.deltas == nil {
		t.deltas = make([]float64, at.rounds)
	}
	t.sums[at.side] += c.value
	t.deltas[at.round] += c.value * float64(2*at.side-1)
	t.variance += c.variance
}

// merge adds a tally of other costs.
func (t *tally) merge(other *tally) {
	if t.deltas == nil && other.deltas != nil {
		t.deltas = make([]float64, len(other.deltas))
	}
	for side, sum := range other.sums {
		t.sums[side] += sum
	}
	for round, delta := range other.deltas {
		t.deltas[round] += delta
	}
	t.variance += other.variance
}

type tallies[K comparable] map[K]*tally

// of returns a key's tally, which it starts if need be.
func (all tallies[K]) of(key K) *tally {
	if all[key] == nil {
		all[key] = &tally{}
	}
	return all[key]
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
