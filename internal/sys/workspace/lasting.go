package workspace

// This file keeps a side's build folders from run to run, though its sources are copied anew for each.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tare-bench/tare/internal/sys/scratch"
)

// unusedLife is how long the build folders of a checkout are kept after its last run.
const unusedLife = 30 * 24 * time.Hour

// timesFile has, for each source, its digest and the time at which the side first had that content.
const timesFile = "times.json"

type sourceTime struct {
	Digest string
	Since  time.Time
}

// lastingHome holds the side's build folders. It is named after the workspace, whose lock covers it.
func (t *Tree) lastingHome() string {
	return filepath.Join(t.cacheDir, "builds", filepath.Base(filepath.Dir(t.home())), filepath.Base(t.home()))
}

// Lasting returns the path of a build folder that is the side's own, and that the next run will find again.
// Builds in it must be made within WithKeptTimes.
func (t *Tree) Lasting(name string) string { return filepath.Join(t.lastingHome(), name) }

// WithKeptTimes calls build while each file has the time since which this side has had its content. A build
// tool that goes by times then builds just what differs from the last run, be that an older version or a newer.
func (t *Tree) WithKeptTimes(build func() error) error {
	digests, err := t.digests()
	if err != nil {
		return err
	}
	path := filepath.Join(t.lastingHome(), timesFile)
	// Without the file, all is new.
	known := map[string]sourceTime{}
	text, _ := os.ReadFile(path)
	_ = json.Unmarshal(text, &known)
	now := time.Now()
	times, own := map[string]sourceTime{}, map[string]time.Time{}
	for rel, digest := range digests {
		file := filepath.Join(t.Root, rel)
		info, err := os.Lstat(file)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		times[rel], own[file] = known[rel], info.ModTime()
		if times[rel].Digest != digest {
			times[rel] = sourceTime{digest, now}
		}
		if err := os.Chtimes(file, time.Time{}, times[rel].Since); err != nil {
			return err
		}
	}
	text, err = json.Marshal(times)
	if err := errors.Join(err, os.MkdirAll(t.lastingHome(), 0o777), os.WriteFile(path, text, 0o666)); err != nil {
		return err
	}
	time.Sleep(clockTick)
	err = build()
	// A Guard tells what was shared from what was built by these times.
	for file, modified := range own {
		_ = os.Chtimes(file, time.Time{}, modified)
	}
	return err
}

// SeedLasting copies another side's build folder, if this side has none yet, for the sake of the dependencies
// in it. All of the side's own sources then count as newer than what was built of the other's.
func (t *Tree) SeedLasting(name string, other *Tree) error {
	from, to := other.Lasting(name), t.Lasting(name)
	if exists(to) || !exists(from) {
		return nil
	}
	partial := to + ".partial"
	if err := errors.Join(os.RemoveAll(filepath.Join(t.lastingHome(), timesFile)), os.RemoveAll(partial)); err != nil {
		return err
	}
	err := walk(from, func(path string, entry fs.DirEntry) error {
		rel, _ := inside(from, path)
		info, err := entry.Info()
		if err == nil {
			err = copyFile(path, filepath.Join(partial, rel))
		}
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		return os.Chtimes(filepath.Join(partial, rel), time.Time{}, info.ModTime())
	})
	if err != nil || !exists(partial) {
		return err
	}
	return os.Rename(partial, to)
}

// sweepLasting removes the build folders of the workspaces that no run has used for long.
func sweepLasting(cacheDir string) {
	builds := filepath.Join(cacheDir, "builds")
	entries, _ := os.ReadDir(builds)
	for _, entry := range entries {
		dir := filepath.Join(builds, entry.Name())
		info, err := os.Stat(filepath.Join(dir, headPlace, timesFile))
		if !slotName.MatchString(entry.Name()) || err != nil || time.Since(info.ModTime()) < unusedLife {
			continue
		}
		if slot, err := scratch.Take(filepath.Join(cacheDir, "runs", entry.Name()), 0o777); err == nil {
			_ = os.RemoveAll(dir)
			slot.Remove()
		}
	}
}
