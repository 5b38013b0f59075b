package attribution

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
)

// The instructions of an inlined function are mixed with its caller's, and a sample lands some way after
// the one that was slow. So any change to that code moves time between the two, though neither does more.
// Folding takes such a callee out of the stacks, which gives its time to its caller.

// An edge leads from a function to one that it calls or holds.
type edge struct{ from, to *function }

// A folding says which frames to take out.
type folding struct {
	// changed has the calls that are inlined on one side alone, with that side. It has "" for one that is kept.
	changed map[edge]string
	// moved has compiled functions with the inlined ones that are folded, and whether that is worth saying.
	moved map[edge]bool
}

// folds has what was folded into each function.
type folds map[*function][]explain.Folded

// fold rewrites the stacks of the CPU time.
func (a *Analysis) fold(inlinings []*inlining) folds {
	f := folding{changed: map[edge]string{}, moved: map[edge]bool{}}
	for _, in := range inlinings {
		side := engine.SideName(1 - in.side)
		if a.editsExplain(in) {
			side = ""
		}
		for c := range in.calls {
			f.changed[edge{c.caller, c.callee.function}] = side
		}
	}
	// What the diff touched stays apart for as long as that gives a steady picture.
	for host, parts := range f.parts(a.cpu) {
		if untouchedMoved(host, parts) {
			f.take(host, parts, func(part *function) bool { return part.diff == "" })
		}
	}
	for host, parts := range f.parts(a.cpu) {
		if opposed(parts) {
			f.take(host, parts, func(*function) bool { return true })
		}
	}
	all := folds{}
	for _, c := range a.cpu.rounds.each() {
		c.stack, _ = f.apply(c.frames, all)
	}
	for _, list := range all {
		slices.SortFunc(list, func(a, b explain.Folded) int {
			touched := firstIf(a.Diff != "", b.Diff != "")
			return cmp.Or(touched, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Inlined, b.Inlined))
		})
	}
	return all
}

// editsExplain reports whether a function's changed lines have most of the difference. Then they are
// the cause, and the inlining only follows from their size.
func (a *Analysis) editsExplain(in *inlining) bool {
	var t tally
	for s, part := range a.cpu.own {
		if s.function == in.callee.function && s.changed() {
			t.merge(part)
		}
	}
	edits, whole := a.cpu.judge(1).change(&t), in.finding.Time
	return edits.Real && whole.Real && edits.Delta/whole.Delta > 0.5 && edits.Delta/whole.Delta < 1.5
}

// apply returns the stack that is left, and the compiled function that holds the innermost of the user's.
// It adds what it takes out to noted, unless that is nil.
func (f folding) apply(frames []*frame, noted folds) (stack []*function, holder *function) {
	var host, kept *function
	for i, frame := range frames {
		called := frame.function
		side, changed := "", false
		if i > 0 {
			side, changed = f.changed[edge{frames[i-1].function, called}]
		}
		if inlined := side != "" || frame.Inlined && !changed; !inlined || host == nil {
			host = called
		}
		notable, moved := f.moved[edge{host, called}]
		if !called.users() || kept == nil || side == "" && !moved {
			stack = append(stack, called)
			if called.users() {
				kept, holder = called, host
			}
			continue
		}
		if noted == nil || called == kept || side == "" && !notable {
			continue
		}
		note := explain.Folded{Name: called.name, Diff: called.diff, Inlined: cmp.Or(side, "both")}
		if !slices.Contains(noted[kept], note) {
			noted[kept] = append(noted[kept], note)
		}
	}
	return slices.Compact(stack), holder
}

// parts has the change in own time of each compiled function of the user's, and of those that are inlined in it.
func (f folding) parts(cpu *ledger) map[*function]map[*function]explain.Change {
	own := tallies[edge]{}
	for at, c := range cpu.rounds.each() {
		if stack, host := f.apply(c.frames, nil); host != nil && host.users() {
			charged, _ := owner(stack)
			own.of(edge{host, charged}).add(at, c)
		}
	}
	parts := map[*function]map[*function]explain.Change{}
	j := cpu.judge(1)
	for e, t := range own {
		if parts[e.from] == nil {
			parts[e.from] = map[*function]explain.Change{}
		}
		parts[e.from][e.to] = j.change(t)
	}
	return parts
}

func (f folding) take(host *function, parts map[*function]explain.Change, wanted func(*function) bool) {
	for part, c := range parts {
		if part != host && wanted(part) {
			f.moved[edge{host, part}] = c.Real || part.diff != ""
		}
	}
}

// untouchedMoved reports whether an untouched inlined function's time changed, and the code around it shows why.
func untouchedMoved(host *function, parts map[*function]explain.Change) bool {
	moved, touched := false, host.diff != ""
	for part, c := range parts {
		moved = moved || part != host && part.diff == "" && c.Real
		touched = touched || part.diff != ""
	}
	return moved && (touched || opposed(parts))
}

// opposed reports whether some parts really changed, and the others made up for a good deal of that.
func opposed(parts map[*function]explain.Change) bool {
	var up, down float64
	for _, c := range parts {
		// One side of a move may be the less certain.
		if c.Real || math.Abs(c.Delta) > c.Margin {
			up += max(0, c.Delta)
			down += max(0, -c.Delta)
		}
	}
	for _, c := range parts {
		if c.Real {
			return min(up, down) > max(up, down)/4
		}
	}
	return false
}
