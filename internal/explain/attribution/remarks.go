package attribution

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
)

// A remark is an escape or a bounds check, traced to the user's code.
type remark struct {
	compilerlog.Remark
	side int
	// inner is the innermost of the user's lines in the chain, and declaration and line say where that is.
	inner       spot
	declaration *declaration
	line        int
	// outer is the call by which that line is inlined in the compiled function. It is zero if it is not.
	outer spot
}

func (r remark) source() string { return r.declaration.line(r.side, r.line).Source }

// A copyOf is one compiled copy of a spot: in its own function, or inlined at a call.
type copyOf struct {
	kind         compilerlog.Kind
	outer, inner spot
}

func (r remark) copy() copyOf { return copyOf{r.Kind, r.outer, r.inner} }

// remarks are one side's.
type remarks struct {
	byCopy map[copyOf][]remark
	// edited has the most remarks that a changed line with some text has, for the lines that only moved.
	edited map[editedLine]int
}

type editedLine struct {
	kind   compilerlog.Kind
	source string
}

func (a *Analysis) remarksOf(side int) remarks {
	all := remarks{byCopy: map[copyOf][]remark{}, edited: map[editedLine]int{}}
	for _, logged := range a.logs[side].Remarks {
		if r, ok := a.trace(side, logged); ok {
			all.byCopy[r.copy()] = append(all.byCopy[r.copy()], r)
		}
	}
	for c, list := range all.byCopy {
		if !c.inner.changed() {
			continue
		}
		counts := map[editedLine]int{}
		for _, r := range list {
			line := editedLine{r.Kind, r.source()}
			counts[line]++
			all.edited[line] = max(all.edited[line], counts[line])
		}
	}
	return all
}

func (a *Analysis) trace(side int, logged compilerlog.Remark) (r remark, ok bool) {
	r = remark{Remark: logged, side: side}
	outer, ok := a.spotAt(side, logged.Chain[0])
	if !ok || !a.logged(outer.function) {
		return r, false
	}
	for i, at := range slices.Backward(logged.Chain) {
		if r.inner, ok = a.spotAt(side, at); ok {
			r.declaration, r.line = a.declarationAt(at), at.Line
			if i > 0 {
				r.outer = outer
			}
			break
		}
	}
	return r, a.logged(r.inner.function)
}

// A comparer finds the remarks that one side has and the other lacks.
type comparer struct {
	*Analysis
	sides     [2]remarks
	inlinings []*inlining
}

// surplus returns those of a side's remarks in a copy that the other side has no match for.
func (c comparer) surplus(side int, of copyOf) (extra []remark) {
	own, other := c.sides[side].byCopy[of], c.counterpart(1-side, of)
	count := len(own) - len(other)
	if count <= 0 {
		return nil
	}
	// The counts say how many are new, and what they say tells which.
	type wording struct{ source, value string }
	matched := map[wording]int{}
	for _, r := range other {
		matched[wording{r.source(), r.Value}]++
	}
	moved := map[editedLine]int{}
	for _, r := range own {
		line := editedLine{r.Kind, r.source()}
		moved[line]++
		switch key := (wording{line.source, r.Value}); {
		case matched[key] > 0:
			matched[key]--
		case of.inner.changed() && moved[line] <= c.sides[1-side].edited[line]:
		default:
			extra = append(extra, r)
		}
	}
	// Where lines were rewritten, the count may not say which is new. Then the costliest is the one to look at.
	slices.SortStableFunc(extra, func(a, b remark) int { return cmp.Compare(c.costOf(b), c.costOf(a)) })
	return extra[:min(count, len(extra))]
}

func (c comparer) costOf(r remark) float64 { return c.cpu.priced(r.side, r.declaration, r.line).Cost }

// counterpart returns a side's remarks in the copy that does the work of the other side's.
func (c comparer) counterpart(side int, of copyOf) []remark {
	all, f := c.sides[side].byCopy, of.inner.function
	if of.outer != (spot{}) {
		inlined := c.inlinesAt(side, of.outer, callee{f, false}) || c.inlinesAt(side, of.outer, callee{f, true})
		if !inlined {
			of.outer = spot{}
		}
		return all[of]
	}
	// Where the side has the function inlined, its own copy is compiled but does not run.
	for _, in := range c.inlinings {
		if in.side == side || in.callee != (callee{f, false}) {
			continue
		}
		var most []remark
		for call := range in.calls {
			if list := all[copyOf{of.kind, call.at, of.inner}]; len(list) > len(most) {
				most = list
			}
		}
		return most
	}
	return all[of]
}
