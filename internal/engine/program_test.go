package engine_test

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

func compareCommands(t *testing.T, seed uint64, noise float64, budget time.Duration, base, head command) (result, *machine) {
	t.Helper()
	m := newMachine(t, seed, quiet)
	m.options.Budget = budget
	m.addCommands("command", noise, base, head)
	return m.run(), m
}

var plain = command{cpu: 50}

func TestTimedCommands(t *testing.T) {
	const one, turns = report.SameCPU, report.Alternating
	for name, c := range map[string]struct {
		base, head command
		verdict    compare.Verdict
		method     report.MethodName
		reason     string
	}{
		"unchanged":              {plain, plain, compare.Same, one, ""},
		"more work":              {plain, command{cpu: 52.5}, compare.Worse, one, ""},
		"a quick command":        {command{cpu: 1}, command{cpu: 0.8}, compare.Better, one, ""},
		"more memory":            {plain, command{cpu: 50, peak: 4 << 20}, compare.Worse, one, ""},
		"a little more memory":   {plain, command{cpu: 50, peak: 600 << 10}, compare.Same, one, ""},
		"a new sleep":            {plain, command{cpu: 50, sleep: 20}, compare.Worse, turns, "seemed to wait"},
		"a short new sleep":      {plain, command{cpu: 50, sleep: 2.2}, compare.Worse, turns, "more than the other"},
		"more CPU, in parallel":  {plain, command{cpu: 60, threads: 2}, compare.Better, turns, "several threads"},
		"crowded in the pair":    {plain, command{cpu: 50, crowded: 1.6}, compare.Same, turns, "at another speed"},
		"a little crowded":       {plain, command{cpu: 50, crowded: 1.22}, compare.Same, turns, ""},
		"bears no other":         {command{cpu: 50, shy: true}, plain, compare.Same, turns, "beside the other"},
		"head fails at once":     {plain, command{cpu: 50, failAt: 1}, compare.Failed, turns, ""},
		"head fails later":       {plain, command{cpu: 50, failAt: 7}, compare.Failed, turns, ""},
		"base fails at once":     {command{cpu: 50, failAt: 1}, plain, compare.Added, turns, ""},
		"base fails later":       {command{cpu: 50, failAt: 3}, command{cpu: 500}, compare.Unmeasured, turns, ""},
		"longer than the budget": {command{cpu: 1e6}, command{cpu: 1e6}, compare.Unmeasured, one, ""},
	} {
		for seed := range uint64(3) {
			r, _ := compareCommands(t, seed, 0.02, 2*time.Minute, c.base, c.head)
			got := r.Cases[0]
			if got.Verdict != c.verdict || got.Method.Name != c.method || !strings.Contains(got.Method.Reason, c.reason) {
				t.Errorf("%s, seed %d: %s by %+v (%s)", name, seed, got.Verdict, got.Method, got.Reason)
			}
		}
	}
}

func TestCPUTimeHasTheLevelOfPlainRuns(t *testing.T) {
	waits := command{cpu: 50, sleep: 1.5, crowded: 1.1}
	r, _ := compareCommands(t, 1, 0.002, 0, waits, waits)
	c := r.expect("command", compare.Same)
	if base := c.Metrics[0].Base; c.Method.Name != report.SameCPU || math.Abs(base.Median/51.5e6-1) > 0.01 || len(base.Plain) < 3 {
		t.Errorf("%s gave %+v", c.Method.Name, base)
	}
}

func TestAWaitThatComesNowAndThenIsNotSame(t *testing.T) {
	for seed := range uint64(6) {
		head := command{cpu: 50, sleep: 40, every: 2 + int(seed%2)}
		if r, _ := compareCommands(t, seed, 0.03, 10*time.Second, plain, head); r.Cases[0].Verdict == compare.Same {
			t.Errorf("seed %d: same by %+v", seed, r.Cases[0].Method)
		}
	}
}

func TestSharingACPUDecidesQuicklyInNoise(t *testing.T) {
	const count = 50
	var total time.Duration
	for seed := range uint64(count) {
		r, m := compareCommands(t, seed, 0.15, time.Minute, plain, plain)
		total += m.took
		if verdict := r.Cases[0].Verdict; verdict == compare.Worse || verdict == compare.Better {
			t.Errorf("seed %d: %s", seed, verdict)
		}
	}
	t.Logf("a run took %v", total/count)
	if total/count > 6*time.Second {
		t.Error("that is too long")
	}
}

func TestGrossChangeOfAProgramIsDecidedEarly(t *testing.T) {
	r, _ := compareCommands(t, 1, 0.02, 0, harness(1, nil), harness(1, map[string]float64{"case0": 500}))
	if rounds := r.expect("case0", compare.Worse).Metrics[0].Rounds; rounds > 5 {
		t.Errorf("it took %d rounds", rounds)
	}
}

// Three rounds that all put head in the slow mode look like a gross change, and among 20 cases they are common.
func TestTwoModesOfAProgramAreNoChange(t *testing.T) {
	modes := harness(20, nil)
	modes.slowCases = 0.5
	total := runs(200)
	alarms := 0
	for seed := range uint64(total) {
		// Some budgets end the run as soon as a verdict is possible.
		budget := time.Duration(17+seed%10) * time.Second
		r, _ := compareCommands(t, seed, 0.01, budget, modes, modes)
		alarms += min(1, r.Summary.Counts[compare.Worse])
	}
	if alarms > max(1, total/100) {
		t.Errorf("%d of %d runs had a worse", alarms, total)
	}
}

// verdicts lists those that are not same.
func (r result) verdicts() string {
	var all []string
	for _, c := range r.Cases {
		if c.Verdict != compare.Same {
			all = append(all, c.Name+":"+string(c.Verdict))
		}
	}
	return strings.Join(all, " ")
}

func (r result) errorRate() (rate float64) {
	for _, c := range r.Cases {
		rate += c.Method.ErrorShare
	}
	return rate
}

func TestParsedSuite(t *testing.T) {
	changed := harness(10, map[string]float64{"case1": 110, "case2": 0, "case3": 80, "case20": 5})
	r, m := compareCommands(t, 1, 0.01, time.Hour, harness(10, nil), changed)
	if got := r.verdicts(); got != "case1:worse case3:better case20:added case2:removed" || m.took > 2*time.Minute {
		t.Errorf("%s, after %v", got, m.took)
	}
	for _, name := range []string{"case0", "case9"} {
		m := r.named(name).Metrics[0]
		if r.errorRate() > compare.FalseAlarmRate || m.Base.N != m.Head.N || m.Base.N > 100*m.Rounds {
			t.Errorf("the error rate is %v, with %d and %d samples in %d rounds", r.errorRate(), m.Base.N, m.Head.N, m.Rounds)
		}
	}
}

func TestAFailingSuite(t *testing.T) {
	for _, c := range []struct {
		side, at int
		want     compare.Verdict
	}{
		{engine.Head, 1, compare.Failed}, {engine.Head, 3, compare.Failed},
		{engine.Base, 1, compare.Added}, {engine.Base, 3, compare.Unmeasured},
	} {
		sides := [2]command{harness(5, nil), harness(5, nil)}
		sides[c.side].failAt = c.at
		r, _ := compareCommands(t, 1, 0.01, time.Hour, sides[engine.Base], sides[engine.Head])
		if r.Summary.Counts[c.want] != 5 || len(r.Cases) != 5 {
			t.Errorf("%+v: %s", c, r.verdicts())
		}
	}
}

func TestACaseThatSomeRunsLeaveOut(t *testing.T) {
	for want, lacks := range map[string]func(int) bool{
		"case1:worse":      func(run int) bool { return run == 1 || run == 4 },
		"case1:unmeasured": func(run int) bool { return run > 1 },
	} {
		head := harness(5, map[string]float64{"case1": 500})
		head.lacks = lacks
		if r, _ := compareCommands(t, 1, 0.01, time.Hour, harness(5, nil), head); r.verdicts() != want {
			t.Errorf("got %s, want %s", r.verdicts(), want)
		}
	}
}

func TestParsedSuiteGetsABudgetThatHoldsAVerdict(t *testing.T) {
	slow := harness(2, nil)
	slow.cpu = 3 * 60e3
	r, m := compareCommands(t, 1, 0.002, 0, slow, slow)
	if last := m.plans[len(m.plans)-1]; r.verdicts() != "" || last.Budget < 48*time.Minute || last.Budget != r.outcome.Budget {
		t.Errorf("%s, with the plans %+v", r.verdicts(), m.plans)
	}

	r, m = compareCommands(t, 1, 0.002, 30*time.Minute, slow, slow)
	advice := regexp.MustCompile(`--budget (\S+) would`).FindStringSubmatch(r.expect("case0", compare.Unmeasured).Reason)
	if advice == nil || m.took > 7*time.Minute || !r.Gate.Inconclusive {
		t.Fatalf("after %v: %s", m.took, r.Cases[0].Reason)
	}
	advised, _ := time.ParseDuration(advice[1])
	if r, _ = compareCommands(t, 1, 0.002, advised, slow, slow); r.verdicts() != "" {
		t.Errorf("%v did not suffice: %s", advised, r.verdicts())
	}
}

func TestProgramsAlone(t *testing.T) {
	const processes = 4
	m := newMachine(t, 1, quiet)
	m.addCommands("timed", 0.01, plain, plain)
	m.addCommands("parsed", 0.01, harness(2, nil), harness(2, nil))
	m.addCommands("broken", 0.01, plain, command{failAt: 1})
	outcome, err := m.simulate(func(ctx context.Context) (engine.Outcome, error) {
		return engine.RunAlone(ctx, m.suites, processes, m.options)
	})
	var got []string
	for _, c := range outcome.Cases[engine.Head] {
		got = append(got, fmt.Sprint(c.Name, " ", c.Status, " ", c.Method.Name))
		if len(c.Metrics) > 0 && distinct(c.Metrics[0].Samples.Process) != processes {
			t.Errorf("%s had the processes %v", c.Name, c.Metrics[0].Samples.Process)
		}
	}
	want := []string{"timed measured alone", "case0 measured alone", "case1 measured alone", "broken failed alone"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

// The programs take every way to a restart. Were a harness's samples the unit, nearly every run would raise an alarm.
func TestFalseAlarmsOfPrograms(t *testing.T) {
	total := runs(100)
	alarms, moved := 0, 0
	for seed := range uint64(total) {
		m := newMachine(t, seed, quiet)
		midway := 2 + int(seed%16)
		for i, c := range []command{
			{cpu: 500},
			{cpu: 500, slowRuns: 0.5},
			{cpu: 500, sleep: 500, from: midway},
			{cpu: 500, crowded: 1.5},
			harness(3, nil),
		} {
			m.addCommands(fmt.Sprint(i), 0.05, c, c)
		}
		m.options.Budget = 150 * time.Second
		r := m.run()
		alarms += min(1, r.Summary.Counts[compare.Worse])
		if r.errorRate() > compare.FalseAlarmRate {
			t.Fatalf("the cases' shares add up to %v", r.errorRate())
		}
		for _, c := range r.Cases {
			if c.Method.Reason != "" {
				moved++
			}
		}
	}
	t.Logf("%d of %d runs had a worse; %d cases left the shared CPU", alarms, total, moved)
	if alarms > max(1, total/100) || moved < total {
		t.Error("too many false alarms, or too few restarts to show that those keep the rate")
	}
}
