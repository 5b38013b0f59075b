package search

import "math"

// FalseConfirmationRate bounds the chance that a search confirms a commit that changed nothing.
const FalseConfirmationRate = 0.001

const (
	// most is the share of the total at which one commit explains it.
	most = 0.75
	// A step only steers, so it may rest on few layouts. A wrong one is mended later.
	leastStepRounds, mostStepRounds = 4, 24
	// A careful measurement ends at a tenth of the total as its standard error.
	leastRounds, mostRounds = 8, 32
	// firstTryRounds end a first confirmation, which may be at the wrong commit.
	firstTryRounds = 64
)

// An Estimate is a change from base to head, on a scale on which changes add up and above 0 is worse.
type Estimate struct {
	// Low and High are a 95% interval, and may be infinite. They and P hold whenever measuring stopped.
	Size, Low, High, P float64
	// Rounds has each round's own difference.
	Rounds []float64
	// Doubtful marks times that cannot be taken at their word.
	Doubtful bool
}

// standardError steers only. The interval bounds it, since that discounts stalled rounds.
func (e Estimate) standardError() float64 {
	n := float64(len(e.Rounds))
	if n < 2 {
		return math.Inf(1)
	}
	var mean, squares float64
	for _, x := range e.Rounds {
		mean += x / n
	}
	for _, x := range e.Rounds {
		squares += (x - mean) * (x - mean)
	}
	return min(math.Sqrt(squares/(n-1)/n), (e.High-e.Low)/4)
}

// sided ends a step: it is clear which of two levels the commit is nearer to, or that it lies between them.
func sided(low, high float64) func(Estimate) bool {
	return func(e Estimate) bool {
		n, se := len(e.Rounds), e.standardError()
		return n >= mostStepRounds || n >= leastStepRounds && (math.Abs(e.Size-(low+high)/2) >= 3.5*se || se <= (high-low)/10)
	}
}

// precise ends a careful measurement.
func precise(total float64) func(Estimate) bool {
	return func(e Estimate) bool {
		return len(e.Rounds) >= mostRounds || len(e.Rounds) >= leastRounds && e.standardError() <= total/10
	}
}

// A test is one attempt to confirm a step.
type test struct {
	// rate is its share of FalseConfirmationRate, and least the smallest step that counts.
	rate, least, total float64
	patient            bool
}

// newTest gives the nth attempt 1/(n(n+1)) of the rate, which adds up to no more than all of it.
func newTest(n int, margin, total float64) test {
	// A total that barely reaches the margin must not fail on its one cause coming out just below.
	return test{rate: FalseConfirmationRate / float64(n*(n+1)), least: max(total/5, min(margin, most*total)), total: total}
}

func (t test) passed(e Estimate) bool {
	return len(e.Rounds) >= leastRounds && e.P <= t.rate && e.Size >= t.least && e.Low >= t.least/2 && !e.Doubtful
}

func (t test) refuted(e Estimate) bool { return e.High < t.least }

func (t test) enough(e Estimate) bool {
	if t.passed(e) {
		// It remains to tell whether the step is the whole change.
		return e.Size >= most*t.total || e.High < most*t.total || len(e.Rounds) >= mostRounds
	}
	return t.refuted(e) || len(e.Rounds) >= firstTryRounds && (!t.patient || e.Size < t.least)
}
