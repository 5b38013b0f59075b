package shell

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// A model is a made-up command, with times in milliseconds.
type model struct {
	cpu, sleep float64
	// every, if set, has only each such run sleep.
	every   int
	threads float64
	// crowded is the factor on its CPU time beside the other side.
	crowded float64
	peak    int64
	// failAt is the run from which it fails. shy fails beside the other side.
	failAt int
	shy    bool
	// cases are what it reports, with their times.
	cases map[string]float64
	// lacks says in which runs it leaves case1 out.
	lacks func(run int) bool
	runs  int
}

// A fake has a speed that wanders from run to run, and is shared only by a pair on one CPU.
type fake struct {
	models map[string]*model
	random *rand.Rand
	noise  float64
	clock  time.Duration
}

func milliseconds(x float64) time.Duration { return time.Duration(x * 1e6) }

func (f *fake) jitter(sd float64) float64 { return math.Exp(sd * f.random.NormFloat64()) }
func (f *fake) elapsed() time.Duration    { return f.clock }

func (f *fake) use(s Side, speed float64) (proc.Usage, error) {
	m := f.models[s.Line]
	m.runs++
	cpu, sleep := m.cpu*speed*f.jitter(0.005), m.sleep
	if m.every > 0 && m.runs%m.every != 0 {
		sleep = 0
	}
	u := proc.Usage{CPU: milliseconds(cpu), Queued: milliseconds(cpu * f.random.Float64() * f.noise), Peak: 20<<20 + m.peak + f.random.Int64N(1<<18)}
	u.Wall = milliseconds(cpu/max(1, m.threads)+sleep) + u.Queued
	if f.clock += u.Wall; m.failAt > 0 && m.runs >= m.failAt {
		return u, &engine.Failure{Message: "it broke"}
	}
	return u, nil
}

func (f *fake) alone(_ context.Context, s Side) (proc.Usage, error) {
	return f.use(s, f.jitter(f.noise))
}

func (f *fake) warmUp(ctx context.Context, s Side) (proc.Usage, string, error) {
	used, err := f.alone(ctx, s)
	return used, "", err
}

func (f *fake) together(_ context.Context, sides [2]Side, _ [2]int) (used [2]proc.Usage, err error) {
	speed := f.jitter(f.noise)
	for i, s := range sides {
		m := f.models[s.Line]
		if used[i], err = f.use(s, speed*max(1, m.crowded)); err != nil || m.shy {
			return used, &engine.Failure{Message: "it broke"}
		}
	}
	return used, nil
}

func (f *fake) read(_ context.Context, s Side, _ string) (*report.Report, error) {
	if _, err := f.use(s, 1); err != nil {
		return nil, err
	}
	r, m := report.New(report.Context{}), f.models[s.Line]
	for i := range 40 {
		name := fmt.Sprint("case", i)
		if m.cases[name] == 0 || i == 1 && m.lacks != nil && m.lacks(m.runs) {
			continue
		}
		// The samples of one run agree far better than two runs do.
		metric, level := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower}, m.cases[name]*f.jitter(f.noise)
		for range 5 + f.random.IntN(200) {
			metric.Samples.Add(report.Sample{Value: level * f.jitter(0.001)})
		}
		r.Cases = append(r.Cases, report.Case{Identity: report.Identity{Name: name}, Status: report.Measured, Metrics: []report.Metric{metric}})
	}
	return r, nil
}

func comparison(t *testing.T, cases [2][]report.Case) *compare.Comparison {
	paired := report.Context{Pairing: "test"}
	c, err := compare.Compare(report.New(paired, cases[base]...), report.New(paired, cases[head]...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func analyse(t *testing.T, seed uint64, noise float64, budget time.Duration, before, after model) (*compare.Analysis, *fake) {
	f := &fake{models: map[string]*model{"base": &before, "head": &after}, random: rand.New(rand.NewPCG(seed, 1)), noise: noise}
	opts := Options{Note: func(string) {}, Options: measure.Options{
		Budget: budget, Seed: seed, Cores: []int{0}, FalseAlarmRate: compare.FalseAlarmRate, Progress: func(engine.Progress) {},
		Undecided: func(b, h report.Case) (bool, bool) {
			return compare.Policy{}.Undecided(comparison(t, [2][]report.Case{{b}, {h}}).Cases[0]), false
		},
	}}
	pair := Pair{Identity: report.Identity{Name: "command"}, Sides: [2]Side{{Line: "base"}, {Line: "head"}}, Parse: before.cases != nil}
	outcome, err := run(t.Context(), []Pair{pair}, opts, f)
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(comparison(t, outcome.Cases))
	if err != nil {
		t.Fatal(err)
	}
	return a, f
}

func TestTimedCommands(t *testing.T) {
	plain := model{cpu: 50}
	for name, c := range map[string]struct {
		base, head model
		verdict    compare.Verdict
		method     string
	}{
		"unchanged":              {plain, plain, compare.Same, measure.SameCPU},
		"more work":              {plain, model{cpu: 52.5}, compare.Worse, measure.SameCPU},
		"a quick command":        {model{cpu: 1}, model{cpu: 0.8}, compare.Better, measure.SameCPU},
		"more memory":            {plain, model{cpu: 50, peak: 4 << 20}, compare.Worse, measure.SameCPU},
		"a little more memory":   {plain, model{cpu: 50, peak: 600 << 10}, compare.Same, measure.SameCPU},
		"a new sleep":            {plain, model{cpu: 50, sleep: 20}, compare.Worse, measure.Alternating},
		"a short new sleep":      {plain, model{cpu: 50, sleep: 2.2}, compare.Worse, measure.Alternating},
		"more CPU, in parallel":  {plain, model{cpu: 60, threads: 2}, compare.Better, measure.Alternating},
		"crowded in the pair":    {plain, model{cpu: 50, crowded: 1.6}, compare.Same, measure.Alternating},
		"bears no other":         {model{cpu: 50, shy: true}, plain, compare.Same, measure.Alternating},
		"head fails at once":     {plain, model{cpu: 50, failAt: 1}, compare.Failed, measure.Alternating},
		"head fails later":       {plain, model{cpu: 50, failAt: 7}, compare.Failed, measure.Alternating},
		"base fails at once":     {model{cpu: 50, failAt: 1}, plain, compare.Added, measure.Alternating},
		"base fails later":       {model{cpu: 50, failAt: 3}, model{cpu: 500}, compare.Unmeasured, measure.Alternating},
		"longer than the budget": {model{cpu: 1e6}, model{cpu: 1e6}, compare.Unmeasured, measure.Alternating},
	} {
		for seed := range uint64(5) {
			a, _ := analyse(t, seed, 0.03, 2*time.Minute, c.base, c.head)
			if got := a.Cases[0]; got.Verdict != c.verdict || got.Method.Name != c.method {
				t.Errorf("%s, seed %d: %s by %+v (%s)", name, seed, got.Verdict, got.Method, got.Reason)
			}
		}
	}
}

func TestAWaitThatComesNowAndThenIsNotSame(t *testing.T) {
	for seed := range uint64(10) {
		if a, _ := analyse(t, seed, 0.03, time.Minute, model{cpu: 50}, model{cpu: 50, sleep: 40, every: 2}); a.Cases[0].Verdict == compare.Same {
			t.Errorf("seed %d: same by %+v", seed, a.Cases[0].Method)
		}
	}
}

func TestSharingACPUDecidesQuicklyInNoise(t *testing.T) {
	var total time.Duration
	for seed := range uint64(50) {
		a, f := analyse(t, seed, 0.15, time.Minute, model{cpu: 50}, model{cpu: 50})
		if total += f.clock; a.Cases[0].Verdict == compare.Worse || a.Cases[0].Verdict == compare.Better {
			t.Errorf("seed %d: %s", seed, a.Cases[0].Verdict)
		}
	}
	if total/50 > 6*time.Second {
		t.Errorf("a run took %v", total/50)
	}
}

func suite(changes map[string]float64) model {
	m := model{cpu: 1000, cases: map[string]float64{}}
	for i := range 10 {
		m.cases[fmt.Sprint("case", i)] = 100
	}
	for name, value := range changes {
		m.cases[name] = value
	}
	return m
}

func verdicts(a *compare.Analysis) string {
	var all []string
	for _, c := range a.Cases {
		if c.Verdict != compare.Same {
			all = append(all, c.Name+":"+string(c.Verdict))
		}
	}
	return strings.Join(all, " ")
}

func TestParsedSuite(t *testing.T) {
	a, f := analyse(t, 1, 0.01, time.Hour, suite(nil), suite(map[string]float64{"case1": 110, "case2": 0, "case3": 80, "case20": 5}))
	if got := verdicts(a); got != "case1:worse case3:better case20:added case2:removed" || f.clock > 2*time.Minute {
		t.Errorf("%s, after %v", got, f.clock)
	}
	var rate float64
	for _, c := range a.Cases {
		rate += c.Method.ErrorShare
	}
	if m := a.Cases[0].Metrics[0]; rate > compare.FalseAlarmRate || m.Base.N != m.Head.N || m.Base.N > mostSamples*m.Rounds {
		t.Errorf("the error rate is %v, with %d and %d samples in %d rounds", rate, m.Base.N, m.Head.N, m.Rounds)
	}
}

func TestARunIsTheUnitOfAParsedSuite(t *testing.T) {
	alarms := 0
	for seed := range uint64(40) {
		a, _ := analyse(t, seed, 0.05, 40*time.Second, suite(nil), suite(nil))
		alarms += a.Summary.Counts[compare.Worse]
	}
	if alarms > 1 {
		t.Errorf("%d false alarms in 40 runs", alarms)
	}
}

func TestAFailingSuite(t *testing.T) {
	for _, c := range []struct {
		side, at int
		want     compare.Verdict
	}{{head, 1, compare.Failed}, {head, 3, compare.Failed}, {base, 1, compare.Added}, {base, 3, compare.Unmeasured}} {
		sides := [2]model{suite(nil), suite(nil)}
		sides[c.side].failAt = c.at
		if a, _ := analyse(t, 1, 0.01, time.Hour, sides[base], sides[head]); a.Summary.Counts[c.want] != 10 || len(a.Cases) != 10 {
			t.Errorf("%+v: %s", c, verdicts(a))
		}
	}
}

func TestACaseThatSomeRunsLeaveOut(t *testing.T) {
	for want, lacks := range map[string]func(int) bool{
		"case1:worse":      func(run int) bool { return run == 1 || run == 4 },
		"case1:unmeasured": func(run int) bool { return run > 1 },
	} {
		after := suite(map[string]float64{"case1": 500})
		after.lacks = lacks
		if a, _ := analyse(t, 1, 0.01, time.Hour, suite(nil), after); verdicts(a) != want {
			t.Errorf("got %s, want %s", verdicts(a), want)
		}
	}
}
