package workspace

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/sys/git"
)

// alignWith gives a commit's copy the working tree's bytes for the files that
// git holds to be unchanged. Those can differ: the working tree may have been
// checked out with other line endings or filters than git would use now, or lie
// on a disk that makes every file executable.
func (t *Tree) alignWith(ctx context.Context, working *Tree) error {
	if t.Commit == "" || working.Commit != "" {
		return nil
	}
	for _, theirs := range working.checkouts {
		i := slices.IndexFunc(t.checkouts, func(c *git.Checkout) bool { return c.Path == theirs.Path })
		if i < 0 {
			continue
		}
		own := t.checkouts[i]
		unchanged, err := theirs.Unchanged(ctx, own.Commit)
		if err != nil {
			return err
		}
		rewritten := false
		for _, name := range unchanged {
			from, to := filepath.Join(theirs.Dir, name), filepath.Join(own.Dir, name)
			if !differ(from, to) || throughLink(own.Dir, name) || attributesChanged(own, theirs, name, unchanged) {
				continue
			}
			if err := copyFile(from, to); err != nil {
				return err
			}
			rewritten = true
		}
		if rewritten {
			if err := own.Refresh(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// differ reports whether two paths are both regular files, and are not alike.
func differ(a, b string) bool {
	if !isRegular(a) || !isRegular(b) {
		return false
	}
	first, _ := Digest(a)
	second, _ := Digest(b)
	return first != second
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeType == 0
}

// attributesChanged reports whether the change itself may be why a file is
// written in another way. unchanged is sorted, as an index is.
func attributesChanged(base, head *git.Checkout, name string, unchanged []string) bool {
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		rules := path.Join(dir, ".gitattributes")
		_, same := slices.BinarySearch(unchanged, rules)
		if !same && (exists(filepath.Join(base.Dir, rules)) || exists(filepath.Join(head.Dir, rules))) {
			return true
		}
	}
	return false
}
