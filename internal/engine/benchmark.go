package engine

import (
	"context"
	"errors"
	"slices"
	"time"
)

const (
	// slowStart is the start-up time above which a suite's benchmarks share their processes.
	slowStart = 100 * time.Millisecond
	// firstPatience is how long a search may keep a lane while other benchmarks wait.
	firstPatience = 10 * time.Second
)

// A benchmark is a top-level Benchmark and its state.
type benchmark struct {
	Benchmark
	suite *suite
	// program is nil for a benchmark of a LoopSuite.
	program *program
	// screened says that Screen is done with it, and unlisted that it has cases for List to find.
	screened, unlisted bool
	// searching says that a lane is screening or listing it. The next search
	// needs the machine to itself if it was crowded, and all its time if it was slow.
	searching, crowded, slow bool
	sightings                []*sighting
	cases                    []*caseState
	// unshared is its part of the false alarm rate that no case has yet.
	unshared float64
	// spent is the lanes' time that went into searching it.
	spent time.Duration
}

// A sighting is a screened case. Without contact, it waits to be cleared until it is Settled.
type sighting struct {
	Sighting
	// promoted says that clearing has shown a contact, and that no listing has begun since.
	clearing, promoted bool
}

func (s *sighting) pending() bool { return s.Contact == NoContact && !s.Settled }

// stage is the build that the benchmark's next search needs.
func (b *benchmark) stage() Stage {
	if b.screened {
		return Measuring
	}
	return Screening
}

func (b *benchmark) wantsSearch() bool { return !b.searching && (!b.screened || b.unlisted) }

func (b *benchmark) searchesAlone() bool { return b.crowded || b.suite.outline.Solitary }

// searchAction screens or lists a benchmark, and with it others if processes are slow to start.
// patience is as in Search.
func (r *run) searchAction(lead *benchmark, patience time.Duration) *action {
	s, stage := lead.suite, lead.stage()
	batch := []*benchmark{lead}
	for _, b := range s.benchmarks {
		alike := b.stage() == stage && b.crowded == lead.crowded && b.slow == lead.slow
		if s.startUp > slowStart && b != lead && b.wantsSearch() && alike {
			batch = append(batch, b)
		}
	}
	if r.survey != nil {
		batch = batch[:min(len(batch), listedTogether)]
	}
	var startUp time.Duration
	search := Search{
		Patience: patience, Retry: lead.crowded, Identical: r.survey != nil,
		Started: func(d time.Duration) { startUp = d },
	}
	skipped := map[string]bool{}
	for _, b := range batch {
		b.searching = true
		search.Benchmarks = append(search.Benchmarks, b.Name)
		for _, seen := range b.sightings {
			skipped[seen.Name] = seen.Contact == NoContact
			seen.promoted = false
		}
	}
	search.Skip = func(name string) bool { return skipped[name] }

	var sightings []Sighting
	var cases []*Case
	a := &action{activity: Exploring, title: lead.Name, exclusive: lead.searchesAlone()}
	a.work = func(ctx context.Context, lane Lane) (err error) {
		// Unlike a round, a search has no end of its own that the budget could plan with.
		ctx, stop := r.withinBudget(ctx)
		defer stop()
		search.Lane = lane
		if stage == Screening {
			sightings, err = s.Screen(ctx, search)
		} else {
			cases, err = s.List(ctx, search)
		}
		return err
	}
	a.commit = func(spent time.Duration, err error) error {
		if startUp > 0 && (s.startUp == 0 || startUp < s.startUp) {
			s.startUp = startUp
		}
		for _, b := range batch {
			b.searching = false
			b.spent += spent / time.Duration(len(batch))
			b.crowded = b.crowded || errors.Is(err, ErrCrowded)
			b.slow = b.slow || errors.Is(err, ErrSlow)
			if err == nil && stage == Screening {
				b.takeSightings(sightings)
			} else if err == nil {
				r.takeCases(b, cases)
			}
		}
		if errors.Is(err, ErrCrowded) || errors.Is(err, ErrSlow) {
			return nil
		}
		return err
	}
	return a
}

func (b *benchmark) takeSightings(all []Sighting) {
	b.screened = true
	for _, seen := range all {
		if seen.Benchmark == b.Name {
			b.sightings = append(b.sightings, &sighting{Sighting: seen})
			b.unlisted = b.unlisted || seen.Contact != NoContact
		}
	}
}

// takeCases gives newly listed cases their parts of the benchmark's error rate.
// Those that may yet turn out to meet the change have theirs kept for them.
func (r *run) takeCases(b *benchmark, all []*Case) {
	var fresh []*caseState
	paired, waiting := 0, 0
	for _, c := range all {
		if c.Benchmark != b.Name {
			continue
		}
		m := newCaseState(b, c)
		if m.paired() {
			paired++
		}
		fresh = append(fresh, m)
	}
	b.cases = append(b.cases, fresh...)
	b.unlisted = false
	for _, seen := range b.sightings {
		// A case may have met the change while the others were being listed.
		if seen.promoted {
			b.unlisted = true
		}
		if seen.pending() || seen.promoted {
			waiting++
		}
	}
	share := b.unshared / float64(max(1, paired+waiting))
	b.unshared -= share * float64(paired)
	for _, c := range fresh {
		c.unspent = share
		r.begin(c)
	}
}

// clearCost is about what clearing a case takes.
func (b *benchmark) clearCost(s *sighting) time.Duration {
	return max(s.Call, b.suite.outline.PlainLength*5/4+2*s.Call)
}

// clearAction gives some of a benchmark's cases the run that can clear them.
func (r *run) clearAction(b *benchmark) *action {
	var batch []*sighting
	var cases, results []Sighting
	var cost time.Duration
	for _, seen := range b.sightings {
		if seen.pending() && !seen.clearing && cost < actionLength(seen.Setup) {
			seen.clearing = true
			batch = append(batch, seen)
			cases = append(cases, seen.Sighting)
			cost += b.clearCost(seen)
		}
	}
	a := &action{activity: Sampling, title: cases[0].Name, exclusive: b.suite.outline.Solitary}
	a.work = func(ctx context.Context, lane Lane) (err error) {
		ctx, stop := r.withinBudget(ctx)
		defer stop()
		results, err = b.suite.Clear(ctx, lane, cases)
		return err
	}
	a.commit = func(_ time.Duration, err error) error {
		for _, seen := range batch {
			seen.clearing = false
			if i := slices.IndexFunc(results, func(s Sighting) bool { return s.Name == seen.Name }); i >= 0 {
				seen.Sighting = results[i]
				seen.promoted = seen.Contact != NoContact
				b.unlisted = b.unlisted || seen.promoted
			}
		}
		return err
	}
	return a
}

// buildAction builds a suite. The budget does not pay for it.
func (r *run) buildAction(s *suite, stage Stage) *action {
	s.building = true
	// The first build may have to compile all dependencies, which a second one at its side would do again.
	first := !slices.ContainsFunc(r.suites, func(s *suite) bool { return s.built != [2]bool{} })
	return &action{
		activity: Building, title: s.outline.Group, exclusive: first, free: true,
		work: func(ctx context.Context, _ Lane) error { return s.Build(ctx, stage) },
		commit: func(_ time.Duration, err error) error {
			s.building = false
			s.built[stage] = err == nil
			return err
		},
	}
}
