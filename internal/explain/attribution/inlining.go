package attribution

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
)

// A callee is a function, or the closures in it.
type callee struct {
	function *function
	closure  bool
}

var closureName = regexp.MustCompile(`(\.func\d+|-range\d+)(\.\d+)*$`)

// A call is one of the user's calls, and the same on both sides.
type call struct {
	// at is in the function that was compiled, which caller is or is inlined in.
	at     spot
	caller *function
	callee callee
}

// A sighting is how a side's profiles show a call.
type sighting struct {
	inlined, called float64
	// host, caller and callee are frames of a real call.
	host, caller, callee *frame
}

// An inlining is a function that one side calls where the other has it inlined.
type inlining struct {
	callee callee
	// side is the one that calls it.
	side    int
	calls   map[call]*sighting
	finding explain.Finding
}

// sightings collects each side's calls from the CPU profiles.
func (a *Analysis) sightings() [2]map[call]*sighting {
	seen := [2]map[call]*sighting{{}, {}}
	for at, c := range a.cpu.rounds.each() {
		for i := 1; i < len(c.frames); i++ {
			host, caller, called := c.frames[c.host(i-1)], c.frames[i-1], c.frames[i]
			s, ok := a.spotOf(at.side, host.declaration, host.Line)
			if !ok {
				continue
			}
			key := call{s, caller.function, callee{called.function, called.closure}}
			one := cmp.Or(seen[at.side][key], &sighting{})
			seen[at.side][key] = one
			if called.Inlined {
				one.inlined += c.value
			} else {
				one.called += c.value
				one.host, one.caller, one.callee = host, caller, called
			}
		}
	}
	return seen
}

// changedInlining finds the hot functions that are called on one side and inlined on the other.
func (a *Analysis) changedInlining() (found []*inlining) {
	seen := a.sightings()
	for side := range seen {
		byCallee := map[callee]*inlining{}
		spent := map[callee]float64{}
		for c, here := range seen[side] {
			if here.called == 0 || !a.inlinedOnlyOn(1-side, c, seen) {
				continue
			}
			if byCallee[c.callee] == nil {
				byCallee[c.callee] = &inlining{callee: c.callee, side: side, calls: map[call]*sighting{}}
			}
			byCallee[c.callee].calls[c] = here
			spent[c.callee] += here.called
		}
		for c, in := range byCallee {
			if spent[c] >= leastHot*a.cpu.whole.sums[side] {
				in.finding = a.describeInlining(in)
				found = append(found, in)
			}
		}
	}
	return found
}

// inlinedOnlyOn asks the logs, since a small inlined body may have no samples. Without them the profiles must do.
func (a *Analysis) inlinedOnlyOn(side int, c call, seen [2]map[call]*sighting) bool {
	if a.logged(c.at.function) {
		return a.inlinesAt(side, c.at, c.callee) && !a.inlinesAt(1-side, c.at, c.callee)
	}
	here, there := seen[side][c], seen[1-side][c]
	return here != nil && here.called == 0 && there.inlined == 0
}

// inlinesAt reports whether a side's log has a function inlined at a spot.
func (a *Analysis) inlinesAt(side int, at spot, c callee) bool {
	return slices.ContainsFunc(a.inlines[side][at], func(logged string) bool {
		// Closures are numbered, and named after wherever they were inlined.
		if closure := closureName.MatchString(logged); closure || c.closure {
			return closure == c.closure
		}
		return strings.HasSuffix("."+variant.ReplaceAllString(logged, ""), "."+c.function.bareName(side))
	})
}

// bareName is the function's name on a side, without its package's.
func (f *function) bareName(side int) string {
	name := f.name
	if side == base && f.was != "" {
		name = f.was
	}
	_, bare, _ := strings.Cut(name, ".")
	return bare
}

func (a *Analysis) describeInlining(in *inlining) explain.Finding {
	f := in.callee.function
	out := explain.Finding{Kind: explain.InliningLost, Function: f.name, File: f.file, Line: f.line}
	if in.side == base {
		out.Kind = explain.InliningGained
	}
	involved := map[*function]bool{f: true}
	var costliest *sighting
	for c, seen := range in.calls {
		involved[c.at.function], involved[c.caller] = true, true
		// A call in a library's inlined code is shown at the user's line that leads to it.
		from := seen.caller
		if from.declaration == nil {
			from = seen.host
		}
		if site := a.site(in.side, from.declaration, from.Line); !slices.Contains(out.Sites, site) {
			out.Sites = append(out.Sites, site)
		}
		if costliest == nil || seen.called > costliest.called {
			costliest = seen
		}
	}
	if in.callee.closure {
		out.Function = "a closure in " + f.name
	}
	out.Reason = a.whyCalled(in, costliest)
	out.Time = a.timeOf(involved)
	out.Measured = grewOn(in.side, out.Time)
	return out
}

// whyCalled gives the compiler's reason for not inlining a call, if its log has one.
func (a *Analysis) whyCalled(in *inlining, seen *sighting) string {
	log := a.logs[in.side]
	if log == nil {
		return ""
	}
	if reason := log.NotInlinable[compilerlog.Position{File: seen.callee.File, Line: seen.callee.Start}]; reason != "" {
		reason, overBudget := strings.CutPrefix(reason, "function too complex: ")
		if cost := a.inliningCost(1-in.side, in.callee); overBudget && cost > 0 {
			reason += fmt.Sprintf("; it is %d in %s", cost, engine.SideName(1-in.side))
		}
		return reason
	}
	name := in.callee.function.bareName(in.side)
	for _, reason := range log.NotInlined[seen.host.position()] {
		if strings.Contains(reason, name) && !strings.HasSuffix(reason, "cannot be inlined") {
			return reason
		}
	}
	return ""
}

// inliningCost is the compiler's measure of a function's size on a side, or 0.
func (a *Analysis) inliningCost(side int, c callee) int {
	v := a.versions[c.function]
	if v == nil || v.declarations[side] == nil || c.closure {
		return 0
	}
	d := v.declarations[side]
	return a.logs[side].Costs[compilerlog.Position{File: a.built[side] + d.file, Line: d.first}]
}
