package compare

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/report"
)

// A Past is what one metric of a benchmark gave in earlier runs, as a history has it.
type Past struct {
	Benchmark    report.Identity
	Metric, Unit string
	// Runner and CPU are empty if they are not known.
	Runner, CPU string
	// Values has one for each run, the oldest first.
	Values []float64
}

const (
	// leastSteps is the fewest moves from one run to the next that say anything of their size.
	leastSteps = 9
	// mostSteps keeps to the machine as it has been of late.
	mostSteps = 50
	// normalSixth is the distance from the centre that a sixth of a normal distribution exceeds, in SDs.
	normalSixth = 1.383
)

// pastRuns has the series of each benchmark, by its ID.
type pastRuns map[string][]Past

// newPastRuns leaves out what is known to come from another machine than head.
func newPastRuns(all []Past, head report.Context) pastRuns {
	runs := pastRuns{}
	for _, p := range all {
		if !differ(p.Runner, head.Runner) && !differ(p.CPU, head.CPU) && len(p.Values) > leastSteps {
			runs[p.Benchmark.ID()] = append(runs[p.Benchmark.ID()], p)
		}
	}
	return runs
}

// A pastNoise is the SD of the log ratio of neighbouring runs, and how many ratios it is from.
type pastNoise struct {
	sd    float64
	steps int
}

// noise takes the noisiest of the series that could be m's. It is zero if there is none.
func (runs pastRuns) noise(c *Case, m *Metric) (worst pastNoise) {
	for _, p := range runs[c.ID] {
		if p.Metric != m.Name || p.Unit != m.Unit || !m.apart.logs {
			continue
		}
		recent := p.Values[max(0, len(p.Values)-mostSteps-1):]
		if !positive(recent) {
			continue
		}
		if noise := noiseOf(recent); noise.sd > worst.sd {
			worst = noise
		}
	}
	return worst
}

// noiseOf passes over the largest sixth of the moves, and at least two, among which are the code's real changes.
// It looks at the next largest too, since a machine with two speeds often keeps one for a while.
func noiseOf(values []float64) pastNoise {
	moves := make([]float64, len(values)-1)
	for i := range moves {
		moves[i] = math.Abs(math.Log(values[i+1] / values[i]))
	}
	slices.Sort(moves)
	n := len(moves)
	return pastNoise{sd: max(moves[n/2]/normalQuartile, moves[n-1-max(2, n/6)]/normalSixth, finestTiming), steps: n}
}
