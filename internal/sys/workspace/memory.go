package workspace

// This file keeps the working tree as it was at a checkout's last two runs. The trees are plain files in
// a folder of the cache that only the user can read. Git knows nothing of them, so it can neither prune nor push them.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

const (
	// mostMemories is the number of checkouts whose trees are kept for longer than leastMemoryLife.
	mostMemories    = 10
	leastMemoryLife = time.Hour
	// mostRemembered is the size of the largest tree that is worth a third copy, in bytes.
	mostRemembered = 2 << 30
	memoryFile     = "trees.json"
	settingsFile   = "tare.toml"
	lockRetry      = 20 * time.Millisecond
)

// A Past is the working tree as a run found it.
type Past struct {
	Time time.Time
	// Provenance, Base, Seed and SeedRuns are the caller's: how it describes the tree, the commit
	// that it compared it with, its seed, and the number of runs in a row that have had that seed.
	Provenance map[string]string
	Base       string
	Seed       uint64
	SeedRuns   int

	// Folder holds the files, and Place names the workspace's folder in which they were built.
	Folder, Place string
	// Digests has an entry for each file, by its path with slashes.
	Digests map[string]string
	// Reports names those that git did not track, and that look like a run's saved output.
	Reports map[string]bool
}

// A Memory has a checkout's latest tree, and the one before the edit that led to it. Either may be nil.
type Memory struct {
	Latest, Earlier *Past
}

// A Recollection is how the working tree stands to the Memory.
type Recollection struct {
	Memory
	// Present is the working tree as it has just been copied. Remember keeps it.
	Present *Past
	// Edited says that Present differs from Latest, and Reverted that it is then like Earlier.
	Edited, Reverted bool
	// Overlooked names the files that differ from Latest's, if they make no edit.
	Overlooked []string
}

// Last is the working tree before its latest edit, or nil.
func (r *Recollection) Last() *Past {
	if r.Edited {
		return r.Latest
	}
	return r.Earlier
}

func (w *Workspace) memoryDir() string {
	return filepath.Join(w.CacheDir, "trees", checkoutKey(w.repo))
}

// lockMemories keeps other runs from changing any checkout's trees. No run holds it for longer than a copy takes.
func (w *Workspace) lockMemories(ctx context.Context) (unlock func(), err error) {
	parent := filepath.Dir(w.memoryDir())
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(parent, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// readMemory takes a file that is damaged for none, and the next run replaces it.
func (w *Workspace) readMemory() (m Memory) {
	text, _ := os.ReadFile(filepath.Join(w.memoryDir(), memoryFile))
	if json.Unmarshal(text, &m) != nil || !m.Latest.sound() {
		return Memory{}
	}
	if !m.Earlier.sound() {
		m.Earlier = nil
	}
	return m
}

func (p *Past) sound() bool {
	if p == nil || !filepath.IsLocal(p.Folder) || p.Place != basePlace && p.Place != headPlace {
		return false
	}
	for name := range p.Digests {
		if !filepath.IsLocal(name) {
			return false
		}
	}
	return true
}

// recollect holds a fresh copy of the working tree against the memory.
func (w *Workspace) recollect(ctx context.Context, t *Tree) (*Recollection, error) {
	digests, err := t.digests()
	if err != nil {
		return nil, err
	}
	r := &Recollection{Memory: w.readMemory()}
	r.Present = &Past{Time: t.created, Folder: rand.Text(), Digests: digests, Reports: w.reports(ctx)}
	r.Edited = edited(r.Latest, r.Present)
	r.Reverted = r.Edited && !edited(r.Earlier, r.Present)
	if !r.Edited {
		r.Overlooked = differences(r.Latest.Digests, digests)
	}
	return r, nil
}

var reportName = regexp.MustCompile(`\.(json|txt|md|html|xml|csv|log|out|svg|png|prof|pprof|pb\.gz)$`)

func (w *Workspace) reports(ctx context.Context) map[string]bool {
	reports := map[string]bool{}
	for _, name := range w.repo.Untracked(ctx) {
		if reportName.MatchString(name) && path.Base(name) != "CMakeLists.txt" && !inTestdata(name) {
			reports[name] = true
		}
	}
	return reports
}

// edited reports whether two trees differ by more than reports and tare's settings. A run's output is often saved
// in the working tree, and its outcome accepted in the settings. Neither is the edit that the next run is about.
func edited(before, after *Past) bool {
	if before == nil {
		return true
	}
	return slices.ContainsFunc(differences(before.Digests, after.Digests), func(name string) bool {
		return before.hasSource(name) || after.hasSource(name)
	})
}

func (p *Past) hasSource(name string) bool {
	return p.Digests[name] != "" && !p.Reports[name] && name != settingsFile
}

// stage sets the present tree aside before anything can change its copy. What the latest tree has too is only linked.
func (w *Workspace) stage(r *Recollection, t *Tree) (err error) {
	if t.size() > mostRemembered {
		return fmt.Errorf("it has more than %d GiB", mostRemembered>>30)
	}
	staged := filepath.Join(w.WorkDir, r.Present.Folder)
	defer func() {
		// If the disk is full, the builds need the room.
		if err != nil {
			_ = os.RemoveAll(staged)
		}
	}()
	if err := os.Mkdir(staged, 0o700); err != nil {
		return err
	}
	for name, digest := range r.Present.Digests {
		from, to := filepath.Join(t.Root, name), filepath.Join(staged, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return err
		}
		known := r.Latest != nil && r.Latest.Digests[name] == digest && isRegular(from)
		if known && os.Link(filepath.Join(w.memoryDir(), r.Latest.Folder, name), to) == nil {
			continue
		}
		if err := copyFile(from, to); err != nil {
			return err
		}
	}
	return nil
}

// size is that of a tree's files, in bytes.
func (t *Tree) size() (total int64) {
	_ = walk(t.Root, func(_ string, entry fs.DirEntry) error {
		if info, err := entry.Info(); err == nil {
			total += info.Size()
		}
		return nil
	})
	return total
}

// copyPast writes a remembered tree's files.
func (w *Workspace) copyPast(p *Past, t *Tree) error {
	if err := os.MkdirAll(t.Root, 0o777); err != nil {
		return err
	}
	for name := range p.Digests {
		err := copyFile(filepath.Join(w.memoryDir(), p.Folder, name), filepath.Join(t.Root, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	digests, err := t.digests()
	if err != nil || maps.Equal(digests, p.Digests) {
		return err
	}
	// Later trees would link to the same files.
	return errors.Join(
		fmt.Errorf("the cache's copy of the earlier working tree was damaged in %s, and has been dropped",
			differences(digests, p.Digests)[0]),
		os.RemoveAll(w.memoryDir()))
}

// Remember makes the present tree the latest, and drops all but that and the one before its last edit.
func (w *Workspace) Remember(ctx context.Context) error {
	r := w.Recollection
	if w.stagingErr != nil {
		return w.stagingErr
	}
	unlock, err := w.lockMemories(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Another run may have ended meanwhile.
	m := w.readMemory()
	if m.Latest != nil && m.Latest.Time.After(r.Present.Time) && m.Latest.Time.Before(time.Now()) {
		return nil
	}
	if edited(m.Latest, r.Present) {
		m.Earlier = m.Latest
	}
	m.Latest = r.Present
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	dir := w.memoryDir()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(w.WorkDir, m.Latest.Folder), filepath.Join(dir, m.Latest.Folder)); err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(dir, memoryFile), text); err != nil {
		return err
	}
	m.sweep(dir)
	sweepMemories(filepath.Dir(dir))
	return nil
}

// sweep removes the trees that the memory no longer names, and any that a killed run has left.
func (m Memory) sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if name != memoryFile && name != m.Latest.Folder && (m.Earlier == nil || name != m.Earlier.Folder) {
			_ = os.RemoveAll(filepath.Join(dir, name))
		}
	}
}

// sweepMemories keeps those of the checkouts that were used last, and none that has long been unused.
func sweepMemories(parent string) {
	used := map[string]time.Time{}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.IsDir() {
			used[entry.Name()] = info.ModTime()
		}
	}
	newestFirst := slices.SortedFunc(maps.Keys(used), func(a, b string) int { return used[b].Compare(used[a]) })
	for i, name := range newestFirst {
		unused := time.Since(used[name])
		if i >= mostMemories && unused > leastMemoryLife || unused > unusedLife {
			_ = os.RemoveAll(filepath.Join(parent, name))
		}
	}
}
