package search

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// falseConfirmationRate bounds the chance that a search confirms a commit that changed nothing.
const falseConfirmationRate = 0.001

const (
	// One commit explains the change if it has explainingShare of it. The rest may be the error of two measurements.
	explainingShare = 0.75
	// leastShare is the smallest part of the change that is looked for by itself. Each such part costs a search.
	leastShare = 0.2
	// A step only steers, so it may rest on few layouts. A wrong one is mended later.
	leastStepRounds, mostStepRounds = 4, 24
	// A precise measurement decides what is reported, so it needs more. It ends at
	// preciseShare of the change as its standard error, which is half of leastShare.
	leastRounds, mostRounds = 8, 32
	preciseShare            = 0.1
	// firstTryRounds end a first confirmation, which may be at the wrong commit.
	firstTryRounds = 64
	// clearErrors is the number of standard errors at which a step's side is clear, though it is looked at each round.
	clearErrors = 3.5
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

func unbounded(size float64) Estimate {
	return Estimate{Size: size, Low: math.Inf(-1), High: math.Inf(1)}
}

// standardError steers only. The interval, which is about four of them wide, bounds it, since that discounts stalls.
func (e Estimate) standardError() float64 {
	if len(e.Rounds) < 2 {
		return math.Inf(1)
	}
	return min(stat.StdErr(stat.StdDev(e.Rounds, nil), float64(len(e.Rounds))), (e.High-e.Low)/4)
}

// untilPlaced ends a step: it is clear which of two levels the commit is nearer to, or that it lies between them.
func untilPlaced(low, high float64) func(Estimate) bool {
	return func(e Estimate) bool {
		nearerOne := math.Abs(e.Size-(low+high)/2) >= clearErrors*e.standardError()
		precise := e.standardError() <= preciseShare*(high-low)
		return len(e.Rounds) >= mostStepRounds || len(e.Rounds) >= leastStepRounds && (nearerOne || precise)
	}
}

// untilPrecise ends a measurement that is not to be repeated.
func untilPrecise(total float64) func(Estimate) bool {
	return func(e Estimate) bool {
		return len(e.Rounds) >= mostRounds || len(e.Rounds) >= leastRounds && e.standardError() <= preciseShare*total
	}
}

// A test is one attempt to confirm a span's change.
type test struct {
	// rate is its share of falseConfirmationRate, and least the smallest change that counts.
	rate, least, total float64
	// lastTry lets it go on beyond firstTryRounds.
	lastTry bool
}

// newTest gives the nth attempt 1/(n(n+1)) of the rate, which adds up to no more than all of it.
func newTest(n int, margin, total float64) test {
	// A total that barely reaches the margin must not fail on its one cause coming out just below.
	least := max(leastShare*total, min(margin, explainingShare*total))
	return test{rate: falseConfirmationRate / float64(n*(n+1)), least: least, total: total}
}

func (t test) passed(e Estimate) bool {
	return len(e.Rounds) >= leastRounds && e.P <= t.rate && e.Size >= t.least && e.Low >= t.least/2 && !e.Doubtful
}

func (t test) refuted(e Estimate) bool { return e.High < t.least }

func (t test) enough(e Estimate) bool {
	if t.passed(e) {
		// It remains to tell whether this is the whole change.
		whole := explainingShare * t.total
		return e.Size >= whole || e.High < whole || len(e.Rounds) >= mostRounds
	}
	return t.refuted(e) || len(e.Rounds) >= firstTryRounds && (!t.lastTry || e.Size < t.least)
}
