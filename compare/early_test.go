package compare_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// lockStep is the noise of the tightest methods.
const lockStep = 0.05

// inRounds has a round for each value, of so many iterations.
func inRounds(unit string, iterations uint32, values ...float64) report.Metric {
	m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
	for i, value := range values {
		m.Samples.Add(report.Sample{Value: value, Iterations: iterations, Round: uint32(i + 1)})
	}
	return m
}

func times(values ...float64) report.Metric { return inRounds(units.Time, 100, values...) }

// flat is a case with n rounds of one time, and further metrics.
func flat(n int, time float64, more ...report.Metric) report.Case {
	values := make([]float64, n)
	for i := range values {
		values[i] = time
	}
	return measured(append([]report.Metric{times(values...)}, more...)...)
}

func assess(t testing.TB, base, head report.Case) (compare.Case, compare.Standing) {
	t.Helper()
	return compare.Policy{}.Assess(comparison(t, []report.Case{base}, []report.Case{head}).Cases[0])
}

func TestGrossChange(t *testing.T) {
	type standing = compare.Standing
	suspect := standing{Undecided: true, Suspect: true}
	following := standing{Undecided: true, Suspect: true, Striking: true}
	for name, c := range map[string]struct {
		noise    float64
		head     []float64
		want     compare.Verdict
		standing standing
	}{
		"one pair":              {lockStep, []float64{150}, compare.Unsure, following},
		"three rounds":          {lockStep, []float64{150, 151, 149}, compare.Unsure, following},
		"four rounds":           {lockStep, []float64{150, 151, 149, 150}, compare.Worse, standing{Bounded: true}},
		"threefold in two":      {lockStep, []float64{310, 305}, compare.Unsure, following},
		"threefold in three":    {lockStep, []float64{310, 305, 320}, compare.Worse, standing{Bounded: true}},
		"faster":                {lockStep, []float64{10, 11, 10}, compare.Better, standing{Bounded: true}},
		"one pair disagrees":    {lockStep, []float64{150, 151, 101, 150}, compare.Unsure, suspect},
		"within a layout's way": {lockStep, []float64{115, 115, 115, 115}, compare.Unsure, suspect},
		"a noisier method":      {0.15, []float64{150, 151, 149, 150}, compare.Unsure, suspect},
		"no noise is stated":    {0, []float64{310, 305, 320}, compare.Unsure, suspect},
	} {
		head := measured(times(c.head...))
		head.Method.Noise = c.noise
		if got, standing := assess(t, flat(len(c.head), 100), head); got.Verdict != c.want || standing != c.standing {
			t.Errorf("%s: %s, %+v", name, got.Verdict, standing)
		}
	}
}

func TestGrossChangeByHand(t *testing.T) {
	head := flat(4, 100*math.Exp(0.5))
	head.Method.Noise = lockStep
	c, _ := assess(t, flat(4, 100), head)
	// p = (0.05/0.5)^8 / 2 / 0.1, and the radius is 3.5 · 0.05.
	if m := c.Metrics[0]; math.Abs(*m.P/5e-8-1) > 1e-6 || math.Abs(math.Log1p(*m.Low)-0.325) > 1e-4 {
		t.Errorf("p = %v, low = %v", *m.P, *m.Low)
	}
}

func TestGrossGainWaitsForAllocations(t *testing.T) {
	for rounds, undecided := range map[int]bool{3: true, 4: false} {
		allocs := func(n float64) report.Metric { return inRounds(units.Allocs, 1, []float64{n, n, n, n}[:rounds]...) }
		head := flat(rounds, 10, allocs(5))
		head.Method.Noise = lockStep
		if _, standing := assess(t, flat(rounds, 100, allocs(900)), head); standing.Undecided != undecided {
			t.Errorf("after %d rounds: %+v", rounds, standing)
		}
	}
}

func TestSteadyCounts(t *testing.T) {
	for name, c := range map[string]struct {
		iterations uint32
		base, head []float64
		want       compare.Verdict
		striking   bool
	}{
		"one round":        {16, []float64{0}, []float64{64}, compare.Unsure, true},
		"two rounds":       {16, []float64{0, 0}, []float64{64, 64}, compare.Worse, false},
		"nearly constant":  {16, []float64{1000, 1010}, []float64{500, 520}, compare.Better, false},
		"too much spread":  {16, []float64{1000, 1030}, []float64{500, 520}, compare.Unsure, false},
		"equal":            {16, []float64{64, 64}, []float64{64, 64}, compare.Same, false},
		"short samples":    {15, []float64{0, 0, 0}, []float64{64, 64, 64}, compare.Unsure, true},
		"four short ones":  {1, []float64{0, 0, 0, 0}, []float64{64, 64, 64, 64}, compare.Worse, false},
		"flickers later":   {16, []float64{0, 0, 64}, []float64{64, 64, 64}, compare.Unsure, false},
		"below the floor":  {16, []float64{0, 0}, []float64{4, 4}, compare.Same, false},
		"equal, then less": {16, []float64{64, 64, 64}, []float64{64, 64, 0}, compare.Unsure, false},
	} {
		side := func(values []float64) report.Case {
			return flat(len(values), 100, inRounds(units.Bytes, c.iterations, values...))
		}
		got, standing := assess(t, side(c.base), side(c.head))
		if got.Metrics[1].Verdict != c.want || standing.Striking != c.striking || !standing.Undecided {
			t.Errorf("%s: %s, %+v", name, got.Metrics[1].Verdict, standing)
		}
	}
}

func TestMemoryIsNeverNegative(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 1))
	for range 500 {
		n := 2 + r.IntN(10)
		side := func() report.Case {
			values, most := make([]float64, n), 1+r.IntN(5)
			for i := range values {
				values[i] = float64(r.IntN(most) * r.IntN(2))
			}
			return flat(n, 100, inRounds(units.Bytes, 100, values...))
		}
		c, _ := assess(t, side(), side())
		m := c.Metrics[1]
		for _, delta := range []*float64{m.Delta, m.DeltaLow, m.DeltaHigh} {
			if delta != nil && m.Base.Median+*delta < 0 {
				t.Fatalf("%v to %v changes by %v", m.Base.Samples.Value, m.Head.Samples.Value, *delta)
			}
		}
	}
}

func TestSlowProcessCountsAndAStallDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		eighth []float64
		want   compare.Verdict
		change float64
	}{
		"a slow process": {[]float64{250, 250}, compare.Unsure, 0.1875},
		"a stall":        {[]float64{250, 100, 100}, compare.Same, 0},
		"a single pair":  {[]float64{250}, compare.Same, 0},
	} {
		base, head := measured(times()), measured(times())
		for round := uint32(1); round <= 16; round++ {
			values := []float64{100}
			if round%8 == 0 {
				values = c.eighth
			}
			for _, value := range values {
				base.Metrics[0].Samples.Add(report.Sample{Value: 100, Round: round})
				head.Metrics[0].Samples.Add(report.Sample{Value: value, Round: round})
			}
		}
		got, _ := assess(t, base, head)
		if change := *got.Metrics[0].Change; got.Verdict != c.want || math.Abs(change-c.change) > 1e-3 {
			t.Errorf("%s: %s, %v", name, got.Verdict, change)
		}
		back, _ := assess(t, head, base)
		if change := *back.Metrics[0].Change; math.Abs((1+change)*(1+c.change)-1) > 1e-3 {
			t.Errorf("%s in base: %v", name, change)
		}
	}
}

func TestPartialCaseHasNoVerdict(t *testing.T) {
	bytes := func(n float64) report.Metric { return inRounds(units.Bytes, 100, n, n, n, n, n, n) }
	base, head := flat(6, 100, bytes(64)), flat(6, 200, bytes(128))
	head.Method.Noise, head.Method.Partial = lockStep, true
	c, standing := assess(t, base, head)
	want := compare.Standing{Undecided: true, Suspect: true, Striking: true}
	if c.Verdict != compare.Unsure || c.Metrics[1].Verdict != compare.Unsure || standing != want {
		t.Errorf("while measuring: %s, %+v", c.Verdict, standing)
	}
	c, gate := judge(t, compare.Policy{}, base, head)
	if c.Verdict != compare.Unmeasured || !strings.Contains(c.Reason, "plain run") || !gate.Inconclusive {
		t.Errorf("at the end: %s (%s), %+v", c.Verdict, c.Reason, gate)
	}
}

func BenchmarkAssess(b *testing.B) {
	r := rand.New(rand.NewPCG(3, 2))
	side := func() report.Case {
		c := measured(times(), inRounds(units.Bytes, 0), inRounds(units.Allocs, 0))
		c.Method.Noise = lockStep
		for round := uint32(1); round <= 20; round++ {
			for i := range c.Metrics {
				c.Metrics[i].Samples.Add(report.Sample{Value: 100 + r.NormFloat64(), Round: round, Layout: round + 1})
			}
		}
		return c
	}
	base, head := side(), side()
	for b.Loop() {
		assess(b, base, head)
	}
}
