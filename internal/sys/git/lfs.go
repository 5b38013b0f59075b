package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// withoutLFS has git write LFS pointers as they are. Left to the filter, a copy
// would get pointers or data by settings that the working tree need not have had,
// and the original would get files in its LFS store.
var withoutLFS = []string{"-c", "filter.lfs.smudge=", "-c", "filter.lfs.clean=", "-c", "filter.lfs.process=", "-c", "filter.lfs.required=false"}

// A Pointer stands in a file's place for data that Git LFS keeps.
type Pointer struct {
	// OID is the data's SHA-256.
	OID  string
	Size int64
}

// pointerLimit is the size that the LFS specification allows a pointer.
const pointerLimit = 1024

var pointerText = regexp.MustCompile(`^version https://\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d+)\s*$`)

// ReadPointer reports whether a file is a pointer.
func ReadPointer(file string) (Pointer, bool) {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > pointerLimit {
		return Pointer{}, false
	}
	text, _ := os.ReadFile(file)
	match := pointerText.FindSubmatch(text)
	if match == nil {
		return Pointer{}, false
	}
	size, err := strconv.ParseInt(string(match[2]), 10, 64)
	return Pointer{OID: string(match[1]), Size: size}, err == nil
}

// StandsFor reports whether a file holds the pointer's data.
func (p Pointer) StandsFor(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() != p.Size {
		return false
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return err == nil && fmt.Sprintf("%x", sum.Sum(nil)) == p.OID
}

var listLFS = []string{"ls-files", "-z", "--", ":(attr:filter=lfs)"}

// LFSFiles lists the tracked files that belong to Git LFS, which need not be installed.
func (c *Checkout) LFSFiles(ctx context.Context) ([]string, error) {
	out, err := c.own(ctx, "", listLFS...)
	return names(out), err
}

// SkipsLFS reports whether the original's working tree has LFS files, and only pointers for them.
func (c *Checkout) SkipsLFS(ctx context.Context) bool {
	out, _ := run(ctx, c.origin, nil, listLFS...)
	skips := false
	for _, name := range names(out) {
		file := filepath.Join(c.origin, name)
		if _, isPointer := ReadPointer(file); isPointer {
			skips = true
		} else if info, err := os.Lstat(file); err == nil && info.Size() > 0 {
			return false
		}
	}
	return skips
}

// LFSStore is the folder in which the original keeps the data that it has fetched.
type LFSStore string

// LFSStore finds the original's.
func (c *Checkout) LFSStore(ctx context.Context) LFSStore {
	dir, err := c.original(ctx, nil, "config", "lfs.storage")
	if err != nil {
		dir = "lfs"
	}
	return LFSStore(Absolute(c.commonDir, dir))
}

// File is where the store has a pointer's data, if it does.
func (s LFSStore) File(p Pointer) string {
	return filepath.Join(string(s), "objects", p.OID[:2], p.OID[2:4], p.OID)
}

// Download has git-lfs fetch the data for the pointer at name, and writes it to
// dest. Nothing is added to the original's store. The error says what to run.
func (c *Checkout) Download(ctx context.Context, name, dest string) error {
	err := c.smudge(ctx, name, dest)
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	original := &Repo{Root: c.origin}
	advice := fmt.Sprintf("git -C '%s' lfs fetch --exclude= --include= %s %s", c.origin, original.remote(ctx), c.Commit)
	first := "run"
	if _, versionErr := c.own(ctx, "", "lfs", "version"); versionErr != nil {
		first, err = "install git-lfs, and run", errors.New("git-lfs is not installed")
	}
	cause, _, _ := strings.Cut(err.Error(), "\n\n")
	return fmt.Errorf("%s\nTo get it, %s:\n\n    %s", cause, first, strings.TrimSpace(advice))
}

func (c *Checkout) smudge(ctx context.Context, name, dest string) error {
	text, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		return err
	}
	data, err := os.Create(dest)
	if err != nil {
		return err
	}
	var complaint proc.Log
	cmd := command(c.Dir, []string{"GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0"},
		"-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "-c", "lfs.skipdownloaderrors=false", "lfs", "smudge", "--", name)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(string(text)), data, &complaint
	err = errors.Join(proc.Run(ctx, cmd), data.Close())
	if _, stillPointer := ReadPointer(dest); err != nil || stillPointer {
		return errors.Join(errors.New(complaint.String()), err)
	}
	return nil
}
