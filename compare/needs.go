package compare

import (
	"math"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// mostGrowth caps the rounds that an unproved estimate is expected to need, as a
// multiple of those it has. A projection from so wide an interval can be any size.
const mostGrowth = 4

// secondsNeeded projects how much more measuring would decide all paired cases,
// and how much would make the run conclusive.
func secondsNeeded(cases []Case) (toDecide, toConclude float64) {
	var wholeCases, singleRounds float64
	var sampled, unsampled, unsampledGating float64
	for _, c := range cases {
		tests, gates := c.tests(), report.Gates(c.Tags)
		if len(tests) == 0 || tests[0].Rounds == 0 {
			if c.Verdict == Unmeasured {
				unsampled++
			}
			if c.Verdict == Unmeasured && gates {
				unsampledGating++
			}
			continue
		}
		rounds := tests[0].Rounds
		perRound := c.Method.Seconds / float64(rounds)
		deciding, concluding := c.roundsLeft(tests[0])
		toDecide += perRound * float64(deciding)
		if gates {
			toConclude += perRound * float64(concluding)
		}
		wholeCases += perRound * float64(rounds+deciding)
		singleRounds += perRound
		sampled++
	}
	// A case without rounds is taken to cost as much as the average of the others.
	if sampled > 0 {
		toDecide += unsampled * wholeCases / sampled
		toConclude += unsampledGating * minRounds * singleRounds / sampled
	}
	return toDecide, toConclude
}

// roundsLeft projects the further rounds that would decide a case, and that would make it conclusive.
func (c *Case) roundsLeft(primary *Metric) (deciding, concluding int) {
	switch {
	case c.Verdict == Unmeasured:
		concluding = max(minRounds-primary.Rounds, minRounds/2)
	case c.Unproved != "":
		m := c.metric(c.Unproved)
		concluding = min(m.roundsNeeded(), mostGrowth*m.Rounds) - m.Rounds
	}
	if (c.Verdict == Unsure || c.Verdict == Unmeasured) && !c.Method.Light && c.Undirected == "" {
		deciding = primary.roundsNeeded() - primary.Rounds
	}
	return max(deciding, concluding), concluding
}

// roundsNeeded projects how many rounds in all would decide an unsure metric.
func (m *Metric) roundsNeeded() int {
	if !m.hasInterval() || m.margin() == 0 {
		return 3 * minRounds
	}
	sd := (*m.DeltaHigh - *m.DeltaLow) / 2 / stats.Radius(m.Rounds, intervalAlpha)
	size := math.Abs(*m.Delta)
	// The estimate is itself noisy, so do not plan for one right at the margin.
	needed := stats.Needed(max(m.margin()-size, m.margin()/2)/sd, intervalAlpha)
	if size >= m.margin() {
		needed = stats.Needed(size/sd, m.ErrorShare)
	}
	return max(needed, m.Rounds+m.Rounds/4+1)
}
