package tare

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
)

// AcknowledgeOptions are the settings of Acknowledge.
type AcknowledgeOptions struct {
	// Dir and Store are as in HistoryOptions.
	Dir, Store string
	// Commit is one of the store's, or a revision that git knows. One that was
	// not measured stands for the first after it that was, on the default branch.
	Commit string
	// Bench is a regular expression for the series' names. "" takes all.
	Bench  string
	Reason string
	// Withdraw takes back the commit's acknowledgement with this Bench, or without one, all of them.
	Withdraw bool
}

// Acknowledge records that the steps at a commit are known, so that they no longer gate.
func Acknowledge(ctx context.Context, opts AcknowledgeOptions) (*Stored, error) {
	if _, err := regexp.Compile(opts.Bench); err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	} else if opts.Reason = strings.TrimSpace(opts.Reason); opts.Reason == "" && !opts.Withdraw {
		return nil, errors.New("an acknowledgement needs a --reason")
	}
	s, err := openHistory(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	all, err := s.Index(ctx)
	if err != nil {
		return nil, err
	}
	s.learn(ctx, all.Runs)
	expand := store.Expander(all.Runs)
	measured := func(id string) bool {
		return slices.ContainsFunc(all.Runs, func(r *store.Run) bool { return expand(r.Commit) == id })
	}
	var notes []string
	commit := expand(opts.Commit)
	if !measured(commit) {
		if commit = s.commits(ctx, opts.Commit)[opts.Commit].ID; commit == "" {
			return nil, fmt.Errorf("neither %s nor git knows the commit %q", s.Name, opts.Commit)
		}
	}
	if !measured(commit) {
		if next := s.firstMeasuredAfter(ctx, commit, all.Runs); next != "" {
			notes, commit = []string{fmt.Sprintf("%.10s was not measured, so it stands for %.10s, the first after it that was", commit, next)}, next
		}
	}
	// The latest record holds, even if another machine's clock was ahead.
	now := time.Now().UTC()
	if n := len(all.Acks); n > 0 && !now.After(all.Acks[n-1].Time) {
		now = all.Acks[n-1].Time.Add(time.Millisecond)
	}
	var acks []store.Ack
	for _, a := range standing(all.Acks, expand) {
		if a.Commit == commit && opts.Withdraw && (opts.Bench == "" || opts.Bench == a.Benchmark) {
			a.Reason, a.Time, a.Withdrawn = cmp.Or(opts.Reason, a.Reason), now, true
			acks = append(acks, a)
		} else if a.Commit == commit && a.Benchmark == opts.Bench && a.Reason == opts.Reason {
			return &Stored{Store: s.Name, Known: 1, Notes: notes}, nil
		}
	}
	switch {
	case opts.Withdraw && len(acks) == 0:
		return nil, fmt.Errorf("%.10s has no such acknowledgement to withdraw", commit)
	case opts.Withdraw:
	case !measured(commit):
		return nil, fmt.Errorf("%s has no run of %.10s; name the first commit at the new level, as `tare history changes` shows it", s.Name, commit)
	default:
		acks = []store.Ack{{Acknowledgement: history.Acknowledgement{Commit: commit, Benchmark: opts.Bench, Reason: opts.Reason, Time: now}}}
	}
	result, err := s.add(ctx, store.Contents{Acks: acks})
	if err == nil {
		result.Notes = notes
	}
	return result, err
}

// firstMeasuredAfter finds where the step of a culprit that bisecting has named is seen, or returns "".
func (s *openStore) firstMeasuredAfter(ctx context.Context, commit string, runs []*store.Run) string {
	ignore := func(string) {}
	runs, branch, _ := s.branchRuns(ctx, runs, HistoryOptions{Note: ignore})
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

// standing returns the acknowledgements that no later one has replaced or withdrawn.
func standing(acks []store.Ack, expand func(string) string) (kept []store.Ack) {
	for _, a := range acks {
		a.Commit = expand(a.Commit)
		kept = slices.DeleteFunc(kept, func(old store.Ack) bool { return old.Commit == a.Commit && old.Benchmark == a.Benchmark })
		if !a.Withdrawn {
			kept = append(kept, a)
		}
	}
	return kept
}
