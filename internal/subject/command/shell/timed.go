package shell

import (
	"context"
	"errors"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// A round of a quick command repeats it for about roundLength.
	roundLength = 60 * time.Millisecond
	mostRepeats = 16
	// checkEvery is how many same-CPU rounds there are to one of plain runs.
	checkEvery = 5
)

// A pair is one run of each side.
type pair [2]proc.Usage

// A timed series measures the command itself. It begins with plain runs, one
// side after the other, and goes over to one CPU if those show that it may.
type timed struct {
	common
	warm *pair
	// complaints are what the first runs wrote to standard error.
	complaints [2]string
	// plain and pinned hold the rounds of each kind.
	plain, pinned [][]pair
	// method is empty while it is open, and reason says why it is not SameCPU.
	method, reason string
	decided        bool
}

func (t *timed) count() (done, total int) {
	if t.decided || t.broken() && t.warm != nil {
		return 1, 1
	}
	return 0, 1
}

func (t *timed) round(ctx context.Context) (err error) {
	defer t.charge(t.machine.elapsed())
	if t.warm == nil {
		// The first run fills caches, and may do work that no other does.
		p, err := t.alone(ctx, true)
		if t.warm = &p; err != nil {
			t.warm = nil
		}
		if t.Method != "" || len(t.opts.Cores) == 0 {
			t.method = measure.Alternating
		}
		return err
	}
	_, pending := t.review()
	together := t.method == measure.SameCPU && len(t.pinned) < checkEvery*(len(t.plain)-leastChecks+1) && (!pending || len(t.pinned) < len(t.plain))
	var round []pair
	for range t.repeats() {
		var p pair
		if together {
			p, err = t.machine.together(ctx, t.Sides, t.order())
		} else {
			p, err = t.alone(ctx, false)
		}
		if _, failed := errors.AsType[*engine.Failure](err); failed {
			t.alternate("it failed beside the other side, on one CPU")
			return nil
		} else if errors.Is(err, errors.ErrUnsupported) {
			t.alternate("it cannot be pinned to a CPU here")
			return nil
		} else if err != nil || t.broken() {
			return err
		}
		round = append(round, p)
	}
	if together {
		t.pinned = append(t.pinned, round)
	} else {
		t.plain = append(t.plain, round)
	}
	t.decide()
	return nil
}

// repeats is even or 1, so that a round favours neither order.
func (t *timed) repeats() int {
	n := int(min(mostRepeats, roundLength/max(1, t.warm[base].Wall+t.warm[head].Wall)))
	return max(1, n-n%2)
}

func (t *timed) alone(ctx context.Context, first bool) (p pair, err error) {
	for _, side := range t.order() {
		if t.failures[side] != "" {
			continue
		}
		if first {
			p[side], t.complaints[side], err = t.machine.warmUp(ctx, t.Sides[side])
		} else {
			p[side], err = t.machine.alone(ctx, t.Sides[side])
		}
		if failure, ok := errors.AsType[*engine.Failure](err); ok {
			p[side], t.failures[side] = proc.Usage{}, failure.Message
		} else if err != nil {
			return p, err
		}
	}
	return p, nil
}

func (t *timed) alternate(reason string) {
	// Plain runs that were picked for contradicting the pinned ones are no fair sample.
	if len(t.pinned) > 0 {
		t.plain = nil
	}
	t.method, t.reason, t.pinned = measure.Alternating, reason, nil
}

func (t *timed) decide() {
	objection, pending := t.review()
	switch {
	case objection != "":
		t.alternate(objection)
	case t.method == "" && !pending:
		t.method = measure.SameCPU
	}
	if rounds, _ := t.rounds(); t.method != "" && !pending && len(rounds) > 0 && due(len(rounds)) {
		cases := t.cases("")
		undecided, _ := t.opts.Undecided(cases[base][0], cases[head][0])
		// Rounds that decided a case before its method was known have not been looked at since.
		t.decided = !undecided && (t.method == measure.Alternating || len(t.pinned) > 0)
	}
}

// rounds are those that count.
func (t *timed) rounds() (rounds [][]pair, pinned bool) {
	if len(t.pinned) > 0 {
		return t.pinned, true
	}
	return t.plain, false
}

func (t *timed) ran(side int) bool {
	return t.Sides[side].Ran || t.warm != nil && t.warm[side].Wall > 0
}

func (t *timed) breakdown() Breakdown {
	return Breakdown{Pair: t.Pair, Failures: t.failures, Ran: [2]bool{t.ran(base), t.ran(head)}}
}

func (t *timed) cases(unreached string) (cases [2][]report.Case) {
	rounds, pinned := t.rounds()
	method := report.Method{Name: measure.Alternating, Reason: t.reason, ErrorShare: t.share, Seconds: t.spent.Round(time.Millisecond).Seconds()}
	if pinned {
		if method.Name = measure.SameCPU; t.doubtful() {
			method.Doubt = "out of time before plain runs had confirmed same-CPU pairing"
		}
	}
	for side := range cases {
		c := report.Case{Identity: t.Identity, Status: report.Measured, Method: method}
		switch {
		case t.failures[side] != "":
			t.fail(&c, side, t.ran(side))
		case len(rounds) > 0:
			c.Metrics = t.metrics(side, rounds, pinned)
		case t.warm != nil && t.broken():
			c.Metrics = t.metrics(side, [][]pair{{*t.warm}}, false)
		default:
			c.Status, c.Message = report.Unmeasured, unreached
		}
		// A pipeline whose first part fails ends well, and soon.
		if t.complaints[side] != "" && t.complaints[1-side] == "" && !t.broken() {
			c.Notes = []string{"only " + sideNames[side] + " wrote to standard error:" + t.complaints[side]}
		}
		cases[side] = []report.Case{c}
	}
	return cases
}

func (t *timed) metrics(side int, rounds [][]pair, pinned bool) []report.Metric {
	wall := report.Metric{Name: units.Name(units.Time), Unit: units.Time, Direction: report.Lower}
	cpu := report.Metric{Name: "cpu time", Unit: units.CPUTime, Direction: report.None, Role: report.Secondary}
	peak := report.Metric{Name: "peak memory", Unit: units.Peak, Direction: report.Lower, Role: report.Secondary}
	if pinned {
		wall.Scale = t.scale()
		for _, p := range flatten(t.plain) {
			wall.Plain = append(wall.Plain, float64(p[side].Wall))
		}
	}
	for i, round := range rounds {
		for _, p := range round {
			add := func(m *report.Metric, value float64) {
				if value > 0 {
					m.Samples.Add(report.Sample{Value: value, Round: uint32(i + 1), Process: uint32(m.Samples.Len() + 1)})
				}
			}
			if pinned {
				add(&wall, float64(p[side].CPU)*wall.Scale)
			} else {
				add(&wall, float64(p[side].Wall))
			}
			add(&cpu, float64(p[side].CPU))
			add(&peak, float64(p[side].Peak))
		}
	}
	metrics := []report.Metric{wall}
	for _, m := range []report.Metric{cpu, peak} {
		if m.Samples.Len() > 0 {
			metrics = append(metrics, m)
		}
	}
	return metrics
}
