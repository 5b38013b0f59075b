// Package compare turns two reports into a Comparison, which states what
// changed and how surely. A Policy turns that into an Analysis with verdicts.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"math"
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
	Notes       []string     `json:"notes,omitempty"`
	Cases       []Case       `json:"cases"`
}

// A Case is one benchmark on both sides.
type Case struct {
	ID      string            `json:"id"`
	Group   string            `json:"group"`
	Name    string            `json:"name"`
	Params  map[string]string `json:"params"`
	Verdict Verdict           `json:"verdict,omitempty"`
	// Reason explains a verdict that the figures do not.
	Reason string `json:"reason,omitempty"`
	// Accepted marks a worse case that the policy lets pass.
	Accepted bool `json:"accepted,omitempty"`
	// Findings are signs that the samples are unsteady. They change no verdict.
	Findings []Finding `json:"findings,omitempty"`
	// Base and Head are nil on a side that lacks the case.
	Base   *Outcome      `json:"base"`
	Head   *Outcome      `json:"head"`
	Method report.Method `json:"method,omitzero"`
	Notes  []string      `json:"notes,omitempty"`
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
	matches := match(base.Cases, head.Cases)
	if err := refuseUnmatched(matches); opts.Strict && err != nil {
		return nil, err
	}
	c := &Comparison{Kind: ComparisonKind, SchemaVersion: SchemaVersion, Base: base.Context, Head: head.Context, Cases: make([]Case, len(matches))}
	together := paired(base.Context, head.Context)
	inParallel(len(matches), func(i int) { c.Cases[i] = compareCase(matches[i][0], matches[i][1], together) })
	for _, note := range slices.Concat(base.Notes, head.Notes) {
		c.note("%s", note)
	}
	if !together {
		if c.noteDesign(); len(base.Cases) > 0 {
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

// match lists head's cases with their partners, and then those of base that have none.
func match(base, head []report.Case) [][2]*report.Case {
	matches := make([][2]*report.Case, len(head))
	index := make(map[string]int, len(head))
	for i := range head {
		matches[i][1], index[head[i].ID()] = &head[i], i
	}
	for i := range base {
		if at, ok := index[base[i].ID()]; ok {
			matches[at][0] = &base[i]
		} else {
			matches = append(matches, [2]*report.Case{&base[i], nil})
		}
	}
	return matches
}

func refuseUnmatched(matches [][2]*report.Case) error {
	var alone []string
	for _, m := range matches {
		if m[0] == nil {
			alone = append(alone, m[1].ID()+" was added")
		} else if m[1] == nil {
			alone = append(alone, m[0].ID()+" was removed")
		}
	}
	if len(alone) == 0 {
		return nil
	} else if len(alone) > 5 {
		alone = append(alone[:5], fmt.Sprintf("and %d more", len(alone)-5))
	}
	return fmt.Errorf("%w: the comparison is strict, and %s", report.ErrIncompatible, strings.Join(alone, ", "))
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

// noteDesign finds the design of sides that were measured apart, and says what its intervals leave out.
func (c *Comparison) noteDesign() {
	var compared, single, withInterval int
	var pace float64
	for _, k := range c.Cases {
		if len(k.Metrics) == 0 || k.Metrics[0].Delta == nil {
			continue
		}
		m := k.Metrics[0]
		if compared++; !m.Base.Processes || !m.Head.Processes {
			single++
		}
		if m.Basis != "" && m.Basis != Exact {
			withInterval, pace = withInterval+1, cmp.Or(pace, m.drift())
		}
	}
	if c.Design = Independent; single > 0 {
		c.Design = SingleProcess
	}
	const drift = "drift of the machine between the two runs"
	switch {
	case withInterval == 0:
	case single == 0 && pace != 0:
		c.note("the sides were measured at different times, and a fixed piece of work changed by %+.1f%% between them: the intervals allow for that, and leave out other drift of the machine", 100*math.Expm1(pace))
	case single == 0:
		c.note("the sides were measured at different times: the intervals leave out %s", drift)
	case single == compared:
		c.note("a side ran in a single process, or does not say: the intervals leave out run-to-run variation, and %s", drift)
	default:
		c.note("the intervals leave out %s, and for the %d benchmarks that ran in a single process, run-to-run variation", drift, single)
	}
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
		c.Notes = append(c.Notes, fmt.Sprintf("the way of measuring changed from %q to %q", base.Method.Name, head.Method.Name))
	}
	c.Metrics = compareMetrics(baseMetrics, headMetrics, together)
	return c
}

func (c *Case) adopt(side *report.Case) *Outcome {
	c.ID, c.Group, c.Name, c.Method = side.ID(), side.Group, side.Name, side.Method
	if c.Params = side.Params; c.Params == nil {
		c.Params = map[string]string{}
	}
	for _, note := range side.Notes {
		if !slices.Contains(c.Notes, note) {
			c.Notes = append(c.Notes, note)
		}
	}
	return &Outcome{Source: side.Source, Status: side.Status, Message: side.Message}
}
