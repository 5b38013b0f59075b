package engine

// This file is the guard: it decides whether a method would show what a plain run does.
// A loop's samples are watched as they are taken, and vouch.go holds them against long ones.
// A Program cannot be watched while it shares a CPU, so it has plain runs, its checks, in between.

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// GuardLimits are the parts of its time that a case may wait, and that other threads may work, while
// it shares a CPU. A subject sets one only if its runtime, or its view of it, makes the default useless.
type GuardLimits struct{ Waiting, Helped float64 }

const (
	// usualLimit is the default of both GuardLimits. More could hide a change of the threshold's size.
	usualLimit = 0.03
	// With several threads, short waits are those for a wake-up, and belong to the work.
	threadsWaitingLimit = 0.15
	// leastSign is the least time that counts as a sign. Less may be a single odd turn.
	leastSign = 1500 * time.Microsecond
	// skewLimit is how far background work may bend a log ratio, unless that is little of the change.
	skewLimit = 0.02
)

func (u *Use) add(more Use) {
	u.Seen += more.Seen
	u.Helped += more.Helped
	u.Waiting += more.Waiting
	u.Background += more.Background
}

// excusing leaves out up to so much waiting. A wait that comes once a call, as a
// server's shutdown does, is little of a plain run however much it is of a short sample.
func (u Use) excusing(wait time.Duration) Use {
	wait = min(wait, u.Waiting)
	u.Seen -= wait
	u.Waiting -= wait
	return u
}

func (u Use) exceeds(part time.Duration, limit float64) bool {
	return part >= leastSign && float64(part) > limit*float64(u.Seen)
}

// An objection says why a method would mislead, and which is the tightest that would not.
type objection struct {
	next   report.MethodName
	reason string
}

// These reasons are shown to users. They rest on a few samples, and a side that just misses a limit
// may do the same as the other. So they name no side, or they would be read as a fact about the change.
const (
	seemsToWait     = "it seemed to wait, as for sleep, I/O or a lock"
	seemsThreaded   = "it seemed to use several threads"
	seemsCollecting = "the garbage collector's work seemed to differ, and a plain run has that on other cores"
	seemsUneven     = "one side seemed to wait more than the other"
	seemsCrowded    = "it seemed to run at another speed beside the other side than alone"
	seemsBent       = "runs by themselves seemed to contradict those that shared a CPU"
)

// objectToUse looks at what the sides' timed work has consisted of so far.
func objectToUse(m report.MethodName, use [2]Use, limits GuardLimits) *objection {
	waits := func(limit float64) bool {
		return slices.ContainsFunc(use[:], func(u Use) bool { return u.exceeds(u.Waiting, limit) })
	}
	helpedLimit := cmp.Or(limits.Helped, usualLimit)
	helped := slices.ContainsFunc(use[:], func(u Use) bool { return u.exceeds(u.Helped, helpedLimit) })
	switch {
	case m != report.SameCPU && m != report.AllCPUs:
	case waits(threadsWaitingLimit):
		// A device or a server would go on with one side's work during the other's turn.
		return &objection{report.Alternating, seemsToWait}
	case m == report.AllCPUs:
	case helped:
		return &objection{report.AllCPUs, seemsThreaded}
	case waits(cmp.Or(limits.Waiting, usualLimit)):
		return &objection{report.Alternating, seemsToWait}
	}
	return nil
}

// objectToBackground looks at a long pair. On one CPU the runtime's background
// work is on the benchmark's clock, while a plain run has most of it on other
// cores. That matters if the ratio would be another without it.
func objectToBackground(m report.MethodName, p pair) *objection {
	if m != report.SameCPU {
		return nil
	}
	foreground := func(o Observation) float64 {
		return max(0.05, 1-float64(o.Use.Background)/float64(max(1, o.Use.Seen, o.Timed)))
	}
	skew := math.Log(foreground(p.sides[Head]) / foreground(p.sides[Base]))
	// The shares are sampled once a turn, so the larger they are, the more they differ by chance.
	chance := (1 - max(foreground(p.sides[Base]), foreground(p.sides[Head]))) / 3
	if math.Abs(skew) <= max(skewLimit, chance, math.Abs(p.logRatio())/4) {
		return nil
	}
	return &objection{report.AllCPUs, seemsCollecting}
}

const (
	// checkEvery is how many rounds on one CPU there are to one check.
	checkEvery = 5
	// costlyCheck is the length of a call from which its plain runs are steadier, and too dear to take many of.
	costlyCheck = time.Second
	// crowdedLimit is the log ratio by which a side's speed in the pair may differ from that alone: a quarter.
	crowdedLimit = 0.22
	// unevenLimit is by how much of their time the sides' waits may differ where only CPU time is measured.
	// It is half of the usual threshold.
	unevenLimit = 0.01
	// certainP is the p-value from which odd checks are taken for a fact.
	certainP = 0.01
)

// checkCounts returns how many checks a program gets before it shares a CPU, and at most while they look odd.
func (p *program) checkCounts() (least, most int) {
	if p.Length >= costlyCheck {
		return 2, leastRounds - 1
	}
	return 3, 2 * leastRounds
}

// sharesCPUNext reports whether the next round of a program's case is on one CPU.
func (c *caseState) sharesCPUNext() bool {
	s := &c.series
	least, _ := c.benchmark.program.checkCounts()
	shared, plain := len(s.rounds), len(s.checks)
	if s.method != report.SameCPU || shared >= checkEvery*(plain-least+1) {
		return false
	}
	return !s.odd || shared > 0 && shared < plain
}

// leaveSameCPU lets a program's sides take turns from now on.
func (c *caseState) leaveSameCPU(reason string) {
	old := c.series
	c.restart(report.Alternating, reason, false)
	// Checks that were picked for contradicting rounds on one CPU are no fair sample. Others are.
	if len(old.rounds) == 0 {
		c.series.rounds = old.checks
	}
}

// A sign is something odd in a program's checks.
type sign struct {
	reason  string
	certain bool
}

// review leaves the shared CPU if a case's checks speak against it. One plain run is far
// off on a noisy machine, so a sign asks for more checks, and counts only if it stays.
func (c *caseState) review() {
	least, most := c.benchmark.program.checkCounts()
	if c.series.method != report.SameCPU || len(c.series.checks) < least {
		return
	}
	signs := c.signs()
	c.series.odd = len(signs) > 0
	for _, s := range signs {
		if s.certain || len(c.series.checks) >= most {
			c.leaveSameCPU(s.reason)
			return
		}
	}
}

func (c *caseState) signs() (signs []sign) {
	least, most := c.benchmark.program.checkCounts()
	checks, rounds := c.series.checks, c.series.rounds
	if o := objectToUse(report.SameCPU, totalUse(checks, len(checks) >= most), c.Guard); o != nil {
		// A busy machine can add a short wait to several runs in a row.
		gross := GuardLimits{Waiting: threadsWaitingLimit, Helped: c.Guard.Helped}
		passes := func(p pair) bool { return objectToUse(report.SameCPU, p.use(), gross) == nil }
		signs = append(signs, sign{o.reason, len(checks) > least && !slices.ContainsFunc(pairsOf(checks), passes)})
	}
	weigh := func(limit float64, reason string, value func(pair) float64) {
		values := each(checks, value)
		if median := stats.Median(values); math.Abs(median) > limit {
			signs = append(signs, sign{reason, stats.NewShift(values).P(math.Copysign(limit/2, median)) < certainP})
		}
	}
	if c.benchmark.program.CPUTime {
		waits := func(o Observation) float64 { return float64(o.Use.Waiting) / float64(max(1, o.Use.Seen)) }
		weigh(unevenLimit, seemsUneven, func(p pair) float64 {
			return waits(p.sides[Head]) - waits(p.sides[Base])
		})
	}
	if len(rounds) < least {
		return signs
	}
	for side := range c.sides {
		cost := func(p pair) float64 { return math.Log(p.sides[side].cost) }
		level := stats.Median(each(rounds, cost))
		weigh(crowdedLimit, seemsCrowded, func(p pair) float64 { return cost(p) - level })
	}
	change := stats.Median(each(rounds, pair.logRatio))
	weigh(grossGap, seemsBent, func(p pair) float64 { return p.logRatio() - change })
	return signs
}

// totalUse adds up each side's plain runs. The machine's stalls look like waits, and only many runs tell the two
// apart: trimmed leaves out the quarter that waited most, since a wait that comes more often is the program's own.
func totalUse(checks []round, trimmed bool) (use [2]Use) {
	pairs := pairsOf(checks)
	count := len(pairs)
	if trimmed {
		count -= count / 4
	}
	for side := range use {
		slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.use()[side].Waiting, b.use()[side].Waiting) })
		for _, p := range pairs[:count] {
			use[side].add(p.use()[side])
		}
	}
	return use
}
