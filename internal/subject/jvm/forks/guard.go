package forks

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/jmh"
)

const (
	// A case gets leastChecks plain rounds, one more for each checkEvery on one CPU, and up to mostChecks while they look odd.
	leastChecks, checkEvery, mostChecks = 2, 5, 7
	// waitLimit and othersLimit bound, as parts of the benchmark thread's CPU time, its waits and the work of other threads.
	waitLimit, othersLimit = 0.1, 0.2
	// crowdedLimit is how much slower or faster a side may run in the pair than
	// alone, and disagreeLimit how far the plain rounds' ratio may be from the paired one.
	crowdedLimit, disagreeLimit = 1.25, 1.15
	// leastOperations must fit into an iteration, or the two sides' iterations drift apart.
	leastOperations = 20
)

var errApart = errors.New("its forks failed side by side, or could not be held and pinned")

// A check is what the guards keep of a fork.
type check struct {
	usage
	// cost is the logarithm of an operation's nanoseconds, less its waits for a CPU.
	cost float64
}

func checkOf(r result) check {
	return check{r.usage, math.Log(stat.Mean(costsOf(r.Case), nil) * r.own())}
}

// barrier says what in its declaration keeps a case from sharing a CPU.
func (s *series) barrier() string {
	for _, b := range s.Sides {
		switch {
		case b == nil:
		case s.Mode != "thrpt" && s.Mode != "avgt":
			return "it times single calls"
		case b.Grouped || b.Settings.Threads != 1:
			return "it has several threads"
		case slices.ContainsFunc(b.Fixtures, func(f jmh.Fixture) bool { return f.Level != "Trial" }):
			return "it has fixtures between iterations or calls"
		}
	}
	// The benchmark's thread starts with the first iteration.
	if s.shape.warmup.Count == 0 {
		return "it has no warm-up"
	} else if s.shape.measurement.Count < 2 || s.shape.measurement.Time < iteration/4 {
		return "its measurement is too short to share a CPU"
	}
	for _, flag := range s.opts.Flags {
		if name := flagName(flag); name == "gc" || name == "prof" && flag[len(flag)-1] != "gc" {
			return "--jmh has -" + name
		}
	}
	return ""
}

// review says why time on a shared CPU does not stand for the case's own, or whether it is too early to say.
func (s *series) review() (objection string, pending bool) {
	plain, pinned := s.plain.checks, s.pinned.checks
	if slices.ContainsFunc(plain, func(c [2]check) bool { return c[base].wall == 0 || c[head].wall == 0 }) {
		return "its thread could not be watched", false
	} else if len(plain) < leastChecks {
		return "", true
	}
	each := func(rounds [][2]check, value func([2]check) float64) (values []float64) {
		for _, round := range rounds {
			values = append(values, value(round))
		}
		return values
	}
	// One fork is far off on a noisy machine, so an odd median asks for more, and only one that stays is an objection.
	weigh := func(limit float64, what string, value func([2]check) float64) {
		if odd := math.Abs(stats.Median(each(plain, value))) > limit; odd && len(plain) < mostChecks {
			pending = true
		} else if odd && objection == "" {
			objection = what
		}
	}
	for side, name := range sideNames {
		weigh(othersLimit, name+" works on several threads", func(c [2]check) float64 { return float64(c[side].others) / float64(c[side].ran) })
		weigh(waitLimit, name+" waits (sleep, I/O, a lock or the collector)", func(c [2]check) float64 {
			return float64(max(0, c[side].wall-c[side].queued-c[side].ran)) / float64(c[side].ran)
		})
		weigh(1, "an operation is too long to share a CPU", func(c [2]check) float64 {
			return leastOperations * math.Exp(c[side].cost) * float64(s.Sides[side].Settings.OperationsPerInvocation) / float64(s.shape.measurement.Time)
		})
	}
	if len(pinned) < leastChecks {
		return objection, pending
	}
	for side, name := range sideNames {
		level := stats.Median(each(pinned, func(c [2]check) float64 { return c[side].cost }))
		weigh(math.Log(crowdedLimit), name+" runs at another speed beside the other side than alone (a large working set?)", func(c [2]check) float64 { return c[side].cost - level })
	}
	ratio := func(c [2]check) float64 { return c[head].cost - c[base].cost }
	change := stats.Median(each(pinned, ratio))
	weigh(math.Log(disagreeLimit), "plain forks contradicted same-CPU pairing", func(c [2]check) float64 { return ratio(c) - change })
	return objection, pending
}

// alternate gives up sharing a CPU.
func (s *series) alternate(reason string) {
	// Plain rounds that were picked for contradicting the pinned ones are no fair sample.
	if s.pinned.rounds > 0 {
		s.restart()
	}
	s.apart, s.reason = true, reason
}
