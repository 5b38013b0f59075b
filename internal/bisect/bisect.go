// Package bisect is the job that finds the commit at which a benchmark got worse.
//
// It stands on package job, and knows no subject. Package search says which commits to
// compare and when to stop, and each comparison is a job.AB with that as its stopping rule.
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
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// DefaultBudget holds a search through a few hundred commits, with their builds.
const DefaultBudget = 20 * time.Minute

// These identify a result's JSON.
const kind, schemaVersion = "tare.bisect", 1

var errSpent = errors.New("the budget ran out")

// Options are those of Bisect alone, as tare.BisectOptions describes them.
type Options struct{ Good, Bad, Metric string }

// A bisector is one bisection, and the search's search.Lab.
type bisector struct {
	ctx context.Context
	// settings and subject are narrowed to the target once that is known.
	settings job.Settings
	subject  job.SubjectOptions
	// metric is the name or unit that the user has asked for, or "".
	metric  string
	target  target
	repo    *git.Repo
	seeds   *rand.Rand
	started time.Time
	result  *bisect.Result
	// explain has the tare explain command for each base and head that were measured, if the subject has one.
	explain map[[2]string][]string
}

// Bisect finds the commit at which a benchmark got worse, in private copies of
// the repository. Once the search has begun, it returns what is known even with
// an error, such as ctx's. A spent budget is no error.
func Bisect(ctx context.Context, s job.Settings, subject job.SubjectOptions, opts Options) (*bisect.Result, error) {
	s.Budget = cmp.Or(s.Budget, DefaultBudget)
	s = s.WithDefaults()
	b := &bisector{
		ctx: ctx, settings: s, subject: subject, metric: opts.Metric, started: time.Now(),
		seeds: rand.New(rand.NewPCG(s.Seed, 0)), explain: map[[2]string][]string{},
		result: &bisect.Result{
			Kind: kind, SchemaVersion: schemaVersion, Verdict: compare.Unmeasured,
			BudgetSeconds: s.Budget.Seconds(), Seed: s.Seed,
		},
	}
	result, err := b.run(opts)
	blanker := s.NewBlanker()
	blanker.Document(result)
	return result, blanker.Error(err)
}

func (b *bisector) run(opts Options) (*bisect.Result, error) {
	if err := b.checkSettings(); err != nil {
		return nil, err
	}
	commits, err := b.findCommits(opts)
	if err != nil {
		return nil, err
	}
	r := b.result
	total, err := b.checkEnds()
	switch {
	case err != nil && b.ctx.Err() == nil && !errors.Is(err, errSpent):
		return nil, err
	case err != nil:
		r.Outcome = bisect.Stopped
	case r.Verdict != compare.Worse:
		r.Outcome = bisect.NotWorse
	default:
		var finding search.Finding
		finding, err = search.Search(b, r.Good, commits, total, b.target.margin)
		b.record(finding)
	}
	r.Seconds = secondsSince(b.started)
	r.Interrupted = b.ctx.Err() != nil
	if errors.Is(err, errSpent) {
		b.result.Notes.Addf(report.LeftOut, "the budget ran out; --budget gives the search more time")
		err = nil
	}
	if broken, ok := errors.AsType[*search.BrokenError](err); ok {
		err = fmt.Errorf("the benchmark ran at %.7s, but no longer does: %s", broken.Commit, broken.Reason)
	}
	return r, cmp.Or(b.ctx.Err(), err)
}

// checkSettings finds what is wrong before any time is spent, and fixes the timeout.
func (b *bisector) checkSettings() error {
	if err := b.settings.Validate(); err != nil {
		return err
	}
	j := job.New(b.settings)
	defer j.Close()
	subject, err := b.subject.New(j)
	if err != nil {
		return err
	}
	subject.Close()
	if b.settings.Timeout == 0 {
		// A subject may go by the budget, but one commit that hangs must not take all of that.
		most := max(job.DefaultTimeout, b.settings.Budget/10)
		b.settings.Timeout = min(most, cmp.Or(j.Timeout, most))
	}
	return nil
}

// findCommits resolves the ends, and returns the commits from their merge base to the bad one.
func (b *bisector) findCommits(opts Options) (commits []search.Commit, err error) {
	if opts.Good == "" {
		return nil, errors.New("a bisection needs a good revision")
	}
	r := b.result
	if b.repo, err = git.Open(b.ctx, b.settings.Dir); err != nil {
		return nil, err
	}
	if r.Good, err = b.repo.Resolve(b.ctx, opts.Good); err != nil {
		return nil, err
	}
	if r.Bad, err = b.repo.Resolve(b.ctx, cmp.Or(opts.Bad, "HEAD")); err != nil {
		return nil, err
	}
	commits, err = b.Path(r.Good, r.Bad)
	switch {
	case err != nil:
		return nil, err
	case r.Good == r.Bad:
		return nil, fmt.Errorf("good and bad are the same commit, %.7s", r.Good)
	case len(commits) == 0:
		return nil, fmt.Errorf("%.7s and %.7s have no history in common", r.Good, r.Bad)
	case len(commits) == 1:
		return nil, fmt.Errorf("the bad commit %.7s is an ancestor of the good one, %.7s; the good one comes first",
			r.Bad, r.Good)
	case commits[0].ID != r.Good:
		b.result.Notes.Addf(report.Assumed, "%.7s is not an ancestor of %.7s; their branches part at %.7s",
			r.Good, r.Bad, commits[0].ID)
	}
	return commits, nil
}

// record puts a finding into the result.
func (b *bisector) record(f search.Finding) {
	// What is known is to be shown after Ctrl-C too.
	ctx := context.WithoutCancel(b.ctx)
	r := b.result
	r.Outcome = f.Outcome
	r.Total = new(b.target.figure(f.Total))
	if f.Outcome == bisect.NotWorse {
		r.Verdict = compare.Unsure
		b.result.Notes.Addf(report.Suspect, "the bad commit was worse at first, but not when it was measured again")
		return
	}
	for _, p := range f.Parts {
		r.Contributions = append(r.Contributions, b.span(ctx, p))
	}
	switch {
	case f.Outcome == bisect.Spread:
	case f.Largest.Single && f.Outcome != bisect.Stopped:
		b.recordCulprit(ctx, f.Largest, f.Total.Size)
	default:
		r.Range = new(b.span(ctx, f.Largest))
	}
}

func (b *bisector) span(ctx context.Context, p search.Part) bisect.Span {
	s := bisect.Span{From: p.From, To: p.To, Figure: b.target.figure(p.Estimate), Confirmed: p.Confirmed}
	_, s.Subject = b.repo.Headline(ctx, p.To)
	// The way back from a good commit on a branch of its own undoes commits.
	s.Commits = cmp.Or(b.repo.Ahead(ctx, p.From, p.To), b.repo.Ahead(ctx, p.To, p.From))
	return s
}

func (b *bisector) recordCulprit(ctx context.Context, p search.Part, total float64) {
	// Up to this share of the whole change, the excess may be the error of two measurements.
	const mostShare = 1.5
	r := b.result
	r.Culprit = &bisect.Culprit{Commit: p.To, Parent: p.From, Figure: b.target.figure(p.Estimate)}
	r.Culprit.Share = p.Size / total
	r.Culprit.Author, r.Culprit.Subject = b.repo.Headline(ctx, p.To)
	if !p.Confirmed {
		return
	}
	r.Confirmed = true
	r.Explain = b.explain[[2]string{p.From, p.To}]
	if r.Culprit.Share > mostShare && p.Low > total {
		b.result.Notes.Addf(report.Suspect, "the culprit costs more than the whole change, "+
			"so other commits made up for some of it, and may hide another slowdown")
	}
}

// tell shows a line at once.
func (b *bisector) tell(format string, args ...any) {
	b.settings.Progress(job.Progress{Warning: fmt.Sprintf(format, args...)})
}

func (b *bisector) left() time.Duration { return b.settings.Budget - time.Since(b.started) }

func secondsSince(t time.Time) float64 { return time.Since(t).Round(time.Millisecond).Seconds() }
