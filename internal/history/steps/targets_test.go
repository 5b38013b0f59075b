package steps

import (
	"math"
	"slices"
	"testing"
)

func TestCorpus(t *testing.T) {
	c := readCorpus(t)
	s := defaults.score(c)
	t.Logf("\nall:         %v\nfirst half:  %v\nsecond half: %v", s, defaults.score(c.half(0)), defaults.score(c.half(1)))
	if s.rtt() < 0.65 || s.alarms > 1 || s.planted < 76 {
		t.Errorf("a target is missed: %v", s)
	}
	// It has steps at 15, 71 and 95, a spike at 10, and then a long climb.
	i := slices.IndexFunc(c["perf"], func(s labelled) bool { return s.name == "perf/tigerbeetle.csv" })
	steps, drifts := Find(c["perf"][i].values, usual)
	if got := defaults.reports(c["perf"][i].values); hits([]int{15, 71, 95}, got) != 3 || got[0] < 15 || slices.Max(got) > 100 || len(drifts) != 1 {
		t.Errorf("tigerbeetle has %v and %v", steps, drifts)
	}
}

func TestEachConstantMayMove(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	c := readCorpus(t)
	for _, factor := range []float64{0.75, 1.33} {
		scaled := func(n int) int { return int(math.Round(float64(n) * factor)) }
		for _, move := range []func(*tuning){
			func(t *tuning) { t.clip *= factor }, func(t *tuning) { t.plain *= factor }, func(t *tuning) { t.penalty *= factor },
			func(t *tuning) { t.sorting *= factor }, func(t *tuning) { t.minor *= factor },
			func(t *tuning) { t.near = scaled(t.near) }, func(t *tuning) { t.settled = scaled(t.settled) },
		} {
			moved := defaults
			move(&moved)
			s := moved.score(c)
			if t.Logf("%v: %v", moved, s); s.rtt() < 0.65 || s.alarms > 1 || s.planted < 75 {
				t.Errorf("%+v gives %v", moved, s)
			}
		}
	}
}

// TestOtherBenchmarks takes the reruns that are not among the corpus's quiet series.
func TestOtherBenchmarks(t *testing.T) {
	var series, alarms, planted, found int
	seen := map[string]bool{}
	for _, row := range readRows(t, "forks/go-reruns.csv") {
		if !seen[row[0]] {
			seen[row[0]] = true
			continue
		}
		var values []float64
		for _, cell := range row[2:] {
			values = append(values, number(t, cell))
		}
		steps, drifts := Find(values, usual)
		series, alarms = series+1, alarms+min(1, len(steps)+len(drifts))
		for _, at := range []int{20, 35, 50, 65, 80} {
			for _, factor := range []float64{1.05, 0.95} {
				planted, found = planted+1, found+hits([]int{at}, defaults.reports(plant(values, at, factor)))
			}
		}
	}
	if t.Logf("false alarms %d of %d, planted %d of %d", alarms, series, found, planted); alarms > 2 || 100*found < 95*planted {
		t.Fail()
	}
}

func TestKindsOfNoise(t *testing.T) {
	const runs = 100
	for _, kind := range noises {
		var alarms, found, cut, onDrift int
		for seed := 1000; seed < 1000+runs; seed++ {
			steps, drifts := Find(kind.series(seed, 300, 2), usual)
			alarms += min(1, len(steps)+len(drifts))
			found += hits([]int{60}, defaults.reports(plant(kind.series(seed, 100, 1), 60, 1.05)))
			cut += min(1, len(defaults.reports(climb(kind.series(seed, 200, 1), 0, 199, 20))))
			onDrift += hits([]int{120}, defaults.reports(plant(climb(kind.series(seed, 200, 1), 0, 199, 20), 120, 1.1)))
		}
		t.Logf("%-15s of %d: false alarms %d, planted %d, ramps with a step %d, steps on a ramp found %d", kind.name, runs, alarms, found, cut, onDrift)
		if alarms > 5 || found < 90 || cut > 12 || onDrift < 90 {
			t.Errorf("%s noise misleads it", kind.name)
		}
	}
}

// TestReplay adds one point at a time.
func TestReplay(t *testing.T) {
	var delays []int
	var withdrawn, withdrawnSure int
	for _, s := range readCorpus(t)["quiet"] {
		values, delay := plant(s.values, 50, 1.05), 0
		final, named := defaults.reports(values), map[int]bool{}
		for n := 1; n <= len(values); n++ {
			steps, _ := Find(values[:n], usual)
			for _, step := range steps {
				if named[step.Index] = named[step.Index] || !step.Provisional; delay == 0 && hits([]int{50}, []int{step.Index}) > 0 {
					delay = n - 50
				}
			}
		}
		for index, sure := range named {
			if !slices.Contains(final, index) {
				if withdrawn++; sure {
					withdrawnSure++
				}
			}
		}
		if delay > 0 {
			delays = append(delays, delay)
		}
	}
	slices.Sort(delays)
	median, late := delays[len(delays)/2], delays[len(delays)*9/10]
	t.Logf("delay: median %d points, 9 in 10 within %d; %d findings moved or were withdrawn, %d of them not provisional", median, late, withdrawn, withdrawnSure)
	if median > shortest || withdrawnSure > 5 {
		t.Fail()
	}
}

func TestShapes(t *testing.T) {
	calm := func(n int) []float64 { return noises[0].series(1, n, 0.5) }
	flat := func(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }
	bump := func(values []float64, start, end int) []float64 { return plant(plant(values, start, 1.5), end, 1/1.5) }
	stairs := climb(flat(100, 200), 0, 199, 20)
	for i, v := range stairs {
		stairs[i] = math.Round(v)
	}
	for name, c := range map[string]struct {
		values []float64
		steps  []int
		drifts int
	}{
		"spikes":            {bump(bump(bump(bump(calm(100), 0, 3), 20, 21), 50, 53), 97, 100), nil, 0},
		"exact spikes":      {bump(bump(flat(7, 100), 50, 53), 97, 100), nil, 0},
		"a long spike":      {bump(calm(100), 50, 56), nil, 0},
		"a revert":          {bump(calm(100), 50, 64), []int{50, 64}, 0},
		"four new points":   {plant(calm(54), 50, 1.2), []int{50}, 0},
		"a short series":    {plant(calm(10), 5, 1.2), []int{5}, 0},
		"two close steps":   {plant(plant(calm(100), 50, 1.2), 56, 1.2), []int{50, 56}, 0},
		"a spike before":    {bump(plant(calm(100), 50, 1.1), 42, 43), []int{50}, 0},
		"0 to 1":            {slices.Concat(flat(0, 20), flat(1, 20)), []int{20}, 0},
		"zeros":             {flat(0, 50), nil, 0},
		"negative":          {plant(plant(calm(60), 0, -1), 30, 1.1), []int{30}, 0},
		"huge":              {plant(plant(calm(60), 0, 1e305), 30, 1.1), []int{30}, 0},
		"a binary's size":   {slices.Concat(flat(9_000_000, 20), flat(9_004_096, 20)), []int{20}, 0},
		"noise elsewhere":   {slices.Concat(noises[0].series(1, 200, 10), plant(calm(100), 60, 1.03)), []int{260}, 0},
		"an exact ramp":     {climb(flat(100, 200), 0, 199, 30), nil, 1},
		"a rounded ramp":    {stairs, nil, 1},
		"a steep ramp":      {climb(calm(100), 40, 60, 100), nil, 1},
		"up and down":       {climb(climb(calm(200), 0, 100, 30), 100, 199, -30), nil, 2},
		"against the drift": {plant(climb(calm(200), 0, 199, 30), 100, 0.95), []int{100}, 1},
	} {
		steps, drifts := Find(c.values, usual)
		if !slices.Equal(defaults.reports(c.values), c.steps) || len(drifts) != c.drifts {
			t.Errorf("%s: got %v and %v", name, steps, drifts)
		}
	}
}
