package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A part is one row of the tables: an experiment, a tool and a load.
type part struct{ Experiment, Tool, Load string }

const (
	toolTare        = "tare"
	toolOnePercent  = "--threshold 1%"
	toolBackToBack  = "benchstat, back to back"
	toolAlternating = "benchstat, alternating"
	toolPlain       = "go test"
)

const (
	idle   = "idle"
	bursty = "bursty"
	stolen = "stolen"
)

// A scheduled is a part, and how many runs it gets.
type scheduled struct {
	part
	runs int
}

// schedule lists the parts that need no arguments.
var schedule = append([]scheduled{
	{part{"cpu", toolTare, idle}, 6}, {part{"cpu", toolTare, bursty}, 6}, {part{"cpu", toolTare, stolen}, 6},
	{part{"cpu", toolOnePercent, idle}, 3}, {part{"cpu", toolOnePercent, bursty}, 3},
	{part{"cpu", toolOnePercent, stolen}, 3},
	{part{"cpu", toolBackToBack, idle}, 1}, {part{"cpu", toolBackToBack, bursty}, 1},
	{part{"cpu", toolAlternating, idle}, 1}, {part{"cpu", toolAlternating, bursty}, 1},
	{part{"wall", toolTare, idle}, 2}, {part{"wall", toolTare, bursty}, 2},
	{part{"layout", toolTare, idle}, 10}, {part{"layout", toolTare, bursty}, 10},
	{part{"lies", toolTare, idle}, 1}, {part{"lies", toolAlternating, idle}, 1},
	{part{"lies", toolTare, bursty}, 1},
	{part{experimentMany, toolTare, idle}, 1},
	{part{"command", toolHyperfine, bursty}, 40},
	{part{experimentJMH, toolTare, idle}, 10}, {part{experimentJMH, toolTare, bursty}, 10},
	{part{experimentJMH, toolApart, bursty}, 2},
}, harnessParts()...)

func (p part) name() string { return p.Experiment + ", " + p.Tool + ", " + p.Load }

func (p part) byTare() bool { return p.Tool == toolTare || p.Tool == toolOnePercent }

// runSchedule takes the runs that the log lacks, of the parts that -only picks.
func (l *lab) runSchedule(ctx context.Context) error {
	words, picked := strings.Split(l.only, ","), false
	for _, s := range schedule {
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s.name(), word) }) {
			continue
		}
		picked = true
		for number := len(l.log.of(s.part)); number < orDefault(l.runs, s.runs); number++ {
			r, err := l.runPart(ctx, s.part, number)
			if err != nil {
				return fmt.Errorf("%s: %w", s.name(), err)
			}
			if err := l.record(r); err != nil {
				return err
			}
		}
	}
	if !picked {
		return fmt.Errorf("no part's name has all of %q", words)
	}
	return nil
}

func (l *lab) runPart(ctx context.Context, p part, number int) (run, error) {
	if i := slices.IndexFunc(harnesses, func(h harness) bool { return h.name == p.Experiment }); i >= 0 {
		return l.harness(ctx, harnesses[i], p, number)
	}
	switch {
	case p.Tool == toolHyperfine:
		return l.commands(ctx, p, number)
	case p.Experiment == experimentJMH:
		return l.jars(ctx, p, number)
	case p.Experiment == experimentMany:
		return l.many(ctx, p, number)
	}
	return l.workloads(ctx, p, number)
}
