package job

// This file lets one run build on the one before: its working tree, and its seed.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// mostSeedRuns bounds the runs in a row that share their layouts, and so the
// time for which a base's luck in those can follow the user.
const mostSeedRuns = 8

// ErrNoLastRun is the error for --last in a checkout of which no run is remembered.
var ErrNoLastRun = workspace.ErrNoPast

// RemembersTree reports whether a later run may build on this one.
func (j *Job) RemembersTree() bool {
	return j.Space != nil && j.Space.Remembers && j.Space.Recollection != nil
}

// snapshotLast copies the working tree, and as base, how that was at the last run.
func (j *Job) snapshotLast(ctx context.Context) (err error) {
	base, head := j.Sides[Base], j.Sides[Head]
	base.Tree, head.Tree, err = j.Space.SnapshotLast(ctx, j.Share)
	switch {
	case errors.Is(err, workspace.ErrNoPast):
		return fmt.Errorf("%w, so --last has nothing to compare with. "+
			"Start with `tare ab HEAD`, or with `tare run` before you edit", err)
	case errors.Is(err, workspace.ErrUnedited):
		return fmt.Errorf("%w: %w. Edit it first, or name a base in place of --last", ErrIdentical, err)
	case err != nil:
		return err
	}
	if last := j.Space.Recollection.Last(); last != nil {
		j.Describe(base, "working tree at "+clockTime(last.Time, j.Started), last.Provenance)
	} else {
		base.commit = base.Tree.Commit
		j.Describe(base, fmt.Sprintf("the last run's base (%.7s)", base.commit), ofCommit(base.commit))
	}
	if r := j.Space.Recollection; !r.Edited {
		notice := fmt.Sprintf("nothing was edited since the last run%s, so base is %s",
			butFor(r.Overlooked), base.Context.Label)
		j.Progress(Progress{Notice: notice})
	}
	return nil
}

// butFor names the files that count as no edit, since one that looks like a report may be an input.
func butFor(files []string) string {
	switch len(files) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" but %q", files[0])
	}
	return fmt.Sprintf(" but %q and %d more", files[0], len(files)-1)
}

// clockTime gives a local time, with its date unless that is today's.
func clockTime(t, now time.Time) string {
	t = t.Local()
	if t.Format(time.DateOnly) == now.Local().Format(time.DateOnly) {
		return t.Format(time.TimeOnly)
	}
	return t.Format(time.DateTime)
}

// carrySeed takes over the last run's seed if base was a side of that run, since its layouts are then linked already.
//
// No run takes a layout twice, and the layouts were drawn without regard to the code, so they are as good a sample
// as new ones. But two versions that have met before get a fresh seed: whoever runs again wants a second opinion.
func (j *Job) carrySeed() {
	r := j.Space.Recollection
	if r == nil || r.Latest == nil || j.seedRuns == 0 || !r.Edited || r.Reverted {
		return
	}
	sameBase := j.Last || j.Sides[Base].commit == r.Latest.Base
	if !sameBase || r.Latest.SeedRuns < 1 || r.Latest.SeedRuns >= mostSeedRuns {
		return
	}
	j.Seed = r.Latest.Seed
	j.seedRuns = r.Latest.SeedRuns + 1
	for _, s := range j.Sides {
		s.Context.Pairing = j.pairing()
	}
}

// rememberTree keeps the working tree of a run that has ended, unless it is broken and would be of no use as a base.
func (j *Job) rememberTree(ctx context.Context, a *compare.Analysis) {
	if !j.RemembersTree() || a == nil || headIsBroken(a) {
		return
	}
	present := j.Space.Recollection.Present
	present.Provenance = maps.Clone(j.Sides[Head].Context.Provenance)
	// As a base, an edited tree must not pass for its commit.
	if j.Sides[Head].Context.Provenance.IsDirty() {
		delete(present.Provenance, string(report.CommitKey))
	}
	delete(present.Provenance, string(report.ArgumentsKey))
	present.Seed, present.SeedRuns = j.Seed, j.seedRuns
	if !j.Alone() {
		present.Base = j.Sides[Base].commit
	}
	if err := j.Space.Remember(ctx); err != nil {
		j.Progress(Progress{Warning: fmt.Sprintf("the working tree was not remembered for --last: %v", err)})
	}
}

// headIsBroken reports whether head has broken a benchmark, or has none that works.
// One that was broken before does not count.
func headIsBroken(a *compare.Analysis) bool {
	failed := func(c compare.Case) bool { return c.Verdict == compare.Failed }
	broke := func(c compare.Case) bool { return failed(c) && c.Base != nil && c.Base.Status == report.Measured }
	works := func(c compare.Case) bool { return c.Head != nil && c.Head.Status == report.Measured }
	nothingWorks := slices.ContainsFunc(a.Cases, failed) && !slices.ContainsFunc(a.Cases, works)
	return nothingWorks || slices.ContainsFunc(a.Cases, broke)
}
