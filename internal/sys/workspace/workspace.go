// Package workspace keeps private copies of the code under comparison, so that
// nothing that tare runs can touch the user's checkout.
//
// It comes between package git, which names and writes the versions, and the subjects,
// which build and run in a Tree. A Guard checks that each side then kept to its own.
package workspace

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/sys/git"
)

// A Workspace is a folder in the user's cache that one run has to itself. Its
// path is the same from run to run, because Go's build cache depends on paths.
type Workspace struct {
	// CacheDir outlasts the run; WorkDir does not.
	CacheDir, WorkDir string
	// Remembers has a snapshot of the working tree prepare for Remember.
	Remembers bool
	// Recollection is set by such a snapshot, and by SnapshotLast.
	Recollection *Recollection

	stagingErr error
	repo       *git.Repo
	dir        string
	lock       *flock.Flock
}

func (w *Workspace) newTree(name string) *Tree {
	return &Tree{
		Root: filepath.Join(w.dir, name, filepath.Base(w.repo.Root)),
		name: name, repo: w.repo, cacheDir: w.CacheDir, created: time.Now(), beforeMending: func() {},
	}
}

// Shorten makes the paths of the copies in a text relative to the repository's root.
func (w *Workspace) Shorten(text string) string {
	for _, name := range []string{basePlace, headPlace, blendPlace} {
		root := w.newTree(name).Root
		text = strings.NewReplacer(root+string(filepath.Separator), "", filepath.ToSlash(root)+"/", "").Replace(text)
	}
	return text
}

// Blend makes a third copy, of base, which can then be given head's tests and test data.
func (w *Workspace) Blend(base *Tree) (*Tree, error) {
	t := w.newTree(blendPlace)
	// The folder above the root may hold a go.work.
	return t, copyTree(filepath.Dir(base.Root), filepath.Dir(t.Root))
}
