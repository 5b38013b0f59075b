package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A machine gives the log of a sample's slowness. It is called in run order, with each benchmark's index.
type machine func(benchmark int) float64

func quietMachine(r *rand.Rand) machine {
	return func(int) float64 { return 0.005 * r.NormFloat64() }
}

// luckyMachine is quiet within a process, but each benchmark settles at a level of its own.
func luckyMachine(r *rand.Rand) machine {
	luck := map[int]float64{}
	return func(benchmark int) float64 {
		if luck[benchmark] == 0 {
			luck[benchmark] = 0.04 * r.NormFloat64()
		}
		return luck[benchmark] + 0.005*r.NormFloat64()
	}
}

// sharedMachine is slower by half while a neighbour is busy, which lasts about as long as one benchmark.
func sharedMachine(r *rand.Rand) machine {
	busy := r.IntN(2) == 0
	return func(int) float64 {
		if r.IntN(8) == 0 {
			busy = !busy
		}
		if busy {
			return 0.4 + 0.02*r.NormFloat64()
		}
		return 0.005 * r.NormFloat64()
	}
}

// twoSpeedMachine holds each of its speeds for several benchmarks, and is less steady at the slow one.
func twoSpeedMachine(r *rand.Rand) machine {
	slow := r.IntN(2) == 0
	return func(int) float64 {
		if r.IntN(50) == 0 {
			slow = !slow
		}
		if slow {
			return 0.55 + 0.02*r.NormFloat64()
		}
		return 0.004 * r.NormFloat64()
	}
}

// driftingMachine changes its speed slowly, and between two runs by more than within one.
func driftingMachine(r *rand.Rand) machine {
	level := 0.15 * r.NormFloat64()
	return func(int) float64 {
		level += 0.02 * r.NormFloat64()
		return level + 0.05*r.NormFloat64()
	}
}

// oneProcess has six samples of each benchmark, whose times are multiplied by the factors.
func oneProcess(on machine, factors ...float64) *report.Report {
	var metrics []report.Metric
	for benchmark, factor := range factors {
		var values []float64
		for range 6 {
			values = append(values, 100*factor*math.Exp(on(benchmark)))
		}
		metrics = append(metrics, run(values...))
	}
	return suite(metrics...)
}

// twelve fills the factors up with benchmarks that did not change.
func twelve(factors ...float64) []float64 {
	return append(factors, slices.Repeat([]float64{1}, 12-len(factors))...)
}

func TestUnchangedCodeApartPassesTheGate(t *testing.T) {
	for name, newMachine := range map[string]func(*rand.Rand) machine{
		"quiet": quietMachine, "lucky": luckyMachine, "shared": sharedMachine, "drifting": driftingMachine,
		"two speeds": twoSpeedMachine,
	} {
		r := rand.New(rand.NewPCG(5, 0))
		const pairs = 1000
		failed := 0
		for range pairs {
			base, head := oneProcess(newMachine(r), twelve()...), oneProcess(newMachine(r), twelve()...)
			if !apart(t, compare.Policy{}, base, head).Gate.Passed {
				failed++
			}
		}
		t.Logf("%s: %d of %d pairs fail the gate", name, failed, pairs)
		if failed > pairs/20 {
			t.Errorf("%s: that is more than 1 in 20", name)
		}
	}
}

func TestChangesApartAreFoundOnAQuietMachine(t *testing.T) {
	for name, factors := range map[string][]float64{
		"one of twelve":      twelve(1.1),
		"half":               twelve(slices.Repeat([]float64{1.1}, 6)...),
		"all":                slices.Repeat([]float64{1.1}, 12),
		"all, by many sizes": {1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2, 3, 4},
		"a trade":            twelve(1.3, 1.3, 1.3, 1.3, 0.7, 0.7, 0.7, 0.7),
		"a trade in most":    twelve(1.3, 1.3, 0.7, 0.7, 0.7, 0.7, 0.7, 0.7, 0.7),
		"all, two for good":  append(slices.Repeat([]float64{3}, 10), 0.5, 0.5),
		"a lone benchmark":   {1.1},
	} {
		r := rand.New(rand.NewPCG(6, 0))
		const pairs = 200
		found := 0
		for range pairs {
			base := oneProcess(quietMachine(r), slices.Repeat([]float64{1}, len(factors))...)
			if apart(t, compare.Policy{}, base, oneProcess(quietMachine(r), factors...)).Cases[0].Verdict == compare.Worse {
				found++
			}
		}
		t.Logf("%s: found in %d of %d pairs", name, found, pairs)
		if found < pairs*9/10 {
			t.Errorf("%s: that is less than 9 in 10", name)
		}
	}
}

func TestExactMetricsGateOnANoisyMachine(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 0))
	base, head := oneProcess(driftingMachine(r), twelve()...), oneProcess(driftingMachine(r), twelve(1.2)...)
	for i := range base.Cases {
		base.Cases[i].Metrics = append(base.Cases[i].Metrics, forks(units.Allocs, []float64{3, 3}), forks(units.Bytes, []float64{912, 916, 917}))
		head.Cases[i].Metrics = append(head.Cases[i].Metrics, base.Cases[i].Metrics[1:]...)
	}
	head.Cases[1].Metrics[1] = forks(units.Allocs, []float64{4, 4})
	head.Cases[2].Metrics[2] = forks(units.Bytes, []float64{1012, 1016, 1017})
	a := apart(t, compare.Policy{}, base, head)
	if want := []string{`worse: "" 1`, `worse: "" 2`}; !slices.Equal(a.Gate.Reasons, want) {
		t.Errorf("the gate fails on %q", a.Gate.Reasons)
	}
	if c := a.Cases[0]; c.Verdict != compare.Unsure || c.Metrics[0].Drift == 0 || *a.Gate.Bound < *c.Metrics[0].High {
		t.Errorf("%s, with a drift of %v and a bound of %v", c.Verdict, c.Metrics[0].Drift, *a.Gate.Bound)
	}
}

func TestTheHistorysNoiseIsAllowedFor(t *testing.T) {
	past := func(runner string, values ...float64) []compare.Past {
		return []compare.Past{{Benchmark: report.Identity{Name: "0"}, Metric: "time", Unit: units.Time, Runner: runner, Values: values}}
	}
	jumpy := []float64{100, 121, 99, 101, 118, 100, 122, 120, 100, 119}
	// Its real steps say nothing of the machine.
	calm := []float64{25, 25.1, 49.9, 50.1, 100, 100.3, 99.8, 100.1, 100, 100.2}
	otherCPU := past("", jumpy...)
	otherCPU[0].CPU = "older"
	tight := func(level float64) report.Metric { return run(level, level+0.1, level-0.1, level, level+0.1) }
	for name, c := range map[string]struct {
		base, head report.Metric
		past       []compare.Past
		want       compare.Verdict
	}{
		"no history":             {tight(100), tight(120), nil, compare.Worse},
		"a jumpy one":            {tight(100), tight(120), past("", jumpy...), compare.Unsure},
		"beyond a jumpy one":     {tight(100), tight(400), past("", jumpy...), compare.Worse},
		"another machine's":      {tight(100), tight(120), past("other", jumpy...), compare.Worse},
		"another CPU's":          {tight(100), tight(120), otherCPU, compare.Worse},
		"a calm one":             {tight(100), tight(120), past("here", calm...), compare.Worse},
		"one value, calm":        {run(100), run(110), past("here", calm...), compare.Worse},
		"one value, calm, level": {run(100), run(100.1), past("here", calm...), compare.Same},
		"one value, jumpy":       {run(100), run(110), past("here", jumpy...), compare.Unsure},
		"one value, too short":   {run(100), run(110), past("here", calm[1:]...), compare.Unsure},
	} {
		head := suite(c.head)
		head.Context.Runner = "here"
		head.Context.CPU = "newer"
		comparison, err := compare.Compare(suite(c.base), head, compare.Options{Past: c.past})
		if err != nil {
			t.Fatal(err)
		}
		if a, _ := (compare.Policy{}).Apply(comparison); a.Cases[0].Verdict != c.want {
			t.Errorf("%s: %s, since %s", name, a.Cases[0].Verdict, a.Cases[0].Reason)
		}
	}
}

func TestASmallSuiteOnAQuietMachineGetsEachVerdict(t *testing.T) {
	at := func(level float64) report.Metric {
		return run(level, 1.004*level, 0.997*level, 1.002*level, 0.995*level, 1.006*level)
	}
	a := apart(t, compare.Policy{}, suite(at(100), at(100), at(100)), suite(at(120), at(80), at(100.1)))
	alone := apart(t, compare.Policy{}, suite(at(100)), suite(at(100.1)))
	var got []compare.Verdict
	for _, c := range append(a.Cases, alone.Cases...) {
		got = append(got, c.Verdict)
	}
	if !slices.Equal(got, []compare.Verdict{compare.Worse, compare.Better, compare.Same, compare.Same}) {
		t.Error(got)
	}
}

func TestBenchmarksThatAreNoisyByNatureDoNotHideAnother(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 0))
	twoNoisy := func(benchmark int) float64 {
		if benchmark == 1 || benchmark == 2 {
			return 0.15 * r.NormFloat64()
		}
		return 0.005 * r.NormFloat64()
	}
	found := 0
	for range 100 {
		a := apart(t, compare.Policy{}, oneProcess(twoNoisy, 1, 1, 1, 1, 1), oneProcess(twoNoisy, 1.5, 1, 1, 1, 1))
		if a.Cases[0].Verdict == compare.Worse {
			found++
		}
	}
	if found < 90 {
		t.Errorf("found in %d of 100 pairs", found)
	}
}

func TestUnsteadyMemoryThatDoublesIsWorse(t *testing.T) {
	side := func(factor float64) *report.Report {
		r := suite(run(100, 100.1, 99.9, 100, 100.2, 100))
		bytes := []float64{900, 1300, 1000, 1200, 950, 1100}
		for i := range bytes {
			bytes[i] *= factor
		}
		r.Cases[0].Metrics = append(r.Cases[0].Metrics, forks(units.Bytes, bytes))
		return r
	}
	if c := apart(t, compare.Policy{}, side(1), side(2)).Cases[0]; c.Verdict != compare.Worse {
		t.Error(c.Verdict)
	}
}

func TestBytesThatAreSpreadOverFewerIterationsAreNoChange(t *testing.T) {
	side := func(iterations uint32, once, each float64) *report.Report {
		bytes := forks(units.Bytes)
		for i := range uint32(6) {
			n := iterations + i*iterations/50
			bytes.Samples.Add(report.Sample{Value: math.Floor(each + once/float64(n)), Iterations: n})
		}
		return suite(bytes)
	}
	if c := apart(t, compare.Policy{}, side(1000, 3e5, 0), side(600, 3e5, 0)).Cases[0]; c.Verdict != compare.Unsure {
		t.Errorf("allocated once: %s", c.Verdict)
	}
	if c := apart(t, compare.Policy{}, side(1000, 3e4, 900), side(600, 3e4, 1400)).Cases[0]; c.Verdict != compare.Worse {
		t.Errorf("allocated each time: %s", c.Verdict)
	}
}

func TestTheFirstClocksDriftNeverNarrowsTheSeconds(t *testing.T) {
	clock := func(name string, level, spread float64) report.Metric {
		m := run(level, level*(1+spread), level*(1-spread), level*(1+spread/2), level*(1-spread/2))
		m.Name = name
		return m
	}
	side := func(level float64) *report.Report {
		r := suite(clock("time", level, 0.021))
		r.Cases[0].Metrics = append(r.Cases[0].Metrics, clock("cpu_time", level, 0.02))
		return r
	}
	second := apart(t, compare.Policy{}, side(100), side(120)).Cases[0].Metrics[1]
	alone := apart(t, compare.Policy{}, suite(clock("cpu_time", 100, 0.02)), suite(clock("cpu_time", 120, 0.02))).Cases[0].Metrics[0]
	if *second.Low > *alone.Low || *second.P < *alone.P {
		t.Errorf("from %v with p %v, and alone from %v with p %v", *second.Low, *second.P, *alone.Low, *alone.P)
	}
}
