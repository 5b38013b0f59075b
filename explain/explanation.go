package explain

import "github.com/tare-bench/tare/report"

// A Cause is the way in which a function accounts for a difference. It is empty if it does not.
type Cause string

// The causes.
const (
	// Own is a real change in the function's own cost.
	Own Cause = "own"
	// Callees is one in its cumulative cost alone, for a function that the diff touched.
	Callees Cause = "callees"
)

// An Explanation names the functions that account for a difference.
type Explanation struct {
	Kind          string         `json:"kind"`
	SchemaVersion int            `json:"schema_version"`
	Base          report.Context `json:"base"`
	Head          report.Context `json:"head"`
	Seed          uint64         `json:"seed"`
	Seconds       float64        `json:"seconds"`
	Notes         report.Notes   `json:"notes,omitempty"`
	Cases         []Case         `json:"cases"`
}

// A Case is one benchmark.
type Case struct {
	Group  string            `json:"group"`
	Name   string            `json:"name"`
	Params map[string]string `json:"params"`
	Method report.MethodName `json:"method"`
	// Reason is why the method is not same_cpu.
	Reason string `json:"reason,omitempty"`
	// Rounds and Samples are those of the CPU profiles, both sides together.
	Rounds  int          `json:"rounds"`
	Samples int          `json:"samples"`
	Notes   report.Notes `json:"notes,omitempty"`
	// Metrics are CPU time, bytes and allocations, in that order.
	Metrics []Metric `json:"metrics"`
	// Compiler is what the compiler does differently in the code that ran, with the measured findings first.
	Compiler []Finding `json:"compiler,omitempty"`
	// CompilerCompared says that both sides' logs were read. If they were not, a note says why.
	CompilerCompared bool `json:"compiler_compared,omitempty"`
}

// A Metric is one kind of cost, per operation.
type Metric struct {
	Unit  string `json:"unit"`
	Total Change `json:"total"`
	// Functions has the causes first, and of those the ones that went the way of the whole.
	Functions []Function `json:"functions"`
	// Edits are the changed lines that have some of this cost, with the real changes first.
	Edits []Edit `json:"edits,omitempty"`
	// Profiles are base's and head's files for pprof, if they were written.
	Profiles []string `json:"profiles,omitempty"`
	// Flame is the root of the flame graph. The JSON lacks it.
	Flame *Node `json:"-"`
}

// A Change is head minus base.
type Change struct {
	Base  float64 `json:"base"`
	Head  float64 `json:"head"`
	Delta float64 `json:"delta"`
	// Margin is half the width of Delta's 95% interval.
	Margin float64 `json:"margin"`
	// Real says that it is beyond noise, given how many functions were looked at.
	Real bool `json:"real"`
}

// A Function is a declaration with its closures and instances, or work that has none above it.
type Function struct {
	Name string `json:"name"`
	// File is relative to the repository's root, and empty for code from elsewhere.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Diff is "changed", "added", "removed" or "renamed" if the diff touched it.
	Diff string `json:"diff,omitempty"`
	// Was is a renamed function's name in base.
	Was   string `json:"was,omitempty"`
	Cause Cause  `json:"cause,omitempty"`
	// Own includes what it has the runtime and libraries do, which Via lists where that changed.
	Own        Change `json:"own"`
	Cumulative Change `json:"cumulative"`
	Via        []Part `json:"via,omitempty"`
	// Share is a cause's part of the whole difference, from 0 to 1. It is nil if the difference is not real,
	// if the function went the other way, or if other functions make up for much of what the causes add.
	Share *float64 `json:"share,omitempty"`
	// Folded are the functions whose time is counted in Own, since inlining has moved it.
	Folded []Folded `json:"folded,omitempty"`
}

// A Folded is a function that is counted as a part of its caller.
type Folded struct {
	Name string `json:"name"`
	Diff string `json:"diff,omitempty"`
	// Inlined is the side on which it is inlined there: "base", "head" or "both".
	Inlined string `json:"inlined"`
}

// A Part is what a function spends in one callee from outside the repository.
type Part struct {
	Name string `json:"name"`
	Change
}

// A Node is a frame of a flame graph.
type Node struct {
	Name, Diff string
	Change
	Children []*Node
}
