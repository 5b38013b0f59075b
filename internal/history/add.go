package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/report"
)

// AddOptions has the fields of tare.AddHistoryOptions, which describes them.
type AddOptions struct {
	Dir, Store                  string
	Files                       []string
	Commit, Branch, Pin, Runner string
	Environment                 map[string]string
	Metrics                     map[string]compare.MetricRule
}

// A Decoder returns the analysis in one of tare's own documents, or nil if that is a report.
type Decoder func(data []byte) (*compare.Analysis, error)

// Add adds the runs of all the files that the store does not yet have, or none.
func Add(ctx context.Context, opts AddOptions, decode Decoder) (*Stored, error) {
	if len(opts.Files) == 0 {
		return nil, errors.New("name a file or folder of results, or - for standard input")
	}
	if err := (report.Context{Environment: opts.Environment}).Validate(); err != nil {
		return nil, err
	}
	s, err := open(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	j := &addJob{AddOptions: opts, decode: decode, store: s, guessed: map[string]bool{}}
	for _, path := range opts.Files {
		if err := j.read(path); err != nil {
			return nil, err
		}
	}
	head, err := j.assignCommits(ctx)
	if err != nil {
		return nil, err
	}
	var runs []*store.Run
	now := time.Now().UTC()
	for i, r := range j.runs {
		// Runs that have no other time keep the order of their files.
		r.Facts.Added = now.Add(time.Duration(i))
		runs = append(runs, r.Run)
	}
	j.describeCheckout(ctx, head, s.describeCommits(ctx, runs))
	// Git's answers are missing, not wrong, if it was interrupted.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.add(ctx, store.Contents{Runs: runs}, j.notes)
}

type addJob struct {
	AddOptions
	decode Decoder
	store  *openStore
	runs   []*fileRun
	// points counts the values of all runs.
	points int
	notes  report.Notes
	// guessed has the metrics whose direction a note has told of.
	guessed map[string]bool
}

// A fileRun is a run on its way into a store.
type fileRun struct {
	*store.Run
	path string
	// archived marks an entry of a data.js, of which today's checkout says nothing.
	archived bool
	// ofTree says that the working tree was measured, and that the file does not say whether it was clean.
	ofTree bool
	// addedBefore says that the commit and the branch are those that the store already has for it.
	addedBefore bool
}

// assignCommits gives each run its commit and its pin. It returns git's HEAD, or "" if there is none.
func (j *addJob) assignCommits(ctx context.Context) (head string, err error) {
	named := j.store.commits(ctx, "HEAD", j.Commit, j.Pin)
	head = named["HEAD"].ID
	if err := j.recognize(ctx, head); err != nil {
		return "", err
	}
	for _, r := range j.runs {
		switch {
		case j.Commit != "":
			// The caller vouches for it, whatever the working tree holds.
			r.Commit = cmp.Or(named[j.Commit].ID, j.Commit)
			r.Facts.Dirty, r.ofTree = false, false
		case r.Commit == "" && head == "":
			return "", fmt.Errorf("%s names no commit, and git has none here; give one with --commit", r.path)
		case r.Commit == "":
			r.Commit = head
			r.ofTree = true
		}
		if r.Pin != "" && j.Pin != "" {
			r.Pin = cmp.Or(named[j.Pin].ID, j.Pin)
		}
	}
	return head, nil
}

// recognize gives a file without a commit the one under which it was added before, since HEAD may have moved.
func (j *addJob) recognize(ctx context.Context, head string) error {
	unnamed := slices.DeleteFunc(slices.Clone(j.runs), func(r *fileRun) bool { return r.Commit != "" })
	for _, r := range unnamed {
		r.Facts.Content = r.Content()
	}
	if len(unnamed) == 0 || j.Commit != "" {
		return nil
	}
	stored, err := j.store.Index(ctx)
	if err != nil && !errors.Is(err, ErrMissing) {
		return err
	}
	for _, r := range unnamed {
		if old := r.findIn(stored.Runs); old != nil && old.Commit != head {
			r.Commit, r.Branch = old.Commit, old.Branch
			r.addedBefore = true
			j.notes.Addf(report.Assumed,
				"%s was added before as a run of %.10s, and stays one; --commit names another", r.path, old.Commit)
		}
	}
	return nil
}

// findIn returns the latest stored run that is this very measurement, or nil.
func (r *fileRun) findIn(stored []*store.Run) *store.Run {
	// A size or a count may well come out the same at the next commit. A time of day or a spread does not.
	unique := !r.Time.IsZero() || !slices.Equal(r.Low, r.High) && len(r.Values) > 1
	file, err := os.Stat(r.path)
	for _, old := range slices.Backward(stored) {
		untouchedSince := err == nil && file.ModTime().Before(old.Facts.Added)
		if old.Facts.Content == r.Facts.Content && (unique || untouchedSince) {
			return old
		}
	}
	return nil
}

// describeCheckout gives each run its branch and web address, and marks those of an edited working tree.
// known is the set of the commits that git knows.
func (j *addJob) describeCheckout(ctx context.Context, head string, known map[string]bool) {
	repo := j.store.repo
	var website string
	var edited bool
	if repo != nil {
		website = repo.Website(ctx)
		edited = slices.ContainsFunc(j.runs, func(r *fileRun) bool { return r.ofTree }) && j.edited(ctx)
	}
	branches := map[string]string{}
	for _, r := range j.runs {
		r.Branch = cmp.Or(j.Branch, r.Branch)
		if r.archived || r.addedBefore && j.Branch == "" {
			continue
		}
		r.Facts.Repository = cmp.Or(r.Facts.Repository, website)
		r.Facts.Dirty = r.Facts.Dirty || r.ofTree && edited && r.Commit == head
		if r.Facts.Dirty {
			j.notes.Addf(report.Confounded, "%s is of %.10s with uncommitted changes, "+
				"so it counts only until a clean run of that commit is added", r.path, r.Commit)
		}
		if repo != nil && !known[r.Commit] {
			j.notes.Addf(report.Assumed, "git knows no commit %q, so it is placed by the time of its run", r.Commit)
		}
		if r.Branch != "" {
			continue
		}
		if _, asked := branches[r.Commit]; !asked {
			branches[r.Commit] = j.branchOf(ctx, r.Commit, head, known[r.Commit])
		}
		r.Branch = branches[r.Commit]
		if r.Branch == "" && repo != nil {
			j.notes.Addf(report.Assumed, "%s names no branch, so it counts for the default one", r.path)
		}
	}
}

// edited reports whether any tracked file has changes, but for the results and the store.
func (j *addJob) edited(ctx context.Context) bool {
	return slices.ContainsFunc(j.store.repo.Edited(ctx), func(name string) bool {
		return !slices.ContainsFunc(append([]string{j.store.Name}, j.Files...), func(own string) bool {
			own, _ = filepath.Abs(own)
			own, _ = filepath.EvalSymlinks(own)
			within, err := filepath.Rel(own, filepath.Join(j.store.repo.Root, name))
			return err == nil && filepath.IsLocal(within)
		})
	})
}
