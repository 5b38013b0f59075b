package engine

import (
	"math"
	"slices"
	"time"
)

// A Method is a way to pair the two sides' samples.
type Method string

// The methods, from the tightest.
const (
	// SameCPU runs the sides in lock step on one CPU.
	SameCPU Method = "same_cpu"
	// AllCPUs runs them in lock step on the whole machine.
	AllCPUs Method = "all_cpus"
	// Alternating keeps both alive, and gives each whole calls.
	Alternating Method = "alternating"
	// InTurn ends one side's process before the other's starts.
	InTurn Method = "in_turn"
	// Alone is the method of a side that is measured by itself.
	Alone Method = "alone"
)

// exclusive reports whether a method needs the whole machine.
func (m Method) exclusive() bool { return m != SameCPU }

// noise is the largest SD that layout and the machine are taken to give a round's log ratio.
func (m Method) noise() float64 {
	switch m {
	case SameCPU:
		return 0.05
	case AllCPUs:
		return 0.08
	}
	return 0.15
}

// longNoise is the least SD of a long pair's log ratio. Off one CPU it is no
// steadier than a short pair's: the machine drifts, and threads settle into modes.
func (m Method) longNoise() float64 {
	switch m {
	case SameCPU:
		return 0
	case AllCPUs:
		return 0.03
	}
	return 0.08
}

// turn is how long a side runs at a time in lock step. The shorter, the more alike
// is the machine that both meet. But each turn starts on caches that the other side
// has used, so a long sample has longer ones and shows if that mattered.
func (m Method) turn(long bool, footprints [2]float64) time.Duration {
	turn := 100 * time.Microsecond
	if m == AllCPUs {
		turn = 2 * time.Millisecond
	}
	if !long {
		return turn
	}
	// Reading data back in takes about a twentieth of a ns a byte.
	perByte := 0.25
	if math.Abs(footprints[Head]-footprints[Base]) > min(footprints[Base], footprints[Head])/4 {
		perByte = 2 // or the larger side would hide part of its cost in the smaller one's time
	}
	forData := time.Duration(perByte * max(footprints[Base], footprints[Head]))
	return min(20*time.Millisecond, max(turn, 500*time.Microsecond, forData))
}

const (
	// Beyond these shares of the time, lock step would not show what a plain run does.
	helpedLimit, waitingLimit = 0.03, 0.03
	// With several threads, short waits are those for a wake-up, and belong to the work.
	threadsWaitingLimit = 0.15
	// leastSign is the least time that counts as a sign. Less may be a single odd turn.
	leastSign = 1500 * time.Microsecond
	// skewLimit is how far background work may bend a log ratio, unless that is little of the change.
	skewLimit = 0.02
)

func (u *Use) add(more Use) {
	u.Seen += more.Seen
	u.Helped += more.Helped
	u.Waiting += more.Waiting
	u.Background += more.Background
}

// excusing leaves out up to so much waiting. A wait that comes once a call, as a
// server's shutdown does, is little of a plain run however much it is of a short sample.
func (u Use) excusing(wait time.Duration) Use {
	wait = min(wait, u.Waiting)
	u.Seen -= wait
	u.Waiting -= wait
	return u
}

func (u Use) exceeds(part time.Duration, limit float64) bool {
	return part >= leastSign && float64(part) > limit*float64(u.Seen)
}

// An objection says why a method would mislead, and which is the tightest that would not.
type objection struct {
	next   Method
	reason string
}

// object looks at what the sides' timed work has consisted of so far.
func (m Method) object(use [2]Use) *objection {
	waits := func(limit float64) string {
		return who(use, func(u Use) bool { return u.exceeds(u.Waiting, limit) }, "waits (sleep, I/O or a lock)")
	}
	helped := who(use, func(u Use) bool { return u.exceeds(u.Helped, helpedLimit) }, "works on several goroutines")
	switch {
	case m != SameCPU && m != AllCPUs:
	case waits(threadsWaitingLimit) != "":
		// A device or a server would go on with one side's work during the other's turn.
		return &objection{Alternating, waits(threadsWaitingLimit)}
	case m == AllCPUs:
	case helped != "":
		return &objection{AllCPUs, helped}
	case waits(waitingLimit) != "":
		return &objection{Alternating, waits(waitingLimit)}
	}
	return nil
}

// who says of which sides something holds, or is empty.
func who(use [2]Use, holds func(Use) bool, what string) string {
	switch base, head := holds(use[Base]), holds(use[Head]); {
	case base && head:
		return "it " + what
	case base:
		return "base " + what
	case head:
		return "head " + what
	}
	return ""
}

// objectToBackground looks at a long pair. On one CPU the runtime's background
// work is on the benchmark's clock, while a plain run has most of it on other
// cores. That matters if the ratio would be another without it.
func (m Method) objectToBackground(p pair) *objection {
	if m != SameCPU {
		return nil
	}
	foreground := func(o Observation) float64 {
		return max(0.05, 1-float64(o.Use.Background)/float64(max(1, o.Use.Seen, o.Timed)))
	}
	skew := math.Log(foreground(p.sides[Head]) / foreground(p.sides[Base]))
	// The shares are sampled once a turn, so the larger they are, the more they differ by chance.
	chance := (1 - max(foreground(p.sides[Base]), foreground(p.sides[Head]))) / 3
	if math.Abs(skew) <= max(skewLimit, chance, math.Abs(p.logRatio())/4) {
		return nil
	}
	return &objection{AllCPUs, "the sides load the collector differently, and a plain run has its work on other cores"}
}

// atMost returns the first of a case's methods that is no tighter than the given one.
func (c *Case) atMost(tightest Method) Method {
	order := []Method{SameCPU, AllCPUs, Alternating, InTurn}
	for _, m := range order[slices.Index(order, tightest):] {
		if slices.Contains(c.Methods, m) {
			return m
		}
	}
	return InTurn
}
