package workspace

// This file says whether the two sides have the same version of a file that a benchmark uses.

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"os"
	"path/filepath"
	"strings"
)

// The names that OwnName gives start with these.
const inHome, inLasting = "home/", "lasting/"

// OwnName returns a name that both sides have for a file, if that is the side's own: in its copy, or built for it.
// What tools keep for themselves has none.
func (t *Tree) OwnName(file string) (name string, own bool) {
	file = sourceOf(file)
	if rel, ok := inside(t.home(), file); ok {
		name = inHome + filepath.ToSlash(rel)
	} else if rel, ok := inside(t.lastingHome(), file); ok {
		name = inLasting + filepath.ToSlash(rel)
	}
	return name, name != "" && !inGitFolder(name) && !strings.Contains(name, "/node_modules/.vite")
}

// RunsAlike reports whether a file that OwnName has named is the same for both sides, but for the paths of their copies.
func (t *Tree) RunsAlike(other *Tree, name string) bool {
	own, ok := t.fingerprint(name)
	theirs, otherOK := other.fingerprint(name)
	return ok && otherOK && own == theirs
}

// OwnPath undoes OwnName.
func (t *Tree) OwnPath(name string) string {
	if rel, found := strings.CutPrefix(name, inHome); found {
		return filepath.Join(t.home(), rel)
	}
	return filepath.Join(t.lastingHome(), strings.TrimPrefix(name, inLasting))
}

// SameProgram reports whether two executables or libraries have the same code and data.
func SameProgram(one, other string) bool {
	a, errA := os.ReadFile(one)
	b, errB := os.ReadFile(other)
	return errA == nil && errB == nil && bytes.Equal(loadedPart(a), loadedPart(b))
}

func (t *Tree) fingerprint(name string) (sum [sha256.Size]byte, ok bool) {
	content, err := os.ReadFile(t.OwnPath(name))
	if err != nil {
		return sum, false
	}
	content = loadedPart(content)
	// The sides' paths are equally long, so nothing else in a program has moved.
	for _, dir := range []string{t.home(), t.lastingHome()} {
		content = bytes.ReplaceAll(content, []byte(dir), []byte(filepath.Dir(dir)))
	}
	return sha256.Sum256(content), true
}

// loadedPart leaves out of an ELF file its debug information and its build ID, which any edit of a comment changes.
func loadedPart(content []byte) []byte {
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil || len(file.Sections) == 0 {
		return content
	}
	var loaded []byte
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_ALLOC == 0 || section.Type == elf.SHT_NOBITS || section.Type == elf.SHT_NOTE {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return content
		}
		loaded = append(loaded, data...)
	}
	return loaded
}
