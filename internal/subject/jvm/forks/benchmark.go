package forks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/jvm/jmhflag"
	"github.com/tare-bench/tare/report"
)

// guardLimits are above the engine's own. A JVM's collector pauses the benchmark's thread, which looks like
// a wait, and the collector and the compiler always work beside it. Sharing a CPU leaves all that as it is.
var guardLimits = engine.GuardLimits{Waiting: 0.1, Helped: 0.2}

// leastOperations must fit into an iteration on a shared CPU, or the two sides' iterations drift apart.
const leastOperations = 20

// A benchmark is a Case, and what its forks have shown of how to run it.
type benchmark struct {
	Case
	launcher launcher
	flags    jmhflag.Flags

	shape shape
	// declared says that the warm-up is the user's, and ownMeasurement that the measurement is the author's.
	declared, ownMeasurement bool
	// pilots has the number of iterations of each side's next pilot fork, or 0.
	pilots [2]int
	// gains has each fork's, since the warm-up was last changed.
	gains [2][]float64
	notes report.Notes
}

// Program describes a case to the engine.
func (j *JVM) Program(c Case) *engine.Program { return newProgram(c, j.Flags, j) }

func newProgram(c Case, flags jmhflag.Flags, l launcher) *engine.Program {
	b := &benchmark{Case: c, launcher: l, flags: flags}
	b.findShape()
	p := &engine.Program{
		Identity: c.Identity, Lacks: [2]bool{c.Sides[base] == nil, c.Sides[head] == nil},
		Method: cmp.Or(c.Method, report.SameCPU), Guard: guardLimits,
		Length: b.callLength(), Run: b.call, Finish: b.finish,
	}
	if barrier := b.barrier(); barrier != "" && c.Method == "" {
		p.Method, p.Reason = report.Alternating, barrier
	}
	return p
}

// callLength estimates the time of one fork of each side.
func (b *benchmark) callLength() time.Duration {
	fork := b.shape.length(b.Mode) + startUp
	if b.Paired() {
		return 2 * fork
	}
	return fork
}

func (b *benchmark) call(ctx context.Context, call engine.Call) (runs engine.Runs) {
	if slices.ContainsFunc(call.Sides, func(side int) bool { return b.pilots[side] > 0 }) {
		return b.pilot(ctx, call)
	}
	var forks [2]fork
	if call.Together {
		forks = b.launcher.together(ctx, b.Case, call, b.shape)
	} else {
		for _, side := range call.Sides {
			forks[side] = b.launcher.fork(ctx, b.Case, side, b.shape)
		}
	}
	for _, side := range call.Sides {
		switch f := forks[side]; {
		case errors.Is(f.err, errApart):
			runs.Barrier = f.err.Error()
		case f.err != nil:
			runs.Sides[side].Err = f.err
		default:
			runs.Sides[side] = f.sample(call.Together)
			runs.Barrier = cmp.Or(runs.Barrier, b.barrierIn(f, side))
			b.gains[side] = append(b.gains[side], gain(f.Case))
		}
	}
	// JMH's reader names the threads as the method. A group has as many as its members ask for.
	before, after := forks[base].Method.Name, forks[head].Method.Name
	if before != after && before != "" && after != "" {
		b.notes.Addf(report.Confounded,
			"base ran with %s and head with %s, so a difference need not come from the code under test",
			before, after)
	}
	if b.warmUpLonger(call) {
		runs.Changed, runs.Length = true, b.callLength()
	}
	return runs
}

// sample takes a fork as one sample: the mean of its iterations. A median would lose the collections that come in
// only a few of them. On a shared CPU, the thread's wait for it is taken out of the primary metric.
func (f fork) sample(shared bool) engine.SideRun {
	result := report.Case{Identity: f.Identity, Status: report.Measured}
	for i, m := range f.Metrics {
		mean := stat.Mean(perIteration(m), nil)
		if i == 0 && shared && m.Direction == report.Higher {
			mean /= f.own()
		} else if i == 0 && shared {
			mean *= f.own()
		}
		m.Samples = report.Samples{Value: []float64{mean}}
		result.Metrics = append(result.Metrics, m)
	}
	seen := f.wall - f.queued
	return engine.SideRun{
		Cases: []report.Case{result}, Cost: stat.Mean(costsOf(f.Case), nil) * f.own(),
		Use: engine.Use{Seen: seen, Waiting: max(0, seen-f.ran), Helped: f.others},
	}
}

// barrierIn says what a fork shows that keeps the case from sharing a CPU.
func (b *benchmark) barrierIn(f fork, side int) string {
	invocation := stat.Mean(costsOf(f.Case), nil) * f.own() * float64(b.Sides[side].Settings.OperationsPerInvocation)
	switch {
	case f.wall == 0:
		return "its thread could not be watched"
	case leastOperations*invocation > float64(b.shape.measurement.Time):
		return "an operation is too long to share a CPU"
	}
	return ""
}

// finish says how the forks were run.
func (b *benchmark) finish(side int, result *report.Case) {
	result.Source = b.Group + "." + b.Name
	result.Notes = slices.Concat(b.notes, b.trendNotes(side))
	source := "which tare found"
	if b.declared {
		source = "which is declared"
	}
	if result.Method.Reason != "" {
		result.Method.Reason += "; "
	}
	result.Method.Reason += fmt.Sprintf("a fork measured %s, %s", b.shape.describe(b.Mode), source)
}
