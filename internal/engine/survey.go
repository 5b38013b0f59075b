package engine

// This file chooses the work of a survey. Its actions are those of any run.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"
)

const (
	// A case of the sample gets firstRounds, which show its spread roughly. It gets
	// fullRounds if that looks large, or if time is left when all others have had theirs.
	firstRounds, fullRounds = leastRounds, 2 * plannedRounds
	// casesTogether are taken from a suite at a time, so that they share the links of its layouts.
	casesTogether = 3
	// listedTogether bounds the benchmarks that share a slow start, since a search that is given up returns none of them.
	listedTogether = 8
	// leastPatience is what a search gets however many others wait.
	leastPatience = 2 * time.Second
	// probeEvery is the least time between two readings of the machine's noise, and probeTakes
	// the pieces of fixed work that make one as long as a short sample.
	probeEvery, probeTakes = time.Second, 10
)

// SurveyOptions are the settings of Survey. Budget must be set.
type SurveyOptions struct {
	Options
	// Timeout is the time after which the subjects end a call.
	Timeout time.Duration
	// LooksNoisy says which cases need more than the first rounds.
	LooksNoisy func(Reading) bool
}

// A survey is the state of Survey beside that of its run.
type survey struct {
	*run
	settings SurveyOptions
	// sample has the cases that have been chosen for rounds, and active those that are to get one now.
	sample, active map[*caseState]bool
	// built is when the last build had ended.
	built time.Time
	// probes are as in Findings.MachineChanges, and probed is when the last was begun.
	probes []float64
	probed time.Time
}

// Survey finds out what measuring the suites takes. Their two sides must be the same code.
//
// It builds all suites, and then spends up to half of the budget on a first call of each case. The rest
// goes to rounds of a sample that is spread over the suites. Unlike Run's, its budget pays for hangs too.
// If ctx ends, it returns what is known, and no error.
func Survey(ctx context.Context, suites []Suite, opts SurveyOptions) (Findings, error) {
	opts.Observer = Observer{Progress: opts.Observer.Progress}
	r := newRun(suites, opts.Options)
	r.survey = &survey{run: r, settings: opts, sample: map[*caseState]bool{}}
	err := r.dispatch(ctx)
	return r.survey.findings(), unlessStopped(ctx, err)
}

func (s *survey) urgency(c *caseState) urgency {
	if s.active[c] {
		return needed
	}
	return none
}

// candidates returns the actions of the first kind that has any.
func (s *survey) candidates() []*candidate {
	// A compiler at work would slow the first calls down, and make the rounds noisy.
	if builds, done := s.builds(); !done {
		return builds
	}
	if s.built.IsZero() {
		s.built = time.Now()
	}
	searches := s.searches()
	if len(searches) > 0 && s.elapsed() < s.Budget/2 {
		return searches
	}
	s.extendSample()
	if rounds := s.rounds(s.lacksRounds, true); len(rounds) > 0 {
		return rounds
	}
	if len(searches) > 0 {
		return searches
	}
	return s.rounds(s.couldUseMore, false)
}

func (s *survey) builds() (offers []*candidate, done bool) {
	done = true
	for _, suite := range s.suites {
		if suite.LoopSuite == nil || suite.built[Measuring] {
			continue
		}
		done = false
		if !suite.building {
			start := func() *action { return s.buildAction(suite, Measuring) }
			offers = append(offers, &candidate{urgency: firstLook, start: start})
		}
	}
	return offers, done
}

// searches offers the first calls. The suite that has had the least time goes first. What no earlier
// run has seen comes before the rest, so that a second survey gets further, and what has proved slow comes last.
func (s *survey) searches() (offers []*candidate) {
	waiting := 0
	for _, suite := range s.suites {
		var spent time.Duration
		for _, b := range suite.benchmarks {
			spent += b.spent
		}
		for _, b := range suite.benchmarks {
			if !s.wantsFirstCall(b) {
				continue
			}
			waiting++
			offer := &candidate{urgency: needed, claim: spent, exclusive: b.program != nil || b.searchesAlone()}
			if b.slow {
				offer.claim = 4*s.Budget + b.spent
			} else if b.Cost > 0 {
				offer.claim += s.Budget
			}
			offer.start = func() *action { return s.bounded(s.firstCall(b, waiting)) }
			offers = append(offers, offer)
		}
	}
	return offers
}

func (s *survey) wantsFirstCall(b *benchmark) bool {
	if b.program == nil {
		return b.wantsSearch()
	}
	// A program cannot be cut short, so it is begun only if it is likely to end in time.
	return b.unlisted && b.program.Length < s.left()/2
}

// firstCall lists a benchmark, while so many wait for that.
func (s *survey) firstCall(b *benchmark, waiting int) *action {
	if b.program != nil {
		return s.programAction(b)
	}
	// This is enough to wait for one time-out, and so to learn the name of what hangs.
	patience := 2 * s.settings.Timeout
	if !b.slow && !b.crowded {
		// Most benchmarks take far less than an equal part.
		part := (s.Budget/2 - s.elapsed()) * time.Duration(len(s.CPUs)) / time.Duration(waiting)
		if b.suite.startUp > slowStart {
			part *= listedTogether
		}
		patience = min(patience, max(leastPatience, 4*part)+2*b.suite.startUp)
	}
	return s.searchAction(b, patience)
}

// bounded keeps an action from outlasting the budget by much.
func (s *survey) bounded(a *action) *action {
	work := a.work
	a.work = func(ctx context.Context, lane Lane) error {
		ctx, stop := s.withinBudget(ctx)
		defer stop()
		lane.Refund = func(time.Duration) {}
		return work(ctx, lane)
	}
	return a
}

// nextRound is the wall time that a case's next round is expected to take.
func (s *survey) nextRound(c *caseState) time.Duration {
	if p := c.benchmark.program; p != nil {
		return p.Length
	}
	return s.roundCost(c, c.wantsLong()) / s.lanesFor(c.series.method)
}

func (s *survey) canGoOn(c *caseState) bool {
	return s.sample[c] && !c.done && c.paired() && s.nextRound(c) < s.left()
}

// lacksRounds reports a case of the sample whose spread is not yet known well enough.
func (s *survey) lacksRounds(c *caseState) bool {
	if !s.canGoOn(c) {
		return false
	}
	rounds := len(c.series.rounds)
	return rounds < firstRounds || rounds < fullRounds && s.settings.LooksNoisy(s.reading(c))
}

// couldUseMore reports a case of the sample that has had less than a run would give it.
func (s *survey) couldUseMore(c *caseState) bool {
	lacksLong := c.benchmark.program == nil && c.vouch == unvouched && c.runningLong == 0
	return s.canGoOn(c) && (len(c.series.rounds)+c.running < fullRounds || lacksLong)
}

// extendSample adds cases until the lanes have enough to do. Those that are
// begun are finished first: a few rounds of each of many cases would show nothing.
func (s *survey) extendSample() {
	for {
		open := 0
		for c := range s.sample {
			if s.lacksRounds(c) {
				open++
			}
		}
		if open >= len(s.CPUs) {
			return
		}
		// Costly cases wait until there are no others, each of which they would keep from its rounds.
		if !s.addToSample(s.left()/8) && !s.addToSample(s.left()/2) {
			return
		}
	}
}

// addToSample takes some cases of the suite that has given the fewest, and reports whether there were any.
// The first rounds of each must take less than most.
func (s *survey) addToSample(most time.Duration) bool {
	var chosen []*caseState
	var least []uint64
	for _, suite := range s.suites {
		choice, taken := s.choiceOf(suite, most)
		rank := []uint64{uint64(taken), s.lot(suite.outline.Group)}
		if len(choice) > 0 && (chosen == nil || slices.Compare(rank, least) < 0) {
			chosen, least = choice, rank
		}
	}
	for _, c := range chosen {
		s.sample[c] = true
	}
	return len(chosen) > 0
}

// choiceOf returns the cases that a suite would add to the sample, each of
// another benchmark if it can, and counts those that it has there already.
func (s *survey) choiceOf(suite *suite, most time.Duration) (choice []*caseState, taken int) {
	// turn is the number of a case's siblings that come before it.
	turn := map[*caseState]int{}
	for _, b := range suite.benchmarks {
		others := slices.DeleteFunc(slices.Clone(b.cases), func(c *caseState) bool { return s.sample[c] })
		sampled := len(b.cases) - len(others)
		taken += sampled
		others = slices.DeleteFunc(others, func(c *caseState) bool { return !s.affords(c, most) })
		slices.SortFunc(others, s.byLot)
		for i, c := range others {
			turn[c] = sampled + i
		}
		choice = append(choice, others...)
	}
	slices.SortFunc(choice, func(a, b *caseState) int { return cmp.Or(turn[a]-turn[b], s.byLot(a, b)) })
	return choice[:min(len(choice), casesTogether)], taken
}

// affords reports a case whose first rounds take less than most.
// Programs are few and all costly, so theirs need only fit the budget.
func (s *survey) affords(c *caseState, most time.Duration) bool {
	switch {
	case c.done || !c.paired():
		return false
	case c.benchmark.program != nil:
		return c.benchmark.program.cold || firstRounds*s.nextRound(c) < s.left()
	}
	return firstRounds*s.nextRound(c) < most
}

// lot is a name's place in an order that the seed has drawn.
func (s *survey) lot(name string) uint64 { return (hash(name) ^ s.Seed) * 0x9e3779b97f4a7c15 }

func (s *survey) byLot(a, b *caseState) int { return cmp.Compare(s.lot(a.Name), s.lot(b.Name)) }

// rounds offers one for each case that wants it. The one that has had the fewest goes first.
func (s *survey) rounds(wants func(*caseState) bool, onlyShort bool) (offers []*candidate) {
	s.active = map[*caseState]bool{}
	for c := range s.cases {
		c.onlyShort = onlyShort || !s.sample[c]
		s.active[c] = wants(c)
		if !s.active[c] || c.running > 0 && !c.allowsSecondRound() {
			continue
		}
		offer := &candidate{
			urgency: needed, claim: time.Duration(len(c.series.rounds)) * time.Second, doubled: c.running > 0,
			exclusive: c.benchmark.program != nil || needsMachine(c.series.method),
			start:     func() *action { return s.probing(s.bounded(s.round(c))) },
		}
		if p := c.benchmark.program; p != nil {
			// The time may hold the rounds of only one, so the quickest has all of its own first.
			offer.claim = p.Length
		}
		offers = append(offers, offer)
	}
	return offers
}

func (s *survey) round(c *caseState) *action {
	if c.benchmark.program != nil {
		return s.programAction(c.benchmark)
	}
	return s.roundAction(c, needed)
}

// probing has some rounds end with a reading of the machine's own noise: the same fixed work, timed twice.
func (s *survey) probing(a *action) *action {
	if time.Since(s.probed) < probeEvery {
		return a
	}
	s.probed = time.Now()
	var paces [2]pace
	work, commit := a.work, a.commit
	var took time.Duration
	a.work = func(ctx context.Context, lane Lane) error {
		err := work(ctx, lane)
		began := time.Now()
		for i := range 2 * probeTakes {
			paces[i/probeTakes].take()
		}
		took = time.Since(began)
		return err
	}
	a.commit = func(spent time.Duration, err error) error {
		s.probes = append(s.probes, math.Log(paces[1].nanoseconds()/paces[0].nanoseconds()))
		return commit(max(0, spent-took), err)
	}
	return a
}
