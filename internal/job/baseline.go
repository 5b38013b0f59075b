package job

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// earlier yields the saved reports that are compatible with head and share a case with it, the newest first.
func (r *runJob) earlier(root string, head *report.Report) iter.Seq[*report.Report] {
	return func(yield func(*report.Report) bool) {
		paths, err := saved.List(root, saved.Report)
		if err != nil {
			r.Note(report.LeftOut, "earlier reports cannot be listed: %v", err)
		}
		wanted := casesByID(head)
		isWanted := func(c report.Case) bool { return wanted[c.ID()] != nil }
		found := false
		var whyNotLatest string
		for i, path := range paths {
			old, err := format.Read(format.ReadOptions{}, saved.Short(path))
			if err != nil {
				r.Note(report.LeftOut, "an earlier report was passed over: %v", err)
				continue
			}
			err = r.opts.Compare.Check(old.Context, head.Context)
			if err != nil && i == 0 {
				whyNotLatest = fmt.Sprintf(" (%s: %v)", saved.Short(path), err)
			}
			if err != nil || !slices.ContainsFunc(old.Cases, isWanted) {
				continue
			}
			found = true
			if !yield(old) {
				return
			}
		}
		if !found && len(paths) > 0 {
			r.Note(report.LeftOut, "no earlier report is compatible and has any of these benchmarks%s", whyNotLatest)
		}
	}
}

func casesByID(r *report.Report) map[string]*report.Case {
	cases := make(map[string]*report.Case, len(r.Cases))
	for i := range r.Cases {
		cases[r.Cases[i].ID()] = &r.Cases[i]
	}
	return cases
}

// assemble makes head's baseline from the first of the reports, or returns nil if there is none. If
// that one was of only some benchmarks, or has no result for some, the next ones fill the gaps.
func (r *runJob) assemble(head *report.Report, reports iter.Seq[*report.Report]) (base *report.Report) {
	for old := range reports {
		if base == nil {
			base = r.selectedPart(old, head)
		} else if filled := fillGaps(base, old, head); filled > 0 {
			base.Context.Inputs = slices.Concat(base.Context.Inputs, old.Context.Inputs)
			r.Note(report.Assumed, "for %d of the benchmarks the latest report has no result, so their base is %s",
				filled, old.Context.Label)
		}
		// What such a report lacks did not exist, and is no gap.
		whole := old.Context.Selection == "" || old.Context.Selection == head.Context.Selection
		known := casesByID(base)
		wantsMore := func(c report.Case) bool {
			if have := known[c.ID()]; have != nil {
				return isGap(have, &c)
			}
			return !whole
		}
		if !slices.ContainsFunc(head.Cases, wantsMore) {
			break
		}
	}
	return base
}

// selectedPart leaves out the cases of an old report that this run did not select. They would seem to be removed.
func (r *runJob) selectedPart(old, head *report.Report) *report.Report {
	part := report.New(old.Context, old.Cases...)
	if head.Context.Selection == "" || head.Context.Selection == old.Context.Selection {
		return part
	}
	measured := casesByID(head)
	selected := func(report.Case) bool { return false }
	if r.Scope.Selects != nil {
		selected = r.Scope.Selects(head)
	}
	part.Cases = slices.DeleteFunc(part.Cases, func(c report.Case) bool { return measured[c.ID()] == nil && !selected(c) })
	if unselected := len(old.Cases) - len(part.Cases); unselected > 0 {
		r.Note(report.LeftOut, "%d of the baseline's benchmarks are not in this selection", unselected)
	}
	return part
}

// fillGaps gives base the results of an older report that it lacks and head has, and returns their number.
func fillGaps(base, old, head *report.Report) (filled int) {
	known, wanted := casesByID(base), casesByID(head)
	var added []report.Case
	for _, c := range old.Cases {
		have, want := known[c.ID()], wanted[c.ID()]
		switch {
		case c.Status != report.Measured || want == nil:
		case have == nil:
			added = append(added, c)
		case isGap(have, want):
			*have = c
			filled++
		}
	}
	base.Cases = append(base.Cases, added...)
	return filled + len(added)
}

// isGap reports a base without a result for a head that has one.
func isGap(base, head *report.Case) bool {
	return head.Status == report.Measured && base.Status != report.Measured
}
