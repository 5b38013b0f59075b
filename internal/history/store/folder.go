package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// A folder is a store with a file for each record and no other, so that git can merge any two copies.
// The files of one call share a subfolder, which one rename makes visible.
type folder string

var (
	// A file's name has the record's identity, and then a digest of its bytes: two copies of the folder may get one run with different Facts.
	recordName  = regexp.MustCompile(`^((?:run|ack)-[0-9a-f]{32})-[0-9a-f]{8}\.json$`)
	batchName   = regexp.MustCompile(`^batch-[0-9a-f]{32}$`)
	stagingName = regexp.MustCompile(`^\.adding-[A-Z2-7]{26}$`)
)

func (folder) Close() error { return nil }

// walk visits each record once.
func walk(dir string, seen map[string]bool, visit func(path string, d document)) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if match := recordName.FindStringSubmatch(entry.Name()); match != nil && !seen[match[1]] {
			d, err := readStart(path)
			if err != nil {
				return fmt.Errorf("%s: %w", entry.Name(), err)
			}
			seen[match[1]] = true
			visit(path, d)
		} else if entry.IsDir() && batchName.MatchString(entry.Name()) {
			if err := walk(path, seen, visit); err != nil {
				return err
			}
		}
	}
	return err
}

func (f folder) index(context.Context) (c Contents, err error) {
	err = walk(string(f), map[string]bool{}, func(path string, d document) {
		if d.Kind == runKind {
			c.Runs = append(c.Runs, &Run{Head: *d.Run, key: path})
		} else {
			c.Acks = append(c.Acks, *d.Ack)
		}
	})
	if len(c.Runs)+len(c.Acks) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return c, ErrMissing
	}
	return c, err
}

func (f folder) fill(ctx context.Context, runs []*Run) error {
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() error {
			cache := nameCache{}
			for i := first; i < len(runs) && ctx.Err() == nil; i += workers {
				if err := cache.readBody(runs[i]); err != nil {
					return fmt.Errorf("%s: %w", filepath.Base(runs[i].key), err)
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (f folder) add(ctx context.Context, runs []packed, acks []Ack) (added Added, err error) {
	dir := string(f)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return added, err
	}
	// Where a folder cannot be locked, two writers may both write a record. Readers take it once.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	locked, _ := lock.TryLockContext(ctx, 20*time.Millisecond)
	defer func() { _ = lock.Close() }()
	seen := map[string]bool{}
	if err := walk(dir, seen, func(string, document) {}); err != nil {
		return added, err
	} else if locked {
		f.sweep()
	}

	staging := filepath.Join(dir, ".adding-"+rand.Text())
	defer func() { _ = os.RemoveAll(staging) }()
	var names []string
	stage := func(id string, content func() []byte) bool {
		if err = errors.Join(err, ctx.Err()); err != nil || seen[id] {
			return false
		}
		data := content()
		name := fmt.Sprintf("%s-%.8s.json", id, digest(data))
		seen[id], names, err = true, append(names, name), atomicfile.Write(filepath.Join(staging, name), data)
		return true
	}
	for _, r := range runs {
		added.Runs = append(added.Runs, stage("run-"+r.id, func() []byte { return runDocument(r) }))
	}
	for _, a := range acks {
		added.Acks = append(added.Acks, stage("ack-"+digest(encode(a)), func() []byte { return ackDocument(a) }))
	}
	if err != nil || len(names) == 0 {
		return added, err
	}
	from, to := filepath.Join(staging, names[0]), names[0]
	if len(names) > 1 {
		from, to = staging, "batch-"+digest([]byte(strings.Join(names, "")))
		syncFolder(staging)
	}
	defer syncFolder(dir)
	return added, os.Rename(from, filepath.Join(dir, to))
}

// sweep removes what killed writers left.
func (f folder) sweep() {
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if stagingName.MatchString(entry.Name()) {
			_ = os.RemoveAll(filepath.Join(string(f), entry.Name()))
		}
	}
}

// syncFolder makes a rename outlast a power cut, on the systems that can.
func syncFolder(dir string) {
	if f, err := os.Open(dir); err == nil {
		_, _ = f.Sync(), f.Close()
	}
}
