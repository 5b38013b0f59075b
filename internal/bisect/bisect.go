// Package bisect is the job that finds the commit at which a benchmark got worse. Package search
// says which commits to compare and when to stop, and each comparison is a job.AB of its own.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/bisect/search"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/sys/git"
)

// DefaultBudget holds a search through a few hundred commits, with their builds.
const DefaultBudget = 20 * time.Minute

// Options are those of Bisect alone, as tare.BisectOptions describes them.
type Options struct{ Good, Bad, Metric string }

// Bisect finds the commit at which a benchmark got worse, in private copies of
// the repository. Once the search has begun, it returns what is known even with
// an error, such as ctx's. A spent budget is no error.
func Bisect(ctx context.Context, settings job.Settings, subject job.SubjectOptions, opts Options) (*bisect.Result, error) {
	result, err := run(ctx, settings, subject, opts)
	blanker := settings.NewBlanker()
	blanker.Document(result)
	return result, blanker.Error(err)
}

func run(ctx context.Context, settings job.Settings, subject job.SubjectOptions, opts Options) (*bisect.Result, error) {
	b, err := newBisector(ctx, settings, subject, opts)
	if err != nil {
		return nil, err
	}
	r := b.result
	path, err := b.Line(r.Good, r.Bad)
	switch {
	case err != nil:
		return nil, err
	case r.Good == r.Bad:
		return nil, fmt.Errorf("good and bad are the same commit, %.7s", r.Good)
	case len(path) == 0:
		return nil, fmt.Errorf("%.7s and %.7s have no history in common", r.Good, r.Bad)
	case len(path) == 1:
		return nil, fmt.Errorf("the bad commit %.7s is an ancestor of the good one, %.7s; the good one comes first", r.Bad, r.Good)
	case path[0].ID != r.Good:
		b.note(fmt.Sprintf("%.7s is not an ancestor of %.7s; their branches part at %.7s", r.Good, r.Bad, path[0].ID))
	}
	total, err := b.check()
	if err != nil && ctx.Err() == nil && !errors.Is(err, errSpent) {
		return nil, err
	}
	if r.Outcome = bisect.NotWorse; err != nil {
		r.Outcome = bisect.Stopped
	} else if r.Verdict == compare.Worse {
		var finding search.Finding
		finding, err = search.Search(b, r.Good, path, total, b.target.margin)
		b.record(finding)
	}
	r.Seconds, r.Interrupted = time.Since(b.started).Round(time.Millisecond).Seconds(), ctx.Err() != nil
	if errors.Is(err, errSpent) {
		err = nil
		b.note("the budget ran out; --budget gives the search more time")
	} else if broken, ok := errors.AsType[*search.BrokenError](err); ok {
		err = fmt.Errorf("the benchmark ran at %.7s, but no longer does: %s", broken.Commit, broken.Reason)
	}
	return r, cmp.Or(ctx.Err(), err)
}

func newBisector(ctx context.Context, ab job.Settings, subject job.SubjectOptions, opts Options) (b *bisector, err error) {
	if opts.Good == "" {
		return nil, errors.New("a bisection needs a good revision")
	}
	ab.Budget = cmp.Or(ab.Budget, DefaultBudget)
	if _, isGo := subject.(golang.Options); !isGo {
		// One commit that hangs must not take the whole budget.
		ab.Timeout = cmp.Or(ab.Timeout, max(job.DefaultTimeout, ab.Budget/10))
	}
	ab = ab.WithDefaults()
	if err := ab.Validate(); err != nil {
		return nil, err
	}
	r := &bisect.Result{Kind: bisect.Kind, SchemaVersion: bisect.SchemaVersion, Verdict: compare.Unmeasured, BudgetSeconds: ab.Budget.Seconds(), Seed: ab.Seed}
	b = &bisector{ctx: ctx, opts: ab, subject: subject, metric: opts.Metric, explain: map[[2]string][]string{}, result: r, started: time.Now(), seeds: rand.New(rand.NewPCG(ab.Seed, 0))}
	if b.repo, err = git.Open(ctx, ab.Dir); err != nil {
		return nil, err
	}
	if r.Good, err = b.repo.Resolve(ctx, opts.Good); err != nil {
		return nil, err
	}
	r.Bad, err = b.repo.Resolve(ctx, cmp.Or(opts.Bad, "HEAD"))
	return b, err
}

// record puts a finding into the result.
func (b *bisector) record(f search.Finding) {
	// What is known is to be shown after Ctrl-C too.
	ctx, r := context.WithoutCancel(b.ctx), b.result
	span := func(p search.Part) bisect.Span {
		_, subject := b.repo.Headline(ctx, p.To)
		// The way back from a good commit on a branch of its own undoes commits.
		commits := cmp.Or(b.repo.Ahead(ctx, p.From, p.To), b.repo.Ahead(ctx, p.To, p.From))
		return bisect.Span{From: p.From, To: p.To, Commits: commits, Subject: subject, Figure: b.target.figure(p.Estimate), Confirmed: p.Confirmed}
	}
	r.Outcome, r.Total = f.Outcome, new(b.target.figure(f.Total))
	if f.Outcome == bisect.NotWorse {
		r.Verdict = compare.Unsure
		b.note("the bad commit was worse at first, but not when it was measured again")
		return
	}
	for _, p := range f.Parts {
		r.Contributions = append(r.Contributions, span(p))
	}
	switch p := f.Largest; {
	case f.Outcome == bisect.Spread:
	case p.Single && f.Outcome != bisect.Stopped:
		r.Culprit = &bisect.Culprit{Commit: p.To, Parent: p.From, Figure: b.target.figure(p.Estimate), Share: p.Size / f.Total.Size}
		r.Culprit.Author, r.Culprit.Subject = b.repo.Headline(ctx, p.To)
		if p.Confirmed && r.Culprit.Share > 1.5 && p.Low > f.Total.Size {
			b.note("the culprit costs more than the whole change, so other commits made up for some of it, and may hide another slowdown")
		}
		r.Confirmed = p.Confirmed
		if p.Confirmed {
			r.Explain = b.explain[[2]string{p.From, p.To}]
		}
	default:
		r.Range = new(span(p))
	}
}
