package tare

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/saved"
)

// ErrNoHistory is a store to which nothing was ever added.
var ErrNoHistory = store.ErrMissing

// Stored says what a job added to a store.
type Stored struct {
	// Store is its name, without credentials.
	Store string
	// Runs and Acknowledgements count the new records, and Known those that were already there.
	Runs, Acknowledgements, Known int
	// Commits and Points count those of the new runs.
	Commits, Points int
	Notes           []string
}

// An openStore is a store, and the repository around the job's folder, if there is one.
type openStore struct {
	*store.Store
	repo *git.Repo
	// root is set for the default store.
	root string
}

func openHistory(ctx context.Context, dir, place string) (s *openStore, err error) {
	s = &openStore{}
	s.repo, err = git.Open(ctx, cmp.Or(dir, "."))
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}
	switch {
	case place == "":
		if s.root = cmp.Or(dir, "."); s.repo != nil {
			s.root = s.repo.Root
		}
		place = saved.Short(saved.History(s.root))
	case dir != "" && !filepath.IsAbs(place) && !strings.Contains(place, "://"):
		place = dir + string(os.PathSeparator) + place // Join would drop a folder's final slash
	}
	if s.Store, err = store.Open(place); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *openStore) close() { _ = s.Close() }

func (s *openStore) add(ctx context.Context, c store.Contents) (*Stored, error) {
	result := &Stored{Store: s.Name}
	if len(c.Runs)+len(c.Acks) == 0 {
		return result, nil
	}
	if s.root != "" {
		if err := saved.Prepare(s.root); err != nil {
			return nil, err
		}
	}
	blankRecords(c)
	added, err := s.Add(ctx, c)
	if err != nil {
		return nil, err
	}
	commits := map[string]bool{}
	for i, r := range c.Runs {
		if added.Runs[i] {
			result.Runs, result.Points, commits[r.Commit] = result.Runs+1, result.Points+len(r.Values), true
		}
	}
	for _, isNew := range added.Acks {
		if isNew {
			result.Acknowledgements++
		}
	}
	result.Commits, result.Known = len(commits), len(c.Runs)+len(c.Acks)-result.Runs-result.Acknowledgements
	return result, nil
}

// commits asks git, if there is a repository.
func (s *openStore) commits(ctx context.Context, revisions ...string) map[string]git.Commit {
	if s.repo == nil {
		return nil
	}
	return s.repo.Commits(ctx, revisions)
}

// learn gives the runs whole hashes, and what git knows of their commits. It returns those by their hashes.
func (s *openStore) learn(ctx context.Context, runs []*store.Run) map[string]bool {
	var ids []string
	for _, r := range runs {
		for _, id := range []string{r.Commit, r.Pin} {
			// Any other name may since have come to mean another commit.
			if git.IsHash(id) {
				ids = append(ids, id)
			}
		}
	}
	found, known := s.commits(ctx, ids...), map[string]bool{}
	for _, r := range runs {
		r.Pin = cmp.Or(found[r.Pin].ID, r.Pin)
		if c, ok := found[r.Commit]; ok {
			r.Commit, known[c.ID] = c.ID, true
			r.Facts.Subject, r.Facts.CommitTime, r.Facts.Parents = c.Subject, c.Time, c.Parents
			if c.Order.After(r.Facts.Order) {
				r.Facts.Order = c.Order
			}
		}
	}
	return known
}

// CopyHistoryOptions are the settings of CopyHistory. The fields are as Dir and Store in HistoryOptions.
type CopyHistoryOptions struct{ Dir, From, To string }

// CopyHistory adds all of one store's records to another, or none.
func CopyHistory(ctx context.Context, opts CopyHistoryOptions) (*Stored, error) {
	from, err := openHistory(ctx, opts.Dir, opts.From)
	if err != nil {
		return nil, err
	}
	defer from.close()
	to, err := openHistory(ctx, opts.Dir, opts.To)
	if err != nil {
		return nil, err
	}
	defer to.close()
	all, err := from.Index(ctx)
	if err == nil {
		err = from.Fill(ctx, all.Runs)
	}
	if err != nil {
		return nil, err
	}
	return to.add(ctx, all)
}
