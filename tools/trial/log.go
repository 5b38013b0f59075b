package main

import (
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// A run is one tool's answer for one change.
type run struct {
	part
	// Subject names the folder or the commit, in an experiment that has several.
	Subject string `json:",omitempty"`
	// Repository is the commit's, and Planted says that the change is the trial's own slowdown on top of it.
	Repository string `json:",omitempty"`
	Planted    bool   `json:",omitempty"`
	Seconds    float64
	// Building is the part of Seconds before tare announced its budget.
	Building float64 `json:",omitempty"`
	// Expected is the number of cases that the change has, where the tool may list fewer.
	Expected int `json:",omitempty"`
	// Stolen is the share of the time for which the benchmarks were stopped.
	Stolen float64 `json:",omitempty"`
	Gate   gate    `json:",omitzero"`
	// Error is why the tool gave no answer.
	Error string `json:",omitempty"`
	Cases []outcome
}

// A gate is tare's conclusion.
type gate struct {
	Passed, Inconclusive bool
	Bound                *float64
}

// An outcome is the answer on one benchmark. Its verdict and figures are those of the time.
type outcome struct {
	Group, Name string
	CPU         string `json:",omitempty"`
	Planted     int    // percent
	Verdict     compare.Verdict
	// Overall takes in the other metrics too.
	Overall           compare.Verdict
	Change, Low, High *float64
	Base              float64 // ns/op
	Rounds            int
	Method, Reason    string
	// Moved lists the metrics that are worse or better, the primary one first.
	Moved []movement `json:",omitempty"`
	// Shown is how many seconds into the run tare first printed that the case is worse.
	Shown *float64 `json:",omitempty"`
	// Pairs has base's and head's value of each pair of plain runs.
	Pairs []pair `json:",omitempty"`
	// Seconds is set where a run has several tools.
	Seconds float64
}

// A movement is a metric that tare found to have changed.
type movement struct {
	Unit      string
	Direction report.Direction
	Verdict   compare.Verdict
	Change    *float64
}

func (o outcome) id() string { return o.Group + " " + o.Name + " " + o.CPU }

type runLog []run

func (l runLog) where(keep func(run) bool) runLog {
	return slices.DeleteFunc(slices.Clone(l), func(r run) bool { return !keep(r) })
}

func (l runLog) of(p part) runLog { return l.where(func(r run) bool { return r.part == p }) }

func (l runLog) about(subject string) runLog {
	return l.where(func(r run) bool { return r.Subject == subject })
}

// each lists a value of every item.
func each[Item, Value any](items []Item, value func(Item) Value) (values []Value) {
	for _, item := range items {
		values = append(values, value(item))
	}
	return values
}

// distinct lists the values that the items have for a key, in the order of their first appearance.
func distinct[Item any](items []Item, key func(Item) string) (values []string) {
	for _, item := range items {
		if !slices.Contains(values, key(item)) {
			values = append(values, key(item))
		}
	}
	return values
}

// outcomes lists those that are picked, over all runs.
func (l runLog) outcomes(picked func(outcome) bool) (all []outcome) {
	for _, r := range l {
		for _, o := range r.Cases {
			if picked(o) {
				all = append(all, o)
			}
		}
	}
	return all
}
