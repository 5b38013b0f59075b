package engine_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A command is one side of a made-up Program. Its times are in milliseconds.
type command struct {
	cpu, sleep float64
	// every, if set, has only each such run sleep. from is the first run that does.
	every, from int
	threads     float64
	// crowded is the factor on its CPU time beside the other side.
	crowded float64
	// slowRuns is the chance that a run takes 1.4 times as long, as when a JIT compiler decides another way.
	slowRuns float64
	// slowCases is the chance that a run reports five times a case's time.
	slowCases float64
	peak      float64
	// failAt is the run from which it fails. shy fails beside the other side.
	failAt int
	shy    bool
	// cases are what it reports, with their times. lacks says in which runs it leaves case1 out.
	cases map[string]float64
	lacks func(run int) bool
	runs  int
}

// A shell runs a pair of commands at a speed that wanders from run to run, and that they share only on one CPU.
type shell struct {
	name   string
	sides  [2]command
	random *rand.Rand
	noise  float64
}

// addCommands adds a Program, whose runs' speeds have the given SD.
func (m *machine) addCommands(name string, noise float64, base, head command) (*engine.Program, *shell) {
	s := &shell{name, [2]command{base, head}, seeded(m.seed, name), noise}
	p := &engine.Program{
		Identity: report.Identity{Name: name}, Method: report.SameCPU, CPUTime: true,
		Guard: engine.GuardLimits{Waiting: 0.05}, Run: s.call,
	}
	if head.cases != nil {
		p.Parsed, p.Method = true, report.Alternating
	}
	m.suites = append(m.suites, p)
	return p, s
}

func milliseconds(x float64) time.Duration { return time.Duration(x * 1e6) }

func (s *shell) jitter(sd float64) float64 { return math.Exp(sd * s.random.NormFloat64()) }

func (s *shell) call(ctx context.Context, call engine.Call) (runs engine.Runs) {
	runs.WarmUp = s.sides[engine.Head].runs == 0 && s.sides[engine.Head].cases == nil
	speed := s.jitter(s.noise)
	for _, side := range call.Sides {
		if !call.Together {
			speed = s.jitter(s.noise)
		}
		runs.Sides[side] = s.run(ctx, &s.sides[side], speed, call.Together)
	}
	return runs
}

func (s *shell) run(ctx context.Context, c *command, speed float64, together bool) engine.SideRun {
	c.runs++
	cpu, waiting := c.cpu*speed*s.jitter(0.005), c.sleep
	if c.runs < c.from || c.every > 0 && c.runs%c.every != 0 {
		waiting = 0
	}
	if s.random.Float64() < c.slowRuns {
		cpu *= 1.4
	}
	seen := cpu/max(1, c.threads) + waiting
	wall := seen + cpu*s.random.Float64()*s.noise
	cost := max(cpu, seen)
	if together {
		cost = cpu * max(1, c.crowded)
		wall = cost
	}
	if err := sleep(ctx, milliseconds(wall)); err != nil {
		return engine.SideRun{Err: err}
	}
	if c.failAt > 0 && c.runs >= c.failAt || c.shy && together {
		return engine.SideRun{Err: &engine.Failure{Message: "it broke"}}
	}
	if c.cases != nil {
		return engine.SideRun{Cases: s.output(c)}
	}
	took, peak := newMetric(units.Time), newMetric(units.Peak)
	took.Samples.Value = []float64{wall * 1e6}
	peak.Samples.Value = []float64{20<<20 + c.peak + float64(s.random.IntN(1<<18))}
	peak.Direction = report.Lower
	return engine.SideRun{
		Cases: []report.Case{measured(s.name, took, peak)}, Cost: cost * 1e6,
		Use: engine.Use{Seen: milliseconds(seen), Waiting: milliseconds(waiting), Helped: milliseconds(max(0, cpu-wall))},
	}
}

func measured(name string, metrics ...report.Metric) report.Case {
	return report.Case{Identity: report.Identity{Name: name}, Status: report.Measured, Metrics: metrics}
}

func (s *shell) output(c *command) (cases []report.Case) {
	for i := range 21 {
		name := fmt.Sprint("case", i)
		if c.cases[name] == 0 || i == 1 && c.lacks != nil && c.lacks(c.runs) {
			continue
		}
		// The samples of one run agree far better than two runs do.
		metric, level := newMetric(units.Time), c.cases[name]*s.jitter(s.noise)
		if c.slowCases > 0 && s.random.Float64() < c.slowCases {
			level *= 5
		}
		for range 2 + s.random.IntN(4) + 200*(i/9) {
			metric.Samples.Add(report.Sample{Value: level * s.jitter(0.001)})
		}
		cases = append(cases, measured(name, metric))
	}
	return cases
}

// harness is a command of a second that reports some cases, and then those given.
func harness(count int, changes map[string]float64) command {
	c := command{cpu: 1000, cases: map[string]float64{}}
	for i := range count {
		c.cases[fmt.Sprint("case", i)] = 100
	}
	for name, value := range changes {
		c.cases[name] = value
	}
	return c
}
