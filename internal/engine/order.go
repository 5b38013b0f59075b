package engine

import (
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
)

// An urgency ranks the kinds of work, the most urgent first.
type urgency int

const (
	// followUp is a large early effect, which a few more rounds can prove.
	followUp urgency = iota
	// firstLook is screening, listing and a case's first round. The nearest to the change goes first.
	firstLook
	// needed is all else that a pass depends on. What has had the least time goes
	// first, so that no slow benchmark starves the others.
	needed
	// polish is work that no pass depends on: it turns a case that is bounded into one that is decided, or precise.
	polish
	none
)

const (
	// quickFollowUp is the most that a case may take ahead of all others.
	quickFollowUp = 15 * time.Second
	// suspectsWeight is how many times the others' time a case gets that may be worse.
	suspectsWeight = 4
)

// A candidate is an action that could start now.
type candidate struct {
	urgency urgency
	// claim is the time that its benchmark or case will have had when it is done.
	claim     time.Duration
	exclusive bool
	// doubled says that its case has a round under way already.
	doubled bool
	start   func() *action
}

func (c *candidate) before(other *candidate) bool {
	switch {
	case other == nil:
		return true
	case c.doubled != other.doubled && c.urgency != followUp && other.urgency != followUp:
		// A second round at once may prove wasted.
		return other.doubled
	case c.urgency != other.urgency:
		return c.urgency < other.urgency
	}
	// Candidates come in the order of nearness, so a tie keeps the earlier one.
	return c.urgency != firstLook && c.claim < other.claim
}

// choose returns the best action to start, or nil. Each change between actions that
// share the machine and actions that need all of it leaves a lane idle for a while,
// so the kind that ran last goes on unless the other is clearly more urgent.
func (r *run) choose(wasExclusive bool) *candidate {
	var same, other *candidate
	for c := range r.candidates {
		if c.exclusive == wasExclusive && c.before(same) {
			same = c
		} else if c.exclusive != wasExclusive && c.before(other) {
			other = c
		}
	}
	switch {
	case same == nil:
		return other
	case other == nil || same.before(other):
		return same
	case same.urgency == other.urgency && same.doubled == other.doubled && same.claim <= 2*other.claim+actionLength(0):
		return same
	}
	return other
}

// candidates yields all actions that could start now.
func (r *run) candidates(yield func(*candidate) bool) {
	if r.survey != nil {
		slices.Values(r.survey.candidates())(yield)
		return
	}
	for b := range r.benchmarks {
		for _, offer := range r.offers(b) {
			if offer != nil && !yield(offer) {
				return
			}
		}
	}
}

// offers has a benchmark's candidates, and nil for each kind of action that it does not need.
func (r *run) offers(b *benchmark) []*candidate {
	if b.program != nil {
		return []*candidate{r.programCandidate(b)}
	}
	offers := []*candidate{r.searchCandidate(b), r.clearCandidate(b)}
	for _, c := range b.cases {
		offers = append(offers, r.roundCandidate(c))
	}
	return offers
}

func (r *run) searchCandidate(b *benchmark) *candidate {
	s := b.suite
	if !b.wantsSearch() || s.building && !s.built[b.stage()] {
		return nil
	}
	if !s.built[b.stage()] {
		return &candidate{urgency: firstLook, start: func() *action { return r.buildAction(s, b.stage()) }}
	}
	c := &candidate{urgency: firstLook, exclusive: b.searchesAlone()}
	// What an earlier run knows to be slow waits for its turn from the start.
	if b.slow || b.Cost > r.budget.limit/2 {
		c.urgency, c.claim = needed, max(2*b.spent, b.Cost/plannedRounds)
	}
	c.start = func() *action {
		if c.urgency == needed || !r.othersWait(b) {
			return r.searchAction(b, 0)
		}
		return r.searchAction(b, min(firstPatience, r.budget.limit/4))
	}
	return c
}

// othersWait reports whether any other benchmark still needs time for a pass.
func (r *run) othersWait(own *benchmark) bool {
	for b := range r.benchmarks {
		waits := b.searching || b.wantsSearch() || slices.ContainsFunc(b.sightings, (*sighting).pending) ||
			slices.ContainsFunc(b.cases, func(c *caseState) bool { return r.urgency(c) <= needed })
		if b != own && waits {
			return true
		}
	}
	return false
}

func (r *run) clearCandidate(b *benchmark) *candidate {
	i := slices.IndexFunc(b.sightings, func(s *sighting) bool { return s.pending() && !s.clearing })
	if i < 0 {
		return nil
	}
	// Cases that are known to run the change have their long samples first.
	claim := 4*b.suite.outline.PlainLength + b.clearCost(b.sightings[i])
	return &candidate{
		urgency: needed, claim: claim, exclusive: b.suite.outline.Solitary,
		start: func() *action { return r.clearAction(b) },
	}
}

// roundCandidate offers no round that could not end within the time left.
func (r *run) roundCandidate(c *caseState) *candidate {
	level := r.urgency(c)
	// The size of a second round's samples depends on the first.
	if level == none || c.running > 0 && !c.allowsSecondRound() {
		return nil
	}
	cost := r.roundCost(c, c.wantsLong())
	if cost > r.left()*r.lanesFor(c.series.method) {
		return nil
	}
	offer := &candidate{
		urgency: level, claim: c.spent + cost, exclusive: needsMachine(c.series.method), doubled: c.running > 0,
		start: func() *action { return r.roundAction(c, level) },
	}
	// A striking case is a round or two from its proof, and would otherwise wait for all the rest.
	nearProof := c.standing.Striking && cost < actionLength(0)
	if level < needed && offer.claim > quickFollowUp && !nearProof {
		offer.urgency = needed
	}
	if c.standing.Suspect || c.standing.Striking {
		offer.claim /= suspectsWeight
	}
	return offer
}

// decided reports a case whose verdict is final. A survey has no such cases.
func (r *run) decided(c *caseState) bool {
	return r.survey == nil && c.paired() && !c.standing.Undecided && r.urgency(c) == none
}

// urgency says how much a case needs another round.
func (r *run) urgency(c *caseState) urgency {
	if r.survey != nil {
		return r.survey.urgency(c)
	}
	level := r.urgencyOfVerdict(c)
	if level == none && r.Steer == nil && c.wantsPrecision() {
		return polish
	}
	return level
}

// urgencyOfVerdict is urgency without regard to the precision.
func (r *run) urgencyOfVerdict(c *caseState) urgency {
	rounds := len(c.series.rounds)
	switch {
	case c.done:
		return none
	case !c.paired():
		return needed
	case rounds == 0 && c.restarts == 0:
		return firstLook
	case c.standing.Striking || c.looksMuchWorse() || c.vouch == unvouched && c.provedChange():
		return followUp
	case c.samples() < c.Limits.MinSamples || c.vouch == unvouched || c.vouch == alarming:
		return needed
	case r.Steer != nil && (c.steered || c.vouch != vouched):
		return needed
	case r.Steer != nil || c.outOfOwnTime():
		return none
	case !c.standing.Bounded:
		return needed
	case !c.standing.Undecided && c.vouch == vouched:
		return none
	case c.standing.Suspect || c.judged.Verdict == compare.Worse:
		return r.within(c, suspectsAllowance, needed)
	case c.looksBetter():
		return r.within(c, suspectsAllowance, polish)
	case c.light:
		return none
	case c.nearlySame() && c.Warmed:
		return r.within(c, warmedAllowance, polish)
	case c.nearlySame():
		return r.within(c, nearlyAllowance, polish)
	}
	return r.within(c, polishAllowance, polish)
}
