package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A speed draws the factor by which a new process is slow.
type speed func(*rand.Rand) float64

// sometimesSlow is a process that takes 2.5 times as long one time in eight.
func sometimesSlow(r *rand.Rand) float64 { return 1 + 1.5*float64(r.IntN(8)/7) }

func steady(*rand.Rand) float64 { return 1 }

// simulateProcesses gives each round new processes with speeds of their own, and
// takes three pairs in them if the first is far off. One pair in twenty stalls.
// Looks grow rarer as the rounds grow many. seen reports a slow process before the end.
func simulateProcesses(t *testing.T, r *rand.Rand, most int, speeds ...speed) (c compare.Case, seen bool) {
	sides := []report.Case{measured(times()), measured(times())}
	sides[1].Method.Noise = lockStep
	for round := 1; round <= most; round++ {
		base, head := speeds[0](r), speeds[1](r)
		seen = seen || base != head
		for pair, pairs := 0, 1; pair < pairs; pair++ {
			values := []float64{base, head * math.Exp(0.01*r.NormFloat64())}
			if r.IntN(20) == 0 {
				values[r.IntN(2)] *= 1 + r.ExpFloat64()/2
			}
			if math.Abs(math.Log(values[1]/values[0])) > math.Log(1.15) {
				pairs = 3
			}
			for i, value := range values {
				sample := report.Sample{Value: value, Round: uint32(round), Layout: uint32(round + 1)}
				sides[i].Metrics[0].Samples.Add(sample)
			}
		}
		if round%(1+round/16) != 0 && round < most {
			continue
		}
		var standing compare.Standing
		if c, standing = assess(t, sides[0], sides[1]); !standing.Undecided {
			break
		}
	}
	return c, seen
}

func TestSlowProcessesInHead(t *testing.T) {
	skipSimulation(t)
	r := rand.New(rand.NewPCG(4, 1))
	var changes, rounds []float64
	runs := 0
	for range 100 {
		c, seen := simulateProcesses(t, r, 400, steady, sometimesSlow)
		if !seen {
			continue
		}
		runs++
		if m := c.Metrics[0]; c.Verdict == compare.Worse {
			changes, rounds = append(changes, *m.Change), append(rounds, float64(m.Rounds))
		} else if c.Verdict == compare.Same {
			t.Errorf("same after %d rounds, though a process was slow", m.Rounds)
		}
	}
	change := stats.Median(changes)
	t.Logf("worse in %d of %d that met a slow process, by %.3f after %v rounds",
		len(changes), runs, change, stats.Median(rounds))
	if len(changes) < runs*9/10 || math.Abs(change-0.1875) > 0.04 {
		t.Error("the change of the mean was not found")
	}
}

func TestSlowProcessesOnBothSides(t *testing.T) {
	skipSimulation(t)
	r := rand.New(rand.NewPCG(4, 2))
	rate(t, "worse, with the whole error rate", 1000, 0.005, func() bool {
		c, _ := simulateProcesses(t, r, mostRounds, sometimesSlow, sometimesSlow)
		return c.Verdict == compare.Worse
	})
	rate(t, "not same, with stalls alone", 500, 0.05, func() bool {
		c, _ := simulateProcesses(t, r, mostRounds, steady, steady)
		return c.Verdict != compare.Same
	})
}

// twoModes is 12% faster or slower at random, which is more noise than lockStep allows for.
func twoModes(r *rand.Rand) func() (float64, float64) {
	return func() (float64, float64) { return 1, math.Exp(0.12*float64(2*r.IntN(2)-1) + 0.01*r.NormFloat64()) }
}

func TestTwoModesAreNoChange(t *testing.T) {
	skipSimulation(t)
	r := rand.New(rand.NewPCG(4, 5))
	rate(t, "worse, with a tenth of the error rate", 2000, compare.FalseAlarmRate/10, func() bool {
		return simulate(t, compare.Policy{}, compare.FalseAlarmRate/10, 0, twoModes(r)).Verdict == compare.Worse
	})
}

func TestGrossChangesAreDecidedEarly(t *testing.T) {
	skipSimulation(t)
	r := rand.New(rand.NewPCG(4, 3))
	// The share is that of one case's time among 300.
	const share = compare.FalseAlarmRate / 600
	normal := noises["normal"]
	for _, c := range []struct {
		noise  noise
		change float64
		rounds int
	}{{normal, 0.3, 5}, {normal, 0.5, 4}, {normal, 3, 3}, {twoModes, 1, 5}, {twoModes, 3, 3}} {
		what := fmt.Sprintf("%+.0f%% not found in %d rounds, or outside its interval", 100*c.change, c.rounds)
		rate(t, what, 200, 0.05, func() bool {
			m := simulate(t, compare.Policy{}, share, c.change, c.noise(r))
			return m.Verdict != compare.Worse || m.Rounds > c.rounds || *m.Low > c.change || *m.High < c.change
		})
	}
}

// Bytes that differ from process to process can look like an exact change at first.
func TestFlickeringCountsAreTakenBack(t *testing.T) {
	skipSimulation(t)
	r := rand.New(rand.NewPCG(4, 4))
	rate(t, "worse at the end", 2000, 0.001, func() bool {
		var bytes [2][]float64
		for round := 1; ; round++ {
			var sides [2]report.Case
			for i := range sides {
				bytes[i] = append(bytes[i], float64(64+64*r.IntN(2)))
				sides[i] = flat(round, 100, inRounds(units.Bytes, 100, bytes[i]...))
			}
			if c, standing := assess(t, sides[0], sides[1]); !standing.Undecided || round == mostRounds {
				return c.Verdict == compare.Worse
			}
		}
	})
}
