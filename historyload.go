package tare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// HistoryOptions are the settings of LoadHistory.
type HistoryOptions struct {
	// Dir is a folder in the repository, and defaults to the current one.
	Dir string
	// Store is a SQLite file, a folder (one that exists, or a name that ends in a
	// slash) or a postgres:// address. It defaults to .tare/history.db.
	Store string
	// Branch defaults to the default branch, to which runs without a branch
	// belong. If that has no runs, it is the current branch, or the only one.
	Branch string
	// Bench is a regular expression for the name of a series or of its benchmark.
	Bench string
	// Runner keeps only the series of this runner.
	Runner string
	// Note, if set, hears of what was left out or is in doubt.
	Note func(string)
}

// LoadHistory reads one branch's series from a store. It creates nothing.
func LoadHistory(ctx context.Context, opts HistoryOptions) (*history.History, error) {
	bench, err := regexp.Compile(opts.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	if opts.Note == nil {
		opts.Note = func(string) {}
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
	runs, branch, err := s.branchRuns(ctx, all.Runs, opts)
	if err != nil {
		return nil, err
	}
	s.learn(ctx, runs)
	h, expand := &history.History{}, store.Expander(all.Runs)
	for _, r := range runs {
		r.Commit, r.Pin = expand(r.Commit), expand(r.Pin)
		h.Repository = cmp.Or(git.WebAddress(r.Facts.Repository), h.Repository)
	}
	runs = s.withoutRemoved(ctx, runs, branch, opts.Note)
	if len(runs) == 0 {
		return nil, fmt.Errorf("%w in %s: none of the measured commits is still on %s", ErrNoHistory, s.Name, branch)
	}
	if err := s.Fill(ctx, runs); err != nil {
		return nil, err
	}
	blankRecords(store.Contents{Runs: runs, Acks: all.Acks})
	for _, a := range standing(all.Acks, expand) {
		h.Acknowledged = append(h.Acknowledged, a.Acknowledgement)
	}
	noteDirty(runs, opts.Note)
	var at []int32
	h.Commits, at = store.Order(runs)
	// Narrowing comes after naming, so that a series has one name however it is asked for.
	h.Series = slices.DeleteFunc(store.Series(runs, at), func(s history.Series) bool {
		return opts.Runner != "" && s.Runner != opts.Runner || !bench.MatchString(s.Name) && !bench.MatchString(s.Benchmark.Name)
	})
	if len(h.Series) == 0 {
		return nil, noSeries(runs, opts)
	}
	return h, ctx.Err()
}

func noSeries(runs []*store.Run, opts HistoryOptions) error {
	runners := map[string]bool{}
	for _, r := range runs {
		runners[r.Runner] = true
	}
	if opts.Runner != "" && !runners[opts.Runner] {
		return fmt.Errorf("no run has the runner %q; the runners are %.300s", opts.Runner, fmt.Sprintf("%q", slices.Sorted(maps.Keys(runners))))
	}
	return fmt.Errorf("--bench %s matches no series", opts.Bench)
}

func noteDirty(runs []*store.Run, note func(string)) {
	dirty := map[string]bool{}
	for _, r := range runs {
		if was, seen := dirty[r.Commit]; was || !seen {
			dirty[r.Commit] = r.Facts.Dirty
		}
	}
	if maps.DeleteFunc(dirty, func(_ string, only bool) bool { return !only }); len(dirty) > 0 {
		note(fmt.Sprintf("%d of the commits, such as %.10s, were measured only with uncommitted changes", len(dirty), slices.Min(slices.Collect(maps.Keys(dirty)))))
	}
}

// branchRuns picks the runs of one line of commits, and names its branch if that is known.
func (s *openStore) branchRuns(ctx context.Context, runs []*store.Run, opts HistoryOptions) ([]*store.Run, string, error) {
	counts := map[string]int{}
	for _, r := range runs {
		counts[r.Branch]++
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return name == "" })
	var main, current string
	if s.repo != nil {
		main, current = s.repo.DefaultBranch(ctx), s.repo.Branch(ctx)
	}
	for _, name := range []string{"main", "master", "trunk"} {
		if counts[name] > 0 && (main == "" || counts[main] == 0) {
			main = name
		}
	}
	branch := opts.Branch
	switch {
	case branch != "":
	case counts[main]+counts[""] > 0:
		branch = main
	case counts[current] > 0:
		branch = current
	case len(names) == 1:
		branch = names[0]
	}
	// Where no default branch is known, runs without a branch go with any.
	chosen := slices.DeleteFunc(slices.Clone(runs), func(r *store.Run) bool {
		return r.Branch != branch && (r.Branch != "" || branch != main && main != "")
	})
	switch list := strings.Join(names, ", "); {
	case len(runs) == 0:
		return nil, "", fmt.Errorf("%w in %s: it has no runs", ErrNoHistory, s.Name)
	case len(chosen) == 0 && branch != "":
		return nil, "", fmt.Errorf("%s has no runs of the branch %q; its branches are %.300s", s.Name, branch, cmp.Or(list, main))
	case len(chosen) == 0:
		return nil, "", fmt.Errorf("%s has no runs of the default branch; choose one of %.300s with --branch", s.Name, list)
	case opts.Branch == "" && len(chosen) < len(runs):
		opts.Note(fmt.Sprintf("%d runs of branches other than %s were left out; --branch chooses one", len(runs)-len(chosen), cmp.Or(branch, "the default")))
	}
	return chosen, branch, nil
}

// withoutRemoved leaves out the runs of commits that a force-push or a rebase has taken off the branch.
func (s *openStore) withoutRemoved(ctx context.Context, runs []*store.Run, branch string, note func(string)) []*store.Run {
	if s.repo == nil || branch == "" {
		return runs
	}
	tips := s.repo.Tips(ctx, branch)
	// A CI job may have the branch's commit and no name for it.
	if building, commit, request := ciBranch(); len(tips) == 0 && building == branch && !request && git.IsHash(commit) {
		tips = []git.Tip{{Commit: commit}}
	}
	if len(tips) == 0 {
		return runs
	}
	var current, starts []string
	for _, tip := range tips {
		current = append(current, tip.Commit)
		starts = append(starts, tip.Former...)
	}
	for _, r := range runs {
		if git.IsHash(r.Commit) {
			starts = append(starts, r.Commit)
		}
	}
	times := map[string]time.Time{}
	for id, c := range s.commits(ctx, current...) {
		times[id] = c.Time
	}
	removed := store.Removed(runs, tips, times, s.repo.Ancestry(ctx, append(starts, current...)))
	if len(removed) > 0 {
		example := slices.Min(slices.Collect(maps.Keys(removed)))
		note(fmt.Sprintf("%d of the commits, such as %.10s, are no longer on %s, and were left out", len(removed), example, branch))
	}
	return slices.DeleteFunc(runs, func(r *store.Run) bool { return removed[r.Commit] })
}

// A duration is how long a benchmark took to measure.
type duration = struct {
	report.Identity
	Seconds float64
}

// recordedDurations gives each benchmark's latest duration, on any branch. Of opts, it reads Dir, Store and Runner.
func recordedDurations(ctx context.Context, opts HistoryOptions) ([]duration, error) {
	s, err := openHistory(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	all, err := s.Index(ctx)
	runs := slices.DeleteFunc(all.Runs, func(r *store.Run) bool { return opts.Runner != "" && r.Runner != opts.Runner })
	if err == nil {
		err = s.Fill(ctx, runs)
	}
	if err != nil {
		return nil, err
	}
	var durations []duration
	met, known := map[*store.Benchmark]bool{}, map[string]bool{}
	for _, r := range slices.Backward(runs) {
		for i, b := range r.Benchmarks {
			if r.Seconds[i] > 0 && !met[b] {
				if met[b] = true; !known[b.ID()] {
					known[b.ID()], durations = true, append(durations, duration{b.Identity, r.Seconds[i]})
				}
			}
		}
	}
	return durations, nil
}
