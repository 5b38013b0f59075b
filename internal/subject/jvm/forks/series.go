package forks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/report"
)

// laterShare of a case's error rate is held back for a new start, with a longer warm-up or another method.
const laterShare = 0.25

// A series is a case's forks.
type series struct {
	Case
	opts    *Options
	machine machine
	share   float64
	// first is the side that goes first next time.
	first int

	shape shape
	// declared says that the warm-up is the user's, and ownMeasurement that the measurement is the author's.
	declared, ownMeasurement bool
	// pilots has the number of iterations of each side's next pilot fork, or 0.
	pilots [2]int

	// apart says that the sides may not share a CPU, and reason why.
	apart  bool
	reason string

	// taken counts all rounds. The tracks and gains are those since the last of the restarts.
	taken, restarts  int
	plain, pinned    track
	gains            [2][]float64
	spent, lastRound time.Duration
	// failures has the reason why a side gives no more results, and ran says that it has given some.
	failures      [2]string
	ran           [2]bool
	notes         []string
	done, suspect bool
}

// A track is the rounds of one method.
type track struct {
	rounds  int
	metrics [2][]report.Metric
	checks  [][2]check
}

func (s *series) restart() {
	s.restarts++
	s.plain, s.pinned, s.gains = track{}, track{}, [2][]float64{}
}

// order lists the sides that can run. It changes with every call, which cancels a steady drift.
func (s *series) order() []int {
	s.first = 1 - s.first
	return slices.DeleteFunc([]int{s.first, 1 - s.first}, func(side int) bool { return !s.runs(side) })
}

func (s *series) runs(side int) bool { return s.Sides[side] != nil && s.failures[side] == "" }
func (s *series) compares() bool     { return s.runs(base) && s.runs(head) }

func (s *series) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// stepLength is the least that the next step takes.
func (s *series) stepLength() (length time.Duration) {
	for side := range s.Sides {
		if s.runs(side) && s.piloting() {
			length += s.pilotShape(side).length(s.Mode)
		} else if s.runs(side) {
			length += s.shape.length(s.Mode)
		}
	}
	return length
}

// needs estimates the time until a verdict is possible, or else that of one more round.
func (s *series) needs() (total time.Duration) {
	if s.piloting() {
		total = s.stepLength() + 2*startUp
	}
	fork := s.shape.length(s.Mode) + startUp
	if !s.compares() {
		return total + fork
	}
	return total + time.Duration(max(1, leastRounds-max(s.plain.rounds, s.pinned.rounds)))*cmp.Or(s.lastRound, 2*fork)
}

// step takes the pilot forks, or a round. Its error is tare's own, never a benchmark's.
func (s *series) step(ctx context.Context) (err error) {
	began := s.machine.elapsed()
	if s.piloting() {
		err = s.pilot(ctx)
		for side := range s.pilots {
			if !s.runs(side) {
				s.pilots[side] = 0
			}
		}
	} else {
		err = s.round(ctx)
	}
	s.spent += s.machine.elapsed() - began
	// A side by itself needs one fork for its figures, and none once head has failed.
	if err == nil && !s.compares() {
		s.done = s.plain.rounds > 0 || s.failures[head] != "" || !s.runs(head) && !s.runs(base) || s.failures[base] != "" && s.ran[base]
	}
	return err
}

// fork returns nil for one that failed.
func (s *series) fork(ctx context.Context, side int, shape shape) (*result, error) {
	r, err := s.machine.fork(ctx, s.Case, side, shape)
	if failure, ok := errors.AsType[*engine.Failure](err); ok {
		s.failures[side] = failure.Message
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.ran[side] = true
	return &r, nil
}

// forks takes a round by the method that is due. A side that failed has nil.
func (s *series) forks(ctx context.Context) (results [2]*result, t *track, err error) {
	if _, pending := s.review(); !s.apart && s.compares() && !pending && s.pinned.rounds < checkEvery*(s.plain.rounds-leastChecks+1) {
		both, err := s.machine.together(ctx, s.Case, s.order(), s.shape)
		if !errors.Is(err, errApart) || ctx.Err() != nil {
			return [2]*result{&both[base], &both[head]}, &s.pinned, err
		}
		s.alternate(err.Error())
	}
	for _, side := range s.order() {
		if results[side], err = s.fork(ctx, side, s.shape); err != nil {
			break
		}
	}
	return results, &s.plain, err
}

func (s *series) round(ctx context.Context) error {
	began := s.machine.elapsed()
	results, t, err := s.forks(ctx)
	if err != nil {
		return err
	}
	s.taken, t.rounds, s.lastRound = s.taken+1, t.rounds+1, s.machine.elapsed()-began
	for side, r := range results {
		if r != nil {
			s.add(t, side, *r)
		}
	}
	if !s.compares() || s.rewarm() {
		return nil
	}
	// JMH's reader names the threads as the method. A group has as many as its members ask for.
	if before, after := results[base].Method.Name, results[head].Method.Name; before != after {
		s.note(fmt.Sprintf("base ran with %s and head with %s, so a difference need not come from the code under test", before, after))
	}
	if !s.apart {
		t.checks = append(t.checks, [2]check{checkOf(*results[base]), checkOf(*results[head])})
		if objection, _ := s.review(); objection != "" {
			s.alternate(objection)
		}
	}
	if s.sameCPU() || s.apart && s.plain.rounds > 0 {
		undecided, suspect := s.opts.Undecided(s.report(base, ""), s.report(head, ""))
		s.done, s.suspect = !undecided, suspect
	}
	return nil
}

// sameCPU reports whether the pinned rounds are those that count.
func (s *series) sameCPU() bool {
	_, pending := s.review()
	return s.pinned.rounds > 0 && !pending
}

// add takes a fork as one sample: the mean of its iterations. A median would lose the collections that come in only a few of them.
func (s *series) add(t *track, side int, fork result) {
	s.gains[side] = append(s.gains[side], gain(fork.Case))
	for i, m := range fork.Metrics {
		sample := report.Sample{Value: stat.Mean(perIteration(m), nil), Process: uint32(t.rounds)}
		if s.compares() {
			sample.Round = uint32(t.rounds)
		}
		if i == 0 && t == &s.pinned && m.Direction == report.Higher {
			sample.Value /= fork.own()
		} else if i == 0 && t == &s.pinned {
			sample.Value *= fork.own()
		}
		at := indexOf(t.metrics[side], m.Name)
		if at < 0 {
			m.Samples, m.Summary, m.Stats = report.Samples{}, nil, nil
			at, t.metrics[side] = len(t.metrics[side]), append(t.metrics[side], m)
		}
		t.metrics[side][at].Samples.Add(sample)
	}
}

func indexOf(metrics []report.Metric, name string) int {
	return slices.IndexFunc(metrics, func(m report.Metric) bool { return m.Name == name })
}

// report gives unreached as the cause where there are no rounds.
func (s *series) report(side int, unreached string) report.Case {
	c := report.Case{Identity: s.Identity, Source: s.Group + "." + s.Name, Status: report.Measured, Notes: slices.Clone(s.notes)}
	c.Params = maps.Clone(c.Params)
	switch failure := s.failures[side]; {
	case failure != "" && side == base && s.ran[base]:
		// Taken as simply broken, it would let a slower head pass as added.
		c.Status, c.Message = report.Unmeasured, "base ran at first, but then failed: "+failure
	case failure != "":
		c.Status, c.Message = report.Failed, failure
	case s.plain.rounds == 0 && s.failures[base] != "" && s.ran[base]:
		c.Status, c.Message = report.Unmeasured, "base ran at first, but then failed: "+s.failures[base]
	case s.plain.rounds == 0:
		c.Status, c.Message = report.Unmeasured, unreached
	case s.sameCPU():
		// Rates and counts that are not judged would show the shared CPU, so they come from the plain rounds.
		c.Metrics = slices.Clone(s.pinned.metrics[side])
		for _, m := range s.plain.metrics[side] {
			if m.Direction == report.None {
				c.Metrics = append(c.Metrics, m)
			}
		}
	default:
		c.Metrics = s.plain.metrics[side]
	}
	if trend := s.trend(side); trend > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s still got %.0f%% faster within a fork; set a longer warm-up with @Warmup or --jmh", sideNames[side], 100*math.Expm1(trend)))
	} else if trend < 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("%s got %.0f%% slower within a fork, so its figures depend on how long it runs", sideNames[side], 100*math.Expm1(-trend)))
	}
	if s.plain.rounds > 0 {
		c.Method = s.method()
	}
	return c
}

func (s *series) method() report.Method {
	m := report.Method{Name: cmp.Or(s.Method, measure.Alternating), ErrorShare: s.share, Seconds: s.spent.Round(time.Millisecond).Seconds()}
	source, starts := "which is declared", s.restarts
	if !s.declared {
		source = "which tare found"
	}
	m.Reason = fmt.Sprintf("a fork measured %s, %s", s.shape.describe(s.Mode), source)
	switch {
	case s.sameCPU():
		m.Name = measure.SameCPU
	case s.pinned.rounds > 0:
		m.Reason, starts = "out of time before plain forks had confirmed same-CPU pairing; "+m.Reason, starts+1
	case s.reason != "":
		m.Reason = s.reason + "; " + m.Reason
	}
	// Each new start is another chance of a false alarm. These shares add up to the case's.
	m.ErrorShare *= (1 - laterShare) * math.Pow(laterShare, float64(starts))
	return m
}
