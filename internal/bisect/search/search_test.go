package search

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tare-bench/tare/bisect"
)

// plant puts a step at a random commit that has none.
func (w *world) plant(size float64) int {
	for {
		if at := 1 + w.random.IntN(64); w.cost[id(at)] == 0 {
			w.cost[id(at)] = size
			return at
		}
	}
}

func TestSimulatedSearches(t *testing.T) {
	runs := 200
	if testing.Short() {
		runs = 25
	}
	for _, c := range []struct {
		name  string
		setUp func(*world)
		// At least this share of the runs must end in want.
		want  bisect.Outcome
		share float64
	}{
		{"5%, noise 1%", func(w *world) { w.plant(0.05) }, bisect.Found, 0.98},
		{"5%, noise 3%", func(w *world) { w.plant(0.05); w.noise = 0.03 }, bisect.Found, 0.85},
		{"5%, stalls", func(w *world) { w.plant(0.05); w.stalls = 0.1 }, bisect.Found, 0.95},
		{"2.5%", func(w *world) { w.plant(0.025) }, bisect.Found, 0.9},
		{"one wrong step", func(w *world) { w.plant(0.05); w.lie = 1 + w.random.IntN(6) }, bisect.Found, 0.98},
		{"a quarter broken", func(w *world) {
			for i, at := 1, w.plant(0.05); i < 64; i++ {
				w.broken[id(i)] = i != at && i != at-1 && w.random.IntN(4) == 0
			}
		}, bisect.Found, 0.98},
		{"culprit broken", func(w *world) { w.cost["c40"], w.broken["c40"], w.broken["c41"] = 0.05, true, true }, bisect.Hidden, 0.98},
		{"innocents move 0.5%", func(w *world) {
			at, before := w.plant(0.05), 0.0
			for i := 1; i <= 64; i++ {
				if luck := 0.01 * (w.random.Float64() - 0.5); i != at {
					w.cost[id(i)], before = luck-before, luck
				}
			}
		}, bisect.Found, 0.95},
		{"two steps of 4%", func(w *world) { w.plant(0.04); w.plant(0.04) }, bisect.Partial, 0.95},
		{"five steps of 1%", func(w *world) {
			for range 5 {
				w.plant(0.01)
			}
		}, bisect.Spread, 0.95},
		{"drift", func(w *world) {
			for i := 1; i <= 64; i++ {
				w.cost[id(i)] = 0.06 / 64
			}
		}, bisect.Spread, 0.98},
		{"no change", func(w *world) { w.noise = 0.02 }, bisect.NotWorse, 0.9},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			outcomes, rounds := map[bisect.Outcome]int{}, 0
			for seed := range runs {
				w := straight(seed, 64)
				c.setUp(w)
				f, _ := w.search("c0", "c64")
				outcomes[f.Outcome]++
				rounds += w.rounds
				for _, p := range f.Parts {
					if truth := w.level(p.To) - w.level(p.From); p.Confirmed && truth < 0.0099 {
						t.Errorf("seed %d: %s is confirmed, but adds %.3f", seed, p.To, truth)
					}
				}
			}
			t.Logf("%v, %d rounds a run", outcomes, rounds/runs)
			if float64(outcomes[c.want]) < math.Floor(c.share*float64(runs))-1 {
				t.Errorf("too few runs are %q", c.want)
			}
		})
	}
}

func TestShapesOfHistory(t *testing.T) {
	merged := func(w *world) { w.branch("c2", "c6", "s1", "s2", "s3", "s4") }
	for _, c := range []struct {
		name, good, guilty string
		setUp              func(*world)
		outcome            bisect.Outcome
		from, to           string
	}{
		{"neighbours", "c7", "c8", func(*world) {}, bisect.Found, "c7", "c8"},
		{"in a merged branch", "c0", "s3", merged, bisect.Found, "s2", "s3"},
		{"first of a merged branch", "c0", "s1", merged, bisect.Found, "c2", "s1"},
		{"beside a merged branch", "c0", "c4", merged, bisect.Found, "c3", "c4"},
		{"the merge itself", "c0", "c6", merged, bisect.Found, "c5", "c6"},
		{"the merge and its parent", "c5", "s2", merged, bisect.Found, "s1", "s2"},
		{"in a branch of a branch", "c0", "t1", func(w *world) { merged(w); w.branch("s1", "s4", "t1", "t2") }, bisect.Found, "s1", "t1"},
		{"in an octopus", "c0", "t2", func(w *world) { merged(w); w.branch("c1", "c6", "t1", "t2") }, bisect.Found, "t1", "t2"},
		{"good in the merged branch", "s2", "c4", merged, bisect.Found, "c3", "c4"},
		{"the merge is broken", "c0", "s2", func(w *world) { merged(w); w.broken["c6"] = true }, bisect.Found, "s1", "s2"},
		{"the branch's tip is broken", "c0", "s2", func(w *world) { merged(w); w.broken["s4"] = true }, bisect.Found, "s1", "s2"},
		{"the fork is broken", "c0", "s3", func(w *world) { merged(w); w.broken["c2"] = true }, bisect.Found, "s2", "s3"},
		{"the broken tip is guilty", "c0", "s4", func(w *world) { merged(w); w.broken["s4"] = true }, bisect.Hidden, "s3", "c6"},
		{"the parent is broken", "c0", "c5", func(w *world) { w.broken["c4"] = true }, bisect.Hidden, "c3", "c5"},
		{"good is no ancestor", "g2", "c5", func(w *world) { w.branch("c2", "", "g1", "g2") }, bisect.Found, "c4", "c5"},
		{"good got better", "g2", "", func(w *world) { w.branch("c2", "", "g1", "g2"); w.cost["g1"] = -0.05 }, bisect.Diverged, "g2", "c2"},
		{"good got better, and the fork is broken", "g2", "", func(w *world) {
			w.branch("c2", "", "g1", "g2")
			w.cost["g1"], w.broken["c2"] = -0.05, true
		}, bisect.Hidden, "g2", "c3"},
		{"all but the ends are broken", "c5", "c7", func(w *world) { w.broken["c6"], w.broken["c7"] = true, true }, bisect.Hidden, "c5", "c8"},
		{"the first commit is broken and guilty", "c0", "c1", func(w *world) { w.broken["c1"] = true }, bisect.Hidden, "c0", "c2"},
	} {
		for seed := range 20 {
			w := straight(seed, 8)
			w.cost[c.guilty], w.lie = 0.05, seed%5
			c.setUp(w)
			f, err := w.search(c.good, "c8")
			if p := f.Largest; err != nil || f.Outcome != c.outcome || p.From != c.from || p.To != c.to {
				t.Errorf("%s, seed %d: %s at %s..%s, %v", c.name, seed, f.Outcome, p.From, p.To, err)
			}
		}
	}
}

func TestCommitsThatCannotReachCostNothing(t *testing.T) {
	w := straight(1, 64)
	for i := 1; i <= 64; i++ {
		w.harmless[id(i)] = i != 23
	}
	w.cost["c23"] = 0.05
	f, _ := w.search("c0", "c64")
	if f.Outcome != bisect.Found || f.Largest.To != "c23" || len(w.requests) != 2 {
		t.Errorf("%s at %s after %d measurements", f.Outcome, f.Largest.To, len(w.requests))
	}
}

func TestStoppedSearchGivesItsRange(t *testing.T) {
	w := straight(1, 64)
	w.cost["c23"], w.budget = 0.05, 21
	f, err := w.search("c0", "c64")
	within := slices.DeleteFunc(w.ancestors(f.Largest.To), func(c string) bool { return slices.Contains(w.ancestors(f.Largest.From), c) })
	if !errors.Is(err, errSpent) || f.Outcome != bisect.Stopped || !slices.Contains(within, "c23") || len(within) > 32 {
		t.Errorf("%s in %v, %v", f.Outcome, within, err)
	}
}

func TestRetriesShareOneErrorRate(t *testing.T) {
	sum := 0.0
	for n := 1; n <= 10000; n++ {
		sum += newTest(n, 0.02, 0.05).rate
	}
	if sum > falseConfirmationRate {
		t.Errorf("the attempts add up to %v", sum)
	}
}
