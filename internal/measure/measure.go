// Package measure has the settings and results that the schedulers for commands and for JVM forks share.
package measure

import (
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// The methods, by their names in a report.
const (
	SameCPU     = string(engine.SameCPU)
	Alternating = string(engine.Alternating)
	InTurn      = string(engine.InTurn)
	Alone       = string(engine.Alone)
)

// Options are the settings of a run.
type Options struct {
	Budget time.Duration
	Seed   uint64
	// Cores are the CPUs to run pairs on, one pair on each at a time. With
	// none, there is no pinning.
	Cores []int
	// FalseAlarmRate is shared out over the cases, and recorded in each.
	FalseAlarmRate float64
	// Undecided is asked after each round whether a case needs more, and
	// whether it is suspect: it has changed, or looks about to prove worse.
	Undecided func(base, head report.Case) (undecided, suspect bool)
	Progress  func(engine.Progress)
}
