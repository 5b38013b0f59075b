package compare_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A noise returns the times of one unchanged benchmark's two sides, round by round.
type noise func(r *rand.Rand) func() (base, head float64)

func independent(draw func(*rand.Rand) float64) noise {
	return func(r *rand.Rand) func() (float64, float64) {
		return func() (float64, float64) { return math.Exp(draw(r)), math.Exp(draw(r)) }
	}
}

var noises = map[string]noise{
	"normal": independent(func(r *rand.Rand) float64 { return 0.015 * r.NormFloat64() }),
	"heavy tails": independent(func(r *rand.Rand) float64 { // Student's t with two degrees of freedom
		return 0.01 * r.NormFloat64() / math.Sqrt(r.ExpFloat64())
	}),
	"stalls": independent(func(r *rand.Rand) float64 {
		return 0.01*r.NormFloat64() + 0.5*r.ExpFloat64()*float64(r.IntN(10)/9)
	}),
	"two kinds of layout": independent(func(r *rand.Rand) float64 { return 0.002*r.NormFloat64() + 0.06*float64(r.IntN(2)) }),
	// An edit has moved a loop by half a cache line, as seen in a real parser.
	"mirrored layouts": func(r *rand.Rand) func() (float64, float64) {
		effect, round := 0.0, 0
		return func() (float64, float64) {
			if effect, round = -effect, round+1; round%2 == 1 {
				effect = 0.12 * float64(2*r.IntN(2)-1)
			}
			return 1, math.Exp(effect + 0.02*r.NormFloat64())
		}
	},
	// The machine wanders and slows down, and the side that runs second pays 3%.
	"drift": func(r *rand.Rand) func() (float64, float64) {
		level := 0.0
		return func() (float64, float64) {
			level += 0.1 * r.NormFloat64()
			first := level
			level += 0.005 + 0.01*r.NormFloat64()
			return inRandomOrder(r, math.Exp(first), math.Exp(level+0.03))
		}
	},
}

func inRandomOrder(r *rand.Rand, first, second float64) (base, head float64) {
	if r.IntN(2) == 0 {
		return second, first
	}
	return first, second
}

// reruns reads 100 real runs of each of 224 unchanged benchmarks.
func reruns(t *testing.T) (rows [][]float64) {
	data, err := os.Open(testutil.Corpus(t, "forks/go-reruns.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = data.Close() }()
	records, err := csv.NewReader(data).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := make([]float64, len(record)-2)
		for i, field := range record[2:] {
			if row[i], err = strconv.ParseFloat(field, 64); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// replay pairs a benchmark's successive runs, from a random start.
func replay(rows [][]float64) noise {
	return func(r *rand.Rand) func() (float64, float64) {
		row, at := rows[r.IntN(len(rows))], r.IntN(100)
		return func() (float64, float64) {
			at += 2
			return inRandomOrder(r, row[at%len(row)], row[(at+1)%len(row)])
		}
	}
}

const mostRounds = 50

// simulate takes rounds as tare ab does, looking after each, and returns the judged metric.
func simulate(t *testing.T, p compare.Policy, share, change float64, next func() (float64, float64)) compare.Metric {
	var sides [2][]report.Case
	for i := range sides {
		sides[i] = []report.Case{measured(report.Metric{Name: "time", Unit: units.Time, Direction: report.Lower})}
		sides[i][0].Method.ErrorShare, sides[i][0].Method.Noise = share, lockStep
	}
	for round := 1; round <= mostRounds; round++ {
		base, head := next()
		for i, value := range []float64{base, head * (1 + change)} {
			m := &sides[i][0].Metrics[0]
			m.Samples.Add(report.Sample{Value: value, Round: uint32(round), Layout: uint32(round + 1)})
		}
		if _, standing := p.Assess(comparison(t, sides[0], sides[1]).Cases[0]); !standing.Undecided {
			break
		}
	}
	return analyse(t, p, sides[0], sides[1]).Cases[0].Metrics[0]
}

func skipSimulation(t *testing.T) {
	if testing.Short() {
		t.Skip("the simulation takes some seconds")
	}
}

// rate fails the test if something happens in more than the fraction most of the runs.
func rate(t *testing.T, what string, runs int, most float64, happened func() bool) {
	t.Helper()
	count := 0
	for range runs {
		if happened() {
			count++
		}
	}
	t.Logf("%s: %d of %d", what, count, runs)
	if float64(count) > most*float64(runs) {
		t.Errorf("%s: more than %v%%", what, 100*most)
	}
}

func TestErrorRates(t *testing.T) {
	skipSimulation(t)
	for name, n := range noises {
		t.Run(name, func(t *testing.T) { checkErrorRates(t, n) })
	}
	t.Run("real reruns", func(t *testing.T) { checkErrorRates(t, replay(reruns(t))) })
}

func checkErrorRates(t *testing.T, n noise) {
	t.Parallel()
	r := rand.New(rand.NewPCG(2, 100))
	rate(t, "runs of ten unchanged benchmarks with a worse", 400, 0.01, func() (worse bool) {
		for range 10 {
			worse = simulate(t, compare.Policy{}, compare.FalseAlarmRate/10, 0, n(r)).Verdict == compare.Worse || worse
		}
		return worse
	})
	// The hardest case: one benchmark has the whole rate, and no threshold helps.
	rate(t, "worse at a threshold near zero", 1000, 0.01, func() bool {
		return simulate(t, compare.Policy{Threshold: 1e-9}, compare.FalseAlarmRate, 0, n(r)).Verdict == compare.Worse
	})
	rate(t, "a change of the threshold called same", 1000, 0.05, func() bool {
		return simulate(t, compare.Policy{}, compare.FalseAlarmRate/10, 0.02, n(r)).Verdict == compare.Same
	})
	rate(t, "+5% outside its interval", 1000, 0.05, func() bool {
		m := simulate(t, compare.Policy{}, compare.FalseAlarmRate/10, 0.05, n(r))
		return *m.Low > 0.05+1e-7 || *m.High < 0.05-1e-7
	})
	// The rule must not keep its rates by never deciding.
	rate(t, "+20% not found", 200, 0.1, func() bool {
		return simulate(t, compare.Policy{}, compare.FalseAlarmRate/10, 0.2, n(r)).Verdict != compare.Worse
	})
}

func TestRealRerunsAsOneRun(t *testing.T) {
	rows, same := reruns(t), 0
	for i, row := range rows {
		m := simulate(t, compare.Policy{}, compare.FalseAlarmRate/float64(len(rows)), 0, func() (float64, float64) {
			base, head := row[0], row[1]
			row = row[2:]
			return base, head
		})
		switch m.Verdict {
		case compare.Worse:
			t.Errorf("row %d: even against odd runs is worse by %v", i+1, *m.Change)
		case compare.Same:
			same++
		}
	}
	t.Logf("%d of %d are same", same, len(rows))
}
