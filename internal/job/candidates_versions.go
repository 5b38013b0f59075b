package job

import (
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// fixedVersions keeps a commit, a fetch or an edit during one candidate's run from changing what the next one measures.
type fixedVersions struct {
	// baseLabel describes base, if that is a revision.
	baseLabel string
	// held is nil unless some candidate needs the working tree.
	held *workspace.Held
}

// fixVersions gives the candidates commits for their revisions, and the working tree as it is now.
// A misspelt revision is so refused before anything is measured.
func fixVersions(ctx context.Context, candidates []Candidate) (*fixedVersions, error) {
	v := &fixedVersions{}
	first := candidates[0]
	if !slices.ContainsFunc(candidates, func(c Candidate) bool { return !c.InPlace }) {
		return v, nil
	}
	j := New(first.Settings)
	var err error
	if j.Repo, err = git.Open(ctx, j.Dir); err != nil {
		return nil, err
	}
	base := j.Sides[Base]
	// Siblings are benchmarks of one version, which is the working tree unless either side names another.
	siblings := len(first.Siblings) > 0
	if base.Revision == "" && !siblings {
		err = j.identifyMergeBase(ctx, base)
	} else {
		err = j.identify(ctx, base)
	}
	if err != nil {
		return nil, err
	}
	v.baseLabel = base.Context.Label

	needsWorkingTree := false
	for i := range candidates {
		s := &candidates[i].Settings
		head := &Side{Version: s.Head}
		if err := j.identify(ctx, head); err != nil {
			return nil, err
		}
		s.Base.Revision, s.Head.Revision = base.commit, head.commit
		s.Restore = func(ctx context.Context, t *workspace.Tree) error { return v.held.Restore(ctx, t, s.Share) }
		needsWorkingTree = needsWorkingTree || head.commit == "" && (!siblings || base.commit == "")
	}
	if needsWorkingTree {
		v.held, err = workspace.Hold(ctx, j.Repo, j.CacheDir)
	}
	return v, err
}

func (v *fixedVersions) close() {
	if v.held != nil {
		v.held.Close()
	}
}
