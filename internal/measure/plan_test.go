package measure

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/report"
)

// plainWork is a benchmark of 1 µs that only computes.
func plainWork() *bench {
	b := &bench{}
	for side := range b.sides {
		b.sides[side] = &finding{status: report.Measured, profile: profile{
			perOp: 1000,
			one:   sample{Result: Result{N: 1, Wall: 1000, Stretches: 1}},
			last:  sample{Result: Result{N: 5000, Wall: 5e6, Stretches: 1, Mark: 1}},
			probe: Probe{Span: 8e6, Own: 8e6, Other: 4e4, Collection: 3e5, Live: 3e5, Headroom: 4e6},
		}}
	}
	return b
}

func TestMethodIsChosenByChecksOnBothSides(t *testing.T) {
	allocating := func(p *profile) { p.last.Bytes = 5000 * 200 }
	for name, c := range map[string]struct {
		change func(*profile)
		reason string
	}{
		"computation":           {func(*profile) {}, ""},
		"a small heap":          {allocating, ""},
		"a busy neighbour":      {func(p *profile) { p.probe.Span, p.probe.Queued = 20e6, 12e6 }, ""},
		"spinning collectors":   {func(p *profile) { allocating(p); p.probe.Collection = 9e6 }, ""},
		"two goroutines":        {func(p *profile) { p.probe.Other = 7e6 }, "several goroutines"},
		"channel ping-pong":     {func(p *profile) { p.probe.Own, p.probe.Other = 4e6, 4e6 }, "several goroutines"},
		"a sleep or an fsync":   {func(p *profile) { p.probe.Own = 7e6 }, "waits"},
		"StopTimer in the loop": {func(p *profile) { p.last.Stretches = 5001 }, "stops the timer"},
		"a larger working set":  {func(p *profile) { p.probe.Live = 16e6 }, "different amounts of memory"},
		"a large live heap":     {func(p *profile) { allocating(p); p.probe.Live, p.probe.Headroom = 64e6, 64e6 }, "large heap"},
		"its own percentiles":   {func(p *profile) { p.ownTimings = true }, "figures of its own"},
		"no hook":               {func(p *profile) { p.probe = Probe{} }, "could not be checked"},
	} {
		for side := range sideNames {
			b := plainWork()
			c.change(&b.sides[side].profile)
			if p := b.choose(true); (p.method == SameCPU) != (c.reason == "") || !strings.Contains(p.reason, c.reason) {
				t.Errorf("%s in %s: %s, because %s", name, sideNames[side], p.method, p.reason)
			}
		}
	}
	if p := plainWork().choose(false); p.method != Alternating {
		t.Errorf("without pinning: %s", p.method)
	}
}

// Trap 13.
func TestSamplesAreSizedByTheWallClock(t *testing.T) {
	b := plainWork()
	p := &b.sides[Head].profile
	p.last.Stretches, p.perOp, p.untimedPerOp = 5001, 10, 1e6
	if n := b.choose(true).n; n > 100 {
		t.Errorf("1 ms untimed around 10 ns timed gets %d iterations", n)
	}
}

func TestSamplesOnALargeHeapHoldSeveralCollections(t *testing.T) {
	b := plainWork()
	p := &b.sides[Base].profile
	p.last.Bytes, p.probe.Live, p.probe.Headroom = 5000*400, 64e6, 64e6
	if n := b.choose(true).n; n*400 < 4*64e6 {
		t.Errorf("%d iterations allocate for less than four collections", n)
	}
}

// vouch feeds a case plain runs, which are off by 20% each, until the guard has had enough.
func vouch(seed uint64, paired, alone [2]float64, waiting float64) (objection string) {
	r, b := rand.New(rand.NewPCG(seed, 0)), plainWork()
	for b.plan = b.choose(true); b.wantsCheck() && objection == ""; objection, _ = b.review() {
		check := plainCheck{pinned: pair{byCPU: true}}
		machine := math.Exp(0.15 * r.NormFloat64())
		for side := range paired {
			cpu := time.Duration(1e6 * alone[side] * math.Exp(0.15*r.NormFloat64()))
			check.pinned.sides[side].Result = Result{N: 1000, CPU: time.Duration(1e6 * paired[side] * machine)}
			check.alone[side] = Result{N: 1000, CPU: cpu, Wall: time.Duration(float64(cpu) * (1 + waiting))}
		}
		b.pairs, b.plain = append(b.pairs, check.pinned), append(b.plain, check)
	}
	return objection
}

func TestPlainRunsCatchALyingPair(t *testing.T) {
	for name, c := range map[string]struct {
		paired, alone [2]float64
		waiting       float64
		least, most   int
	}{
		"honest":                     {[2]float64{1.05, 1.1}, [2]float64{1, 1.05}, 0, 0, 2},
		"the sides evict each other": {[2]float64{3.3, 4.2}, [2]float64{1, 4.2}, 0, 200, 200},
		"the ratio is wrong":         {[2]float64{1.2, 0.9}, [2]float64{1, 1.08}, 0, 160, 200},
		"a rare sleep":               {[2]float64{1, 1}, [2]float64{1, 1}, 0.1, 200, 200},
	} {
		objections := 0
		for seed := range uint64(200) {
			if vouch(seed, c.paired, c.alone, c.waiting) != "" {
				objections++
			}
		}
		if objections < c.least || objections > c.most {
			t.Errorf("%s: %d objections in 200 runs", name, objections)
		}
	}
}

func TestPinnedTimesAreShownAtThePlainLevel(t *testing.T) {
	b := plainWork()
	p := pair{byCPU: true, round: 1, sides: [2]sample{{Result: Result{N: 1, CPU: 120}}, {Result: Result{N: 1, CPU: 132}}}}
	b.pairs, b.plain = []pair{p}, []plainCheck{{pinned: p, alone: [2]Result{{N: 1, Wall: 100}, {N: 1, Wall: 110}}}}
	for side, want := range []float64{100, 110} {
		if got := b.metrics(side)[0].Samples.Value[0]; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: %v, want %v", sideNames[side], got, want)
		}
	}
}

func TestPairThatPlainRunsHaveYetToConfirmIsDoubted(t *testing.T) {
	for name, c := range map[string]struct {
		paired, alone time.Duration
		doubted       bool
	}{
		"they agree":              {105, 104, false},
		"one odd plain run":       {100, 160, true},
		"the wrong way round":     {140, 100, true},
		"a large change, in both": {200, 300, false},
	} {
		b := plainWork()
		b.plan = b.choose(true)
		p := pair{byCPU: true, sides: [2]sample{{Result: Result{N: 1, CPU: 100}}, {Result: Result{N: 1, CPU: c.paired}}}}
		b.pairs, b.plain = []pair{p}, []plainCheck{{pinned: p, alone: [2]Result{{N: 1, Wall: 100, CPU: 100}, {N: 1, Wall: c.alone, CPU: c.alone}}}}
		if doubt := b.doubt(); (doubt != "") != c.doubted {
			t.Errorf("%s: doubt %q", name, doubt)
		}
	}
}

func TestSamplesOfASlowOperationHoldManyIterations(t *testing.T) {
	for perOp, want := range map[float64]int{1e6: 64, 4e6: 25, 1e9: 1} {
		b := plainWork()
		b.sides[Base].profile.perOp, b.sides[Head].profile.perOp = perOp, perOp
		if n := b.choose(true).squeezed(mostSqueeze).n; n != want {
			t.Errorf("%v ns an operation gets %d iterations, want %d", perOp, n, want)
		}
	}
}
