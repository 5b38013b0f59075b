package bisect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/bisect/search"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

const missing = "the benchmark is missing"

// between sets up a job on two commits, with layouts of its own. Its progress is shown as one stage of the search.
func (b *bisector) between(base, head, stage string) job.Settings {
	s := b.settings
	s.Base.Revision, s.Head.Revision = base, head
	s.Seed = 1 + b.seeds.Uint64N(1e9) // 0 would ask for a random one
	s.Progress = func(p job.Progress) {
		if p.Warning == "" {
			p = job.Progress{Stage: job.Bisecting, Current: stage, Left: max(0, b.left())}
		}
		b.settings.Progress(p)
	}
	return s
}

// Path implements search.Lab.
func (b *bisector) Path(from, to string) (commits []search.Commit, err error) {
	entries, err := b.repo.Line(b.ctx, from, to)
	for _, ids := range entries {
		commits = append(commits, search.Commit{ID: ids[0], Parents: ids[1:]})
	}
	return commits, err
}

// Reaches implements search.Lab.
func (b *bisector) Reaches(base, head string) (bool, error) {
	if b.left() <= 0 {
		return true, errSpent
	}
	began := time.Now()
	if job.Reaches(b.ctx, b.between(base, head, "analysing"), b.subject) {
		return true, b.ctx.Err()
	}
	b.log(began, bisect.Unaffected, base, head, bisect.Figure{}, 0)
	b.tell("%.7s..%.7s cannot reach the benchmark", base, head)
	return false, nil
}

// Measure implements search.Lab.
func (b *bisector) Measure(r search.Request) (search.Estimate, error) {
	confirms := r.Purpose == bisect.Confirm
	budget := b.left()
	if !confirms {
		budget /= 4 // no step may starve the confirmation
	}
	for b.left() > 0 {
		began := time.Now()
		c, err := b.measureTarget(r, budget)
		if err != nil {
			return search.Estimate{}, err
		}
		e, _ := b.target.estimate(c)
		if len(e.Rounds) < 2 {
			// A slow benchmark may need more than a step's share to get any rounds.
			budget = b.left()
			continue
		}
		figure := b.target.figure(e)
		b.log(began, r.Purpose, r.Base, r.Head, figure, len(e.Rounds))
		b.tell("%.7s is %s against %.7s, after %d rounds", r.Head, b.target.words(figure), r.Base, len(e.Rounds))
		if confirms {
			for _, note := range c.Notes {
				b.result.Notes.Addf(note.Kind, "at %.7s, %s", r.Head, note)
			}
		}
		// A step that was cut short must not narrow the range.
		if confirms || b.left() > 0 || r.Enough(e) {
			return e, nil
		}
	}
	return search.Estimate{}, errSpent
}

func stageOf(r search.Request) string {
	switch r.Purpose {
	case bisect.Confirm:
		return fmt.Sprintf("confirming %.7s against %.7s", r.Head, r.Base)
	case bisect.Recheck:
		return fmt.Sprintf("measuring %.7s against %.7s again", r.Head, r.Base)
	}
	return fmt.Sprintf("measuring %.7s against %.7s, %d in range", r.Head, r.Base, r.Left)
}

func (b *bisector) log(began time.Time, why bisect.Purpose, base, head string, f bisect.Figure, rounds int) {
	m := bisect.Measurement{Purpose: why, Base: base, Head: head, Figure: f, Rounds: rounds}
	m.Seconds = secondsSince(began)
	b.result.Measurements = append(b.result.Measurements, m)
}

// measureTarget returns the target's case, or a *search.BrokenError if a side has no result for it.
func (b *bisector) measureTarget(r search.Request, budget time.Duration) (c compare.Case, err error) {
	s := b.between(r.Base, r.Head, stageOf(r))
	s.All = true
	s.Budget = max(budget, time.Millisecond) // 0 would follow the plan
	s.Steer = func(c compare.Case, _ bool) bool {
		e, ok := b.target.estimate(c)
		// The engine itself goes on while a doubt about the method can be cleared.
		return ok && !r.Enough(e)
	}
	a, err := job.AB(b.ctx, s, b.subject)
	prepare, notPrepared := errors.AsType[*workspace.PrepareError](err)
	switch {
	case b.ctx.Err() != nil:
		return c, b.ctx.Err()
	case notPrepared:
		return c, b.skip(prepare.Commit, err.Error())
	case err != nil && !errors.Is(err, job.ErrNothingMeasured):
		return c, err
	case a == nil:
		return c, b.skip(r.Head, missing)
	}
	if c, err = b.findTarget(a.Cases, r); err != nil {
		return c, err
	}
	b.target.learnNames(c)
	if c.Params[report.HarnessParam] != "" {
		return c, nil // only Go benchmarks can be explained
	}
	selection := cmdline.Selection(c.Group, c.Params, c.Base.Source, c.Head.Source)
	b.explain[[2]string{r.Base, r.Head}] = cmdline.Explain(a.Head.Provenance.Get(report.ArgumentsKey), selection)
	return c, nil
}

// findTarget returns a case that both sides have, or a *search.BrokenError.
func (b *bisector) findTarget(cases []compare.Case, r search.Request) (c compare.Case, err error) {
	i := slices.IndexFunc(cases, b.target.is)
	if i < 0 {
		// Where a parent fails on both sides, its sub-benchmarks are never seen.
		i = slices.IndexFunc(cases, func(c compare.Case) bool {
			return c.Verdict == compare.Failed || c.Verdict == compare.Unmeasured
		})
	}
	if i < 0 {
		return c, b.skip(r.Head, missing)
	}
	c = cases[i]
	metric := b.target.metricIn(c)
	noMetric := "the benchmark has no metric " + b.target.metric
	switch {
	case whyNoResult(c.Head) != "":
		return c, b.skip(r.Head, whyNoResult(c.Head))
	case c.Base == nil && r.Base == b.result.Good:
		// The good commit lacks the benchmark, and could borrow the bad one's.
		return c, b.skip(r.Head, "its version of the benchmark does not run at the good commit")
	case whyNoResult(c.Base) != "":
		return c, b.skip(r.Base, whyNoResult(c.Base))
	case c.Verdict == compare.Unmeasured:
	case metric.Head == nil:
		return c, b.skip(r.Head, noMetric)
	case metric.Base == nil:
		return c, b.skip(r.Base, noMetric)
	}
	return c, nil
}

// skip records a commit that the search has to step over.
func (b *bisector) skip(commit, reason string) error {
	if !slices.ContainsFunc(b.result.Skipped, func(s bisect.Skip) bool { return s.Commit == commit }) {
		b.result.Skipped = append(b.result.Skipped, bisect.Skip{Commit: commit, Reason: reason})
	}
	firstLine, _, _ := strings.Cut(reason, "\n")
	b.tell("stepping over %.7s: %s", commit, firstLine)
	return &search.BrokenError{Commit: commit, Reason: reason}
}

// whyNoResult is empty unless a side has no result, and that is the commit's fault.
func whyNoResult(side *compare.Outcome) string {
	switch {
	case side == nil:
		return missing
	case side.Status == report.Failed:
		return cmp.Or(side.Message, "the benchmark fails")
	case side.Status == report.Skipped:
		return strings.TrimSuffix("the benchmark skips itself: "+side.Message, ": ")
	}
	return ""
}
