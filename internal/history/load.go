package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/history/table"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// LoadOptions has the fields of tare.HistoryOptions, which describes them.
type LoadOptions struct {
	Dir, Store, Branch, Bench, Runner string
	Note                              func(report.Note)
}

// Load reads one branch's series from a store. It creates nothing.
func Load(ctx context.Context, opts LoadOptions) (*history.History, error) {
	bench, err := regexp.Compile(opts.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	if opts.Note == nil {
		opts.Note = func(report.Note) {}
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
	runs, branch, err := s.branchRuns(ctx, all.Runs, opts.Branch, opts.Note)
	if err != nil {
		return nil, err
	}
	known := s.describeCommits(ctx, runs)
	h := &history.History{}
	expand := store.Expander(all.Runs)
	for _, r := range runs {
		r.Commit, r.Pin = expand(r.Commit), expand(r.Pin)
		h.Repository = cmp.Or(git.WebAddress(r.Facts.Repository), h.Repository)
	}
	h.Project = s.project(h.Repository, len(known) > 0)
	runs = s.withoutRemoved(ctx, runs, branch, opts.Note)
	if len(runs) == 0 {
		return nil, fmt.Errorf("%w in %s: none of the measured commits is still on %s", ErrMissing, s.Name, branch)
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
		return opts.Runner != "" && s.Runner != opts.Runner || !matches(bench, s)
	})
	if len(h.Series) == 0 {
		return nil, noSeries(runs, opts)
	}
	return h, ctx.Err()
}

// project names a history after its repository's address, or the repository around it if it is that one's,
// or else after the store's file or folder.
func (s *openStore) project(address string, hasCommits bool) string {
	var name string
	web, err := url.Parse(address)
	switch {
	case err == nil && strings.Trim(web.Path, "/") != "":
		name = strings.Trim(web.Path, "/")
	case hasCommits:
		name = filepath.Base(s.repo.Root)
	case s.root != "":
		if folder, err := filepath.Abs(s.root); err == nil {
			name = filepath.Base(folder)
		}
	case !strings.Contains(s.Name, "://"):
		name = filepath.Base(s.Name)
	}
	return secret.Inherited().Text(name)
}

// ErrNoColumn is a table in which no column's title matches.
var ErrNoColumn = errors.New("no column")

// LoadTable reads one branch of a CSV file, and keeps the series that match the regular expression bench.
// The notes say what was passed over.
func LoadTable(path, bench, branch string) (h *history.History, notes report.Notes, err error) {
	if strings.Contains(path, "://") {
		// The address is left out, since it may hold a password.
		return nil, nil, errors.New("the argument is a CSV file; name a store with --store")
	}
	names, err := regexp.Compile(bench)
	if err != nil {
		return nil, nil, fmt.Errorf("bench: %w", err)
	}
	h, notes, err = table.Read(path, branch)
	if err != nil {
		return nil, nil, err
	}
	h.Series = slices.DeleteFunc(h.Series, func(s history.Series) bool { return !matches(names, s) })
	if len(h.Series) == 0 {
		return nil, notes, fmt.Errorf("%w of %s matches %q", ErrNoColumn, path, bench)
	}
	return h, notes, nil
}

func matches(bench *regexp.Regexp, s history.Series) bool {
	return bench.MatchString(s.Name) || bench.MatchString(s.Benchmark.Name)
}

// noSeries says which of the options has left nothing.
func noSeries(runs []*store.Run, opts LoadOptions) error {
	runners := map[string]bool{}
	for _, r := range runs {
		runners[r.Runner] = true
	}
	if opts.Runner != "" && !runners[opts.Runner] {
		list := fmt.Sprintf("%q", slices.Sorted(maps.Keys(runners)))
		return fmt.Errorf("no run has the runner %q; the runners are %.300s", opts.Runner, list)
	}
	return fmt.Errorf("--bench %s matches no series", opts.Bench)
}

// noteDirty tells of the commits that have no run of a clean tree.
func noteDirty(runs []*store.Run, note func(report.Note)) {
	hasClean := map[string]bool{}
	for _, r := range runs {
		hasClean[r.Commit] = hasClean[r.Commit] || !r.Facts.Dirty
	}
	dirty := slices.DeleteFunc(slices.Collect(maps.Keys(hasClean)), func(id string) bool { return hasClean[id] })
	if len(dirty) > 0 {
		note(report.Confounded.Notef("%d of the commits, such as %.10s, were measured only with uncommitted changes",
			len(dirty), slices.Min(dirty)))
	}
}
