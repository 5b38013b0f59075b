// Package render writes an analysis for people and programs. It judges nothing.
//
// What people see of an analysis is decided once, in a digest: the conclusion, the order of the
// benchmarks, and each row's words and figures. The terminal, Markdown and HTML only lay that out.
//
// [Text], [HTML], [Plots], [JUnit] and [CandidatesText] each describe their format. The rest holds for all reports.
//
// No format passes on a control character that would steer a terminal. Text spells it out, as in \x1b.
// In any other format the command line writes it as \u001b, which JSON reads back as the same name.
//
// # The order of the benchmarks
//
// Within each of these kinds, the largest change comes first:
//
//  1. What fails the gate: worse, broken, or beyond the tolerance without proof.
//  2. What is worse but passes, such as an accepted slowdown.
//  3. What looks worse without proof. A short report has up to five of these.
//  4. What got better, was added or removed, or has a metric that moved.
//  5. The rest.
//
// # A row
//
// A benchmark's first row has the metric that gave its verdict. Of several that are worse, that is the primary one,
// unless another changed twice as much. Further rows, marked ↳, have the primary metric and the others that changed.
//
// A change is shown only with an interval or a verdict. It is a percentage, or a factor from twice (×2.0) and from a
// tenth (÷10) on. From a base of zero it is the difference. "exact" stands for the interval of a count without noise.
// The geometric mean is of the primary metrics, with rates by their inverse so that more is worse. It is shown only if
// every compared benchmark was decided.
//
// "under the floor of 8 B" and "threshold 20%" say that a metric's own setting explains its verdict. "same bytes in
// all" marks memory that is allocated once: a slower side runs fewer iterations, so its bytes per operation rise.
// "why selected" leads from the benchmark to the changed code. A note on the wall clock explains the method, and is no
// finding about the change.
package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// A digest is what there is to show of an analysis. Its strings are not yet escaped.
type digest struct {
	*compare.Analysis
	// headline is the answer in a sentence, and tone its colour: "good", "wary" or "bad".
	headline prose
	tone     string
	// details are the lines below the headline, and steps what to do next.
	details []prose
	steps   []advice
	// entries has every case, those that need attention first.
	entries []entry
	// group is the package, or what the packages' paths have in common.
	group string
	// generalFailure says that the gate has failed for a reason that is no case's, whatever else fails it.
	generalFailure bool
}

// An entry is a case as it is shown.
type entry struct {
	*compare.Case
	// pkg is the case's group without the digest's. prefix and params go around its name, to tell it from the others.
	pkg, prefix, params string
	// lead is the index of the metric that gave the verdict.
	lead     int
	standing standing
	// blocks says that the case fails the gate.
	blocks bool
	// size orders the entries of one standing, the largest first.
	size float64
}

// A standing is how much attention a case needs. The most urgent comes first.
type standing int

const (
	// regressed and broken cases fail the gate.
	regressed standing = iota
	broken
	// unproved ones leave the run without an answer, though they have figures.
	unproved
	// refused ones fail the gate by another verdict that --fail-on names.
	refused
	// excused ones are worse or broke, but pass the gate.
	excused
	// suspect ones look worse, without proof.
	suspect
	improved
	// altered ones were added or removed, look better, or have a metric that moved.
	altered

	// Of the rest there is no news.
	undecided
	steady
	unmeasured
	// unchecked ones skip themselves, or were broken before the change.
	unchecked
	unaffected
)

func (s standing) isNews() bool { return s <= altered }

func newDigest(a *compare.Analysis) *digest {
	d := &digest{Analysis: a, entries: make([]entry, len(a.Cases))}
	blocking := map[string]bool{}
	for _, reason := range a.Gate.Reasons {
		_, id := compare.SplitGateReason(reason)
		blocking[id] = true
	}
	d.generalFailure = len(a.GeneralReasons()) > 0
	names := newNamer(a.Cases)
	d.group = names.group
	for i := range a.Cases {
		c := &a.Cases[i]
		e := entry{Case: presented(c), blocks: blocking[c.ID]}
		e.pkg, e.prefix, e.params = names.of(c)
		e.lead = a.Policy.Deciding(e.Case)
		e.standing = d.standingOf(e)
		e.size = d.sizeOf(e)
		d.entries[i] = e
	}
	slices.SortStableFunc(d.entries, compareUrgency)
	d.headline = d.writeHeadline()
	d.tone = d.chooseTone()
	d.details = d.writeDetails()
	d.steps = d.nextSteps()
	return d
}

// compareUrgency puts the entry that needs more attention first.
func compareUrgency(x, y entry) int {
	return cmp.Or(cmp.Compare(x.standing, y.standing), cmp.Compare(y.size, x.size))
}

// presented takes its figures from a case that was not measured. They would be read as a result.
func presented(c *compare.Case) *compare.Case {
	if c.Verdict != compare.Unmeasured && c.Verdict != compare.Unaffected {
		return c
	}
	bare := *c
	bare.Metrics, bare.Findings = nil, nil
	return &bare
}

// name tells the case from the others in its digest.
func (e entry) name() string { return e.prefix + e.Name + e.params }

func (e entry) gates() bool { return report.Gates(e.Tags) }

// broke reports a case that ran in base, or is new, and gives no result in head.
func (e entry) broke() bool {
	return e.Verdict == compare.Failed && !e.BrokenOnBothSides() || e.SkipsOnlyInHead()
}

func (d *digest) comparedAny() bool { return d.Summary.Decided+d.Summary.Undecided > 0 }

func (d *digest) tolerance() float64 { return cmp.Or(d.Policy.Tolerance, compare.DefaultTolerance) }

func (d *digest) standingOf(e entry) standing {
	switch {
	case e.Verdict == compare.Unaffected:
		return unaffected
	case e.Verdict == compare.Unmeasured:
		return unmeasured
	case e.blocks && e.Verdict == compare.Worse && !e.Accepted:
		return regressed
	case e.blocks && e.broke():
		return broken
	case e.Inconclusive() && e.gates():
		return unproved
	case e.blocks:
		return refused
	case e.Verdict == compare.Worse, e.broke():
		return excused
	case e.Verdict == compare.Failed, e.Verdict == compare.Skipped:
		return unchecked
	case e.Verdict == compare.Added, e.Verdict == compare.Removed:
		return altered
	}
	return d.standingByMetrics(e)
}

// standingByMetrics is for a case that was compared, and is not worse.
func (d *digest) standingByMetrics(e entry) standing {
	most := steady
	if e.Verdict == compare.Unsure {
		most = undecided
	}
	for _, m := range e.Metrics {
		switch {
		case m.ViewOf != "":
		case d.isSuspect(m):
			most = min(most, suspect)
		case m.Verdict == compare.Better:
			most = min(most, improved)
		case looksChanged(m), m.Moved:
			most = min(most, altered)
		}
	}
	return most
}

// isSuspect reports an unsure metric that gives reason to think that it is worse.
func (d *digest) isSuspect(m compare.Metric) bool {
	if looksChanged(m) && *m.Improvement < 0 {
		return true
	}
	// A paired metric without an interval rests on a round or two. Sides measured apart may have no more to give.
	return looksWorse(m, d.tolerance()) && (hasInterval(m) || d.Design != compare.Paired)
}

// looksChanged reports an unsure metric whose estimate matters, and whose interval does not hold zero.
func looksChanged(m compare.Metric) bool {
	if m.Verdict != compare.Unsure || m.Improvement == nil || m.Delta == nil || !hasInterval(m) {
		return false
	}
	matters := math.Abs(*m.Improvement) >= m.Threshold && math.Abs(*m.Delta) >= m.Floor
	return matters && (*m.DeltaLow > 0 || *m.DeltaHigh < 0)
}

// looksWorse reports an unsure metric whose estimate is worse than the tolerance.
func looksWorse(m compare.Metric, tolerance float64) bool {
	if m.Verdict != compare.Unsure || m.ViewOf != "" || m.Improvement == nil || m.Delta == nil {
		return false
	}
	return -*m.Improvement > max(tolerance, m.Threshold) && math.Abs(*m.Delta) >= m.Floor
}

// sizeOf puts the largest changes first, and of the undecided cases those that could be worst.
// It leaves the other cases in their order.
func (d *digest) sizeOf(e entry) float64 {
	switch e.standing {
	case regressed, unproved, excused:
		return e.leadSize()
	case suspect:
		return e.largest(d.isSuspect)
	case improved:
		return e.largest(func(m compare.Metric) bool { return m.Verdict == compare.Better })
	case undecided, refused:
		if bound := e.Bound(); bound != nil {
			return *bound
		}
	}
	return 0
}

// leadSize is the size of the change that gave the verdict.
func (e entry) leadSize() float64 {
	if len(e.Metrics) == 0 {
		return 0
	}
	return e.Metrics[e.lead].Size()
}

// largest is the size of the largest change among some of the metrics.
func (e entry) largest(counts func(compare.Metric) bool) (size float64) {
	for _, m := range e.Metrics {
		if m.ViewOf == "" && counts(m) {
			size = max(size, m.Size())
		}
	}
	return size
}

// where returns the entries for which something holds, in their order.
func (d *digest) where(holds func(entry) bool) (found []entry) {
	for _, e := range d.entries {
		if holds(e) {
			found = append(found, e)
		}
	}
	return found
}

func (d *digest) withStanding(s standing) []entry {
	return d.where(func(e entry) bool { return e.standing == s })
}

// highlights splits the entries into at most so many that are shown at once, and the rest.
// Unaffected ones are in neither.
func (d *digest) highlights(room int) (shown, rest []entry) {
	// Each kind of news gets a few rows first, so that a flood of one kind cannot hide another.
	const few = 2
	chosen := make([]bool, len(d.entries))
	taken := map[standing]int{}
	choose := func(wanted func(entry) bool) {
		for i, e := range d.entries {
			if room > 0 && !chosen[i] && wanted(e) {
				chosen[i] = true
				taken[e.standing]++
				room--
			}
		}
	}
	isGuess := func(e entry) bool { return e.Verdict == compare.Unsure && !e.blocks }
	amongFirstFew := func(e entry) bool {
		// Unmeasured rows are all alike, so a few say as much as all.
		holdsUp := e.standing == unmeasured && e.gates() && d.Gate.Inconclusive
		return (e.standing.isNews() || holdsUp) && taken[e.standing] < few
	}
	// A guess must not take the row of a benchmark that fails the gate.
	choose(func(e entry) bool { return amongFirstFew(e) && !isGuess(e) })
	choose(func(e entry) bool { return e.standing.isNews() && e.blocks })
	choose(amongFirstFew)
	choose(func(e entry) bool {
		// On a noisy machine many cases look changed. A screen of them would look like a finding.
		const mostGuesses = 5
		return e.standing.isNews() && (!isGuess(e) || taken[e.standing] < mostGuesses)
	})
	for i, e := range d.entries {
		if chosen[i] {
			shown = append(shown, e)
		} else if e.standing != unaffected {
			rest = append(rest, e)
		}
	}
	return shown, rest
}
