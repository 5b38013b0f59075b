package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/report"
)

// AddHistoryOptions are the settings of AddHistory.
type AddHistoryOptions struct {
	// Dir and Store are as in HistoryOptions.
	Dir, Store string
	// Files are files or folders of results, analyses, or github-action-benchmark's data.js. "-" is standard input.
	Files []string
	// Commit and Branch default to each file's, and then to git's.
	Commit, Branch string
	// Pin names the base of a paired analysis, and defaults to that base's commit.
	Pin string
	// Runner and the entries of Environment replace the files'.
	Runner      string
	Environment map[string]string
}

// detached is the branch of a commit that git finds on neither the default branch nor the current one.
const detached = "detached"

// AddHistory adds the runs of all the files that the store does not yet have, or none.
func AddHistory(ctx context.Context, opts AddHistoryOptions) (*Stored, error) {
	if len(opts.Files) == 0 {
		return nil, errors.New("name a file or folder of results, or - for standard input")
	} else if err := (report.Context{Environment: opts.Environment}).Validate(); err != nil {
		return nil, err
	}
	s, err := openHistory(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	j := &addJob{AddHistoryOptions: opts, store: s}
	for _, path := range opts.Files {
		if err := j.read(path); err != nil {
			return nil, err
		}
	}
	if err := j.place(ctx); err != nil {
		return nil, err
	}
	var c store.Contents
	now := time.Now().UTC()
	for i, r := range j.runs {
		// Runs that have no other time keep the order of their files.
		r.Facts.Added = now.Add(time.Duration(i))
		c.Runs = append(c.Runs, r.Run)
	}
	result, err := s.add(ctx, c)
	if err == nil {
		result.Notes = j.notes
	}
	return result, err
}

type addJob struct {
	AddHistoryOptions
	store *openStore
	runs  []fileRun
	// points counts the values of all runs.
	points int
	notes  []string
}

// A fileRun is a run on its way into a store.
type fileRun struct {
	*store.Run
	path string
	// archived marks an entry of a data.js, of which today's checkout says nothing.
	archived bool
	// ofTree says that the working tree was measured, and that the file does not say whether it was clean.
	ofTree bool
	// again says that the commit and the branch are those of an earlier adding.
	again bool
}

func (j *addJob) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

// recognize gives a file without a commit the one under which it was added before, since HEAD may have moved.
func (j *addJob) recognize(ctx context.Context, head string) error {
	if !slices.ContainsFunc(j.runs, func(r fileRun) bool { return r.Commit == "" }) {
		return nil
	}
	stored, err := j.store.Index(ctx)
	if err != nil && !errors.Is(err, ErrNoHistory) {
		return err
	}
	for i, r := range j.runs {
		if r.Commit != "" {
			continue
		} else if r.Facts.Content = r.Content(); j.Commit != "" {
			continue
		}
		// A size or a count may well come out the same at the next commit. A time of day or a spread does not.
		unique := !r.Time.IsZero() || !slices.Equal(r.Low, r.High) && len(r.Values) > 1
		file, err := os.Stat(r.path)
		for _, old := range slices.Backward(stored.Runs) {
			if old.Facts.Content == r.Facts.Content && (unique || err == nil && file.ModTime().Before(old.Facts.Added)) {
				if old.Commit != head {
					j.runs[i].Commit, j.runs[i].Branch, j.runs[i].again = old.Commit, old.Branch, true
					j.note("%s was added before as a run of %.10s, and stays one; --commit names another", r.path, old.Commit)
				}
				break
			}
		}
	}
	return nil
}

// place gives each run its commit and branch, and what git knows of them.
func (j *addJob) place(ctx context.Context) error {
	named := j.store.commits(ctx, "HEAD", j.Commit, j.Pin)
	head := named["HEAD"].ID
	if err := j.recognize(ctx, head); err != nil {
		return err
	}
	var runs []*store.Run
	for i := range j.runs {
		r := &j.runs[i]
		switch {
		case j.Commit != "":
			r.Commit, r.Facts.Dirty, r.ofTree = cmp.Or(named[j.Commit].ID, j.Commit), false, false
		case r.Commit == "" && head == "":
			return fmt.Errorf("%s names no commit, and git has none here; give one with --commit", r.path)
		case r.Commit == "":
			r.Commit, r.ofTree = head, true
		}
		if r.Pin != "" && j.Pin != "" {
			r.Pin = cmp.Or(named[j.Pin].ID, j.Pin)
		}
		runs = append(runs, r.Run)
	}
	known := j.store.learn(ctx, runs)
	var website string
	var edited bool
	if j.store.repo != nil {
		website = j.store.repo.Website(ctx)
		edited = slices.ContainsFunc(j.runs, func(r fileRun) bool { return r.ofTree }) && j.edited(ctx)
	}
	branches := map[string]string{}
	for _, r := range j.runs {
		if r.Branch = cmp.Or(j.Branch, r.Branch); r.archived || r.again && j.Branch == "" {
			continue
		}
		r.Facts.Repository = cmp.Or(r.Facts.Repository, website)
		if r.Facts.Dirty = r.Facts.Dirty || r.ofTree && edited && r.Commit == head; r.Facts.Dirty {
			j.note("%s is of %.10s with uncommitted changes, so it counts only until a clean run of that commit is added", r.path, r.Commit)
		}
		if j.store.repo != nil && !known[r.Commit] {
			j.note("git knows no commit %q, so it is placed by the time of its run", r.Commit)
		}
		if r.Branch == "" {
			if _, ok := branches[r.Commit]; !ok {
				branches[r.Commit] = j.branchOf(ctx, r.Commit, head, known[r.Commit])
			}
			if r.Branch = branches[r.Commit]; r.Branch == "" && j.store.repo != nil {
				j.note("%s names no branch, so it counts for the default one", r.path)
			}
		}
	}
	return ctx.Err()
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

// branchOf must never give the default branch, or none, for the commit of a pull request.
func (j *addJob) branchOf(ctx context.Context, commit, head string, known bool) string {
	repo := j.store.repo
	// The job of a pull request may have checked out its head, and not the merge.
	if branch, built, request := ciBranch(); branch != "" && (commit == built || request && commit == head) {
		return branch
	} else if !known {
		return ""
	}
	current, main := repo.Branch(ctx), repo.DefaultBranch(ctx)
	switch {
	case commit == head && current != "":
		return current
	case main != "" && repo.Holds(ctx, main, commit):
		return main
	case current != "" && repo.Holds(ctx, current, commit):
		return current
	}
	j.note("%.10s is on neither the default branch nor the current one, so its branch is %q; --branch names another", commit, detached)
	return detached
}

// ciBranch is what GitHub Actions or GitLab CI is building. A pull request goes by its number, since a fork's branch may be named main too.
func ciBranch() (branch, commit string, request bool) {
	if ref := os.Getenv("GITHUB_REF"); strings.HasPrefix(ref, "refs/pull/") {
		return "pull/" + strings.Split(ref, "/")[2], os.Getenv("GITHUB_SHA"), true
	} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch, os.Getenv("GITHUB_SHA"), false
	} else if number := os.Getenv("CI_MERGE_REQUEST_IID"); number != "" {
		return "merge-requests/" + number, os.Getenv("CI_COMMIT_SHA"), true
	}
	return os.Getenv("CI_COMMIT_BRANCH"), os.Getenv("CI_COMMIT_SHA"), false
}
