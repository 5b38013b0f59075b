package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/sys/git"
)

// relocate mends the paths that the move to the cache has broken. One that led
// into the repository must lead into this tree, never back to the checkout; one
// that led out of it must still get there.
func (t *Tree) relocate(ctx context.Context) error {
	var modules, workFiles []string
	err := walk(t.Root, func(path string, entry fs.DirEntry) error {
		switch {
		case entry.Type()&fs.ModeSymlink != 0:
			return t.relocateLink(path)
		case entry.Name() == "go.mod":
			modules = append(modules, path)
		case entry.Name() == "go.work":
			workFiles = append(workFiles, path)
		}
		return nil
	})
	for _, path := range workFiles {
		err = errors.Join(err, t.relocateWork(path, t.origin(path), path, !t.tracked(ctx, path)))
	}
	for _, path := range modules {
		err = errors.Join(err, t.relocateModule(path), t.adoptWork(ctx, filepath.Dir(path)))
	}
	if outer := t.outerWork(); outer != "" {
		err = errors.Join(err, t.relocateWork(outer, outer, filepath.Join(filepath.Dir(t.Root), "go.work"), true))
	}
	return err
}

// origin is where a path of the tree lies in the checkout.
func (t *Tree) origin(path string) string {
	rel, _ := inside(t.Root, path)
	return filepath.Join(t.repo.Root, rel)
}

func (t *Tree) tracked(ctx context.Context, path string) bool {
	rel, _ := inside(t.Root, path)
	return !exists(t.origin(path)) || t.repo.Tracks(ctx, rel)
}

// retarget returns what a reference in the file at origin must be in its copy at dest.
func (t *Tree) retarget(reference, origin, dest string) string {
	target := filepath.FromSlash(reference)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(origin), target)
	}
	if _, ok := inside(t.Root, target); !ok {
		rel, ok := inside(t.repo.Root, target)
		if real, err := filepath.EvalSymlinks(target); !ok && err == nil {
			rel, ok = inside(t.repo.Root, real)
		}
		if !ok {
			return filepath.ToSlash(target)
		}
		target = filepath.Join(t.Root, rel)
	}
	rel, _ := filepath.Rel(filepath.Dir(dest), target)
	if rel == filepath.Clean(reference) {
		return reference
	}
	if rel = filepath.ToSlash(rel); !strings.HasPrefix(rel, "../") {
		rel = "./" + rel
	}
	return rel
}

func (t *Tree) relocateLink(path string) error {
	target, err := os.Readlink(path)
	if err != nil {
		return err
	}
	if moved := t.retarget(target, t.origin(path), path); moved != target {
		t.beforeMending()
		return errors.Join(os.Remove(path), os.Symlink(moved, path))
	}
	return nil
}

func (t *Tree) relocateModule(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// A vendored module does not follow its replacements, but checks their
	// spelling. A file that cannot be read is left for the go command to explain.
	file, parseErr := modfile.Parse(path, data, nil)
	if parseErr != nil || exists(filepath.Join(filepath.Dir(path), "vendor", "modules.txt")) {
		return nil
	}
	changed, err := t.retargetAll(file.Replace, file.AddReplace, t.origin(path), path)
	if !changed || err != nil {
		return err
	}
	file.Cleanup()
	t.beforeMending()
	return replaceFile(path, modfile.Format(file.Syntax))
}

func (t *Tree) retargetAll(replacements []*modfile.Replace, set func(oldPath, oldVersion, newPath, newVersion string) error, origin, dest string) (changed bool, err error) {
	for _, r := range slices.Clone(replacements) {
		if !modfile.IsDirectoryPath(r.New.Path) {
			continue
		}
		if moved := t.retarget(r.New.Path, origin, dest); moved != r.New.Path {
			changed, err = true, errors.Join(err, set(r.Old.Path, r.Old.Version, moved, ""))
		}
	}
	return changed, err
}

// relocateWork writes the go.work at from, whose paths are meant from origin,
// to dest. If it is personal, it may name modules that this side does not have.
func (t *Tree) relocateWork(from, origin, dest string, personal bool) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if file, parseErr := modfile.ParseWork(from, data, nil); parseErr == nil {
		changed, err := t.retargetAll(file.Replace, file.AddReplace, origin, dest)
		for _, use := range slices.Clone(file.Use) {
			old, moved := use.Path, t.retarget(use.Path, origin, dest)
			missing := personal && !exists(filepath.Join(git.Absolute(filepath.Dir(dest), moved), "go.mod"))
			if missing || moved != old {
				changed, err = true, errors.Join(err, file.DropUse(old))
			}
			if !missing && moved != old {
				file.AddNewUse(moved, "")
			}
		}
		if err != nil {
			return err
		}
		if file.Cleanup(); changed {
			data = modfile.Format(file.Syntax)
		}
	}
	t.beforeMending()
	if from != dest && exists(from+".sum") {
		err = copyFile(from+".sum", dest+".sum")
	}
	return errors.Join(err, replaceFile(dest, data))
}

// adoptWork gives the tree the go.work files above dir that git does not have.
// Without them, the sides would build against different dependencies.
func (t *Tree) adoptWork(ctx context.Context, dir string) error {
	for ; strings.HasPrefix(dir, t.Root); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, "go.work"); !exists(path) && !t.tracked(ctx, path) {
			if err := t.relocateWork(t.origin(path), t.origin(path), path, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// outerWork is the go.work named by GOWORK, or else one above the repository, or "".
func (t *Tree) outerWork() string {
	if setting := os.Getenv("GOWORK"); setting == "off" {
		return ""
	} else if setting != "" && setting != "auto" {
		return setting
	}
	for dir := t.repo.Root; dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); exists(filepath.Join(dir, "go.work")) {
			return filepath.Join(dir, "go.work")
		}
	}
	return ""
}

// workFile is the go.work that governs dir, or "".
func (t *Tree) workFile(dir string) string {
	if setting := os.Getenv("GOWORK"); setting != "" && setting != "auto" {
		dir = filepath.Dir(t.Root)
	}
	for ; strings.HasPrefix(dir, filepath.Dir(t.Root)); dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, "go.work"); exists(path) {
			return path
		}
	}
	return ""
}

// GoWork is the value of GOWORK for the module in dir. A module that its
// workspace does not list is built by itself.
func (t *Tree) GoWork(module string) string {
	dir := filepath.Join(t.Root, module)
	path := t.workFile(dir)
	data, err := os.ReadFile(path)
	if err != nil {
		return "off"
	}
	file, err := modfile.ParseWork(path, data, nil)
	if err == nil && !slices.ContainsFunc(file.Use, func(use *modfile.Use) bool { return git.Absolute(filepath.Dir(path), use.Path) == dir }) {
		return "off"
	}
	return path
}
