package history

import (
	"time"

	"github.com/tare-bench/tare/report"
)

// A History is the series of one line of commits.
type History struct {
	// Project names the repository, or else the file that the history came from. It may be "".
	Project string
	// Repository is the web address below which /commit/ID shows a commit, or "".
	Repository string
	// Commits has the oldest first.
	Commits []Commit
	// Series have distinct names, and are sorted by them unless they are a table's.
	Series       []Series
	Acknowledged []Acknowledgement
	// Table says that the commits are a table's rows.
	Table bool
}

// A Commit is a place in a history. In a table, ID is the row's label.
type Commit struct {
	ID      string    `json:"id"`
	Subject string    `json:"subject,omitempty"`
	Time    time.Time `json:"time,omitzero"`
}

// A Key says what a series measures, and how. Values that differ in any part of it are never in one series.
type Key struct {
	Benchmark report.Identity `json:"benchmark"`
	Metric    string          `json:"metric,omitempty"`
	Unit      string          `json:"unit,omitempty"`
	// Suite tells apart benchmarks of one name. Environment is written a=1,b=2.
	Suite       string `json:"suite,omitempty"`
	Runner      string `json:"runner,omitempty"`
	Environment string `json:"environment,omitempty"`
	Method      string `json:"method,omitempty"`
	// Ratio says that the values are not in Unit, but paired ratios to a pinned revision.
	Ratio bool `json:"ratio,omitempty"`
}

// A Series has one point for each commit at which it was measured. There can be millions of points, so they are held in columns.
type Series struct {
	// Name has as much of the key as tells it from the history's other series.
	Name string
	Key
	// CPU is the model that Environment names, if any.
	CPU string
	// MachineParams names those of the benchmark's parameters that say where it ran, as a table's column "host" does.
	MachineParams []string
	Direction     report.Direction
	Guess         report.Guess
	// Secondary says that the metric stands beside its benchmark's primary one.
	Secondary bool
	// At has each point's index in the history's Commits, rising.
	At     []int32
	Values []float64
	// Low and High are empty, or have each value's 95% interval. Where that is unknown, both equal the value.
	Low, High []float64
	// Pins has, for ratios, each stretch of points with one base. Values of two stretches cannot be compared.
	Pins []Pin
}

// A Pin is the base of a series' ratios from a point on.
type Pin struct {
	Index  int    `json:"index"`
	Commit string `json:"commit"`
	// Level is what the base typically measured, in the series' unit, or 0 if that is unknown.
	// The metric's floor holds for the ratios as a share of it.
	Level float64 `json:"-"`
}

// An Acknowledgement says that the steps at a commit are known, so that they no longer gate.
type Acknowledgement struct {
	Commit string `json:"commit"`
	// Benchmark is a regular expression for the series' names. "" takes all.
	Benchmark string    `json:"benchmark,omitempty"`
	Reason    string    `json:"reason"`
	Time      time.Time `json:"time,omitzero"`
}
