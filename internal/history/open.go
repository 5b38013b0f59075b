// Package history holds the jobs that keep results across commits. It comes after format and compare:
// Add turns their reports and analyses into the runs of a store, and asks git where each belongs.
// Load turns a branch's runs into series, which the public package history searches for steps.
//
// Below it, store has the stored formats, table reads series from CSV, and steps is the search.
package history

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// ErrMissing is a store to which nothing was ever added.
var ErrMissing = store.ErrMissing

// Stored has the fields of tare.Stored, which describes them.
type Stored struct {
	Store                         string
	Runs, Acknowledgements, Known int
	Commits, Points               int
	Notes                         report.Notes
}

// An openStore is a store, and the repository around the job's folder.
type openStore struct {
	*store.Store
	// repo is nil outside a repository.
	repo *git.Repo
	// root is the folder that holds .tare. It is set only for the default store.
	root string
}

// open takes a relative place from dir, and "" for the default store. It creates nothing.
func open(ctx context.Context, dir, place string) (*openStore, error) {
	repo, err := git.Open(ctx, cmp.Or(dir, "."))
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return nil, err
	}
	s := &openStore{repo: repo}
	switch {
	case place == "":
		s.root = cmp.Or(dir, ".")
		if repo != nil {
			s.root = repo.Root
		}
		place = saved.Short(saved.History(s.root))
	case dir != "" && !filepath.IsAbs(place) && !strings.Contains(place, "://"):
		place = dir + string(os.PathSeparator) + place // Join would drop a folder's final slash
	}
	s.Store, err = store.Open(place)
	return s, err
}

func (s *openStore) close() { _ = s.Close() }

// add blanks and writes the records that are new, all or none, and counts them.
func (s *openStore) add(ctx context.Context, c store.Contents, notes report.Notes) (*Stored, error) {
	result := &Stored{Store: s.Name, Notes: notes}
	records := len(c.Runs) + len(c.Acks)
	if records == 0 {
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
			result.Runs++
			result.Points += len(r.Values)
			commits[r.Commit] = true
		}
	}
	for _, isNew := range added.Acks {
		if isNew {
			result.Acknowledgements++
		}
	}
	result.Commits = len(commits)
	result.Known = records - result.Runs - result.Acknowledgements
	return result, nil
}

// commits has those of the revisions that git knows. Outside a repository it has none.
func (s *openStore) commits(ctx context.Context, revisions ...string) map[string]git.Commit {
	if s.repo == nil {
		return nil
	}
	return s.repo.Commits(ctx, revisions)
}

// describeCommits gives the runs whole hashes, and what git knows of their commits.
// It returns the set of the commits that git knows.
func (s *openStore) describeCommits(ctx context.Context, runs []*store.Run) map[string]bool {
	var hashes []string
	for _, r := range runs {
		hashes = append(hashes, r.Commit, r.Pin)
	}
	// Any other name may since have come to mean another commit.
	hashes = slices.DeleteFunc(hashes, func(name string) bool { return !git.IsHash(name) })
	found := s.commits(ctx, hashes...)
	known := map[string]bool{}
	for _, r := range runs {
		r.Pin = cmp.Or(found[r.Pin].ID, r.Pin)
		c, ok := found[r.Commit]
		if !ok {
			continue
		}
		known[c.ID] = true
		r.Commit = c.ID
		r.Facts.Subject, r.Facts.CommitTime, r.Facts.Parents = c.Subject, c.Time, c.Parents
		if c.Order.After(r.Facts.Order) {
			r.Facts.Order = c.Order
		}
	}
	return known
}
