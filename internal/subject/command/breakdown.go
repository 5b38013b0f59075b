package command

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
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/surroundings"
)

// This file says what it means that a command of the user's has failed: the
// code is broken, the machine is, or base is older than the command.

// noSuchModule is how Python, Node and Ruby miss a library. It may be the project's or a dependency.
var noSuchModule = regexp.MustCompile(
	`(?:No module named|Cannot find (?:module|package)|cannot load such file --) '?([\w@][\w@/.-]*)`)

// bringsCommand reports that a command fails in base because it is new, and not because base is broken.
func (j *Subject) bringsCommand(b shell.Breakdown) bool {
	if j.Space == nil || b.Failures[engine.Head] != "" || b.Ran[engine.Base] || j.movesSuite(b) {
		return false
	}
	base, head := j.Sides[engine.Base].Tree, j.Sides[engine.Head].Tree
	line, message := b.Sides[engine.Base].Line, b.Failures[engine.Base]
	if len(j.AddedFilesIn(line)) > 0 || j.BringsTask(line, message) {
		return true
	}
	// A program that only head builds.
	for _, rel := range j.PathsIn(line) {
		if head.Has(rel) && !base.Has(rel) && !slices.Contains(j.ChangedSources(), rel) && !isWritten(line, rel) && rel != b.Sides[engine.Head].Result && j.Gains(stem(rel)) {
			return true
		}
	}
	// A module that the command runs by its name, as in python -m bench.
	if module := noSuchModule.FindStringSubmatch(message); module != nil && strings.Contains(line, module[1]) && j.addsModule(module[1]) {
		return true
	}
	// A harness that found nothing to run. That is pytest's status for it.
	foundNothing := !strings.HasPrefix(message, "the command failed") && b.Sides[engine.Base].Broken == "" || strings.Contains(message, "exit status 5\n")
	return foundNothing && slices.ContainsFunc(b.Benchmarks, func(name string) bool { return j.Gains(longestWord(name)) })
}

// leastName is the length from which a benchmark's name is unlikely to stand in a file by chance.
const leastName = 4

// movesSuite reports that a file which the change removes holds one of a suite's benchmarks.
// The suite is then not new, and to pass its rows as added would leave it unchecked.
func (j *Subject) movesSuite(b shell.Breakdown) bool {
	base, head := j.Sides[engine.Base].Tree, j.Sides[engine.Head].Tree
	return slices.ContainsFunc(j.ChangedSources(), func(file string) bool {
		if head.Has(file) || job.IsProse(file) {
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
func (j *Subject) addsModule(module string) bool {
	name := module[strings.LastIndexAny(module, "./")+1:]
	return slices.ContainsFunc(j.ChangedSources(), func(file string) bool {
		return !j.Sides[engine.Base].Tree.Has(file) && (stem(file) == name || slices.Contains(strings.Split(file, "/"), name))
	})
}

// judgeBreakdown returns why a run cannot pass with a command that has failed.
// It is nil where the command's rows say enough: head broke it, or the change brings it.
func (j *Subject) judgeBreakdown(b shell.Breakdown) error {
	for i, s := range j.Sides {
		if b.Failures[i] == "" || b.Sides[i].Broken != "" {
			continue
		}
		if fault := j.FaultIn(s, b.Failures[i]); fault != nil && (s.Name == "head" || !j.BringsTask(b.Sides[i].Line, b.Failures[i])) {
			return fmt.Errorf("%q in %s: %w", b.Name, s.Name, fault)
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
		return fmt.Errorf("%w for %q, which cannot start on either side: %s", job.ErrNothingMeasured, b.Name, message)
	}
	return fmt.Errorf("%w for %q, which cannot start in base (if base needs another command, name it with --base-cmd): %s", job.ErrNothingMeasured, b.Name, message)
}

// needsBase reports that a command which never ran in base must not pass as broken there.
func (j *Subject) needsBase(b shell.Breakdown) bool {
	// Every benchmark of a suite would go unchecked, unless --bench has left it none.
	if b.Parse {
		return len(b.Benchmarks) > 0 || b.Failures[engine.Head] != ""
	}
	base, message := j.Sides[engine.Base], b.Failures[engine.Base]
	// A base that lacks a library, or was not built, is not broken.
	if module := noSuchModule.FindStringSubmatch(message); module != nil && (j.Space == nil || !j.addsModule(module[1])) {
		return true
	}
	return j.unprepared || job.SaysNotFound(message) && j.NamesOthersFile(base, b.Sides[engine.Base].Line)
}

// judgeBreakdowns puts faults of the surroundings first, since they may be the cause of the rest.
func (j *Subject) judgeBreakdowns(all []shell.Breakdown) (first error) {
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
