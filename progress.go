package tare

import (
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
)

// A Stage is what a job is mainly doing.
type Stage string

// The stages. Preparing and Analysing come first. A job may then go back and forth between the others.
const (
	Preparing = Stage(job.Preparing)
	Analysing = Stage(job.Analysing)
	Building  = Stage(job.Building)
	// Exploring and Measuring are AB's, and Running is Run's.
	Exploring = Stage(engine.Exploring)
	Measuring = Stage(engine.Sampling)
	Running   = Stage(engine.Running)
	// These are the stages of Cover, Explain and Bisect.
	Covering  = Stage(job.Covering)
	Profiling = Stage(job.Profiling)
	Bisecting = Stage(job.Bisecting)
)

// Progress is the state of a job.
type Progress struct {
	Stage Stage
	// Done and Total count the cases that are known so far, and in Run the processes.
	Done, Total int
	// Current names what is being worked on.
	Current string
	// Left is what remains of the budget, once that has started. It is 0 while building.
	Left time.Duration
	// Estimate is where AB's current case stands. It is nil until that has an interval.
	Estimate *Estimate

	// Each of these is for the user to see at once. If one is set, the other fields are empty.
	// Notice is the budget, and Finding a case that has just proved worse or better, or has failed.
	Warning, Notice string
	Finding         *compare.Case
}

// An Estimate is the change in a case's primary metric so far, with its 95% interval, as fractions.
// The interval holds whenever it is looked at. But it is no verdict: a sample of a plain run's
// length may yet overturn the short ones, and the case then starts afresh.
type Estimate struct {
	Case, Metric      string
	Change, Low, High float64
	Rounds            int
}

func progressOf(p job.Progress) Progress {
	return Progress{
		Stage: Stage(p.Stage), Done: p.Done, Total: p.Total, Current: p.Current, Left: p.Left,
		Warning: p.Warning, Notice: p.Notice, Finding: p.Finding, Estimate: (*Estimate)(p.Estimate),
	}
}
