package attribution

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
)

// decisions has the decision for a kind of remark, by the side that has more of them.
var decisions = map[compilerlog.Kind][2]explain.Decision{
	compilerlog.Escape:      {base: explain.EscapeRemoved, head: explain.EscapeAdded},
	compilerlog.BoundsCheck: {base: explain.BoundsCheckRemoved, head: explain.BoundsCheckAdded},
}

// A topic is what a finding is about: the remarks of a kind that one side alone has in a function.
type topic struct {
	kind     compilerlog.Kind
	side     int
	function *function
}

// changedRemarks finds the escapes and bounds checks that ran on one side, and that the other lacks.
func (a *Analysis) changedRemarks(inlinings []*inlining) (findings []explain.Finding) {
	c := comparer{a, [2]remarks{a.remarksOf(base), a.remarksOf(head)}, inlinings}
	ran, allocating := a.copiesThatRan(), a.timeInAllocator()
	topics := map[topic][]remark{}
	for side := range c.sides {
		for of := range c.sides[side].byCopy {
			for _, r := range c.surplus(side, of) {
				if !r.ranWithin(len(r.declaration.lines), ran) {
					continue
				}
				// Much that escapes is never allocated, as a constant in an interface is not.
				if r.Kind == compilerlog.Escape && !a.allocatesMore(r, allocating) {
					continue
				}
				t := topic{r.Kind, side, c.answerable(r)}
				topics[t] = append(topics[t], r)
			}
		}
	}
	for t, list := range topics {
		// Lines that were replaced take their checks with them, which is no news beside more on the other side.
		replaced := !slices.ContainsFunc(list, func(r remark) bool { return !r.inner.changed() })
		others := topics[topic{t.kind, 1 - t.side, t.function}]
		if t.kind == compilerlog.BoundsCheck && replaced && len(others) > len(list) {
			continue
		}
		// A line without samples may be cheap or may never run. It is only worth a word if there is no other.
		sampled := slices.DeleteFunc(slices.Clone(list), func(r remark) bool { return !r.ranWithin(nearby, ran) })
		if len(sampled) > 0 {
			list = sampled
		}
		if f, hot := a.describeRemarks(t, list); hot {
			f.Unsampled = len(sampled) == 0 && t.kind == compilerlog.BoundsCheck
			f.Measured = f.Measured && !f.Unsampled
			findings = append(findings, f)
		}
	}
	return findings
}

// A run is a line of one side, in the copy that is compiled at outer.
type run struct {
	inner sideLine
	outer compilerlog.Position
}

// nearby is how many lines away a line's samples may land.
const nearby = 2

// ranWithin reports whether a remark's copy of its function has samples so many lines from it, or fewer.
func (r remark) ranWithin(distance int, ran map[run]bool) bool {
	d := r.declaration
	for line := max(d.first, r.line-distance); line <= min(d.first+len(d.lines)-1, r.line+distance); line++ {
		inner, outer := compilerlog.Position{File: d.root + d.file, Line: line}, r.Chain[0]
		if r.outer == (spot{}) {
			outer = inner
		}
		if ran[run{sideLine{r.side, inner}, outer}] {
			return true
		}
	}
	return false
}

func (a *Analysis) copiesThatRan() map[run]bool {
	ran := map[run]bool{}
	for _, l := range []*ledger{a.cpu, a.objects} {
		for at, c := range l.rounds.each() {
			for i, f := range c.frames {
				if f.declaration != nil {
					ran[run{sideLine{at.side, f.position()}, c.frames[c.host(i)].position()}] = true
				}
			}
		}
	}
	return ran
}

// timeInAllocator has the CPU time that each spot spends in allocating.
func (a *Analysis) timeInAllocator() tallies[spot] {
	spent := tallies[spot]{}
	for at, c := range a.cpu.rounds.each() {
		i := c.innermost()
		allocates := func(f *frame) bool { return strings.HasPrefix(f.Name, "runtime.mallocgc") }
		if i < 0 || !slices.ContainsFunc(c.frames[i:], allocates) {
			continue
		}
		if s, ok := a.spotOf(at.side, c.frames[i].declaration, c.frames[i].Line); ok {
			spent.of(s).add(at, c)
		}
	}
	return spent
}

// allocatesMore also goes by the time, since a tiny object that shares a block is not recorded.
func (a *Analysis) allocatesMore(r remark, allocating tallies[spot]) bool {
	return grewOn(r.side, a.objects.judge(1).change(a.objects.own.of(r.inner))) ||
		grewOn(r.side, a.cpu.judge(1).change(allocating.of(r.inner)))
}

// answerable is the function that has the remark, unless that differs only where it is inlined.
// Then the caller has changed what the compiler knows.
func (c comparer) answerable(r remark) *function {
	if r.outer == (spot{}) || len(c.surplus(r.side, copyOf{kind: r.Kind, inner: r.inner})) > 0 {
		return r.inner.function
	}
	return r.outer.function
}

func (a *Analysis) describeRemarks(t topic, list []remark) (f explain.Finding, hot bool) {
	f = explain.Finding{
		Kind: decisions[t.kind][t.side], Function: t.function.name, File: t.function.file, Line: t.function.line,
	}
	f.Sites = a.sitesOf(t, list)
	involved, spots := map[*function]bool{t.function: true}, map[spot]bool{}
	for _, r := range list {
		involved[cmp.Or(r.outer.function, t.function)] = true
		spots[r.inner] = true
	}
	atSpots := func(l *ledger) explain.Change {
		var sum tally
		for s := range spots {
			sum.merge(l.own.of(s))
		}
		return l.judge(1).change(&sum)
	}
	if t.kind == compilerlog.Escape {
		f.Time, f.Bytes, f.Allocations = atSpots(a.cpu), new(atSpots(a.bytes)), new(atSpots(a.objects))
		f.Measured = grewOn(t.side, f.Time) || grewOn(t.side, *f.Allocations)
		return f, true
	}
	f.Time = a.timeOf(involved)
	f.Measured = grewOn(t.side, f.Time)
	// A check may cost far more than its line shows, through the registers that it takes. So the function's time counts.
	return f, max(f.Time.Base, f.Time.Head) >= leastHot*a.cpu.size()
}

// sitesOf has a site for each line. The copies of a line count once.
func (a *Analysis) sitesOf(t topic, list []remark) (sites []explain.Site) {
	slices.SortStableFunc(list, func(a, b remark) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Way, b.Way))
	})
	counts := map[explain.Site]map[spot]int{}
	details := map[explain.Site][]string{}
	for _, r := range list {
		site, copied, inside := a.site(r.side, r.declaration, r.line), r.outer, ""
		if last := r.Chain[len(r.Chain)-1]; a.declarationAt(last) == nil {
			inside = fmt.Sprintf("in inlined code from %s:%d", path.Base(last.File), last.Line)
		}
		if r.inner.function != t.function {
			inside = fmt.Sprintf("in %s, inlined from %s:%d", site.Function, site.File, site.Number)
			site, copied = a.site(r.side, a.declarationAt(r.Chain[0]), r.Chain[0].Line), spot{}
		}
		if counts[site] == nil {
			counts[site] = map[spot]int{}
		}
		counts[site][copied]++
		for _, detail := range []string{r.escape(), inside} {
			if detail != "" && !slices.Contains(details[site], detail) {
				details[site] = append(details[site], detail)
			}
		}
	}
	for site, copies := range counts {
		site.Detail = strings.Join(details[site], "; ")
		site.Count = slices.Max(slices.Collect(maps.Values(copies)))
		sites = append(sites, site)
	}
	return sites
}

// escape says what escapes, and how.
func (r remark) escape() string {
	if r.Kind != compilerlog.Escape {
		return ""
	}
	text := r.Value + " escapes"
	if r.Way != "" {
		text += " through " + r.Way
	}
	// Where it is inlined in another package, even a local variable is given the name of its own.
	own, _, _ := strings.Cut(r.inner.function.name, ".")
	if path.Dir(r.Chain[0].File) == path.Dir(r.declaration.root+r.declaration.file) {
		return text
	}
	return regexp.MustCompile(`(^|[^\w.])`+regexp.QuoteMeta(own)+`\.`).ReplaceAllString(text, "$1")
}
