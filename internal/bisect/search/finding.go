package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/bisect"
)

// A Finding is how a search ended.
type Finding struct {
	Outcome string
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
	f, gaps := Finding{Total: s.total().Estimate}, s.gaps()
	for _, g := range gaps {
		q := s.inquiry(g)
		p := Part{g.ends().from, g.ends().to, Estimate{Size: g.rise(), Low: math.Inf(-1), High: math.Inf(1)}, g.single(), q.confirmed}
		if q.fresh != nil && (q.confirmed || q.refuted || !stopped) {
			p.Estimate = *q.fresh
		}
		f.Parts = append(f.Parts, p)
	}
	explains := func(p Part) bool { return p.Confirmed && p.Size >= most*f.Total.Size }
	at := slices.IndexFunc(f.Parts, explains)
	if at < 0 {
		largest := slices.MaxFunc(f.Parts, func(a, b Part) int { return cmp.Compare(a.Size, b.Size) })
		at = slices.IndexFunc(f.Parts, func(p Part) bool { return p.Size == largest.Size })
	}
	f.Largest = f.Parts[at]
	switch p, g := f.Largest, gaps[at]; {
	case s.vanished():
		f.Outcome = bisect.NotWorse
	case p.Confirmed && p.Single && explains(p):
		f.Outcome = bisect.Found
	case p.Confirmed && p.Single:
		f.Outcome = bisect.Partial
	case p.Confirmed && g.line == s.lines[0] && g.hi == 1:
		f.Outcome = bisect.Diverged
	case p.Confirmed:
		f.Outcome = bisect.Hidden
	case stopped:
		f.Outcome = bisect.Stopped
	case s.inquiry(g).tries > 0 && !s.inquiry(g).refuted && p.Size >= f.Total.Size/2:
		f.Outcome = bisect.Unconfirmed
	default:
		f.Outcome = bisect.Spread
	}
	return f
}
