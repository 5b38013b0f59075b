package job

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/surroundings"
)

// This file tells whose fault it is that a command of the user's has failed in a side's copy:
// the code's, the machine's, or that of a base which is older than the command.

var (
	notFound = regexp.MustCompile(`(?i)not found|no such file|exit status 127|is not recognized`)
	// noSuchTask is how make, npm, pnpm, yarn, just, Cargo, Ninja, CMake and Gradle refuse a name.
	noSuchTask = regexp.MustCompile(`(?i)no rule to make target|no makefile found|missing script|` +
		`command ".*" not found|does not contain recipe|` +
		`no (bench|bin|example) target named|unknown target|task '.*' not found`)
	wordInCommand = regexp.MustCompile(`[\w@+~./\\-]+`)
)

// Words splits a command or a message into what could be names and paths.
func Words(text string) []string { return wordInCommand.FindAllString(text, -1) }

// SaysNotFound reports whether a message says that a file or a program is missing.
func SaysNotFound(message string) bool { return notFound.MatchString(message) }

// IsProse reports a file that can speak of a benchmark without being one.
func IsProse(file string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(file))
}

// PathsIn returns the words of a command or a message, as paths relative to the copies' roots.
func (j *Job) PathsIn(text string) (paths []string) {
	for _, word := range Words(j.Shorten(text)) {
		word = path.Clean(filepath.ToSlash(word))
		if word != "." && filepath.IsLocal(word) {
			paths = append(paths, strings.TrimSuffix(word, "."))
		}
	}
	return paths
}

// FaultIn returns the fault of the surroundings that a failure's message shows, or nil.
// To miss a file that the other side has is none: that is a difference of the code.
func (j *Job) FaultIn(s *Side, message string) error {
	var lines []string
	missesOwnFile := false
	for line := range strings.Lines(message) {
		if notFound.MatchString(line) && j.NamesOthersFile(s, line) {
			missesOwnFile = true
		} else if !noSuchTask.MatchString(line) {
			lines = append(lines, line)
		}
	}
	if fault := surroundings.FindInCommand(strings.Join(lines, "")); fault != nil {
		return fault
	}
	// The shell's status for a program that is not there holds in any language.
	first, _, _ := strings.Cut(message, "\n")
	if strings.HasSuffix(first, "exit status 127") && !missesOwnFile {
		return fmt.Errorf("%w: a tool is missing", surroundings.ErrFault)
	}
	if j.Space == nil {
		return nil
	}
	if err := j.Space.CheckRoom(); err != nil {
		return fmt.Errorf("%w: %w", surroundings.ErrFault, err)
	}
	return nil
}

// NamesOthersFile reports whether a line names a file that the other side has, and s lacks.
func (j *Job) NamesOthersFile(s *Side, line string) bool {
	other := j.Other(s)
	if other == nil {
		return false
	}
	return slices.ContainsFunc(j.PathsIn(line), func(rel string) bool { return other.Tree.Has(rel) && !s.Tree.Has(rel) })
}

// Gains reports whether the change brings a word: in a new file's path, or into a file that lacked it.
func (j *Job) Gains(word string) bool {
	base, head := j.Sides[Base].Tree, j.Sides[Head].Tree
	return word != "" && slices.ContainsFunc(j.ChangedSources(), func(file string) bool {
		if !head.HasSource(file) || IsProse(file) || file == "tare.toml" {
			return false
		}
		before, err := os.ReadFile(filepath.Join(base.Root, file))
		if err != nil && strings.Contains(file, word) {
			return true
		}
		after, _ := os.ReadFile(filepath.Join(head.Root, file))
		return bytes.Contains(after, []byte(word)) && !bytes.Contains(before, []byte(word))
	})
}

// BringsTask reports that base's task runner does not know a name in the command, and that the change brings it.
func (j *Job) BringsTask(line, message string) bool {
	for complaint := range strings.Lines(message) {
		if !noSuchTask.MatchString(complaint) {
			continue
		}
		named := Words(complaint)
		for _, word := range Words(line) {
			if slices.Contains(named, word) && j.Gains(word) {
				return true
			}
		}
	}
	return false
}

// AddedFilesIn returns the files that the change adds and base still lacks, and
// that a command or its output names, by themselves or by a folder that is new too.
func (j *Job) AddedFilesIn(text string) (files []string) {
	base, head := j.Sides[Base].Tree, j.Sides[Head].Tree
	named := j.PathsIn(text)
	// Make does not name the file that it misses.
	if strings.Contains(text, "make: ***") {
		named = append(named, "Makefile", "makefile", "GNUmakefile")
	}
	for _, file := range j.ChangedSources() {
		if base.Has(file) || !head.HasSource(file) {
			continue
		}
		for name := file; name != "." && !base.Has(name); name = path.Dir(name) {
			if slices.Contains(named, name) {
				files = append(files, file)
				break
			}
		}
	}
	return files
}
