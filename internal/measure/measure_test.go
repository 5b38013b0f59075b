package measure

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/report"
)

const done = "measured,measured,5"

func TestEachRoundHasItsOwnLayoutAndProcesses(t *testing.T) {
	r := newRig("A")
	cases := r.run(t.Context(), t)
	base, head := rows(cases[Base]["A"].Metrics[0]), rows(cases[Head]["A"].Metrics[0])
	layouts, processes := map[uint32]uint32{}, map[uint32]uint32{}
	for i, s := range head {
		if b := base[i]; b.Round != s.Round || b.Layout != s.Layout || b.Iterations != s.Iterations || b.Process == s.Process {
			t.Errorf("%+v is paired with %+v", b, s)
		}
		if layouts[s.Layout] != 0 && layouts[s.Layout] != s.Round || processes[s.Process] != 0 && processes[s.Process] != s.Round {
			t.Errorf("round %d reuses a layout or a process", s.Round)
		}
		layouts[s.Layout], processes[s.Process] = s.Round, s.Round
	}
	if len(layouts) != usualRounds || layouts[0] != 0 {
		t.Errorf("layouts: %v", layouts)
	}
}

func TestNeitherSideAlwaysGoesFirst(t *testing.T) {
	r := newRig("A")
	r.run(t.Context(), t)
	samples := slices.DeleteFunc(r.log, func(e entry) bool { return e.layout == 0 || e.n < 5000 })
	balance := 0
	for pair := range slices.Chunk(samples, 2) {
		balance += pair[0].side - pair[1].side
	}
	if len(samples) < 40 || balance != 0 {
		t.Errorf("in %d samples, head went first %+d times more than base", len(samples), balance)
	}
}

func TestSubBenchmarksShareTheirParentsSetup(t *testing.T) {
	names := []string{"P"}
	for i := range 150 {
		names = append(names, "P/"+strings.Repeat("x", i+1))
	}
	r := newRig(names...)
	if cases := r.run(t.Context(), t); len(cases[Head]) != 150 {
		t.Fatalf("%d cases", len(cases[Head]))
	}
	if setups := len(r.calls(Head, "P")); setups != 1+usualRounds {
		t.Errorf("the setup ran %d times, want once for sizing and once a round", setups)
	}
}

func TestDecidedCasesStopAndSharesAddUp(t *testing.T) {
	r := newRig("A", "P", "P/x", "P/y")
	r.rounds["P/y"] = 9
	cases := r.run(t.Context(), t)
	expect(t, cases, map[string]string{"A": done, "P/x": done, "P/y": "measured,measured,9"})
	for name, want := range map[string]float64{"A": 0.005, "P/x": 0.0025, "P/y": 0.0025} {
		if got := cases[Head][name].Method.ErrorShare; math.Abs(got-want) > 1e-12 {
			t.Errorf("%s has a share of %v, want %v", name, got, want)
		}
	}
}

func TestSubBenchmarksInMapOrderArePairedByName(t *testing.T) {
	r := newRig("P", "P/a", "P/b", "P/c", "P/d")
	r.Cores = []int{0, 0}
	for side, f := range r.sides {
		f.order = func(names []string, process int) {
			subs := names[1:]
			rand.New(rand.NewPCG(uint64(side), uint64(process))).Shuffle(len(subs), func(i, j int) { subs[i], subs[j] = subs[j], subs[i] })
		}
		f.behave = func(name string, result *Result) error {
			result.Wall *= time.Duration(name[len(name)-1])
			return nil
		}
	}
	cases := r.run(t.Context(), t)
	expect(t, cases, map[string]string{"P/a": done, "P/b": done, "P/c": done, "P/d": done})
	for name, c := range cases[Base] {
		if slices.ContainsFunc(rows(c.Metrics[0]), func(s report.Sample) bool { return s.Value != 1000*float64(name[2]) }) {
			t.Errorf("%s has another's samples", name)
		}
	}
}

func TestOneBrokenBenchmarkCostsNoOther(t *testing.T) {
	r := newRig("Crash", "Dead", "Dead/x", "Dead/y", "P", "P/hang", "P/late", "P/ok", "P/skip")
	calls := 0
	r.sides[Head].behave = func(name string, _ *Result) error {
		switch name {
		case "Crash", "Dead":
			return &Failure{Name: name, Message: "panic", Gone: true}
		case "P/hang":
			return timeout(name)
		case "P/skip":
			return &Failure{Name: name, Kind: Skip, Message: "no GPU"}
		case "P/late":
			if calls++; calls > 12 {
				return &Failure{Name: name, Message: "panic", Gone: true}
			}
		}
		return nil
	}
	const failed = "measured,failed,0"
	expect(t, r.run(t.Context(), t), map[string]string{
		"Crash": failed, "Dead/x": failed, "Dead/y": failed, "P/hang": failed, "P/late": failed, "P/ok": done, "P/skip": "measured,skipped,0",
	})
}

func timeout(name string) *Failure {
	return &Failure{Name: name, Kind: Timeout, Gone: true, Lost: time.Minute, Message: "timed out"}
}

func TestBenchmarkThatBearsNoCompanyRunsInTurn(t *testing.T) {
	r := newRig("Free", "Port")
	r.Cores = []int{0, 0}
	for _, f := range r.sides {
		f.behave = func(name string, _ *Result) error {
			if name == "Port" && r.alive > 1 {
				return &Failure{Name: name, Message: "address already in use"}
			}
			return nil
		}
	}
	cases := r.run(t.Context(), t)
	expect(t, cases, map[string]string{"Free": done, "Port": done})
	if m := cases[Head]["Port"].Method; m.Name != InTurn || !strings.Contains(m.Reason, "already in use") || cases[Head]["Free"].Method.Name == InTurn {
		t.Errorf("method %+v", m)
	}
}

func TestStoppingKeepsWhatIsKnown(t *testing.T) {
	r := newRig("A", "B")
	ctx, stop := context.WithCancel(t.Context())
	r.Undecided = func(_, head report.Case) (bool, bool) {
		if roundsOf(head) == 2 {
			stop()
		}
		return true, false
	}
	// Both have had rounds: no case goes ahead before each has samples.
	expect(t, r.run(ctx, t), map[string]string{"A": "measured,measured,2", "B": "measured,measured,2"})
}

func TestNoBudgetIsNotAResult(t *testing.T) {
	r := newRig("A", "P", "P/x")
	r.Budget = 0
	cases := r.run(t.Context(), t)
	expect(t, cases, map[string]string{"A": "unmeasured,unmeasured,0", "P": "unmeasured,unmeasured,0"})
	if message := cases[Head]["A"].Message; !strings.Contains(message, "budget") {
		t.Errorf("message %q", message)
	}
}

// Trap 13.
func TestTheBenchmarkThatAteTheBudgetIsNamed(t *testing.T) {
	r := &run{Options: Options{Budget: time.Minute}, benches: []*bench{
		{Description: Description{Name: "Quick"}, spent: time.Second},
		{Description: Description{Name: "Slow/a"}, spent: 20 * time.Second},
		{Description: Description{Name: "Slow/b"}, spent: 30 * time.Second},
	}}
	if got, want := r.glutton(), "; Slow took 50s of it"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSizing(t *testing.T) {
	for name, c := range map[string]struct {
		wall        func(n int, first bool) time.Duration
		least, most uint32
	}{
		"quick":         {func(n int, _ bool) time.Duration { return time.Duration(10 * n) }, 1e6, 3e6},
		"takes seconds": {func(n int, _ bool) time.Duration { return time.Duration(n) * 3 * time.Second }, 1, 1},
		"timed setup":   {func(n int, _ bool) time.Duration { return 5*time.Millisecond + time.Duration(100*n) }, 2e6, 3e6},
		"one-time warm-up": {func(n int, first bool) time.Duration {
			return time.Duration(100*n) + map[bool]time.Duration{true: 2 * time.Second}[first]
		}, 1e5, 3e5},
	} {
		r := newRig("A")
		for side, f := range r.sides {
			f.behave = func(_ string, result *Result) error {
				calls := r.calls(side, "A")
				first := len(calls) == 1 || calls[len(calls)-2].process != calls[len(calls)-1].process
				result.Wall = c.wall(result.N, first)
				return nil
			}
		}
		for _, s := range rows(r.run(t.Context(), t)[Head]["A"].Metrics[0]) {
			if s.Iterations < c.least || s.Iterations > c.most || s.Value != float64(c.wall(int(s.Iterations), false))/float64(s.Iterations) {
				t.Errorf("%s: sample %+v", name, s)
				break
			}
		}
	}
}

func TestOneTimeAllocationsAreSpreadAsByGoTest(t *testing.T) {
	r := newRig("A")
	for _, f := range r.sides {
		f.behave = func(_ string, result *Result) error {
			result.Bytes = 3e6 + 16*float64(result.N)
			return nil
		}
	}
	// go test would run a million iterations, and show 19 B/op.
	for _, s := range rows(r.run(t.Context(), t)[Head]["A"].Metrics[1]) {
		if s.Value != 19 {
			t.Fatalf("sample %+v", s)
		}
	}
}

// Trap 15.
func TestMisuseOfNIsPointedOut(t *testing.T) {
	r := newRig("Ignores", "Grows", "Sound")
	for _, f := range r.sides {
		f.behave = func(name string, result *Result) error {
			switch n := float64(result.N); name {
			case "Ignores":
				result.Wall = 300
			case "Grows":
				result.Wall = time.Duration(10 * n * math.Log2(n+1))
			}
			return nil
		}
	}
	cases := r.run(t.Context(), t)[Head]
	for name, want := range map[string]string{"Ignores": "may ignore b.N", "Grows": "grows with b.N", "Sound": ""} {
		if notes := strings.Join(cases[name].Notes, ""); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: notes %q", name, notes)
		}
	}
}

func TestLateFailureOnBothSidesIsSeenOnBoth(t *testing.T) {
	r := newRig("A")
	for _, f := range r.sides {
		f.behave = func(name string, result *Result) error {
			if result.N > 10000 { // more than sizing asks for
				return &Failure{Name: name, Message: "panic", Gone: true}
			}
			return nil
		}
	}
	expect(t, r.run(t.Context(), t), map[string]string{"A": "failed,failed,0"})
}

func TestSurveyThatTakesLongIsResumedAfterRounds(t *testing.T) {
	r := newRig("A", "B", "P", "P/x")
	// Sizing A takes more than half of the budget, by the run's own account.
	lost := false
	r.sides[Head].behave = func(name string, _ *Result) error {
		if name == "A" && !lost {
			lost = true
			return &Failure{Name: name, Kind: Skip, Message: "slow", Lost: -40 * time.Minute}
		}
		return nil
	}
	cases := r.run(t.Context(), t)
	expect(t, cases, map[string]string{"A": "measured,skipped,0", "B": done, "P/x": done})
	if share := cases[Head]["B"].Method.ErrorShare; math.Abs(share-0.01/3) > 1e-12 {
		t.Errorf("B has a share of %v", share)
	}
}

func TestDataThatSettlesSlowlyIsTimedWarm(t *testing.T) {
	r := newRig("A")
	for side, f := range r.sides {
		f.behave = func(_ string, result *Result) error {
			// It is five times slower, unless it has just run for long without the other side.
			if before := r.log[max(0, len(r.log)-2)]; before.side != side || before.n < 25_000 {
				result.Wall *= 5
			}
			result.Probe = Probe{Span: result.Wall, Own: result.Wall, Live: 4e6}
			return nil
		}
	}
	for _, s := range rows(r.run(t.Context(), t)[Base]["A"].Metrics[0]) {
		if s.Value != 1000 {
			t.Fatalf("sample %+v", s)
		}
	}
}

func TestSuspectsGoFirstWhenTimeIsShort(t *testing.T) {
	r := newRig("A", "B")
	for _, f := range r.sides {
		f.behave = func(_ string, result *Result) error {
			result.Wall = time.Duration(result.N) * 10 * time.Minute
			return nil
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	r.Undecided = func(_, head report.Case) (bool, bool) {
		if roundsOf(head) == 9 {
			stop()
		}
		return true, head.Name == "B"
	}
	expect(t, r.run(ctx, t), map[string]string{"A": "measured,measured,2", "B": "measured,measured,9"})
}

func TestChangeInTimedSetupIsWeighedAsByGoTest(t *testing.T) {
	for name, c := range map[string]struct {
		setup, perOp time.Duration
		least, most  float64
	}{
		"setup":     {10 * time.Millisecond, 20 * time.Millisecond, 1, 1.02},
		"real work": {0, 30 * time.Millisecond, 1.5, 1.5},
	} {
		r := newRig("A")
		r.sides[Base].behave = func(_ string, result *Result) error {
			result.Wall = time.Duration(result.N) * 20 * time.Millisecond
			return nil
		}
		r.sides[Head].behave = func(_ string, result *Result) error {
			result.Wall = c.setup + time.Duration(result.N)*c.perOp
			return nil
		}
		ratio := func(base, head report.Case) float64 {
			return head.Metrics[0].Samples.Value[0] / base.Metrics[0].Samples.Value[0]
		}
		r.Undecided = func(base, head report.Case) (bool, bool) {
			return roundsOf(head) < usualRounds, ratio(base, head) > 1.02
		}
		cases := r.run(t.Context(), t)
		if got := ratio(cases[Base]["A"], cases[Head]["A"]); got < c.least || got > c.most {
			t.Errorf("%s: head takes %.3f times as long", name, got)
		}
	}
}

func TestBytesAllocatedOnceAreSpreadForASlowOperationToo(t *testing.T) {
	r := newRig("A")
	for side, f := range r.sides {
		f.behave = func(_ string, result *Result) error {
			result.Wall, result.Bytes = time.Duration(result.N)*50*time.Millisecond, float64(1000*result.N+side*2000)
			return nil
		}
	}
	r.Undecided = func(_, head report.Case) (bool, bool) { return roundsOf(head) < usualRounds, true }
	// go test would run 20 iterations.
	if got := r.run(t.Context(), t)[Head]["A"].Metrics[1].Samples.Value[0]; got != 1100 {
		t.Errorf("%v B/op", got)
	}
}

func TestBenchmarkThatTheBinaryNeverRunsIsSkipped(t *testing.T) {
	r := newRig("A", "B")
	for _, f := range r.sides {
		f.order = func(names []string, _ int) { names[1] = "Other/x" }
	}
	expect(t, r.run(t.Context(), t), map[string]string{"A": done, "B": "skipped,skipped,0"})
}

func TestThroughputIsATestOfItsOwnWhenTimeIsHidden(t *testing.T) {
	r := newRig("A")
	for _, f := range r.sides {
		f.behave = func(_ string, result *Result) error {
			result.Processed, result.Custom = 100, map[string]float64{"ns/op": 0}
			return nil
		}
	}
	if m := r.run(t.Context(), t)[Head]["A"].Metrics[0]; m.Unit != "MB/s" || m.ViewOf != "" {
		t.Errorf("the primary metric is %s, a view of %q", m.Unit, m.ViewOf)
	}
}

func TestASideAloneGetsFreshProcessesInShuffledOrder(t *testing.T) {
	r := newRig("A", "B", "Late", "P", "P/x", "P/y")
	r.suite.Programs[Base], r.Processes = nil, 6
	r.sides[Head].behave = func(name string, _ *Result) error {
		if calls := r.calls(Head, name); name == "Late" && calls[len(calls)-1].layout != 0 {
			return &Failure{Name: name, Message: "panic", Gone: true}
		}
		return nil
	}
	cases := r.run(t.Context(), t)[Head]
	for _, name := range []string{"A", "B", "P/x", "P/y"} {
		s := cases[name].Metrics[0].Samples
		if len(slices.Compact(slices.Clone(s.Process))) != 6 || len(slices.Compact(slices.Clone(s.Layout))) != 6 || s.Round != nil {
			t.Errorf("%s has the processes %v and the layouts %v", name, s.Process, s.Layout)
		}
	}
	a, b, ahead := cases["A"].Metrics[0].Samples.Process, cases["B"].Metrics[0].Samples.Process, 0
	for i := range a {
		if a[i] < b[i] {
			ahead++
		}
	}
	if ahead == 0 || ahead == len(a) || cases["Late"].Status != report.Failed {
		t.Errorf("A ran in %v and B in %v; Late is %s", a, b, cases["Late"].Status)
	}
}
