// Package compare turns two reports into a Comparison, which states what
// changed and how surely. A Policy turns that into an Analysis with verdicts.
package compare

import (
	"fmt"
	"slices"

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

// Paired samples were taken together, round by round.
const Paired Design = "paired"

// A Comparison holds the changes between two reports, and no judgement of them.
type Comparison struct {
	Kind          string         `json:"kind"`
	SchemaVersion int            `json:"schema_version"`
	Design        Design         `json:"design"`
	Base          report.Context `json:"base"`
	Head          report.Context `json:"head"`
	Cases         []Case         `json:"cases"`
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
// metric's change. The reports must come from one paired run.
func Compare(base, head *report.Report) (*Comparison, error) {
	if err := base.Validate(); err != nil {
		return nil, fmt.Errorf("base: %w", err)
	}
	if err := head.Validate(); err != nil {
		return nil, fmt.Errorf("head: %w", err)
	}
	if base.Context.Pairing == "" || base.Context.Pairing != head.Context.Pairing {
		return nil, fmt.Errorf("%w: they were not measured together", report.ErrIncompatible)
	}
	c := &Comparison{
		Kind: ComparisonKind, SchemaVersion: SchemaVersion, Design: Paired,
		Base: base.Context, Head: head.Context, Cases: []Case{},
	}
	unmatched := make(map[string]*report.Case, len(base.Cases))
	for i := range base.Cases {
		unmatched[base.Cases[i].ID()] = &base.Cases[i]
	}
	for i := range head.Cases {
		id := head.Cases[i].ID()
		c.Cases = append(c.Cases, compareCase(unmatched[id], &head.Cases[i]))
		delete(unmatched, id)
	}
	for i := range base.Cases {
		if unmatched[base.Cases[i].ID()] != nil {
			c.Cases = append(c.Cases, compareCase(&base.Cases[i], nil))
		}
	}
	for i := range c.Cases {
		if m := &c.Cases[i].Method; m.Name != "" && m.ErrorShare == 0 {
			m.ErrorShare = FalseAlarmRate / float64(len(c.Cases))
		}
	}
	return c, nil
}

func compareCase(base, head *report.Case) Case {
	c := Case{Params: map[string]string{}}
	var baseMetrics, headMetrics []report.Metric
	// Head comes last, so that its account of the method stands.
	if base != nil {
		c.Base, baseMetrics = c.adopt(base), base.Metrics
	}
	if head != nil {
		c.Head, headMetrics = c.adopt(head), head.Metrics
	}
	c.Metrics = compareMetrics(baseMetrics, headMetrics)
	return c
}

func (c *Case) adopt(side *report.Case) *Outcome {
	c.ID, c.Group, c.Name, c.Method = side.ID(), side.Group, side.Name, side.Method
	for key, value := range side.Params {
		c.Params[key] = value
	}
	for _, note := range side.Notes {
		if !slices.Contains(c.Notes, note) {
			c.Notes = append(c.Notes, note)
		}
	}
	return &Outcome{Source: side.Source, Status: side.Status, Message: side.Message}
}
