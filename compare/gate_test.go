package compare_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func TestAPassIsAFinding(t *testing.T) {
	type policy = compare.Policy
	const passed, failed, inconclusive = "passed", "failed", "inconclusive"
	noisy, doubtful := timed(70, 140, 104), timed(80, 170, 120)
	withBytes := func(values ...float64) report.Case {
		return measured(metric(units.Time, 100), metric(units.Bytes, values...))
	}
	withAllocs := func(n float64) report.Case { return flat(2, 100, inRounds(units.Allocs, 99, n, n)) }
	accepting := policy{Accept: []compare.Acceptance{{Reason: "x"}}}
	aside := flat(3, 100)
	aside.Tags = []string{"perspective"}
	for name, c := range map[string]struct {
		policy     policy
		base, head report.Case
		verdict    compare.Verdict
		outcome    string
	}{
		"only noisy":        {policy{}, timed(100), noisy, compare.Unsure, passed},
		"unproved":          {policy{}, timed(100), doubtful, compare.Unsure, inconclusive},
		"a wide tolerance":  {policy{Tolerance: 0.3}, timed(100), doubtful, compare.Unsure, passed},
		"a wide threshold":  {policy{Threshold: 0.3}, timed(100), doubtful, compare.Unsure, passed},
		"accepted if true":  {accepting, timed(100), doubtful, compare.Unsure, passed},
		"unproved gain":     {policy{}, doubtful, timed(100), compare.Unsure, passed},
		"no interval":       {policy{}, flat(4, 100), flat(4, 100), compare.Unmeasured, inconclusive},
		"outside the gate":  {policy{}, aside, aside, compare.Unmeasured, passed},
		"unproved bytes":    {policy{}, withBytes(100), withBytes(80, 170, 120), compare.Same, inconclusive},
		"within the floor":  {policy{}, withBytes(10), withBytes(2, 30, 15), compare.Same, passed},
		"proved":            {policy{}, timed(100), timed(150), compare.Worse, failed},
		"proved by a count": {policy{}, withAllocs(0), withAllocs(1), compare.Worse, failed},
	} {
		got, gate := judge(t, c.policy, c.base, c.head)
		if got.Verdict != c.verdict || gate.Passed != (c.outcome == passed) ||
			gate.Inconclusive != (c.outcome == inconclusive) {
			t.Errorf("%s: %s, %+v", name, got.Verdict, gate)
		}
		if got.Verdict == compare.Unmeasured && (got.Metrics[0].Change != nil || gate.Bound != nil) {
			t.Errorf("%s has figures", name)
		}
	}
}

// several analyses a case for each of the heads, against a base of 100.
func several(t *testing.T, p compare.Policy, heads ...report.Case) *compare.Analysis {
	var bases []report.Case
	for i := range heads {
		base := timed(100)
		base.Name = string(rune('A' + i))
		heads[i].Name, heads[i].Method.Seconds = base.Name, 6
		bases = append(bases, base)
	}
	return analyse(t, p, bases, heads)
}

func TestAFailureOutranksInconclusive(t *testing.T) {
	g := several(t, compare.Policy{}, timed(150), flat(2, 100)).Gate
	if g.Passed || g.Inconclusive || len(g.Reasons) != 2 {
		t.Errorf("%+v", g)
	}
	lenient := compare.Policy{FailOn: []compare.Verdict{compare.Worse}}
	if g := several(t, lenient, timed(80, 170, 120), flat(2, 100)).Gate; !g.Passed || !g.Inconclusive {
		t.Errorf("without unmeasured in FailOn: %+v", g)
	}
}

func TestBound(t *testing.T) {
	p := compare.Policy{Accept: []compare.Acceptance{{Selector: compare.Selector{Name: "A"}, Reason: "x"}}}
	if b := several(t, p, timed(150), timed(101), timed(50)).Gate.Bound; b == nil || math.Abs(*b-0.01) > 1e-9 {
		t.Errorf("beside an accepted slowdown: %v", b)
	}
	if b := several(t, compare.Policy{}, timed(50)).Gate.Bound; b == nil || *b != 0 {
		t.Errorf("of a gain: %v", b)
	}
	_, g := judge(t, compare.Policy{}, measured(metric("rows/s", 1000)), measured(metric("rows/s", 990)))
	if g.Bound == nil || math.Abs(*g.Bound-0.01) > 1e-9 {
		t.Errorf("of a rate: %v", g.Bound)
	}
}

func TestJudgingAgainWithAnotherTolerance(t *testing.T) {
	a := several(t, compare.Policy{}, timed(80, 170, 120))
	again, err := compare.Policy{Tolerance: 0.5}.Apply(&compare.Comparison{Design: a.Design, Cases: a.Cases})
	if err != nil || a.Cases[0].Unproved != "time" || again.Cases[0].Unproved != "" || !again.Gate.Passed {
		t.Errorf("%v: %+v, then %+v", err, a.Gate, again.Gate)
	}
}

func TestSecondsToConclude(t *testing.T) {
	// Two rounds took 6 s, and six more are wanted.
	if s := several(t, compare.Policy{}, flat(2, 100), timed(100)).Summary; s.SecondsToConclude != 18 {
		t.Errorf("%+v", s)
	}
}

func TestLightCaseAsksForNoBudget(t *testing.T) {
	head := timed(96, 104)
	head.Method.Light = true
	a := several(t, compare.Policy{}, head)
	c := a.Cases[0]
	if c.Verdict != compare.Unsure || !strings.Contains(c.Reason, "setup") || a.Summary.SecondsNeeded != 0 {
		t.Errorf("%s (%s), %+v", c.Verdict, c.Reason, a.Summary)
	}
	_, standing := assess(t, timed(100), timed(96, 104))
	if standing != (compare.Standing{Undecided: true, Bounded: true}) {
		t.Errorf("%+v", standing)
	}
}

func TestUnaffectedCaseKeepsItsReason(t *testing.T) {
	side := measured()
	side.Status, side.Message = report.Unaffected, report.NotExecuted
	if c, gate := judge(t, compare.Policy{}, side, side); c.Reason != report.NotExecuted || !gate.Passed {
		t.Errorf("%q, %+v", c.Reason, gate)
	}
}
