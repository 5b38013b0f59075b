package history

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// detached is the branch of a commit that git finds on neither the default branch nor the current one.
const detached = "detached"

// branchOf returns the branch for a new run, or "" if git does not know its commit.
// It must never give the default branch, or none, for the commit of a pull request.
func (j *addJob) branchOf(ctx context.Context, commit, head string, known bool) string {
	// The job of a pull request may have checked out its head, and not the merge.
	branch, built, request := ciBranch()
	if branch != "" && (commit == built || request && commit == head) {
		return branch
	}
	if !known {
		return ""
	}
	repo := j.store.repo
	current, main := repo.Branch(ctx), repo.DefaultBranch(ctx)
	switch {
	case commit == head && current != "":
		return current
	case main != "" && repo.Holds(ctx, main, commit):
		return main
	case current != "" && repo.Holds(ctx, current, commit):
		return current
	}
	j.notes.Addf(report.Assumed,
		"%.10s is on neither the default branch nor the current one, so its branch is %q; --branch names another",
		commit, detached)
	return detached
}

// ciBranch is what GitHub Actions or GitLab CI is building, and whether that is a pull request.
// One goes by its number, since a fork's branch may be named main too.
func ciBranch() (branch, commit string, request bool) {
	ref := os.Getenv("GITHUB_REF")
	if strings.HasPrefix(ref, "refs/pull/") {
		return "pull/" + strings.Split(ref, "/")[2], os.Getenv("GITHUB_SHA"), true
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		return branch, os.Getenv("GITHUB_SHA"), false
	}
	if number := os.Getenv("CI_MERGE_REQUEST_IID"); number != "" {
		return "merge-requests/" + number, os.Getenv("CI_COMMIT_SHA"), true
	}
	return os.Getenv("CI_COMMIT_BRANCH"), os.Getenv("CI_COMMIT_SHA"), false
}

// branchRuns picks the runs of the wanted branch, or if that is "", of the likeliest.
// It names the branch if that is known.
func (s *openStore) branchRuns(
	ctx context.Context, runs []*store.Run, wanted string, note func(report.Note),
) (chosen []*store.Run, branch string, err error) {
	counts := map[string]int{}
	for _, r := range runs {
		counts[r.Branch]++
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return name == "" })
	var main, current string
	if s.repo != nil {
		main, current = s.repo.DefaultBranch(ctx), s.repo.Branch(ctx)
	}
	// The store may know the default branch by another of the usual names than git does.
	for _, name := range []string{"main", "master", "trunk"} {
		if counts[name] > 0 && (main == "" || counts[main] == 0) {
			main = name
		}
	}
	switch {
	case wanted != "":
		branch = wanted
	case counts[main] > 0 || counts[""] > 0:
		branch = main
	case counts[current] > 0:
		branch = current
	case len(names) == 1:
		branch = names[0]
	}
	// Runs without a branch go with the default one, and where that is not known, with any.
	withUnnamed := branch == main || main == ""
	for _, r := range runs {
		if r.Branch == branch || r.Branch == "" && withUnnamed {
			chosen = append(chosen, r)
		}
	}
	switch list := strings.Join(names, ", "); {
	case len(runs) == 0:
		err = fmt.Errorf("%w in %s: it has no runs", ErrMissing, s.Name)
	case len(chosen) == 0 && branch != "":
		err = fmt.Errorf("%s has no runs of the branch %q; its branches are %.300s", s.Name, branch, cmp.Or(list, main))
	case len(chosen) == 0:
		err = fmt.Errorf("%s has no runs of the default branch; choose one of %.300s with --branch", s.Name, list)
	case wanted == "" && len(chosen) < len(runs):
		note(report.LeftOut.Notef("%d runs of branches other than %s were left out; --branch chooses one",
			len(runs)-len(chosen), cmp.Or(branch, "the default")))
	}
	return chosen, branch, err
}

// withoutRemoved leaves out the runs of commits that a force-push or a rebase has taken off the branch.
func (s *openStore) withoutRemoved(
	ctx context.Context, runs []*store.Run, branch string, note func(report.Note),
) []*store.Run {
	if s.repo == nil || branch == "" {
		return runs
	}
	tips := s.repo.Tips(ctx, branch)
	// A CI job may have the branch's commit and no name for it.
	building, commit, request := ciBranch()
	if len(tips) == 0 && building == branch && !request && git.IsHash(commit) {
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
		note(report.LeftOut.Notef("%d of the commits, such as %.10s, are no longer on %s, and were left out",
			len(removed), example, branch))
	}
	return slices.DeleteFunc(runs, func(r *store.Run) bool { return removed[r.Commit] })
}
