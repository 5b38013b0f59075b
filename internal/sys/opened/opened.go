// Package opened sees which files a command and all its descendants open or
// run, whatever language they are written in. The subjects use it to learn what
// a benchmark depends on, and whether a side has used the other's files.
//
// A seccomp filter stops each system call that takes a path until tare has noted the path.
// Run puts it on any command, from start to end. A Watch follows a program that installs it by itself.
package opened

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Record is what was seen of a command.
type Record struct {
	// Files are the regular files that it used and that still exist, sorted, with links resolved.
	Files []string
	// Links has those of their paths, as the command gave them, that lead through a link.
	Links []string
	// Stops is how often it had to wait for the watcher.
	Stops int
}

// An Activity is what a Watch has seen.
type Activity struct {
	// Paths has the absolute paths that were looked at, and whether their contents may have been read.
	Paths map[string]bool
	// Started says that a program was started, and Incomplete that some paths could not be recorded.
	Started, Incomplete bool
	// Stops is how often a process had to wait for the watcher.
	Stops int
}

// A log collects paths as the processes gave them.
type log struct {
	mu    sync.Mutex
	paths map[string]bool
	stops int
}

// mostPaths bounds the memory for a command that makes up names as it goes.
const mostPaths = 500_000

func (l *log) add(paths ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stops++
	for _, path := range paths {
		if path != "" && len(l.paths) < mostPaths {
			l.paths[path] = true
		}
	}
}

func (l *log) record() Record {
	l.mu.Lock()
	paths, stops := maps.Clone(l.paths), l.stops
	l.mu.Unlock()
	files := map[string]bool{}
	var links []string
	for path := range paths {
		// What these lead to depends on who asks.
		if strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/fd/") ||
			strings.HasPrefix(path, "/dev/std") {
			continue
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if real, err := filepath.EvalSymlinks(path); err == nil {
			files[real] = true
			if real != filepath.Clean(path) {
				links = append(links, path)
			}
		}
	}
	return Record{Files: slices.Sorted(maps.Keys(files)), Links: links, Stops: stops}
}
