// Package shell runs shell commands for the engine: it times them, or reads the results
// that they give. Package command says where they run, and the engine when and how.
package shell

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// waitingLimit is above the engine's own, since a command's wall time ends only when tare has
// been woken. On a busy machine that looks like a wait.
const waitingLimit = 0.05

// A Command is one to measure, with its place on each side.
type Command struct {
	Name  string
	Sides [2]Side
	// Parse takes the samples from standard output, or else from each side's Result.
	Parse bool
	// Identify, if set, names a parsed case anew.
	Identify func(report.Case) report.Identity
	// Keep picks among the parsed cases.
	Keep func(report.Identity) bool
	// Method, if set, keeps the sides from running at once.
	Method report.MethodName
	// Benchmarks names those that it has given on either side, if it is parsed.
	Benchmarks []string

	// warm says that it has had its first runs.
	warm bool
}

// A Side is a command line, where it runs, and how that has gone.
type Side struct {
	Line, Dir string
	Env       []string
	// Result is the file or folder that it writes, if any.
	Result string
	// Broken is why it cannot run at all. Failure is why it gave no result, for that or another cause.
	Broken, Failure string
	// Ran says that it has worked at least once.
	Ran bool

	// complaint is the end of what its first run wrote to standard error.
	complaint string
}

// ResultPath is where Result lies, or "".
func (s Side) ResultPath() string {
	switch {
	case s.Result == "":
		return ""
	case filepath.IsAbs(s.Result):
		return filepath.Clean(s.Result)
	}
	return filepath.Join(s.Dir, s.Result)
}

// Program describes a command to the engine.
func (s *Shell) Program(c *Command) *engine.Program {
	p := &engine.Program{
		Identity: report.Identity{Name: c.Name}, Parsed: c.Parse, BaseRan: c.Sides[engine.Base].Ran,
		Method: c.Method, Guard: engine.GuardLimits{Waiting: waitingLimit}, CPUTime: true, Finish: c.noteComplaint,
		Run: func(ctx context.Context, call engine.Call) engine.Runs { return s.call(ctx, c, call) },
	}
	if p.Method == "" && (c.Parse || len(proc.Cores()) == 0) {
		p.Method = report.Alternating
	} else if p.Method == "" {
		p.Method = report.SameCPU
	}
	return p
}

func (s *Shell) call(ctx context.Context, c *Command, call engine.Call) (runs engine.Runs) {
	if call.Together {
		used, failures := s.together(ctx, c.Sides, call.Sides, call.CPU)
		if errors.Is(failures[engine.Head], errors.ErrUnsupported) {
			return engine.Runs{Barrier: "it cannot be pinned to a CPU here"}
		}
		for side := range used {
			runs.Sides[side] = c.timing(used[side], used[side].CPU)
			runs.Sides[side].Err = failures[side]
		}
		return runs
	}
	// The first run fills caches, and may do work that no other does. A harness warms up by itself.
	runs.WarmUp = !c.warm && !c.Parse
	for _, index := range call.Sides {
		side, run := &c.Sides[index], s.plainRun(ctx, c, index)
		if failure, failed := errors.AsType[*engine.Failure](run.Err); failed {
			side.Failure = failure.Message
		}
		side.Ran = side.Ran || len(run.Cases) > 0
		runs.Sides[index] = run
	}
	c.warm = true
	return runs
}

func (s *Shell) plainRun(ctx context.Context, c *Command, index int) engine.SideRun {
	side := &c.Sides[index]
	var ended ending
	switch {
	case side.Broken != "":
		return engine.SideRun{Err: &engine.Failure{Message: side.Broken}}
	case c.Parse:
		cases, err := s.parsedCases(ctx, c, *side)
		return engine.SideRun{Cases: cases, Err: err}
	case c.warm:
		ended = s.timed(ctx, *side)
	default:
		ended = s.heard(ctx, *side)
		side.complaint = ended.stderr
	}
	if ended.err != nil {
		return engine.SideRun{Err: ended.explained()}
	}
	used := ended.Usage
	run := c.timing(used, used.Wall)
	own := used.Wall - used.Queued
	run.Cost = float64(max(used.CPU, own))
	// Its waits for a CPU stay in Seen, since tare too is woken the later, the busier the machine is.
	// A neighbour can hide that it uses several CPUs, but cannot fake it.
	run.Use = engine.Use{Seen: used.Wall, Waiting: max(0, own-used.CPU), Helped: max(0, used.CPU-used.Wall)}
	return run
}

// timing gives a run as a case with the given time. It leaves out what the system does not tell.
func (c *Command) timing(used proc.Usage, took time.Duration) engine.SideRun {
	result := report.Case{Identity: report.Identity{Name: c.Name}, Status: report.Measured}
	add := func(m report.Metric, value float64) {
		if value > 0 {
			m.Samples.Value = []float64{value}
			result.Metrics = append(result.Metrics, m)
		}
	}
	add(report.Metric{Name: units.Name(units.Time), Unit: units.Time, Direction: report.Lower}, float64(took))
	add(report.Metric{Name: "cpu time", Unit: units.CPUTime, Direction: report.None, Role: report.Secondary},
		float64(used.CPU))
	add(report.Metric{Name: "peak memory", Unit: units.Peak, Direction: report.Lower, Role: report.Secondary},
		float64(used.Peak))
	return engine.SideRun{Cases: []report.Case{result}, Cost: float64(took)}
}

// parsedCases runs a harness, and returns those of its cases that count.
func (s *Shell) parsedCases(ctx context.Context, c *Command, side Side) ([]report.Case, error) {
	results, err := s.read(ctx, side)
	if err != nil {
		return nil, err
	}
	for i := 0; !c.warm && i < len(results.Notes); i++ {
		s.note(results.Notes[i])
	}
	for i := 0; c.Identify != nil && i < len(results.Cases); i++ {
		results.Cases[i].Identity = c.Identify(results.Cases[i])
	}
	cases := slices.DeleteFunc(results.Cases, func(k report.Case) bool { return !c.Keep(k.Identity) })
	for _, k := range cases {
		if owner := s.owners[k.ID()]; owner == nil {
			s.owners[k.ID()] = c
			c.Benchmarks = append(c.Benchmarks, k.Name)
		} else if owner != c {
			return nil, fmt.Errorf("both %q and %q give the benchmark %s", owner.Name, c.Name, k.Name)
		}
	}
	return cases, nil
}

// noteComplaint points out what may be a pipeline whose first part fails. That ends well, and soon.
func (c *Command) noteComplaint(side int, result *report.Case) {
	own, other := c.Sides[side], c.Sides[1-side]
	if own.complaint != "" && other.complaint == "" && other.Ran && own.Failure+other.Failure == "" {
		result.Notes.Addf(report.Suspect, "only %s wrote to standard error:%s", engine.SideName(side), own.complaint)
	}
}
