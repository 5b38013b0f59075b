package engine_test

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// plainLength is how long the made-up harness usually times a case.
const plainLength = time.Second

// A workload is a made-up case. With only a name, it is quick, single-threaded and unchanged.
type workload struct {
	// name is the top-level benchmark's, and then perhaps a slash and more.
	name string
	// each is the time of an iteration. The default is a microsecond.
	each time.Duration
	// factor scales a call's time.
	factor func(call) float64
	// allocs is the number of allocations in an iteration, and allocsOnce that of those which a call makes once.
	allocs     [2]float64
	allocsOnce float64
	// waits and helped are the parts of a call's time that it waits, and that other threads work.
	waits, helped func(call) float64
	// fails says how a call in a session fails, or returns nil.
	fails func(call) *engine.Failure
	// methods defaults to all.
	methods []report.MethodName
	limits  engine.Limits
	// added says that base lacks it.
	added bool
	// listing is what it takes to find the case. crowded says that this fails beside other work.
	listing time.Duration
	crowded bool
	// screened says that running can clear it. Its first call then shows contact, and a plain run lateContact.
	screened             bool
	contact, lateContact engine.Contact
}

func (w *workload) benchmark() string {
	top, _, _ := strings.Cut(w.name, "/")
	return top
}

// A call is one run of a workload's loop on one side.
type call struct {
	side, iterations int
	// length is what it would take in base, without noise.
	length time.Duration
	// visit numbers the workload's sessions from 1. It is 0 for the call that lists it.
	visit  int
	layout uint32
	method report.MethodName
	// accompanied says that the other side's process is alive.
	accompanied bool
}

// long reports a call that gets well past the start of its loop.
func (c call) long() bool { return c.length > plainLength/4 }

// inHead scales all of head's calls.
func inHead(factor float64) func(call) float64 {
	return inHeadIf(factor, func(call) bool { return true })
}

// inHeadIf scales some of head's calls.
func inHeadIf(factor float64, holds func(call) bool) func(call) float64 {
	return func(c call) float64 {
		if c.side == engine.Head && holds(c) {
			return factor
		}
		return 1
	}
}

// fromVisit gives a part of the time that is 0 before a visit.
func fromVisit(visit int, part float64) func(call) float64 {
	return func(c call) float64 {
		if c.visit < visit {
			return 0
		}
		return part
	}
}

// A noise is what a machine adds to the times. It treats the sides alike.
type noise struct {
	// layout and sample are the scales of the logarithm of a time, for each layout and for each call.
	// The second has the heavy tails of Student's t with three degrees of freedom.
	layout, sample float64
	// stalls is how many come in a second. They take 20 ms on average.
	stalls float64
	// slowProcesses is the chance that a process takes 1.6 times as long throughout.
	slowProcesses float64
}

var (
	quiet = noise{layout: 0.003, sample: 0.002}
	usual = noise{layout: 0.01, sample: 0.005, stalls: 0.1}
	rough = noise{layout: 0.02, sample: 0.01, stalls: 0.5, slowProcesses: 0.03}
)

// seeded returns a source that depends only on its keys, and so not on the order in which the lanes ask.
func seeded(keys ...any) *rand.Rand {
	h := fnv.New64a()
	_, _ = fmt.Fprintln(h, keys...)
	return rand.New(rand.NewPCG(h.Sum64(), 0))
}

// A process runs one workload on one side.
type process struct {
	*workload
	noise  noise
	random *rand.Rand
	id     uint32
	// speed scales all its times.
	speed float64
}

func (m *machine) newProcess(w *workload, side int, layout, seed uint32) *process {
	p := &process{workload: w, noise: m.noise, random: seeded(m.seed, w.name, side, layout, seed)}
	p.id = p.random.Uint32()
	p.speed = math.Exp(m.noise.layout * seeded(m.seed, w.name, side, layout).NormFloat64())
	if p.random.Float64() < m.noise.slowProcesses {
		p.speed *= 1.6
	}
	return p
}

// observe makes up a call's figures. It takes no time.
func (p *process) observe(c call) engine.Observation {
	timed := float64(c.length) * p.speed * math.Exp(p.noise.sample*p.heavyTailed())
	if p.factor != nil {
		timed *= p.factor(c)
	}
	if p.random.Float64() < p.noise.stalls*c.length.Seconds() {
		timed += p.random.ExpFloat64() * float64(20*time.Millisecond)
	}
	part := func(of func(call) float64) time.Duration {
		if of == nil {
			return 0
		}
		return time.Duration(of(c) * timed)
	}
	n := float64(c.iterations)
	return engine.Observation{
		Iterations: c.iterations, Timed: time.Duration(timed), Total: time.Duration(timed), Process: p.id,
		Use: engine.Use{Seen: time.Duration(timed), Waiting: part(p.waits), Helped: part(p.helped)},
		Values: []engine.Value{
			{Metric: newMetric(units.Time), Value: timed / n, Paced: true},
			{Metric: newMetric(units.Allocs), Value: p.allocs[c.side] + p.allocsOnce/n, Grain: 0.1},
		},
	}
}

func (p *process) heavyTailed() float64 {
	squares := 0.0
	for range 3 {
		x := p.random.NormFloat64()
		squares += x * x
	}
	return p.random.NormFloat64() / math.Sqrt(squares/3)
}

func newMetric(unit string) report.Metric {
	return report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
}
