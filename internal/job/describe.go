package job

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// identify finds the commit of a side's revision, and describes the side. Without a revision it is the working tree.
func (j *Job) identify(ctx context.Context, s *Side) (err error) {
	if s.Revision == "" {
		j.Describe(s, "working tree", j.workingTree(ctx))
		return nil
	}
	if s.commit, err = j.Repo.Resolve(ctx, s.Revision); err != nil {
		return err
	}
	label := fmt.Sprintf("%.7s", s.commit)
	if !strings.HasPrefix(s.commit, s.Revision) {
		label = fmt.Sprintf("%s (%s)", s.Revision, label)
	}
	j.Describe(s, label, ofCommit(s.commit))
	return nil
}

// identifyMergeBase is identify for a base that the user has not named.
func (j *Job) identifyMergeBase(ctx context.Context, s *Side) error {
	commit, branch, err := j.Repo.MergeBase(ctx)
	if err != nil {
		return err
	}
	s.commit = commit
	j.Describe(s, fmt.Sprintf("merge base with %s (%.7s)", branch, commit), ofCommit(commit))
	return nil
}

func ofCommit(commit string) report.Provenance {
	return report.Provenance{string(report.CommitKey): commit}
}

// workingTree is the provenance of the checkout. A new repository has no commit, and a detached one no branch.
func (j *Job) workingTree(ctx context.Context) report.Provenance {
	var provenance report.Provenance
	provenance.Set(report.SourceKey, "working tree")
	provenance.Set(report.BranchKey, j.Repo.Branch(ctx))
	if commit, _ := j.Repo.Resolve(ctx, "HEAD"); commit != "" {
		provenance.Set(report.CommitKey, commit)
		// A history must know of edits that are undone before the analysis is added.
		if j.Alone() {
			provenance.Set(report.DirtyKey, strconv.FormatBool(j.Repo.Dirty(ctx)))
		} else if len(j.Repo.Edited(ctx)) > 0 {
			provenance.Set(report.DirtyKey, "true")
		}
	}
	return provenance
}

// Describe sets a side's context. A subject calls it for sides that are no copies of a repository.
func (j *Job) Describe(s *Side, label string, provenance report.Provenance) {
	if extras := s.extras(); extras != "" {
		label += " with " + extras
	}
	s.Context = report.Context{
		Label: label, Time: j.Started.UTC().Truncate(time.Second), Provenance: provenance,
		Runner: hostName(), CPU: proc.CPUModel(),
		Method: report.Paired, Pairing: j.pairing(),
	}
}

// pairing is what the two sides of this job, and no others, have in common.
func (j *Job) pairing() string {
	return fmt.Sprintf("%s/%d", j.Started.UTC().Format("20060102T150405Z"), j.Seed)
}

// extras describes what sets a version apart. Values that could be secret are left out.
func (v Version) extras() string {
	var words []string
	if v.Toolchain != "" {
		words = append(words, v.Toolchain)
	}
	if len(v.Build.Tags) > 0 {
		words = append(words, "-tags="+strings.Join(v.Build.Tags, ","))
	}
	for _, flag := range v.Build.Flags {
		words = append(words, secret.ShownFlags(flag))
	}
	for _, entry := range v.Build.Env {
		words = append(words, secret.ShownVariable(entry))
	}
	return strings.Join(words, " ")
}

func hostName() string {
	host, _ := os.Hostname()
	return cmp.Or(host, os.Getenv("HOSTNAME"), os.Getenv("COMPUTERNAME"), report.UnknownRunner)
}
