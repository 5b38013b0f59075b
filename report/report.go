// Package report is tare's one model of benchmark results: a report holds
// cases, a case holds metrics, and a metric holds its samples in run order.
// The engine and package format make reports, and compare and the history take them. It imports no other package of tare.
package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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
	// Notes say what was assumed or left out when the report was made or read.
	Notes Notes  `json:"notes,omitempty"`
	Cases []Case `json:"cases"`
}

// New returns a report of the current schema version.
func New(context Context, cases ...Case) *Report {
	return &Report{Kind: Kind, SchemaVersion: SchemaVersion, Context: context, Cases: append([]Case{}, cases...)}
}

// HarnessParam is the parameter that names the harness of a case which tare has found and measured. Go's cases have none.
const HarnessParam = "harness"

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
	text := appendWord(append(appendWord(make([]byte, 0, 128), id.Group, false), ' '), id.Name, false)
	keys := make([]string, 0, 8)
	for key := range id.Params {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for _, key := range keys {
		text = appendWord(append(appendWord(append(text, ' '), key, true), '='), id.Params[key], false)
	}
	return string(text)
}

// appendWord quotes s if it could otherwise be read as more or less than one word.
func appendWord(text []byte, s string, key bool) []byte {
	plain := s != ""
	for _, r := range s {
		if r <= ' ' || r == '"' || r == '\\' || key && r == '=' || r > '~' && (r == utf8.RuneError || !strconv.IsPrint(r)) {
			plain = false
		}
	}
	if plain {
		return append(text, s...)
	}
	return strconv.AppendQuote(text, s)
}

// Status says whether a case has a result.
type Status string

// The statuses. An unmeasured case may still hold figures from sizing it.
const (
	Measured   Status = "measured"
	Failed     Status = "failed"
	Skipped    Status = "skipped"
	Unmeasured Status = "unmeasured"
	Unaffected Status = "unaffected"
)

// The messages of an Unaffected case.
const (
	Unreachable = "the change cannot reach it"
	NotExecuted = "it was seen to run none of the changed code"
)

// IsNotExecuted reports whether a message is NotExecuted, to which more may have been added.
func IsNotExecuted(message string) bool { return strings.HasPrefix(message, NotExecuted) }

// OwnCodeChanged is the Reach of a benchmark that was itself edited.
const OwnCodeChanged = "the benchmark's own code changed"

// A Case is one benchmark with one set of parameters.
type Case struct {
	Identity
	// Source is the name as its harness spells it.
	Source string `json:"source,omitempty"`
	// Suites are the parts of Name that stand for suites, the outermost first.
	Suites []string `json:"suites,omitempty"`
	// Tags are the author's. See Gates.
	Tags   []string `json:"tags,omitempty"`
	Status Status   `json:"status"`
	// Message is the cause of any status but Measured.
	Message string `json:"message,omitempty"`
	Notes   Notes  `json:"notes,omitempty"`
	// Reach says how the change bears on it, if that is why it was measured.
	Reach  string `json:"reach,omitempty"`
	Method Method `json:"method,omitzero"`
	// Metrics has the primary metric first.
	Metrics []Metric `json:"metrics,omitempty"`
}

// Method records how a case's samples were taken.
type Method struct {
	Name   MethodName `json:"name"`
	Reason string     `json:"reason,omitempty"`
	// Doubt says why the times cannot be taken at their word.
	Doubt string `json:"doubt,omitempty"`
	// Partial says that no sample was as long as a plain run. No metric can then
	// be taken at its word, and a case that ends so has no interval.
	Partial bool `json:"partial,omitempty"`
	// FullLength says that every sample was as long as a plain run.
	FullLength bool `json:"full_length,omitempty"`
	// Light says that the case meets the change only in its setup, and was
	// measured only until it was bounded. It has no effect on the statistics.
	Light bool `json:"light,omitempty"`
	// Noise is the largest SD that layout and noise are taken to give one round's
	// log ratio of times. A change far beyond it is decided in three or four rounds.
	// It is 0 if unknown.
	Noise float64 `json:"noise,omitempty"`
	// ErrorShare is this case's part of the whole run's chance of a false alarm.
	ErrorShare float64 `json:"error_share,omitempty"`
	// Seconds is the case's part of the run's wall time.
	Seconds float64 `json:"seconds,omitempty"`
}
