package attribution

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/report"
)

// takeLogs indexes the compiler's logs, and notes which of the files that ran they lack.
func (a *Analysis) takeLogs(c *explain.Case, logs [2]*compilerlog.Log) {
	if logs[base] == nil || logs[head] == nil {
		return
	}
	a.logs = logs
	c.CompilerCompared = true
	lacking := map[string]bool{}
	for side, log := range logs {
		a.inlines[side] = map[spot][]string{}
		for at, names := range log.Inlined {
			if s, ok := a.spotAt(side, at); ok {
				a.inlines[side][s] = append(a.inlines[side][s], names...)
			}
		}
		for _, d := range a.ran[side] {
			if !log.Files[d.root+d.file] {
				lacking[path.Base(d.file)] = true
			}
		}
	}
	if len(lacking) > 0 {
		c.Notes.Addf(report.LeftOut, "the compiler's log lacks %s, so escapes and bounds checks are not compared there",
			strings.Join(slices.Sorted(maps.Keys(lacking)), ", "))
	}
}

// logged reports whether the logs cover a function on every side that has it.
func (a *Analysis) logged(f *function) bool {
	for side, d := range a.versions[f].declarations {
		if a.logs[side] == nil || d != nil && !a.logs[side].Files[a.built[side]+d.file] {
			return false
		}
	}
	return true
}

// findings lists what the compiler does differently, with what was measured first.
func (a *Analysis) findings(inlinings []*inlining) (all []explain.Finding) {
	for _, in := range inlinings {
		all = append(all, in.finding)
	}
	if a.logs[base] != nil {
		all = append(all, a.changedRemarks(inlinings)...)
	}
	for _, f := range all {
		slices.SortFunc(f.Sites, func(a, b explain.Site) int {
			return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.File, b.File), cmp.Compare(a.Number, b.Number))
		})
	}
	slower := a.cpu.whole.sums[head] > a.cpu.whole.sums[base]
	weight := func(f explain.Finding) float64 {
		if f.Measured {
			return math.Abs(f.Time.Delta)
		}
		return f.Sites[0].Cost
	}
	slices.SortFunc(all, func(a, b explain.Finding) int {
		return cmp.Or(
			firstIf(a.Measured, b.Measured), firstIf(!a.Unsampled, !b.Unsampled),
			firstIf(a.Kind.Slows() == slower, b.Kind.Slows() == slower),
			cmp.Compare(weight(b), weight(a)), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Kind, b.Kind),
		)
	})
	return all
}

// timeOf is the own CPU time of some functions, and of all that is inlined in them.
func (a *Analysis) timeOf(functions map[*function]bool) explain.Change {
	var t tally
	for at, c := range a.cpu.rounds.each() {
		i := c.innermost()
		if i >= 0 && (functions[c.frames[i].function] || functions[c.frames[c.host(i)].function]) {
			t.add(at, c)
		}
	}
	return a.cpu.judge(1).change(&t)
}

// grewOn reports whether a cost is really higher on a side than on the other.
func grewOn(side int, c explain.Change) bool { return c.Real && (c.Delta > 0) == (side == head) }

// site describes a line of a side.
func (a *Analysis) site(side int, d *declaration, line int) explain.Site {
	return explain.Site{Line: a.cpu.priced(side, d, line), File: d.file, Function: a.function(d).name}
}
