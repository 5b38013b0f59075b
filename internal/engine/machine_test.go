package engine_test

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// A machine runs made-up suites once, in virtual time, and keeps a log of what the engine had them do.
type machine struct {
	t       *testing.T
	seed    uint64
	noise   noise
	options engine.Options
	// stopAfter, if not 0, is when the run is cancelled.
	stopAfter time.Duration
	suites    []engine.Suite

	began time.Time
	// took is the length of the whole run, builds included.
	took  time.Duration
	plans []engine.Plan
	found []compare.Case

	mutex  sync.Mutex
	events []event
	counts map[event]int
}

type eventKind int

const (
	builtToScreen eventKind = iota
	builtToMeasure
	cleared
	listed
	visited
	failed
	planned
	announced
)

// An event is something that happened to a suite or a case.
type event struct {
	kind  eventKind
	name  string
	alone bool
	at    time.Duration
}

// newMachine has two lanes and the default settings. Any workloads make up its first suite.
func newMachine(t *testing.T, seed uint64, n noise, workloads ...workload) *machine {
	m := &machine{t: t, seed: seed, noise: n, counts: map[event]int{}}
	m.options = engine.Options{Seed: seed, CPUs: []int{0, 1}, FalseAlarmRate: compare.FalseAlarmRate}
	m.options.Observer.Planned = func(p engine.Plan) {
		m.record(event{kind: planned})
		m.plans = append(m.plans, p)
	}
	m.options.Observer.Found = func(c compare.Case) {
		m.record(event{kind: announced, name: c.Name})
		m.found = append(m.found, c)
	}
	if len(workloads) > 0 {
		m.add("first", workloads...)
	}
	return m
}

func (m *machine) add(group string, workloads ...workload) *suite {
	s := &suite{machine: m, group: group}
	for _, w := range workloads {
		w.each = cmp.Or(w.each, time.Microsecond)
		s.workloads = append(s.workloads, &w)
	}
	m.suites = append(m.suites, s)
	return s
}

// startTime differs by name. Lanes that finished at the same instant would be taken in any order.
func (m *machine) startTime(name string) time.Duration {
	return startTime + time.Duration(seeded(m.seed, name).Int64N(int64(time.Millisecond)))
}

// record returns how often the event has now happened.
func (m *machine) record(e event) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	e.at = time.Since(m.began)
	m.events = append(m.events, e)
	key := event{kind: e.kind, name: e.name}
	m.counts[key]++
	return m.counts[key]
}

func (m *machine) count(kind eventKind, name string) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.counts[event{kind: kind, name: name}]
}

// first returns the first event of its kind, which must have happened.
func (m *machine) first(kind eventKind, name string) event {
	m.t.Helper()
	i := slices.IndexFunc(m.events, func(e event) bool { return e.kind == kind && e.name == name })
	if i < 0 {
		m.t.Fatalf("%q has no event of kind %d", name, kind)
	}
	return m.events[i]
}

// simulate calls one of the engine's entry points in virtual time.
func (m *machine) simulate(entry func(context.Context) (engine.Outcome, error)) (o engine.Outcome, err error) {
	synctest.Test(m.t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		if m.stopAfter > 0 {
			defer time.AfterFunc(m.stopAfter, stop).Stop()
		}
		m.began = time.Now()
		o, err = entry(ctx)
		m.took = time.Since(m.began)
	})
	return o, err
}

func (m *machine) try() (engine.Outcome, error) {
	return m.simulate(func(ctx context.Context) (engine.Outcome, error) { return engine.Run(ctx, m.suites, m.options) })
}

// A result is an outcome, judged as tare.AB does it.
type result struct {
	*compare.Analysis
	t       *testing.T
	outcome engine.Outcome
}

func (m *machine) run() result {
	m.t.Helper()
	outcome, err := m.try()
	if err != nil {
		m.t.Fatal(err)
	}
	together := report.Context{Pairing: "simulated"}
	base := report.New(together, outcome.Cases[engine.Base]...)
	head := report.New(together, outcome.Cases[engine.Head]...)
	comparison, err := compare.Compare(base, head, compare.Options{})
	if err != nil {
		m.t.Fatal(err)
	}
	analysis, err := m.options.Policy.Apply(comparison)
	if err != nil {
		m.t.Fatal(err)
	}
	return result{analysis, m.t, outcome}
}

func (r result) named(name string) compare.Case {
	r.t.Helper()
	i := slices.IndexFunc(r.Cases, func(c compare.Case) bool { return c.Name == name })
	if i < 0 {
		r.t.Fatalf("the result lacks %s", name)
	}
	return r.Cases[i]
}

// expect checks a case's verdict, and returns the case.
func (r result) expect(name string, want compare.Verdict) compare.Case {
	r.t.Helper()
	c := r.named(name)
	if c.Verdict != want {
		r.t.Fatalf("%s is %s (%s), want %s", name, c.Verdict, c.Reason, want)
	}
	return c
}
