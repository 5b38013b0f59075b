package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func among(t *testing.T, p compare.Policy, n int, base, head *report.Report) *compare.Analysis {
	t.Helper()
	c, err := compare.Compare(base, head, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := p.ApplyAmong(c, n)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// With a threshold of nearly 0, only the error rate stands between noise and a worse.
var anyChange = compare.Policy{Threshold: 1e-9}

func TestUnchangedCandidatesApartShareTheErrorRate(t *testing.T) {
	skipSimulation(t)
	t.Parallel()
	const candidates, runs = 8, 200
	for name, newMachine := range map[string]func(*rand.Rand) machine{"quiet": quietMachine, "lucky": luckyMachine} {
		r := rand.New(rand.NewPCG(7, 0))
		alarms := map[int]int{}
		for range runs {
			base := oneProcess(newMachine(r), twelve()...)
			alarmed := map[int]int{}
			for range candidates {
				head := oneProcess(newMachine(r), twelve()...)
				for _, n := range []int{1, candidates} {
					alarmed[n] += among(t, anyChange, n, base, head).Summary.Counts[compare.Worse]
				}
			}
			for n, count := range alarmed {
				alarms[n] += min(1, count)
			}
		}
		t.Logf("%s: %d of %d runs show a worse, and %d with an error rate for each",
			name, alarms[candidates], runs, alarms[1])
		if alarms[candidates] > runs/20 {
			t.Errorf("%s: that is more than 1 in 20", name)
		}
	}
}

func TestUnchangedPairedCandidatesShareTheErrorRate(t *testing.T) {
	skipSimulation(t)
	t.Parallel()
	const candidates = 4
	r := rand.New(rand.NewPCG(8, 0))
	rate(t, "worse in any candidate", 300, compare.FalseAlarmRate, func() bool {
		worse := false
		for range candidates {
			m := simulate(t, anyChange, compare.FalseAlarmRate/candidates, 0, noises["normal"](r))
			worse = worse || m.Verdict == compare.Worse
		}
		return worse
	})
}

func TestApplyAmongDividesTheErrorRate(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 0))
	for name, sides := range map[string][2]*report.Report{
		"paired": {report.New(together, timed(100, 200)), report.New(together, timed(130, 261))},
		"apart":  {oneProcess(quietMachine(r), twelve()...), oneProcess(quietMachine(r), twelve(1.3)...)},
	} {
		alone := among(t, compare.Policy{}, 1, sides[0], sides[1]).Cases[0].Metrics[0]
		shared := among(t, compare.Policy{}, 4, sides[0], sides[1]).Cases[0].Metrics[0]
		quartered := math.Abs(4*shared.ErrorShare/alone.ErrorShare-1) < 1e-9
		if !quartered || *shared.Low != *alone.Low || shared.Verdict != compare.Worse {
			t.Errorf("%s: alone %+v, among four %+v", name, alone, shared)
		}
	}
}

// attempt is a candidate whose benchmarks each take about this long, give or take noise, where base's take 100.
func attempt(t *testing.T, name string, noise float64, times ...float64) compare.Candidate {
	var base, head []report.Case
	for i, time := range times {
		base = append(base, timed(100))
		head = append(head, timed(time-noise, time, time+noise))
		base[i].Name = fmt.Sprint("B", i)
		head[i].Name = base[i].Name
	}
	return compare.NewCandidate(name, analyse(t, compare.Policy{}, base, head))
}

func TestRanking(t *testing.T) {
	allocating := func(time, allocs float64) []report.Case {
		c := measured(metric(units.Time, time), metric(units.Allocs, allocs))
		c.Name = "B0"
		return []report.Case{c}
	}
	withAllocs := func(name string, time, allocs float64) compare.Candidate {
		return compare.NewCandidate(name, analyse(t, compare.Policy{}, allocating(100, 4), allocating(time, allocs)))
	}
	withRate := func(name string, rate float64) compare.Candidate {
		sides := [][]report.Case{{measured(metric(units.Rate, 100))}, {measured(metric(units.Rate, rate))}}
		return compare.NewCandidate(name, analyse(t, compare.Policy{}, sides[0], sides[1]))
	}
	identical := compare.Candidate{Name: "b", Status: compare.CandidateIdentical}
	stopped := compare.Candidate{Name: "b", Status: compare.CandidateStopped}
	type list = []compare.Candidate
	for name, c := range map[string]struct {
		candidates list
		want       string
	}{
		"clear":                {list{attempt(t, "a", 1, 90), attempt(t, "b", 1, 80)}, "best b"},
		"within the noise":     {list{attempt(t, "a", 2, 81), attempt(t, "b", 2, 80)}, "tied a b"},
		"with less noise":      {list{attempt(t, "a", 0.1, 81), attempt(t, "b", 0.1, 80)}, "best b"},
		"too noisy to beat":    {list{attempt(t, "a", 1, 95), attempt(t, "b", 20, 98)}, "tied a b"},
		"below the threshold":  {list{attempt(t, "a", 0, 99), attempt(t, "b", 0, 100)}, "none_better"},
		"fastest, but fails":   {list{attempt(t, "a", 1, 90, 100), attempt(t, "b", 1, 50, 120)}, "best a"},
		"ahead in one of two":  {list{attempt(t, "a", 1, 90, 80), attempt(t, "b", 1, 90, 90)}, "best a"},
		"each ahead in one":    {list{attempt(t, "a", 1, 90, 80), attempt(t, "b", 1, 80, 90)}, "trade_off a b"},
		"time against memory":  {list{withAllocs("a", 80, 4), withAllocs("b", 90, 1)}, "trade_off a b"},
		"higher is better":     {list{withRate("a", 150), withRate("b", 120)}, "best a"},
		"beside base's double": {list{attempt(t, "a", 1, 90), identical}, "best a"},
		"only the stopped":     {list{attempt(t, "a", 0, 100), stopped}, "none_better"},
		"two of three": {
			list{attempt(t, "a", 2, 71), attempt(t, "b", 2, 90), attempt(t, "c", 2, 70)}, "tied a c",
		},
		// a is ahead of b in the first, and b of c in the second, but nothing tells a from c.
		"not by hearsay": {
			list{spread(t, "a", 70, 0, 80, 15), spread(t, "b", 80, 0, 78, 0), spread(t, "c", 75, 15, 82, 0)},
			"tied a c",
		},
	} {
		ranking := compare.NewCandidateSet("base", c.candidates).Ranking
		if got := strings.Join(slices.Insert(ranking.Leaders, 0, string(ranking.Outcome)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// spread is an attempt at two benchmarks, each with noise of its own.
func spread(t *testing.T, name string, first, firstNoise, second, secondNoise float64) compare.Candidate {
	c := attempt(t, name, firstNoise, first, first)
	c.Analysis.Cases[1] = attempt(t, name, secondNoise, second, second).Analysis.Cases[1]
	return c
}

func TestEqualCandidatesAreSeldomRanked(t *testing.T) {
	skipSimulation(t)
	t.Parallel()
	r := rand.New(rand.NewPCG(10, 0))
	ranked := func(analysis func() *compare.Analysis) func() bool {
		return func() bool {
			var candidates []compare.Candidate
			for _, name := range []string{"a", "b", "c"} {
				candidates = append(candidates, compare.NewCandidate(name, analysis()))
			}
			ranking := compare.NewCandidateSet("base", candidates).Ranking
			return ranking.Outcome != compare.Tied || len(ranking.Leaders) < 3
		}
	}
	rate(t, "paired", 300, 0.01, ranked(func() *compare.Analysis {
		var sides [2][]report.Case
		for benchmark := range 12 {
			for side, level := range []float64{100, 80} {
				var times []float64
				for range 12 {
					times = append(times, level*math.Exp(0.015*r.NormFloat64()))
				}
				sides[side] = append(sides[side], timed(times...))
				sides[side][benchmark].Name = fmt.Sprint("B", benchmark)
			}
		}
		return among(t, compare.Policy{}, 3, report.New(together, sides[0]...), report.New(together, sides[1]...))
	}))
	base := oneProcess(quietMachine(r), twelve()...)
	rate(t, "apart", 300, 0.05, ranked(func() *compare.Analysis {
		return among(t, compare.Policy{}, 3, base, oneProcess(quietMachine(r), twelve(0.8, 0.8, 0.8)...))
	}))
}

func TestSiblingsShareARow(t *testing.T) {
	sibling := func(name string, cases ...compare.Case) compare.Candidate {
		return compare.Candidate{Name: name, Siblings: []string{"Sort", name}, Analysis: &compare.Analysis{Cases: cases}}
	}
	side := &compare.Outcome{Status: report.Measured}
	set := compare.NewCandidateSet("Sort", []compare.Candidate{
		sibling("FastSort",
			compare.Case{Name: "{Sort,FastSort}/big", Base: side, Head: side},
			compare.Case{Name: "{Sort,FastSort}/small", Base: side}),
		sibling("SlowSort",
			compare.Case{Name: "{Sort,SlowSort}/big", Base: side, Head: side},
			compare.Case{Name: "{Sort,SlowSort}/small", Base: side, Head: side}),
	})
	var names []string
	for _, row := range set.Rows() {
		names = append(names, row.Name)
		if slices.Contains(row.Cases, nil) {
			t.Errorf("%s lacks a candidate", row.Name)
		}
	}
	if want := []string{"*/big", "*/small"}; !slices.Equal(names, want) {
		t.Errorf("the rows are %q, want %q", names, want)
	}
}
