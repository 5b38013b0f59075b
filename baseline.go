package tare

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// earlier yields the saved reports that are compatible with head and share a case with it, the newest first.
func (r *runJob) earlier(root string, head *report.Report) iter.Seq[*report.Report] {
	return func(yield func(*report.Report) bool) {
		paths, err := saved.List(root, saved.Report)
		if err != nil {
			r.note(fmt.Sprintf("earlier reports cannot be listed: %v", err))
		}
		wanted, found, latest := caseIDs(head), false, ""
		for i, path := range paths {
			old, err := format.Read(format.ReadOptions{}, saved.Short(path))
			if err != nil {
				r.note(fmt.Sprintf("an earlier report was passed over: %v", err))
				continue
			}
			if err = r.opts.Compare.Check(old.Context, head.Context); err != nil && i == 0 {
				latest = fmt.Sprintf(" (%s: %v)", saved.Short(path), err)
			}
			if err == nil && slices.ContainsFunc(old.Cases, func(c report.Case) bool { return wanted[c.ID()] != nil }) {
				if found = true; !yield(old) {
					return
				}
			}
		}
		if !found && len(paths) > 0 {
			r.note("no earlier report is compatible and has any of these benchmarks" + latest)
		}
	}
}

func caseIDs(r *report.Report) map[string]*report.Case {
	cases := make(map[string]*report.Case, len(r.Cases))
	for i := range r.Cases {
		cases[r.Cases[i].ID()] = &r.Cases[i]
	}
	return cases
}

// assemble makes head's baseline from the first of the reports. If that one was
// of only some benchmarks, or has no result for some, the next ones fill the gaps.
func (r *runJob) assemble(head *report.Report, reports iter.Seq[*report.Report]) (base *report.Report) {
	wanted, index, unselected := caseIDs(head), map[string]int{}, 0
	selected := r.selects(head)
	for old := range reports {
		first, filled := base == nil, 0
		if first {
			base = report.New(old.Context)
		}
		for _, c := range old.Cases {
			at, known := index[c.ID()]
			switch {
			case first && wanted[c.ID()] == nil && head.Context.Selection != old.Context.Selection && !selected(c):
				unselected++ // and so not removed
			case first || !known && wanted[c.ID()] != nil && c.Status == report.Measured:
				index[c.ID()], base.Cases, filled = len(base.Cases), append(base.Cases, c), filled+1
			case known && c.Status == report.Measured && isGap(&base.Cases[at], wanted[c.ID()]):
				base.Cases[at], filled = c, filled+1
			}
		}
		if !first && filled > 0 {
			base.Context.Inputs = slices.Concat(base.Context.Inputs, old.Context.Inputs)
			r.note(fmt.Sprintf("for %d of the benchmarks the latest report has no result, so their base is %s", filled, old.Context.Label))
		}
		whole := old.Context.Selection == "" || old.Context.Selection == head.Context.Selection
		if !slices.ContainsFunc(head.Cases, func(c report.Case) bool {
			at, known := index[c.ID()]
			return known && isGap(&base.Cases[at], &c) || !known && !whole
		}) {
			break
		}
	}
	if unselected > 0 {
		r.note(fmt.Sprintf("%d of the baseline's benchmarks are not in this selection", unselected))
	}
	return base
}

// selects returns whether this run would have measured a case, if it still existed.
func (r *runJob) selects(head *report.Report) func(report.Case) bool {
	groups, builds, tops := map[string]bool{}, map[string]bool{}, map[unit]bool{}
	parts := func(c report.Case) (build, top string) {
		top, _, _ = strings.Cut(c.Name, "/")
		return report.Identity{Params: c.Params}.ID(), "Benchmark" + top
	}
	for _, c := range head.Cases {
		build, top := parts(c)
		groups[c.Group], builds[build], tops[unit{c.Group, top}] = true, true, true
	}
	matches, _ := gobench.TopLevelMatcher(r.Bench)
	return func(c report.Case) bool {
		build, top := parts(c)
		// Only the test binary knows which sub-benchmarks a pattern with levels takes.
		filtered := strings.Contains(r.Bench, "/") && tops[unit{c.Group, top}]
		return head.Context.Selection == "" ||
			(groups[c.Group] || !strings.Contains(head.Context.Selection, "--pkg ")) && builds[build] && matches(top) && !filtered &&
				benchtext.Selects(r.Tags, c.Tags)
	}
}

// isGap reports a base without a result for a head that has one.
func isGap(base, head *report.Case) bool {
	return head != nil && head.Status == report.Measured && base.Status != report.Measured
}
