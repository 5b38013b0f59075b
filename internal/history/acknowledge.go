package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// AcknowledgeOptions has the fields of tare.AcknowledgeOptions, which describes them.
type AcknowledgeOptions struct {
	Dir, Store, Commit, Bench, Reason string
	Withdraw                          bool
}

// Acknowledge records that the steps at a commit are known, or withdraws such records.
func Acknowledge(ctx context.Context, opts AcknowledgeOptions) (*Stored, error) {
	if _, err := regexp.Compile(opts.Bench); err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	reason := strings.TrimSpace(opts.Reason)
	if reason == "" && !opts.Withdraw {
		return nil, errors.New("an acknowledgement needs a --reason")
	}
	s, err := open(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	all, err := s.Index(ctx)
	if err != nil {
		return nil, err
	}
	s.describeCommits(ctx, all.Runs)
	expand := store.Expander(all.Runs)
	measured := func(id string) bool {
		return slices.ContainsFunc(all.Runs, func(r *store.Run) bool { return expand(r.Commit) == id })
	}
	commit := expand(opts.Commit)
	if !measured(commit) {
		commit = s.commits(ctx, opts.Commit)[opts.Commit].ID
		if commit == "" {
			return nil, fmt.Errorf("neither %s nor git knows the commit %q", s.Name, opts.Commit)
		}
	}
	var notes report.Notes
	if !measured(commit) {
		if next := s.firstMeasuredAfter(ctx, commit, all.Runs); next != "" {
			notes.Addf(report.Assumed, "%.10s was not measured, so it stands for %.10s, the first after it that was",
				commit, next)
			commit = next
		}
	}

	now := timeAfter(all.Acks)
	var acks []store.Ack
	for _, a := range standing(all.Acks, expand) {
		switch {
		case a.Commit != commit:
		case opts.Withdraw && (opts.Bench == "" || opts.Bench == a.Benchmark):
			a.Reason = cmp.Or(reason, a.Reason)
			a.Time = now
			a.Withdrawn = true
			acks = append(acks, a)
		case a.Benchmark == opts.Bench && a.Reason == reason:
			return &Stored{Store: s.Name, Known: 1, Notes: notes}, nil
		}
	}
	switch {
	case opts.Withdraw && len(acks) == 0:
		return nil, fmt.Errorf("%.10s has no such acknowledgement to withdraw", commit)
	case !opts.Withdraw && !measured(commit):
		return nil, fmt.Errorf("%s has no run of %.10s; name the first commit at the new level, "+
			"as `tare history changes` shows it", s.Name, commit)
	case !opts.Withdraw:
		a := history.Acknowledgement{Commit: commit, Benchmark: opts.Bench, Reason: reason, Time: now}
		acks = []store.Ack{{Acknowledgement: a}}
	}
	return s.add(ctx, store.Contents{Acks: acks}, notes)
}

// timeAfter is the time for a new record. The latest one holds, so it
// must follow all others, even if another machine's clock was ahead.
func timeAfter(acks []store.Ack) time.Time {
	now := time.Now().UTC()
	if n := len(acks); n > 0 && !now.After(acks[n-1].Time) {
		return acks[n-1].Time.Add(time.Millisecond)
	}
	return now
}

// firstMeasuredAfter returns the commit at which the default branch's series show the step
// of one that was not measured, such as a culprit that bisecting has named. It returns "" if none does.
func (s *openStore) firstMeasuredAfter(ctx context.Context, commit string, runs []*store.Run) string {
	ignore := func(report.Note) {}
	runs, branch, _ := s.branchRuns(ctx, runs, "", ignore)
	runs = s.withoutRemoved(ctx, runs, branch, ignore)
	runs = slices.DeleteFunc(runs, func(r *store.Run) bool { return !git.IsHash(r.Commit) })
	commits, _ := store.Order(runs)
	var ids []string
	for _, c := range commits {
		ids = append(ids, c.ID)
	}
	after := s.repo.Descendants(ctx, commit, ids)
	// What came before the first point made no step.
	if i := slices.IndexFunc(ids, func(id string) bool { return after[id] }); i > 0 {
		return ids[i]
	}
	return ""
}

// standing returns the acknowledgements that no later one has replaced or withdrawn, with whole hashes.
func standing(acks []store.Ack, expand func(string) string) (kept []store.Ack) {
	for _, a := range acks {
		a.Commit = expand(a.Commit)
		replaced := func(old store.Ack) bool { return old.Commit == a.Commit && old.Benchmark == a.Benchmark }
		kept = slices.DeleteFunc(kept, replaced)
		if !a.Withdrawn {
			kept = append(kept, a)
		}
	}
	return kept
}
