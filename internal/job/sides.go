package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// The sides, as indexes.
const (
	Base = engine.Base
	Head = engine.Head
)

// ErrIdentical is the error for two sides with the same files and settings.
var ErrIdentical = errors.New("the two sides are identical")

// A Side is a Version with its copy of the code.
type Side struct {
	Version
	// Name is "base" or "head".
	Name    string
	Tree    *workspace.Tree
	Context report.Context
	// ToolEnv has the variables that make commands find the side's own toolchain.
	ToolEnv []string
	// commit is empty for the working tree.
	commit string
}

// Snapshot copies the job's sides, and describes them.
func (j *Job) Snapshot(ctx context.Context) (err error) {
	base, head := j.Sides[Base], j.Sides[Head]
	if head.Tree != nil {
		return nil // another of the job's subjects came first
	}
	if j.Alone() {
		return j.snapshotHead(ctx)
	}
	if err := j.identify(ctx, head); err != nil {
		return err
	}
	if j.Last {
		err = j.snapshotLast(ctx)
	} else {
		err = j.snapshotRevisions(ctx)
	}
	if err != nil {
		return err
	}
	j.carrySeed()
	if err := j.restore(ctx, head); err != nil {
		return err
	}
	for _, s := range j.Sides {
		j.noteGaps(s.Tree)
		s.Tree.Kept = keysOf(s.Build.Env)
	}
	j.compareSettings(ctx)
	j.recordEdits(ctx)
	j.changedSources, err = base.Tree.Changes(head.Tree)
	return err
}

func (j *Job) snapshotRevisions(ctx context.Context) (err error) {
	base, head := j.Sides[Base], j.Sides[Head]
	if base.Revision == "" && !j.Itself {
		err = j.identifyMergeBase(ctx, base)
	} else {
		err = j.identify(ctx, base)
	}
	if err != nil {
		return err
	}
	base.Tree, head.Tree, err = j.Space.SnapshotSides(ctx, base.commit, head.commit, j.Share)
	return err
}

// SnapshotOnce gives both sides one copy of one revision, for a subject that tells them apart by itself.
func (j *Job) SnapshotOnce(ctx context.Context) error {
	base, head := j.Sides[Base], j.Sides[Head]
	head.Revision = cmp.Or(head.Revision, base.Revision)
	base.Revision = head.Revision
	if err := j.snapshotHead(ctx); err != nil {
		return err
	}
	base.Tree = head.Tree
	head.Tree.Kept = keysOf(head.Build.Env)
	j.recordEdits(ctx)
	return j.identify(ctx, base)
}

func (j *Job) snapshotHead(ctx context.Context) (err error) {
	head := j.Sides[Head]
	if err := j.identify(ctx, head); err != nil {
		return err
	}
	if head.Tree, err = j.Space.Snapshot(ctx, head.Name, head.commit, j.Share); err != nil {
		return err
	}
	j.noteGaps(head.Tree)
	return j.restore(ctx, head)
}

// restore keeps what is edited while one candidate is measured from reaching the next.
func (j *Job) restore(ctx context.Context, s *Side) error {
	if j.Restore == nil || s.commit != "" {
		return nil
	}
	return j.Restore(ctx, s.Tree)
}

// recordEdits keeps shards of different working trees from being merged.
func (j *Job) recordEdits(ctx context.Context) {
	if j.Shards > 0 && j.Sides[Head].commit == "" {
		j.Scope.Facts = append(j.Scope.Facts, j.Repo.Edits(ctx))
	}
}

func keysOf(env []string) map[string]bool {
	keys := map[string]bool{}
	for _, entry := range env {
		key, _, _ := strings.Cut(entry, "=")
		keys[key] = true
	}
	return keys
}

// noteGaps says what a copy lacks.
func (j *Job) noteGaps(tree *workspace.Tree) {
	for _, submodule := range tree.Absent {
		j.Note(report.LeftOut, "submodule %s is not initialised, so it is empty; "+
			"if the benchmarks need it, run `git submodule update --init --recursive`", submodule)
	}
	if len(tree.Pointers) > 0 {
		j.Note(report.LeftOut, "files of Git LFS, such as %s, are pointers here and in every copy; "+
			"if the benchmarks need their data, run `git lfs pull`", tree.Pointers[0])
	}
}

// Other returns the side whose copy s is compared with, or nil.
func (j *Job) Other(s *Side) *Side {
	for _, other := range j.Sides {
		if other != nil && other.Tree != nil && other.Tree != s.Tree {
			return other
		}
	}
	return nil
}

// ChangedSources has the files in which the sides differed before they were prepared, sorted.
func (j *Job) ChangedSources() []string { return j.changedSources }

// BuiltAlike reports whether the two sides differ in their files alone.
func (j *Job) BuiltAlike() bool {
	base, head := j.Sides[Base], j.Sides[Head]
	return base.Toolchain == head.Toolchain && base.Build.Equal(head.Build)
}

// FindChanges sets Changed, unless all benchmarks are to be measured. It refuses two sides that are identical.
func (j *Job) FindChanges() (err error) {
	base, head := j.Sides[Base], j.Sides[Head]
	if j.All || j.Other(head) == nil || !j.BuiltAlike() {
		return nil
	}
	j.Changed = j.changedSources
	if j.Prepare != "" {
		j.Changed, err = base.Tree.Changes(head.Tree)
	}
	if err != nil || len(j.Changed) > 0 {
		return err
	}
	return fmt.Errorf("%w: %s and %s have the same files. "+
		"Name an earlier base, as in `tare ab HEAD~1`, or pass --all to measure them anyway",
		ErrIdentical, base.Context.Label, head.Context.Label)
}

// Environment is that of the commands which build and run a side, with a variant's additions.
func (j *Job) Environment(s *Side, variant Build) []string {
	return slices.Concat(git.Environ(), s.ToolEnv, Join(j.Build, variant, s.Build).Env)
}

// OnBothSides calls f for base and head at once, and returns the first of their errors.
func OnBothSides(f func(side int) error) error {
	var errs [2]error
	var wg sync.WaitGroup
	for side := range errs {
		wg.Go(func() { errs[side] = f(side) })
	}
	wg.Wait()
	return cmp.Or(errs[Base], errs[Head])
}
