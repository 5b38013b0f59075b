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

// programNoise is noise for a Program by any method. Its processes may differ by more than a layout
// does, as when a JIT compiler decides another way, and its rounds cannot afford several.
const programNoise = 0.2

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
