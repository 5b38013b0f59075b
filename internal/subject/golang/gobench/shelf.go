package gobench

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// shelfRoom and shelfLife bound what a Shelf keeps, for all checkouts together.
	shelfRoom = 1 << 30
	shelfLife = 7 * 24 * time.Hour
	// shelvedLayouts is how many of a program's layouts are kept.
	// The next run starts with the same ones, and most need no more.
	shelvedLayouts = 32
)

// A Shelf is a folder that keeps linked layouts from run to run.
//
// A layout is found by the content of the binary that the go command has just built. That stands for every
// input, be it a source, a flag or the toolchain, so a stale layout cannot be found. A file's name ends
// in its own digest, so neither can a damaged one. Files come and go whole, and runs need no lock.
type Shelf struct {
	Dir string
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:16])
}

// take returns the layout with this key, or nil.
func (s *Shelf) take(key string) []byte {
	entries, _ := os.ReadDir(s.Dir)
	for _, entry := range entries {
		digest, found := strings.CutPrefix(entry.Name(), key+"-")
		if !found {
			continue
		}
		path := filepath.Join(s.Dir, entry.Name())
		if data, err := os.ReadFile(path); err == nil && digestOf(data) == digest {
			_ = os.Chtimes(path, time.Time{}, time.Now())
			return data
		}
		_ = os.Remove(path)
	}
	return nil
}

// put moves a file with this content onto the shelf. If it cannot, the next run links it again.
func (s *Shelf) put(key, path string, data []byte) {
	if os.MkdirAll(s.Dir, 0o700) == nil && os.Rename(path, filepath.Join(s.Dir, key+"-"+digestOf(data))) == nil {
		s.trim(shelfRoom)
	}
}

// trim removes the layouts that were used longest ago, until the rest fit into so many bytes.
func (s *Shelf) trim(room int64) {
	entries, _ := os.ReadDir(s.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		room -= file.Size()
		if room < 0 || time.Since(file.ModTime()) > shelfLife {
			_ = os.Remove(filepath.Join(s.Dir, file.Name()))
		}
	}
}

// provide puts a layout at path: from the shelf, or else by link, which is then kept if keep is set.
//
// Either way the file is written afresh. How a program's pages came into memory can change
// its speed, and must not differ between a side that was kept and one that was just linked.
func (s *Shelf) provide(key, path string, keep bool, link func(path string) error) error {
	if data := s.take(key); data != nil {
		return writeProgram(path, data)
	}
	linked := path + ".linked"
	defer func() { _ = os.Remove(linked) }()
	if err := link(linked); err != nil {
		return err
	}
	data, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	if keep {
		s.put(key, linked, data)
	}
	return writeProgram(path, data)
}

// writeProgram lets no process start meanwhile. That would hold the file
// open for a moment, and the system refuses to run one that is open for writing.
func writeProgram(path string, data []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, 0o777)
}
