package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/bisect/search"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

var errSpent = errors.New("the budget ran out")

// A bisector is the search's search.Lab. Each measurement is an AB of its own, with new layouts.
type bisector struct {
	ctx context.Context
	// opts are narrowed to the target once that is known.
	opts    job.Settings
	subject job.SubjectOptions
	metric  string
	target  target
	repo    *git.Repo
	seeds   *rand.Rand
	started time.Time
	result  *bisect.Result
	explain map[[2]string][]string
}

func (b *bisector) left() time.Duration { return b.opts.Budget - time.Since(b.started) }

func (b *bisector) note(text string) {
	if !slices.Contains(b.result.Notes, text) {
		b.result.Notes = append(b.result.Notes, text)
	}
}

// tell shows a line at once.
func (b *bisector) tell(format string, args ...any) {
	b.opts.Progress(job.Progress{Warning: fmt.Sprintf(format, args...)})
}

// between sets up a job on two commits, whose progress is shown as one stage of the search.
func (b *bisector) between(base, head, stage string) job.Settings {
	o := b.opts
	o.Base.Revision, o.Head.Revision, o.Seed = base, head, 1+b.seeds.Uint64N(1e9)
	o.Progress = func(p job.Progress) {
		if p.Warning == "" {
			p = job.Progress{Stage: job.Bisecting, Current: stage, Left: max(0, b.left())}
		}
		b.opts.Progress(p)
	}
	return o
}

func (b *bisector) Line(from, to string) (path []search.Commit, err error) {
	entries, err := b.repo.Line(b.ctx, from, to)
	for _, ids := range entries {
		path = append(path, search.Commit{ID: ids[0], Parents: ids[1:]})
	}
	return path, err
}

func (b *bisector) Reaches(base, head string) (bool, error) {
	if b.left() <= 0 {
		return true, errSpent
	}
	began := time.Now()
	if job.Reaches(b.ctx, b.between(base, head, "analysing"), b.subject) {
		return true, b.ctx.Err()
	}
	b.log(bisect.Measurement{Purpose: string(compare.Unaffected), Base: base, Head: head}, began)
	b.tell("%.7s..%.7s cannot reach the benchmark", base, head)
	return false, nil
}

func (b *bisector) Measure(r search.Request) (e search.Estimate, err error) {
	stage := fmt.Sprintf("measuring %.7s against %.7s", r.Head, r.Base)
	// No step may starve the confirmation.
	budget := b.left() / 4
	switch r.Purpose {
	case search.Confirm:
		stage, budget = fmt.Sprintf("confirming %.7s against %.7s", r.Head, r.Base), b.left()
	case search.Recheck:
		stage += " again"
	default:
		stage += fmt.Sprintf(", %d in range", r.Left)
	}
	for ; b.left() > 0; budget = b.left() {
		began, o := time.Now(), b.between(r.Base, r.Head, stage)
		o.All, o.Budget = true, max(budget, time.Millisecond)
		o.Steer = func(c compare.Case, _ bool) bool {
			e, ok := b.target.estimate(c)
			// Measuring itself goes on while a doubt about the method can be cleared.
			return ok && !r.Enough(e)
		}
		c, err := b.targetIn(o)
		if err != nil {
			return e, err
		}
		// A slow benchmark may need more than a step's share to get any rounds.
		if e, ok := b.target.estimate(c); ok && len(e.Rounds) >= 2 {
			m := bisect.Measurement{Purpose: r.Purpose, Base: r.Base, Head: r.Head, Figure: b.target.figure(e), Rounds: len(e.Rounds)}
			b.log(m, began)
			for i := 0; r.Purpose == search.Confirm && i < len(c.Notes); i++ {
				b.note(fmt.Sprintf("at %.7s, %s", r.Head, c.Notes[i]))
			}
			b.tell("%.7s is %s against %.7s, after %d rounds", r.Head, b.target.words(m.Figure), r.Base, m.Rounds)
			// A step that was cut short must not narrow the range.
			if b.left() <= 0 && !r.Enough(e) && r.Purpose != search.Confirm {
				break
			}
			return e, nil
		}
	}
	return e, errSpent
}

func (b *bisector) log(m bisect.Measurement, began time.Time) {
	m.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	b.result.Measurements = append(b.result.Measurements, m)
}

// targetIn measures, and returns the target's case, or a *search.BrokenError if a side has no result for it.
func (b *bisector) targetIn(o job.Settings) (c compare.Case, err error) {
	commits := [2]string{o.Base.Revision, o.Head.Revision}
	a, err := job.AB(b.ctx, o, b.subject)
	if prepare, ok := errors.AsType[*workspace.PrepareError](err); ok && b.ctx.Err() == nil {
		return c, b.broken(prepare.Commit, err.Error())
	} else if b.ctx.Err() != nil || err != nil && !errors.Is(err, job.ErrNothingMeasured) {
		return c, cmp.Or(b.ctx.Err(), err)
	} else if a == nil {
		return c, b.broken(commits[engine.Head], "the benchmark is missing")
	}
	// Where a parent fails on both sides, its sub-benchmarks are never seen.
	i := slices.IndexFunc(a.Cases, b.target.is)
	if i < 0 {
		i = slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Verdict == compare.Failed || c.Verdict == compare.Unmeasured })
	}
	if i < 0 {
		return c, b.broken(commits[engine.Head], "the benchmark is missing")
	}
	c = a.Cases[i]
	if c.Base == nil && c.Head != nil && commits[engine.Base] == b.result.Good {
		// The good commit lacks the benchmark, and could borrow the bad one's.
		return c, b.broken(commits[engine.Head], cmp.Or(absence(c.Head), "its version of the benchmark does not run at the good commit"))
	}
	for _, side := range []int{engine.Head, engine.Base} {
		if reason := b.target.lacking(c, side); reason != "" {
			return c, b.broken(commits[side], reason)
		}
	}
	if c.Base != nil && c.Head != nil {
		selection := cmdline.Selection(c.Group, c.Params, c.Base.Source, c.Head.Source)
		b.explain[commits] = cmdline.Explain(a.Head.Provenance[cmdline.ArgumentsKey], selection)
	}
	return c, nil
}

func (b *bisector) broken(commit, reason string) error {
	if !slices.ContainsFunc(b.result.Skipped, func(s bisect.Skip) bool { return s.Commit == commit }) {
		b.result.Skipped = append(b.result.Skipped, bisect.Skip{Commit: commit, Reason: reason})
	}
	b.tell("stepping over %.7s: %s", commit, strings.SplitN(reason, "\n", 2)[0])
	return &search.BrokenError{Commit: commit, Reason: reason}
}

// absence says why a side has no result, if that is the commit's fault.
func absence(side *compare.Outcome) string {
	switch {
	case side == nil:
		return "the benchmark is missing"
	case side.Status == report.Failed:
		return cmp.Or(side.Message, "the benchmark fails")
	case side.Status == report.Skipped:
		return strings.TrimSuffix("the benchmark skips itself: "+side.Message, ": ")
	}
	return ""
}
