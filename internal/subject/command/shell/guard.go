package shell

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/stats"
)

const (
	// A command gets leastChecks rounds of plain runs, and up to mostChecks while they look odd.
	leastChecks, mostChecks = 3, 16
	// idleLimit is the part of its time that a command may wait, or gain from other CPUs.
	// The sides may differ in it by unevenLimit, since CPU time would not show that.
	idleLimit, unevenLimit = 0.05, 0.01
	// crowdedLimit is how much slower or faster a side may run in the pair than
	// alone, and disagreeLimit how far the plain runs' ratio may be from the paired one.
	crowdedLimit, disagreeLimit = 1.25, 1.15
)

func flatten(rounds [][]pair) []pair { return slices.Concat(rounds...) }

func each(pairs []pair, value func(pair) float64) []float64 {
	values := make([]float64, len(pairs))
	for i, p := range pairs {
		values[i] = value(p)
	}
	return values
}

// idle is the part of a plain run in which it neither ran nor waited for a CPU.
// It is below 0 if it ran on several.
func (p pair) idle(side int) float64 {
	u := p[side]
	if u.CPU > u.Wall {
		return float64(u.Wall-u.CPU) / float64(u.Wall)
	}
	return float64(max(0, u.Wall-u.Queued-u.CPU)) / float64(u.Wall)
}

func (p pair) cpuRatio() float64 { return math.Log(float64(p[head].CPU) / float64(p[base].CPU)) }

// review says why CPU time on one CPU does not stand for the command's wall
// time, or whether it is too early to say.
func (t *timed) review() (objection string, pending bool) {
	if t.method == measure.Alternating {
		return "", false
	} else if len(t.plain) < leastChecks {
		return "", true
	}
	plain, pinned := flatten(t.plain), flatten(t.pinned)
	// One run is far off on a noisy machine, so an odd median asks for more, and only one that stays is an objection.
	weigh := func(limit float64, what string, value func(pair) float64) {
		values := each(plain, value)
		switch median := stats.Median(values); {
		case objection != "" || !(math.Abs(median) > limit):
		case len(t.plain) >= mostChecks || stats.NewShift(values).P(math.Copysign(limit/2, median)) < 0.01:
			objection = what
		default:
			pending = true
		}
	}
	for side, name := range sideNames {
		idle := each(plain, func(p pair) float64 { return p.idle(side) })
		// A neighbour can hide that it uses several CPUs, but cannot fake it.
		if slices.Min(idle) < -idleLimit {
			return name + " runs on several CPUs", false
		}
		weigh(idleLimit, name+" waits (sleep, I/O, a lock or a child process)", func(p pair) float64 { return p.idle(side) })
		// A wait that comes now and then does not move the median.
		if waits := slices.DeleteFunc(idle, func(x float64) bool { return x < 4*idleLimit }); len(waits) >= 3 && len(waits) > len(plain)/4 && objection == "" {
			objection = name + " waits (sleep, I/O, a lock or a child process)"
		}
	}
	weigh(unevenLimit, "one side waits more than the other", func(p pair) float64 { return p.idle(head) - p.idle(base) })
	if len(pinned) < leastChecks {
		return objection, pending && objection == ""
	}
	for side, name := range sideNames {
		level := stats.Median(each(pinned, func(p pair) float64 { return float64(p[side].CPU) }))
		weigh(math.Log(crowdedLimit), name+" runs at another speed beside the other side than alone (a large working set?)",
			func(p pair) float64 { return math.Log(level / float64(p[side].CPU)) })
	}
	change := stats.Median(each(pinned, pair.cpuRatio))
	weigh(math.Log(disagreeLimit), "plain runs contradicted same-CPU pairing", func(p pair) float64 { return p.cpuRatio() - change })
	return objection, pending && objection == ""
}

// doubtful reports that the plain runs still look odd. A large change that they confirm stands.
func (t *timed) doubtful() bool {
	if _, pending := t.review(); !pending {
		return false
	}
	change := stats.Median(each(flatten(t.pinned), pair.cpuRatio))
	plain := stats.Median(each(flatten(t.plain), func(p pair) float64 { return math.Log(float64(p[head].Wall) / float64(p[base].Wall)) }))
	return math.Abs(change) <= 0.05 || plain/change <= 0.5
}

// scale brings pinned CPU times to the level of plain runs, less their waits for a CPU.
func (t *timed) scale() float64 {
	plain := each(flatten(t.plain), func(p pair) float64 {
		return float64(max(p[base].CPU, p[base].Wall-p[base].Queued) + max(p[head].CPU, p[head].Wall-p[head].Queued))
	})
	return stats.Median(plain) / stats.Median(each(flatten(t.pinned), func(p pair) float64 { return float64(p[base].CPU + p[head].CPU) }))
}
