package search

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/bisect"
)

// A Finding is how a search ended.
type Finding struct {
	Outcome bisect.Outcome
	Total   Estimate
	// Largest is the part that the outcome is about.
	Largest Part
	// Parts are in the order of history, with merged branches last.
	Parts []Part
}

// A Part is what the commits after From, up to To, add to the change.
type Part struct {
	From, To string
	// Estimate is the difference of two levels, without an interval, unless the ends were measured against each other.
	Estimate
	// Single says that From is To's parent, and that no other commit shares the blame.
	Single, Confirmed bool
}

func (s *search) finding(stopped bool) Finding {
	f := Finding{Total: s.total().Estimate}
	spans := s.spans()
	for _, sp := range spans {
		state := s.stateOf(sp)
		p := Part{From: sp.from(), To: sp.to(), Estimate: unbounded(sp.rise())}
		p.Single, p.Confirmed = sp.single(), state.confirmed
		// A test that was cut short says less than the levels do.
		if state.tested != nil && (state.confirmed || state.refuted || !stopped) {
			p.Estimate = *state.tested
		}
		f.Parts = append(f.Parts, p)
	}
	at := slices.IndexFunc(spans, s.explains)
	if at < 0 {
		largest := slices.MaxFunc(f.Parts, func(a, b Part) int { return cmp.Compare(a.Size, b.Size) })
		at = slices.IndexFunc(f.Parts, func(p Part) bool { return p.Size == largest.Size })
	}
	f.Largest = f.Parts[at]
	f.Outcome = s.outcome(spans[at], f.Largest.Size, stopped)
	return f
}

// outcome goes by the span that adds the most, which is size.
func (s *search) outcome(largest span, size float64, stopped bool) bisect.Outcome {
	state := s.stateOf(largest)
	endsAtFork := largest.path == s.paths[0] && largest.hi == 1
	switch {
	case s.vanished():
		return bisect.NotWorse
	case largest.single() && s.explains(largest):
		return bisect.Found
	case largest.single() && state.confirmed:
		return bisect.Partial
	case state.confirmed && endsAtFork:
		return bisect.Diverged
	case state.confirmed:
		return bisect.Hidden
	case stopped:
		return bisect.Stopped
	case state.tries > 0 && !state.refuted && size >= s.total().Size/2:
		return bisect.Unconfirmed
	}
	return bisect.Spread
}
