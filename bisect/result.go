package bisect

import (
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// An Outcome is how a search ended.
type Outcome string

// The outcomes.
const (
	// Found has a confirmed commit that explains at least three quarters of the change.
	Found Outcome = "found"
	// Partial has a confirmed commit that explains less.
	Partial Outcome = "partial"
	// Spread is a change that came in small steps, or as a slow climb.
	Spread Outcome = "spread"
	// Hidden is a change within a range of commits at which the benchmark gives no result.
	Hidden Outcome = "hidden"
	// Diverged is a gain on the good commit's own branch, which the bad one lacks.
	Diverged Outcome = "diverged"
	// Unconfirmed has a suspect that fresh measurements could neither confirm nor clear.
	Unconfirmed Outcome = "unconfirmed"
	// NotWorse is a bad commit that was not shown to be worse than the good one.
	NotWorse Outcome = "not_worse"
	// Stopped is a search that was interrupted, or ran out of budget.
	Stopped Outcome = "stopped"
)

// A Purpose is why two commits were compared.
type Purpose string

// The purposes.
const (
	// Check compares the bad commit with the good one, before the search.
	Check Purpose = "check"
	// Step narrows the range.
	Step Purpose = "step"
	// Recheck repeats a rough measurement precisely.
	Recheck Purpose = "recheck"
	// Confirm tests a suspect against its parent.
	Confirm Purpose = "confirm"
	// Unaffected is a step that needed no measuring, since the change cannot reach the benchmark.
	Unaffected Purpose = "unaffected"
)

// A Result is the document of a search.
type Result struct {
	Kind          string  `json:"kind"`
	SchemaVersion int     `json:"schema_version"`
	Outcome       Outcome `json:"outcome"`
	// Confirmed says that Culprit passed a fresh test against its parent.
	Confirmed bool     `json:"confirmed"`
	Culprit   *Culprit `json:"culprit"`
	// Range holds the largest part of the change, if that is not one commit.
	Range *Span `json:"range"`
	// Explain is the command that names the functions behind a confirmed culprit's change.
	Explain []string `json:"explain,omitempty"`

	Good      string     `json:"good"`
	Bad       string     `json:"bad"`
	Benchmark *Benchmark `json:"benchmark"`
	// Verdict and Total are those of Bad against Good.
	Verdict compare.Verdict `json:"verdict"`
	Total   *Figure         `json:"total"`

	Contributions []Span        `json:"contributions,omitempty"`
	Measurements  []Measurement `json:"measurements,omitempty"`
	Skipped       []Skip        `json:"skipped,omitempty"`
	Notes         report.Notes  `json:"notes,omitempty"`

	Seconds       float64 `json:"seconds"`
	BudgetSeconds float64 `json:"budget_seconds"`
	Seed          uint64  `json:"seed"`
	Interrupted   bool    `json:"interrupted,omitempty"`
}

// A Benchmark is the case and the metric that the search follows.
type Benchmark struct {
	ID     string `json:"id"`
	Metric string `json:"metric"`
	Unit   string `json:"unit"`
}

// A Figure is a change, as in compare.Metric. A nil number is unknown.
type Figure struct {
	Change    *float64 `json:"change"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	Delta     *float64 `json:"delta"`
	DeltaLow  *float64 `json:"delta_low"`
	DeltaHigh *float64 `json:"delta_high"`
}

// A Culprit is a commit, with its change from Parent.
type Culprit struct {
	Commit  string `json:"commit"`
	Parent  string `json:"parent"`
	Author  string `json:"author"`
	Subject string `json:"subject"`
	Figure
	// Share is its part of the total, and may exceed 1.
	Share float64 `json:"share"`
}

// A Span is the commits that git calls From..To, and what they add.
type Span struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Commits int    `json:"commits"`
	// Subject is To's.
	Subject string `json:"subject"`
	Figure
	Confirmed bool `json:"confirmed"`
}

// A Measurement is one of two commits against each other.
type Measurement struct {
	Purpose Purpose `json:"purpose"`
	Base    string  `json:"base"`
	Head    string  `json:"head"`
	Figure
	Rounds  int     `json:"rounds"`
	Seconds float64 `json:"seconds"`
}

// A Skip is a commit at which the benchmark gave no result.
type Skip struct {
	Commit string `json:"commit"`
	Reason string `json:"reason"`
}
