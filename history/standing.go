package history

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/report"
)

// A State says how a series is now, against what it was.
type State string

// The states, with the one that needs attention most first.
const (
	// Worse is worse than at its best level.
	Worse State = "worse"
	// Provisional is worse only by a step that too few points have followed.
	Provisional State = "provisional"
	// Moved has left its first level, and has no direction.
	Moved State = "moved"
	// Acknowledged is worse only by steps and drifts that were acknowledged.
	Acknowledged State = "acknowledged"
	// Better is at its best level, and that is better than its first.
	Better State = "better"
	// Recovered was worse, and is back at its first level.
	Recovered State = "recovered"
	// Steady is at its first level, and was never worse.
	Steady State = "steady"
	// Short has too few points to show a step.
	Short State = "short"
	// Ended has no point in the last 12 commits or more, and that is over twice its longest gap before.
	Ended State = "ended"
)

// States returns all states, with the one that needs attention most first.
func States() []State {
	return []State{Worse, Provisional, Moved, Acknowledged, Better, Recovered, Steady, Short, Ended}
}

// IsLoss reports whether a series in this state is worse than it was, whether or not that is sure or known.
func (s State) IsLoss() bool { return s == Worse || s == Provisional || s == Acknowledged }

// A Standing is what all of a series' steps and drifts come to.
type Standing struct {
	State State `json:"state"`
	// Net is nil if the series is steady or short. One that has ended keeps its last.
	Net *Net `json:"net,omitempty"`
}

// A Net compares a series' present level with its best if it is worse than that, and otherwise with its first.
type Net struct {
	// Change is (After − Before) / |Before|, and nil if Before is 0.
	Change *float64 `json:"change"`
	Before float64  `json:"before"`
	After  float64  `json:"after"`
	// From and To are those of the step or drift with which the series left the level Before.
	From string `json:"from"`
	To   string `json:"to"`
	// Start and End index the history's Commits, for From and To.
	Start int `json:"-"`
	End   int `json:"-"`
	// Gradual says that it left by a drift, and so from From on.
	Gradual bool `json:"-"`
	// Steps counts the steps since then that went the way of Change, and Drifted says that a drift did.
	Steps   int  `json:"steps"`
	Drifted bool `json:"drifted,omitempty"`
	// Worst is the Change at the worst level since then, if the series has come back from it.
	Worst *float64 `json:"worst,omitempty"`
	// Overall is the change from the first level, if the series is no worse than that: all it lost was a gain.
	Overall *float64 `json:"overall,omitempty"`
	// Rebased says that After is as if the machine, the method and the pin were still those of Before.
	Rebased bool `json:"rebased,omitempty"`
	// LessAcknowledged says that After leaves out steps or drifts that were acknowledged.
	LessAcknowledged bool `json:"less_acknowledged,omitempty"`
	// Provisional says that too few points have followed the latest step for After to be sure.
	Provisional bool `json:"provisional,omitempty"`
	// Pinned says that no step shows the change: Before is the pinned revision From, and To its first point.
	Pinned bool `json:"pinned,omitempty"`
}

// Size is the logarithm of the factor between the levels, so that half the rate is as large as twice the time.
func (n *Net) Size() float64 {
	switch {
	case n == nil:
		return 0
	case n.Change == nil:
		return math.Inf(1)
	case *n.Change <= -1:
		return math.MaxFloat64
	}
	return math.Abs(math.Log1p(*n.Change))
}

// relative is nil if before is 0.
func relative(before, after float64) *float64 {
	change := (after - before) / math.Abs(before)
	if math.IsInf(change, 0) || math.IsNaN(change) {
		return nil
	}
	return &change
}

// stand gives each series its standing, and marks the steps and drifts that were mended.
func stand(h *History, found []Findings, rules []rule, acks acknowledgements) {
	lines := newLineages(h)
	for i := range h.Series {
		s := &h.Series[i]
		c := course{moves: lines.moves(i, found, rules), direction: rules[i].direction}
		c.markMended()
		standing := c.standing()
		if !standing.State.IsLoss() {
			if net := s.lossToPin(h, found[i], rules[i], acks); net != nil {
				standing = Standing{Worse, net}
			}
		}
		if standing.Net == nil && len(s.Values) < steps.Fewest {
			standing.State = Short
		}
		if standing.Net != nil && len(c.moves) > 0 && c.moves[len(c.moves)-1].series != s {
			standing.Net.Rebased = true
		}
		if lines.ended[i] {
			standing.State = Ended
		}
		found[i].Standing = standing
	}
}

// A course is the moves of a series, the oldest first.
type course struct {
	moves     []move
	direction report.Direction
}

// An excuse picks the moves that do not count.
type excuse func(move) bool

func byMachine(m move) bool { return m.shift.Machine }

func (c course) standing() Standing {
	if c.direction == report.None {
		if net, changed := c.sinceFirst(); changed {
			return Standing{Moved, net}
		}
		return Standing{State: Steady}
	}
	// What undid an acknowledged step must not also make up for another.
	known := func(m move) bool { return byMachine(m) || m.acknowledged && c.worsens(m) && !m.shift.Mended }
	unsure := func(m move) bool { return known(m) || m.provisional && c.worsens(m) }
	if all := c.loss(byMachine); all != nil {
		open := c.loss(known)
		switch {
		case open == nil:
			return Standing{Acknowledged, all}
		case c.loss(unsure) == nil:
			return Standing{Provisional, open}
		}
		return Standing{Worse, open}
	}
	net, changed := c.sinceFirst()
	switch {
	case changed && c.isWorse(net.After, net.Before):
		return Standing{Better, net}
	case slices.ContainsFunc(c.moves, func(m move) bool { return m.shift.Verdict == "worse" }):
		return Standing{Recovered, net}
	}
	return Standing{State: Steady}
}

// isWorse reports whether going from one value to another is for the worse, by however little.
func (c course) isWorse(from, to float64) bool {
	return c.direction == report.Lower && to > from || c.direction == report.Higher && to < from
}

func (c course) worsens(m move) bool { return c.isWorse(m.before.value, m.after.value) }

// A hindsight is what came after a move, on the footing of its level before.
type hindsight struct {
	// now is the present level, and worst and best are the extremes since the move.
	now, worst, best level
	// ups and downs count the moves since, with the move itself.
	ups, downs tally
	// These say what was left out.
	rebased, lessAcknowledged bool
}

type tally struct{ steps, drifts int }

// carry puts what came later on the footing that held before a change that does not count.
func (h *hindsight) carry(from, to level) {
	h.now = h.now.carried(from, to)
	h.worst = h.worst.carried(from, to)
	h.best = h.best.carried(from, to)
}

// lookBack visits the moves that count, the latest first. Levels are compared directly where they can be,
// since a product of steps would add up the errors of all of them.
func (c course) lookBack(excused excuse, visit func(move, hindsight)) {
	if len(c.moves) == 0 {
		return
	}
	last := c.moves[len(c.moves)-1].after
	h := hindsight{now: last, worst: last, best: last}
	for i, m := range slices.Backward(c.moves) {
		if i+1 < len(c.moves) && !m.sharesFooting(c.moves[i+1]) {
			h.carry(c.moves[i+1].before, m.after)
			h.rebased = true
		}
		if c.isWorse(h.worst.value, m.after.value) {
			h.worst = m.after
		}
		if c.isWorse(m.after.value, h.best.value) {
			h.best = m.after
		}
		if excused(m) {
			h.carry(m.after, m.before)
			h.rebased = h.rebased || byMachine(m)
			h.lessAcknowledged = h.lessAcknowledged || !byMachine(m)
			continue
		}
		count := &h.downs
		if m.rises() {
			count = &h.ups
		}
		if m.drift {
			count.drifts++
		} else {
			count.steps++
		}
		visit(m, h)
	}
}

// differs reports whether the present level is another than that before a move.
// If all moves since went one way, the search for steps has already ruled out noise.
func (h hindsight) differs(m move) bool {
	if h.ups == (tally{}) || h.downs == (tally{}) {
		return m.limits.Reached(m.before.value, h.now.value)
	}
	return m.before.differs(h.now, m.limits)
}

// isMended reports whether the series came back from a move for the worse, at any time since.
func (c course) isMended(m move, h hindsight) bool {
	halfway := m.before.value/2 + m.after.value/2
	remains := c.isWorse(m.before.value, h.best.value) && m.before.differs(h.best, m.limits)
	return c.isWorse(h.best.value, halfway) && !remains
}

func (c course) markMended() {
	c.lookBack(byMachine, func(m move, h hindsight) {
		if m.shift.Verdict == "worse" && m.opens && c.isMended(m, h) {
			m.shift.Mended = true
		}
	})
}

// loss compares the present level with the best, and is nil unless it is worse.
func (c course) loss(excused excuse) (net *Net) {
	c.lookBack(excused, func(m move, h hindsight) {
		if !c.worsens(m) || !c.isWorse(m.before.value, h.now.value) || !h.differs(m) {
			return
		}
		// The series came back to this level, so the loss dates from when it left it again.
		if net != nil && c.isMended(m, h) {
			return
		}
		if older := c.net(m, h); net == nil || older.Size() > net.Size() {
			net = older
		}
	})
	if net == nil {
		return nil
	}
	first, changed := c.sinceFirst()
	isWorseThanAtFirst := changed && c.isWorse(first.Before, first.After)
	if first.Start < net.Start && !isWorseThanAtFirst {
		net.Overall = first.Change
	}
	return net
}

// sinceFirst compares the present level with the first. It is nil if no move counts.
func (c course) sinceFirst() (net *Net, changed bool) {
	c.lookBack(byMachine, func(m move, h hindsight) {
		net = c.net(m, h)
		changed = h.differs(m)
	})
	return net, changed
}

func (c course) net(m move, h hindsight) *Net {
	count := h.downs
	if h.now.value > m.before.value {
		count = h.ups
	}
	net := &Net{
		Change: relative(m.before.value, h.now.value), Before: m.before.value, After: h.now.value,
		From: m.shift.From, To: m.shift.To, Start: int(m.from), End: int(m.to), Gradual: m.drift,
		Steps: count.steps, Drifted: count.drifts > 0,
		Rebased: h.rebased, LessAcknowledged: h.lessAcknowledged,
		Provisional: c.moves[len(c.moves)-1].provisional,
	}
	if c.isWorse(m.before.value, h.worst.value) && h.now.differs(h.worst, m.limits) {
		net.Worst = relative(m.before.value, h.worst.value)
	}
	return net
}

// lossToPin finds ratios that are worse than their present pin, though no step shows when they became so.
func (s *Series) lossToPin(h *History, f Findings, r rule, acks acknowledgements) *Net {
	if !s.Ratio || len(s.Pins) == 0 {
		return nil
	}
	pin := s.Pins[len(s.Pins)-1]
	start := pin.Index
	for _, step := range f.Changes {
		start = max(start, step.Index)
	}
	if len(s.Values)-start < steps.Settled {
		return nil
	}
	// A pin that the history lacks is taken to be older than all of it.
	pinned, err := h.place(pin.Commit)
	if err != nil {
		pinned = -1
	}
	isKnown := func(a acknowledgement) bool { return int(a.at) > pinned && a.names.MatchString(s.Name) }
	if pinned >= int(s.At[start]) || slices.ContainsFunc(acks, isKnown) {
		return nil
	}
	now := typical(s.Values[max(start, len(s.Values)-nearPoints):])
	isWorse := course{direction: r.direction}.isWorse(1, now.value)
	if !isWorse || !(level{value: 1}).differs(now, s.limits(r.Limits, start)) {
		return nil
	}
	first := int(s.At[pin.Index])
	return &Net{
		Change: relative(1, now.value), Before: 1, After: now.value,
		From: pin.Commit, To: h.Commits[first].ID, Start: first, End: first, Pinned: true,
	}
}
