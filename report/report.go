// Package report is tare's one model of benchmark results: a report holds
// cases, a case holds metrics, and a metric holds its samples in run order.
package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Kind and SchemaVersion identify a report's JSON.
const (
	Kind          = "tare.report"
	SchemaVersion = 1
)

// A Report holds the results of one version of the code.
type Report struct {
	Kind          string  `json:"kind"`
	SchemaVersion int     `json:"schema_version"`
	Context       Context `json:"context"`
	Cases         []Case  `json:"cases"`
}

// New returns a report of the current schema version.
func New(context Context, cases ...Case) *Report {
	return &Report{Kind: Kind, SchemaVersion: SchemaVersion, Context: context, Cases: append([]Case{}, cases...)}
}

// Context says what was measured, and where.
type Context struct {
	// Label names the version for people: "main (3f2a1c9)", "working tree".
	Label string `json:"label"`
	// Pairing is equal in two reports whose rounds were measured together.
	Pairing string `json:"pairing,omitempty"`
	CPU     string `json:"cpu,omitempty"`
	// Provenance holds the commit, the toolchain and the like.
	Provenance map[string]string `json:"provenance,omitempty"`
}

// Identity is what makes two cases the same benchmark.
type Identity struct {
	// Group is the Go package, or another harness's class or group.
	Group string `json:"group"`
	// Name has no "Benchmark" prefix and no GOMAXPROCS suffix.
	Name   string            `json:"name"`
	Params map[string]string `json:"params,omitempty"`
}

// ID is the canonical text of an identity. Different identities have different IDs.
func (id Identity) ID() string {
	parts := []string{word(id.Group, ""), word(id.Name, "")}
	for _, key := range slices.Sorted(maps.Keys(id.Params)) {
		parts = append(parts, word(key, "=")+"="+word(id.Params[key], ""))
	}
	return strings.Join(parts, " ")
}

// word quotes s if it could otherwise be read as more or less than one word.
func word(s, reserved string) string {
	if quoted := strconv.Quote(s); s == "" || quoted[1:len(quoted)-1] != s || strings.ContainsAny(s, " "+reserved) {
		return quoted
	}
	return s
}

// Status says whether a case has a result.
type Status string

// The statuses. An unmeasured case may still hold figures from sizing it.
const (
	Measured   Status = "measured"
	Failed     Status = "failed"
	Skipped    Status = "skipped"
	Unmeasured Status = "unmeasured"
)

// A Case is one benchmark with one set of parameters.
type Case struct {
	Identity
	// Source is the name as its harness spells it.
	Source string `json:"source,omitempty"`
	Status Status `json:"status"`
	// Message is the cause of any status but Measured.
	Message string   `json:"message,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Method  Method   `json:"method,omitzero"`
	// Metrics has the primary metric first.
	Metrics []Metric `json:"metrics,omitempty"`
}

// Method records how a case's samples were taken.
type Method struct {
	// Name is "same_cpu", "alternating" or "in_turn".
	Name   string `json:"name"`
	Reason string `json:"reason,omitempty"`
	// Doubt says why the times cannot be taken at their word.
	Doubt string `json:"doubt,omitempty"`
	// ErrorShare is this case's part of the whole run's chance of a false alarm.
	ErrorShare float64 `json:"error_share,omitempty"`
	// Seconds is the case's part of the run's wall time.
	Seconds float64 `json:"seconds,omitempty"`
}

// Direction says which way a metric is better.
type Direction string

// The directions. A metric with None is shown but has no verdict.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
	None   Direction = "none"
)

// A Metric is one measured quantity of a case.
type Metric struct {
	Name      string    `json:"name"`
	Unit      string    `json:"unit"`
	Direction Direction `json:"direction"`
	// ViewOf names the metric that this one is computed from, as MB/s is from
	// time. The two are one test.
	ViewOf string `json:"view_of,omitempty"`
	// Truncated says that the harness cut each value down to a whole number.
	Truncated bool     `json:"truncated,omitempty"`
	Samples   []Sample `json:"samples"`
	// Scale is the factor by which pinned samples were brought to the level of
	// a plain run. Both sides have the same one. It is 0 if none was applied.
	Scale float64 `json:"scale,omitempty"`
	// Plain holds the values of the plain runs behind Scale.
	Plain []float64 `json:"plain,omitempty"`
}

// A Sample is one measured value. Samples that share a round, layout or
// process are not independent of each other.
type Sample struct {
	Value      float64 `json:"value"`
	Iterations int     `json:"iterations,omitempty"`
	// Round counts from 1, and is 0 for a sample that has no partner. The nth
	// sample of a round is paired with the other side's nth of that round.
	Round int `json:"round,omitempty"`
	// Layout is the seed of the code layout, and 0 for the linker's own.
	Layout uint32 `json:"layout,omitempty"`
	// Process numbers the processes of a run from 1.
	Process int `json:"process,omitempty"`
}
