package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/secret"
)

// A Candidate is one of several runs of AB that have the same base.
type Candidate struct {
	Name     string
	Settings Settings
	Subject  SubjectOptions
	// Siblings is as in compare.Candidate.
	Siblings []string
	// InPlace says that the subject makes no copies of a repository.
	InPlace bool
}

// ABCandidates runs AB for each candidate in turn, under one error rate and one budget.
// baseName may be empty if base is a revision. Once any candidate has a result, it
// returns what is known even with an error; the gate has then not passed.
func ABCandidates(ctx context.Context, baseName string, candidates []Candidate) (*compare.CandidateSet, error) {
	candidates = slices.Clone(candidates)
	var env []string
	for i := range candidates {
		candidates[i].Settings.Candidates = len(candidates)
		env = append(env, candidates[i].Settings.addedEnv()...)
	}
	blanker := secret.Inherited(env...)
	if err := checkCandidates(candidates); err != nil {
		return nil, blanker.Error(err)
	}
	versions, err := fixVersions(ctx, candidates)
	if err != nil {
		return nil, blanker.Error(err)
	}
	defer versions.close()

	results := candidateResults{blanker: blanker}
	budget := candidates[0].Settings.Budget
	for i, c := range candidates {
		if ctx.Err() != nil {
			results.add(c.Name, c.Siblings, nil, ctx.Err())
			continue
		}
		notice := fmt.Sprintf("candidate %d of %d: %s", i+1, len(candidates), c.Name)
		if budget > 0 {
			c.Settings.Budget = partOf(budget, len(candidates)-i)
			notice += fmt.Sprintf(", with %v of the budget", c.Settings.Budget)
		}
		if tell := c.Settings.Progress; tell != nil {
			tell(Progress{Notice: blanker.Text(notice)})
		}
		a, err := AB(ctx, c.Settings, c.Subject)
		if err != nil && ctx.Err() != nil {
			err = ctx.Err()
		}
		results.add(c.Name, c.Siblings, a, err)
		// What a candidate leaves goes to the rest. Its time includes its builds, so that is never too much.
		if a != nil && budget > 0 {
			budget = max(1, budget-min(c.Settings.Budget, time.Duration(a.Run.Seconds*float64(time.Second))))
		}
	}
	return results.join(cmp.Or(baseName, versions.baseLabel))
}

// partOf is one of n equal parts of a budget. It is never 0, which would lift the limit.
func partOf(budget time.Duration, n int) time.Duration {
	part := budget / time.Duration(n)
	if part > 10*time.Second {
		return part.Truncate(time.Second)
	}
	return max(time.Millisecond, part.Truncate(time.Millisecond))
}

func checkCandidates(candidates []Candidate) error {
	var names []string
	for _, c := range candidates {
		if s := c.Settings; s.Shard != 0 || s.Shards != 0 || s.Costs != "" {
			return errors.New("several candidates cannot be split into shards; leave out --shard and --costs")
		}
		if err := c.Settings.Validate(); err != nil {
			return err
		}
		names = append(names, c.Name)
	}
	return checkCandidateNames(names)
}

func checkCandidateNames(names []string) error {
	if len(names) == 0 {
		return errors.New("there is no candidate to compare with base")
	}
	for i, name := range names {
		if name == "" {
			return errors.New("a candidate is empty; is a variable unset?")
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("the candidate %q is given twice", name)
		}
	}
	return nil
}

// candidateResults gathers the candidates' analyses, and what kept some from having one.
type candidateResults struct {
	blanker    *secret.Blanker
	candidates []compare.Candidate
	// errs has an entry for each candidate.
	errs []error
}

func (r *candidateResults) add(name string, siblings []string, a *compare.Analysis, err error) {
	name = r.blanker.Text(name)
	// Names that differ only in a secret must stay apart.
	if slices.ContainsFunc(r.candidates, func(c compare.Candidate) bool { return c.Name == name }) {
		name = fmt.Sprintf("%s (%d)", name, len(r.candidates)+1)
	}
	c := compare.Candidate{Name: name, Analysis: a}
	switch {
	case err == nil:
		c = compare.NewCandidate(name, a)
	case errors.Is(err, ErrIdentical):
		c.Status = compare.CandidateIdentical
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		c.Status = compare.CandidateStopped
	default:
		c.Status = compare.CandidateError
		c.Error = r.blanker.Text(err.Error())
	}
	c.Siblings = siblings
	r.candidates = append(r.candidates, c)
	r.errs = append(r.errs, err)
}

// join returns no set if no candidate has an analysis. To be identical to base is an error only if all are.
func (r *candidateResults) join(baseName string) (*compare.CandidateSet, error) {
	var errs []error
	var stopped error
	for i, c := range r.candidates {
		switch {
		case c.Status == compare.CandidateStopped:
			stopped = r.errs[i]
		case strings.HasPrefix(c.Error, c.Name+":"):
			errs = append(errs, r.errs[i])
		case c.Status == compare.CandidateError:
			errs = append(errs, fmt.Errorf("%s: %w", c.Name, r.errs[i]))
		}
	}
	// A mistake in the options, or a broken base, is no candidate's own.
	differs := func(c compare.Candidate) bool { return c.Error == "" || c.Error != r.candidates[0].Error }
	if !slices.ContainsFunc(r.candidates, differs) {
		errs = r.errs[:1]
	}
	err := r.blanker.Error(errors.Join(errors.Join(errs...), stopped))
	if slices.ContainsFunc(r.candidates, func(c compare.Candidate) bool { return c.Analysis != nil }) {
		return compare.NewCandidateSet(r.blanker.Text(baseName), r.candidates), err
	}
	if err == nil {
		err = fmt.Errorf("%w: every candidate has the same files as %s. Pass --all to measure them anyway",
			ErrIdentical, r.blanker.Text(baseName))
	}
	return nil, err
}
