package forks

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

// A model is a made-up benchmark on one side.
type model struct {
	// cost is in microseconds.
	cost float64
	// A fork is twice as slow until it has run for cold, and the JIT is seen at work until then. From its second fork, it is cold for later.
	cold, later time.Duration
	// waits and others are parts of its CPU time, and crowded is a factor on its cost beside the other side.
	waits, others, crowded float64
	// failAt is the fork from which it fails. shy fails beside the other side.
	failAt int
	shy    bool
	flags  string
	forks  int
}

// A fake has a speed that differs from fork to fork by noise, and is shared only by a pair on one CPU.
type fake struct {
	models map[string]*[2]model
	random *rand.Rand
	noise  float64
	clock  time.Duration
	shapes [2][]shape
}

func (f *fake) jitter(sd float64) float64 { return math.Exp(sd * f.random.NormFloat64()) }

func (f *fake) run(c Case, side int, s shape, speed, share float64) fork {
	m := &f.models[c.Name][side]
	m.forks++
	f.shapes[side] = append(f.shapes[side], s)
	f.clock += startUp + s.length(c.Mode)
	time.Sleep(startUp + s.length(c.Mode))
	if m.failAt > 0 && m.forks >= m.failAt {
		return fork{err: &engine.Failure{Message: "it broke"}}
	}
	cold := m.cold
	if m.forks > 1 {
		cold = max(cold, m.later)
	}
	score := report.Metric{Name: "throughput", Unit: "ops/s", Direction: report.Higher}
	jit := report.Metric{Name: jitMetric, Unit: "ms", Direction: report.None}
	// The iterations of one fork agree far better than two forks do.
	level := 1e6 / m.cost / speed * share * f.jitter(0.01)
	for i := range s.measurement.Count {
		value, compiling := level*f.jitter(0.002), 5.0
		if span(s.warmup)+time.Duration(i)*s.measurement.Time < cold {
			value, compiling = value/2, 190
		}
		score.Samples.Add(report.Sample{Value: value})
		jit.Samples.Add(report.Sample{Value: compiling})
	}
	r := fork{Case: report.Case{Identity: c.Identity, Metrics: []report.Metric{score}}}
	if s.watchJIT {
		r.Metrics = append(r.Metrics, jit)
	}
	ran := 1e9 * share / (1 + m.waits)
	r.usage = usage{wall: time.Second, ran: time.Duration(ran), queued: time.Duration(1e9 * (1 - share)), others: time.Duration(ran * m.others)}
	return r
}

func (f *fake) fork(_ context.Context, c Case, side int, s shape) fork {
	return f.run(c, side, s, f.jitter(f.noise), 1)
}

func (f *fake) together(_ context.Context, c Case, call engine.Call, s shape) (forks [2]fork) {
	speed := f.jitter(f.noise)
	for _, side := range call.Sides {
		m := f.models[c.Name][side]
		forks[side] = f.run(c, side, s, speed*max(1, m.crowded), 0.3+0.2*f.random.Float64())
		if m.shy {
			forks[side].err = &engine.Failure{Message: "address already in use"}
		}
	}
	return forks
}

// declare returns a benchmark that has JMH's defaults, and flags that stand in for annotations.
func declare(t *testing.T, name, flags string) *jmh.Benchmark {
	b := shopBenchmark(t, "rate")
	b, err := b.With(strings.Fields(flags))
	if b.Name = name; err != nil {
		t.Fatal(err)
	}
	return &b
}

type experiment struct {
	seed   uint64
	noise  float64
	budget time.Duration
	method report.MethodName
	// misfits counts the plans that were announced not to fit.
	misfits int
	*fake
}

// analyse measures a case for each pair of models. A side with no cost lacks it.
func (e *experiment) analyse(t *testing.T, pairs ...[2]model) *compare.Analysis {
	e.fake = &fake{models: map[string]*[2]model{}, random: rand.New(rand.NewPCG(e.seed, 1)), noise: e.noise}
	var suites []engine.Suite
	for i, pair := range pairs {
		name := fmt.Sprintf("case%02d", i)
		var sides [2]*jmh.Benchmark
		for side, m := range pair {
			if m.cost > 0 {
				sides[side] = declare(t, name, m.flags)
			}
		}
		e.models[name] = &pair
		c := Cases(sides)[0]
		c.Method = e.method
		suites = append(suites, newProgram(c, nil, e.fake))
	}
	opts := engine.Options{Budget: e.budget, Seed: e.seed, FalseAlarmRate: compare.FalseAlarmRate}
	opts.Observer.Planned = func(p engine.Plan) {
		if !p.Fits() {
			e.misfits++
		}
	}
	var outcome engine.Outcome
	var err error
	synctest.Test(t, func(t *testing.T) { outcome, err = engine.Run(t.Context(), suites, opts) })
	if err != nil {
		t.Fatal(err)
	}
	paired := report.Context{Pairing: "test"}
	before, after := report.New(paired, outcome.Cases[base]...), report.New(paired, outcome.Cases[head]...)
	comparison, err := compare.Compare(before, after, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(comparison)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

var plain, slower = model{cost: 1}, model{cost: 1.1}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		sides   [2]model
		verdict compare.Verdict
		method  report.MethodName
		says    string
	}{
		"unchanged":                {[2]model{plain, plain}, compare.Same, report.SameCPU, "after 600ms of warm-up"},
		"more work":                {[2]model{plain, slower}, compare.Worse, report.SameCPU, ""},
		"less work":                {[2]model{slower, plain}, compare.Better, report.SameCPU, ""},
		"slow to compile":          {[2]model{plain, {cost: 1, cold: 7 * time.Second}}, compare.Same, report.SameCPU, "after 10.6s of warm-up"},
		"slower than its pilot":    {[2]model{plain, {cost: 1, later: time.Second}}, compare.Same, report.SameCPU, "after 3.2s of warm-up"},
		"a short declared warm-up": {[2]model{{cost: 1, later: 600 * time.Millisecond, flags: "-wi 1 -w 200ms"}, {cost: 2}}, compare.Worse, report.SameCPU, "base still got"},
		"two declared warm-ups":    {[2]model{{cost: 1, flags: "-wi 2 -w 2s"}, {cost: 1, cold: 3 * time.Second, flags: "-wi 1 -w 1s"}}, compare.Same, report.SameCPU, "after 4s of warm-up, which is declared"},
		"a new wait":               {[2]model{plain, {cost: 1.3, waits: 0.3}}, compare.Worse, report.Alternating, "seemed to wait"},
		"a pool":                   {[2]model{{cost: 1, others: 1}, slower}, compare.Worse, report.Alternating, "several threads"},
		"crowded":                  {[2]model{plain, {cost: 1, crowded: 1.6}}, compare.Same, report.Alternating, "at another speed"},
		"a little crowded":         {[2]model{plain, {cost: 1, crowded: 1.2}}, compare.Same, report.Alternating, "contradict"},
		"bears no other":           {[2]model{plain, {cost: 1, shy: true}}, compare.Same, report.Alternating, "failed beside"},
		"long operations":          {[2]model{{cost: 50e3}, {cost: 50e3}}, compare.Same, report.Alternating, "too long"},
		"no warm-up":               {[2]model{plain, {cost: 1, flags: "-wi 0"}}, compare.Same, report.Alternating, "it has no warm-up"},
		"more threads":             {[2]model{plain, {cost: 1, flags: "-t 4"}}, compare.Same, report.Alternating, "@Threads changed"},
		"other operations":         {[2]model{plain, {cost: 1, flags: "-opi 2"}}, compare.Same, report.SameCPU, "@OperationsPerInvocation changed from 1 to 2"},
		"added":                    {[2]model{{}, plain}, compare.Added, report.Alternating, ""},
		"removed":                  {[2]model{plain, {}}, compare.Removed, report.Alternating, ""},
		"broken in base":           {[2]model{{cost: 1, failAt: 1}, plain}, compare.Added, report.Alternating, "broken in base: it broke"},
		"base breaks later":        {[2]model{{cost: 1, failAt: 6}, slower}, compare.Unmeasured, report.Alternating, "base ran at first"},
		"base breaks after pilot":  {[2]model{{cost: 1, failAt: 2}, slower}, compare.Unmeasured, report.Alternating, "base ran at first"},
		"broken in head":           {[2]model{plain, {cost: 1, failAt: 1}}, compare.Failed, report.Alternating, "it broke"},
		"head breaks later":        {[2]model{plain, {cost: 1, failAt: 6}}, compare.Failed, report.Alternating, "it broke"},
	} {
		e := experiment{seed: 1, noise: 0.01, budget: time.Hour}
		got := e.analyse(t, c.sides).Cases[0]
		said := fmt.Sprint(got.Reason, got.Notes, got.Method.Reason)
		if got.Verdict != c.verdict || got.Method.Name != c.method || !strings.Contains(said, c.says) || e.misfits > 0 {
			t.Errorf("%s: %s by %q: %s", name, got.Verdict, got.Method.Name, said)
		}
		if got.Verdict == compare.Same && (e.shapes[base][len(e.shapes[base])-1] != e.shapes[head][len(e.shapes[head])-1] || math.Abs(got.Metrics[0].Base.Median*c.sides[base].cost/1e6-1) > 0.03) {
			t.Errorf("%s: the sides' forks differ, or %v is not the level of a plain run", name, got.Metrics[0].Base.Median)
		}
	}
}

func TestForcedMethodNeverSharesACPU(t *testing.T) {
	e := experiment{budget: time.Hour, method: report.InTurn}
	if got := e.analyse(t, [2]model{plain, {cost: 1.1, shy: true}}).Cases[0]; got.Verdict != compare.Worse || got.Method.Name != report.InTurn || strings.Contains(got.Method.Reason, "beside") {
		t.Errorf("%s by %+v", got.Verdict, got.Method)
	}
}

func TestShortBudgetDecidesTheFirstCases(t *testing.T) {
	e := experiment{noise: 0.02, budget: 4 * time.Minute}
	dear := model{cost: 1, flags: "-wi 5 -w 10s"}
	a := e.analyse(t, append([][2]model{{dear, dear}}, slices.Repeat([][2]model{{plain, slower}}, 10)...)...)
	var verdicts []compare.Verdict
	for _, c := range a.Cases {
		verdicts = append(verdicts, c.Verdict)
	}
	if !slices.Equal(verdicts[:4], []compare.Verdict{compare.Unmeasured, compare.Worse, compare.Worse, compare.Worse}) || verdicts[10] != compare.Unmeasured {
		t.Errorf("verdicts: %v", verdicts)
	}
	if e.misfits != 1 || e.clock > e.budget+3*startUp || a.Gate.Passed {
		t.Errorf("after %v: %d warnings", e.clock, e.misfits)
	}
}

func TestUnsureCaseLeavesTimeForTheNext(t *testing.T) {
	e := experiment{noise: 0.2, budget: 5 * time.Minute, method: report.Alternating}
	if a := e.analyse(t, [2]model{plain, plain}, [2]model{plain, {cost: 5}}); a.Cases[0].Verdict != compare.Unsure || a.Cases[1].Verdict != compare.Worse {
		t.Errorf("%s, %s", a.Cases[0].Verdict, a.Cases[1].Verdict)
	}
}

// Were iterations the unit, nearly every one of these runs would raise an alarm.
func TestUnchangedRunsRaiseFewAlarms(t *testing.T) {
	alarms := 0
	for seed := range uint64(100) {
		e := experiment{seed: seed, noise: 0.1, budget: 10 * time.Minute, method: []report.MethodName{"", report.Alternating}[seed%2]}
		a := e.analyse(t, slices.Repeat([][2]model{{plain, plain}}, 4)...)
		alarms += min(1, a.Summary.Counts[compare.Worse])
		var shares float64
		for _, c := range a.Cases {
			shares += c.Method.ErrorShare
		}
		if shares > compare.FalseAlarmRate {
			t.Fatalf("the cases' shares add up to %v", shares)
		}
	}
	if alarms > 1 {
		t.Errorf("%d of 100 runs had a worse", alarms)
	}
}
