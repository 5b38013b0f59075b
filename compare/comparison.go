// Package compare turns two reports into a Comparison, which states what
// changed and how surely. A Policy turns that into an Analysis with verdicts.
// It stands between the reports, which the engine or package format make, and the renderers. It knows no harness.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tare-bench/tare/report"
)

// The kinds and the schema version of this package's JSON documents.
const (
	ComparisonKind = "tare.comparison"
	AnalysisKind   = "tare.analysis"
	SchemaVersion  = 1
)

// FalseAlarmRate is the most that a paired run's chance of a false alarm may
// be, summed over all its cases, metrics and looks at the data.
const FalseAlarmRate = 0.01

// Design says how the two sides' samples relate.
type Design string

// The designs. Only Paired keeps FalseAlarmRate.
const (
	// Paired samples were taken together, round by round.
	Paired Design = "paired"
	// Independent samples come from several processes a side, at different times.
	Independent Design = "independent"
	// SingleProcess says that some case has one process on a side, or does not say how many.
	SingleProcess Design = "single_process"
)

// A Comparison holds the changes between two reports, and no judgement of them.
type Comparison struct {
	Kind          string         `json:"kind"`
	SchemaVersion int            `json:"schema_version"`
	Design        Design         `json:"design"`
	Base          report.Context `json:"base"`
	Head          report.Context `json:"head"`
	// Environment is nil for a paired design, and without a base.
	Environment *Environment `json:"environment,omitempty"`
	Notes       report.Notes `json:"notes,omitempty"`
	// Loosened says how head takes benchmarks out of the gate, or weakens it.
	Loosened []string `json:"loosened,omitempty"`
	Cases    []Case   `json:"cases"`
}

// A Case is one benchmark on both sides.
type Case struct {
	ID     string            `json:"id"`
	Group  string            `json:"group"`
	Name   string            `json:"name"`
	Params map[string]string `json:"params"`
	// Suites and Tags are as in report.Case.
	Suites  []string `json:"suites,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Verdict Verdict  `json:"verdict,omitempty"`
	// Reason explains a verdict that the figures do not.
	Reason string `json:"reason,omitempty"`
	// Reach says how the change bears on it.
	Reach string `json:"reach,omitempty"`
	// Accepted marks a worse case that the policy lets pass.
	Accepted bool `json:"accepted,omitempty"`
	// Unproved names a metric whose estimate is worse than the tolerance without
	// being proved, which makes a paired run inconclusive.
	Unproved string `json:"unproved,omitempty"`
	// Undirected names a primary metric that moved while it is in doubt which way
	// is better. That makes any run inconclusive.
	Undirected string `json:"undirected,omitempty"`
	// Findings are signs that the samples are unsteady. They change no verdict.
	Findings []Finding `json:"findings,omitempty"`
	// Base and Head are nil on a side that lacks the case.
	Base   *Outcome      `json:"base"`
	Head   *Outcome      `json:"head"`
	Method report.Method `json:"method,omitzero"`
	Notes  report.Notes  `json:"notes,omitempty"`
	// Metrics has the primary metric first.
	Metrics []Metric `json:"metrics"`
}

// An Outcome is how a case fared on one side.
type Outcome struct {
	Source  string        `json:"source,omitempty"`
	Status  report.Status `json:"status"`
	Message string        `json:"message,omitempty"`
}

// Compare matches the cases of two reports by identity and estimates each
// metric's change. The result shares the reports' samples and parameters.
func Compare(base, head *report.Report, opts Options) (*Comparison, error) {
	for i, r := range []*report.Report{base, head} {
		if err := r.Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", sideNames[i], err)
		}
	}
	if err := errors.Join(opts.Validate(), opts.Check(base.Context, head.Context)); err != nil {
		return nil, err
	}
	matches, matchNotes := match(base, head, opts)
	if err := refuseUnmatched(matches); opts.Strict && err != nil {
		return nil, err
	}
	c := &Comparison{Kind: ComparisonKind, SchemaVersion: SchemaVersion, Base: base.Context, Head: head.Context, Cases: make([]Case, len(matches))}
	together := paired(base.Context, head.Context)
	inParallel(len(matches), func(i int) { c.Cases[i] = compareCase(matches[i][0], matches[i][1], together) })
	c.Notes.Add(slices.Concat(base.Notes, head.Notes, matchNotes)...)
	for i, m := range matches {
		if m[0] != nil && report.Gates(m[0].Tags) && !report.Gates(c.Cases[i].Tags) {
			c.Loosened = append(c.Loosened, fmt.Sprintf("head's tags take %s out of the gate", c.Cases[i].Name))
		}
	}
	if !together {
		if n := allowForDrift(c.Cases, newPastRuns(opts.Past, head.Context)); n > 0 {
			c.Notes.Addf(report.HowMeasured, "for %d of the metrics, the interval is from their noise in the history", n)
		}
		c.noteDesign()
		if len(base.Cases) > 0 {
			c.noteContexts(opts)
		}
		return c, nil
	}
	c.Design = Paired
	for i := range c.Cases {
		if m := &c.Cases[i].Method; m.Name != "" && m.ErrorShare == 0 {
			m.ErrorShare = FalseAlarmRate / float64(len(c.Cases))
		}
	}
	return c, nil
}

func inParallel(n int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

func compareCase(base, head *report.Case, together bool) Case {
	var c Case
	var baseMetrics, headMetrics []report.Metric
	// Head comes last, so that its account of the method stands.
	if base != nil {
		c.Base, baseMetrics = c.adopt(base), base.Metrics
	}
	if head != nil {
		c.Head, headMetrics = c.adopt(head), head.Metrics
	}
	if base != nil && head != nil && !together && differ(base.Method.Name, head.Method.Name) {
		c.Notes.Addf(report.Confounded, "the way of measuring changed from %q to %q",
			base.Method.Name, head.Method.Name)
	}
	if base != nil && report.Gates(base.Tags) && !report.Gates(c.Tags) {
		c.Notes.Addf(report.HowMeasured, "head's tags take it out of the gate; in base it is a measurement")
	}
	c.Metrics = compareMetrics(baseMetrics, headMetrics, together, c.Method.Noise)
	var lost []string
	for _, m := range c.Metrics {
		if len(headMetrics) > 0 && m.Head == nil && m.Direction != report.None && m.ViewOf == "" {
			lost = append(lost, cmp.Or(m.Unit, m.Name))
		}
	}
	if len(lost) > 0 {
		c.Notes.Addf(report.LeftOut, "head has nothing to compare with base's %s", strings.Join(lost, ", "))
	}
	return c
}

func (c *Case) adopt(side *report.Case) *Outcome {
	c.ID, c.Group, c.Name, c.Method, c.Reach = side.ID(), side.Group, side.Name, side.Method, side.Reach
	// A case that failed with its suite had no chance to give its tags.
	if side.Status == report.Measured || len(side.Suites)+len(side.Tags) > 0 {
		c.Suites, c.Tags = side.Suites, side.Tags
	}
	if c.Params = side.Params; c.Params == nil {
		c.Params = map[string]string{}
	}
	c.Notes.Add(side.Notes...)
	return &Outcome{Source: side.Source, Status: side.Status, Message: side.Message}
}
