package search

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/internal/stats"
)

var errSpent = errors.New("out of rounds")

// A world is a made-up history with made-up timings.
type world struct {
	random  *rand.Rand
	parents map[string][]string
	// cost is what each commit adds. A version has the costs of all its ancestors.
	cost             map[string]float64
	broken, harmless map[string]bool
	// noise is a round's SD, and stalls the share of rounds with ten times that.
	noise, stalls float64
	// The step numbered lie gets the level of the wrong side.
	lie, steps     int
	rounds, budget int
	requests       []Request
}

func id(i int) string { return fmt.Sprint("c", i) }

// straight has the commits c0 to cn.
func straight(seed, n int) *world {
	w := &world{
		random: rand.New(rand.NewPCG(uint64(seed), 1)), parents: map[string][]string{}, cost: map[string]float64{},
		broken: map[string]bool{}, harmless: map[string]bool{}, noise: 0.01, budget: 2000,
	}
	for i := 1; i <= n; i++ {
		w.parents[id(i)] = []string{id(i - 1)}
	}
	return w
}

// branch adds commits on top of a fork, and merges them if merge is named.
func (w *world) branch(fork, merge string, commits ...string) {
	for _, c := range commits {
		w.parents[c], fork = []string{fork}, c
	}
	if merge != "" {
		w.parents[merge] = append(w.parents[merge], fork)
	}
}

// ancestors includes the commit, and has parents before their children.
func (w *world) ancestors(commit string) (all []string) {
	seen := map[string]bool{}
	var visit func(string)
	visit = func(c string) {
		if !seen[c] {
			seen[c] = true
			for _, p := range w.parents[c] {
				visit(p)
			}
			all = append(all, c)
		}
	}
	visit(commit)
	return all
}

func (w *world) level(commit string) (sum float64) {
	for _, c := range w.ancestors(commit) {
		sum += w.cost[c]
	}
	return sum
}

func (w *world) Path(a, b string) ([]Commit, error) {
	theirs := w.ancestors(a)
	common := slices.DeleteFunc(w.ancestors(b), func(c string) bool { return !slices.Contains(theirs, c) })
	base := common[len(common)-1]
	path := []Commit{{ID: base}}
	for b != base {
		path = slices.Insert(path, 1, Commit{b, w.parents[b]})
		b = w.parents[b][slices.IndexFunc(w.parents[b], func(p string) bool { return p == base || slices.Contains(w.ancestors(p), base) })]
	}
	return path, nil
}

func (w *world) Reaches(base, head string) (bool, error) {
	if len(w.harmless) == 0 {
		return true, nil
	}
	old := w.ancestors(base)
	return slices.ContainsFunc(w.ancestors(head), func(c string) bool { return !w.harmless[c] && !slices.Contains(old, c) }), nil
}

func (w *world) Measure(r Request) (e Estimate, err error) {
	for _, c := range []string{r.Head, r.Base} {
		if w.broken[c] {
			return e, &BrokenError{c, "does not build"}
		}
	}
	w.requests = append(w.requests, r)
	truth := w.level(r.Head) - w.level(r.Base)
	if r.Purpose == bisect.Step {
		if w.steps++; w.steps == w.lie {
			truth = 0.05 - truth
		}
	}
	for len(e.Rounds) == 0 || !r.Enough(e) {
		if w.rounds++; w.rounds > w.budget {
			return e, errSpent
		}
		noise := w.noise * w.random.NormFloat64()
		if w.random.Float64() < w.stalls {
			noise *= 10
		}
		e.Rounds = append(e.Rounds, truth+noise)
		shift, bounded := stats.NewShift(e.Rounds), false
		e.Size, e.P = shift.Centre(), shift.P(0)
		if e.Low, e.High, bounded = shift.Interval(0.05); !bounded {
			e.Low, e.High = math.Inf(-1), math.Inf(1)
		}
	}
	return e, nil
}

// search begins as if the first check had said "worse" after ten rounds, whatever the truth.
func (w *world) search(good, bad string) (Finding, error) {
	total, _ := w.Measure(Request{Base: good, Head: bad, Purpose: bisect.Check, Enough: func(e Estimate) bool { return len(e.Rounds) >= 10 }})
	total.Size = max(total.Size, 0.02)
	path, _ := w.Path(good, bad)
	return Search(w, good, path, total, 0.02)
}
