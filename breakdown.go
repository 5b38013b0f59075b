package tare

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/surroundings"
)

// This file says what it means that a command of the user's has failed: the
// code is broken, the machine is, or base is older than the command.

var (
	notFound = regexp.MustCompile(`(?i)not found|no such file|exit status 127|is not recognized`)
	// noSuchModule is how Python, Node and Ruby miss a library. It may be the project's or a dependency.
	noSuchModule = regexp.MustCompile(`(?:No module named|Cannot find (?:module|package)|cannot load such file --) '?([\w@][\w@/.-]*)`)
	// noSuchTask is how make, npm, pnpm, yarn, just, Cargo, Ninja, CMake and Gradle refuse a name.
	noSuchTask = regexp.MustCompile(`(?i)no rule to make target|no makefile found|missing script|command ".*" not found|does not contain recipe|` +
		`no (bench|bin|example) target named|unknown target|task '.*' not found`)
	wordInCommand = regexp.MustCompile(`[\w@+~./\\-]+`)
)

// other returns the side that s is compared with, or nil.
func (j *job) other(s *side) *side {
	for _, other := range j.sides {
		if other != nil && other.tree != nil && other.tree != s.tree {
			return other
		}
	}
	return nil
}

// changedSources has the files in which the sides differed before they were prepared.
func (j *job) changedSources() []string { return j.sides[engine.Head].changed }

// pathsIn returns the words of a command or a message, as paths relative to the copies' roots.
func (j *job) pathsIn(text string) (paths []string) {
	for _, word := range wordInCommand.FindAllString(j.space.Shorten(text), -1) {
		if word = path.Clean(filepath.ToSlash(word)); word != "." && filepath.IsLocal(word) {
			paths = append(paths, strings.TrimSuffix(word, "."))
		}
	}
	return paths
}

// faultIn returns the fault of the surroundings that a failure's message shows, or nil.
// To miss a file that the other side has is none: that is a difference of the code.
func (j *job) faultIn(s *side, message string) error {
	var lines []string
	missesOwnFile := false
	for line := range strings.Lines(message) {
		if notFound.MatchString(line) && j.namesOthersFile(s, line) {
			missesOwnFile = true
		} else if !noSuchTask.MatchString(line) {
			lines = append(lines, line)
		}
	}
	if fault := surroundings.FindInCommand(strings.Join(lines, "")); fault != nil {
		return fault
	}
	// The shell's status for a program that is not there holds in any language.
	if strings.HasSuffix(firstLine(message), "exit status 127") && !missesOwnFile {
		return fmt.Errorf("%w: a tool is missing", surroundings.ErrFault)
	}
	if j.space == nil {
		return nil
	}
	if err := j.space.CheckRoom(); err != nil {
		return fmt.Errorf("%w: %w", surroundings.ErrFault, err)
	}
	return nil
}

func (j *job) namesOthersFile(s *side, line string) bool {
	other := j.other(s)
	return other != nil && slices.ContainsFunc(j.pathsIn(line), func(rel string) bool { return other.tree.Has(rel) && !s.tree.Has(rel) })
}

// gains reports whether the change brings a word: in a new file's path, or into a file that lacked it.
func (j *job) gains(word string) bool {
	base, head := j.sides[engine.Base].tree, j.sides[engine.Head].tree
	return word != "" && slices.ContainsFunc(j.changedSources(), func(file string) bool {
		if !head.HasSource(file) || slices.Contains(prose, path.Ext(file)) || file == "tare.toml" {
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

// prose has the endings of files that can speak of a benchmark without being one.
var prose = []string{".md", ".rst", ".adoc"}

// bringsTask reports that base's task runner does not know a name in the command, and that the change brings it.
func (j *job) bringsTask(line, message string) bool {
	for complaint := range strings.Lines(message) {
		if !noSuchTask.MatchString(complaint) {
			continue
		}
		named := wordInCommand.FindAllString(complaint, -1)
		for _, word := range wordInCommand.FindAllString(line, -1) {
			if slices.Contains(named, word) && j.gains(word) {
				return true
			}
		}
	}
	return false
}

// bringsCommand reports that a command fails in base because it is new, and not because base is broken.
func (j *job) bringsCommand(b shell.Breakdown) bool {
	if j.space == nil || b.Failures[engine.Head] != "" || b.Ran[engine.Base] || j.movesSuite(b) {
		return false
	}
	base, head := j.sides[engine.Base].tree, j.sides[engine.Head].tree
	line, message := b.Sides[engine.Base].Line, b.Failures[engine.Base]
	if len(j.addedFilesIn(line)) > 0 || j.bringsTask(line, message) {
		return true
	}
	// A program that only head builds.
	for _, rel := range j.pathsIn(line) {
		if head.Has(rel) && !base.Has(rel) && !slices.Contains(j.changedSources(), rel) && !isWritten(line, rel) && rel != b.Sides[engine.Head].Result && j.gains(stem(rel)) {
			return true
		}
	}
	// A module that the command runs by its name, as in python -m bench.
	if module := noSuchModule.FindStringSubmatch(message); module != nil && strings.Contains(line, module[1]) && j.addsModule(module[1]) {
		return true
	}
	// A harness that found nothing to run. That is pytest's status for it.
	foundNothing := !strings.HasPrefix(message, "the command failed") && b.Sides[engine.Base].Broken == "" || strings.Contains(message, "exit status 5\n")
	return foundNothing && slices.ContainsFunc(b.Benchmarks, func(name string) bool { return j.gains(longestWord(name)) })
}

// leastName is the length from which a benchmark's name is unlikely to stand in a file by chance.
const leastName = 4

// movesSuite reports that a file which the change removes holds one of a suite's benchmarks.
// The suite is then not new, and to pass its rows as added would leave it unchecked.
func (j *job) movesSuite(b shell.Breakdown) bool {
	base, head := j.sides[engine.Base].tree, j.sides[engine.Head].tree
	return slices.ContainsFunc(j.changedSources(), func(file string) bool {
		if head.Has(file) || slices.Contains(prose, path.Ext(file)) {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(base.Root, file))
		return slices.ContainsFunc(b.Benchmarks, func(name string) bool {
			word := longestWord(name)
			return len(word) >= leastName && bytes.Contains(text, []byte(word))
		})
	})
}

// isWritten reports whether a command sends its output to a path.
func isWritten(line, rel string) bool {
	return regexp.MustCompile(`>\s*(\./)?` + regexp.QuoteMeta(rel)).MatchString(line)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var identifier = regexp.MustCompile(`\w+`)

// longestWord is the part of a benchmark's name that is likeliest to stand in its source.
func longestWord(name string) (longest string) {
	for _, word := range identifier.FindAllString(name, -1) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// addsModule reports whether head has a file or folder of a module's name, which base lacks.
func (j *job) addsModule(module string) bool {
	name := module[strings.LastIndexAny(module, "./")+1:]
	return slices.ContainsFunc(j.changedSources(), func(file string) bool {
		return !j.sides[engine.Base].tree.Has(file) && (stem(file) == name || slices.Contains(strings.Split(file, "/"), name))
	})
}

// judgeBreakdown returns why a run cannot pass with a command that has failed.
// It is nil where the command's rows say enough: head broke it, or the change brings it.
func (j *job) judgeBreakdown(b shell.Breakdown) error {
	for i, s := range j.sides {
		if b.Failures[i] == "" || b.Sides[i].Broken != "" {
			continue
		}
		if fault := j.faultIn(s, b.Failures[i]); fault != nil && (s.name == "head" || !j.bringsTask(b.Sides[i].Line, b.Failures[i])) {
			return fmt.Errorf("%q in %s: %w", b.Name, s.name, fault)
		}
	}
	message := b.Failures[engine.Base]
	if message == "" || b.Ran[engine.Base] || j.bringsCommand(b) {
		return nil
	}
	if !j.needsBase(b) {
		return nil
	}
	if b.Failures[engine.Head] != "" {
		return fmt.Errorf("%w for %q, which cannot start on either side: %s", ErrNothingMeasured, b.Name, message)
	}
	return fmt.Errorf("%w for %q, which cannot start in base (if base needs another command, name it with --base-cmd): %s", ErrNothingMeasured, b.Name, message)
}

// needsBase reports that a command which never ran in base must not pass as broken there.
func (j *job) needsBase(b shell.Breakdown) bool {
	// Every benchmark of a suite would go unchecked, unless --bench has left it none.
	if b.Parse {
		return len(b.Benchmarks) > 0 || b.Failures[engine.Head] != ""
	}
	base, message := j.sides[engine.Base], b.Failures[engine.Base]
	// A base that lacks a library, or was not built, is not broken.
	if module := noSuchModule.FindStringSubmatch(message); module != nil && (j.space == nil || !j.addsModule(module[1])) {
		return true
	}
	return base.unprepared || notFound.MatchString(message) && j.namesOthersFile(base, b.Sides[engine.Base].Line)
}

// judgeBreakdowns puts faults of the surroundings first, since they may be the cause of the rest.
func (j *job) judgeBreakdowns(all []shell.Breakdown) (first error) {
	for _, b := range all {
		err := j.judgeBreakdown(b)
		if errors.Is(err, surroundings.ErrFault) {
			return err
		}
		if first == nil {
			first = err
		}
	}
	return first
}
