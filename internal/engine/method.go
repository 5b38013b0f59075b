package engine

import (
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

// needsMachine reports whether a method needs the whole machine.
func needsMachine(m report.MethodName) bool { return m != report.SameCPU }

// programNoise is noise for a Program by any method. Its processes may differ by more than a layout
// does, as when a JIT compiler decides another way, and its rounds cannot afford several.
const programNoise = 0.2

// methodNoise is the largest SD that layout and the machine are taken to give a round's log ratio.
func methodNoise(m report.MethodName) float64 {
	switch m {
	case report.SameCPU:
		return 0.05
	case report.AllCPUs:
		return 0.08
	}
	return 0.15
}

// longNoise is the least SD of a long pair's log ratio. Off one CPU it is no
// steadier than a short pair's: the machine drifts, and threads settle into modes.
func longNoise(m report.MethodName) float64 {
	switch m {
	case report.SameCPU:
		return 0
	case report.AllCPUs:
		return 0.03
	}
	return 0.08
}

// turnLength is how long a side runs at a time in lock step. The shorter, the more alike
// is the machine that both meet. But each turn starts on caches that the other side
// has used, so a long sample has longer ones and shows if that mattered.
func turnLength(m report.MethodName, long bool, footprints [2]float64) time.Duration {
	turn := 100 * time.Microsecond
	if m == report.AllCPUs {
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
func (c *Case) atMost(tightest report.MethodName) report.MethodName {
	order := []report.MethodName{report.SameCPU, report.AllCPUs, report.Alternating, report.InTurn}
	for _, m := range order[slices.Index(order, tightest):] {
		if slices.Contains(c.Methods, m) {
			return m
		}
	}
	return report.InTurn
}
