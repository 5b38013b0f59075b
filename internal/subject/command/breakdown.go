package command

import (
	"bytes"
	"cmp"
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
func (s *Subject) bringsCommand(c *shell.Command) bool {
	if s.Space == nil || c.Sides[engine.Head].Failure != "" || s.movesSuite(c.Benchmarks) {
		return false
	}
	base, head := s.Sides[engine.Base].Tree, s.Sides[engine.Head].Tree
	line, message := c.Sides[engine.Base].Line, c.Sides[engine.Base].Failure
	if len(s.AddedFilesIn(line)) > 0 || s.BringsTask(line, message) {
		return true
	}
	// A program that only head builds.
	for _, rel := range s.PathsIn(line) {
		built := head.Has(rel) && !base.Has(rel) && !slices.Contains(s.ChangedSources(), rel)
		isOutput := isWritten(line, rel) || rel == c.Sides[engine.Head].Result
		if built && !isOutput && s.Gains(stem(rel)) {
			return true
		}
	}
	// A module that the command runs by its name, as in python -m bench.
	module := noSuchModule.FindStringSubmatch(message)
	if module != nil && strings.Contains(line, module[1]) && s.addsModule(module[1]) {
		return true
	}
	// A harness that found nothing to run. It ends well, or with pytest's status for that.
	endedWell := !strings.HasPrefix(message, "the command failed") && c.Sides[engine.Base].Broken == ""
	foundNothing := endedWell || strings.Contains(message, "exit status 5\n")
	isNew := func(name string) bool { return s.Gains(longestWord(name)) }
	return foundNothing && slices.ContainsFunc(c.Benchmarks, isNew)
}

// leastName is the length from which a benchmark's name is unlikely to stand in a file by chance.
const leastName = 4

// movesSuite reports that a file which the change removes holds one of a suite's benchmarks.
// The suite is then not new, and to pass its rows as added would leave it unchecked.
func (s *Subject) movesSuite(benchmarks []string) bool {
	base, head := s.Sides[engine.Base].Tree, s.Sides[engine.Head].Tree
	return slices.ContainsFunc(s.ChangedSources(), func(file string) bool {
		if head.Has(file) || job.IsProse(file) {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(base.Root, file))
		return slices.ContainsFunc(benchmarks, func(name string) bool {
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
func (s *Subject) addsModule(module string) bool {
	name := module[strings.LastIndexAny(module, "./")+1:]
	return slices.ContainsFunc(s.ChangedSources(), func(file string) bool {
		named := stem(file) == name || slices.Contains(strings.Split(file, "/"), name)
		return named && !s.Sides[engine.Base].Tree.Has(file)
	})
}

// judgeBreakdown returns why a run cannot pass with a command that has failed.
// It is nil where the command's rows say enough: head broke it, or the change brings it.
func (s *Subject) judgeBreakdown(c *shell.Command) error {
	for index, side := range c.Sides {
		if side.Failure == "" || side.Broken != "" {
			continue
		}
		fault := s.FaultIn(s.Sides[index], side.Failure)
		if fault != nil && (index == engine.Head || !s.BringsTask(side.Line, side.Failure)) {
			return fmt.Errorf("%q in %s: %w", c.Name, s.Sides[index].Name, fault)
		}
	}
	base := c.Sides[engine.Base]
	if base.Failure == "" || base.Ran || s.bringsCommand(c) || !s.needsBase(c) {
		return nil
	}
	where := "in base (if base needs another command, name it with --base-cmd)"
	if c.Sides[engine.Head].Failure != "" {
		where = "on either side"
	}
	return fmt.Errorf("%w for %q, which cannot start %s: %s", job.ErrNothingMeasured, c.Name, where, base.Failure)
}

// needsBase reports that a command which never ran in base must not pass as broken there.
func (s *Subject) needsBase(c *shell.Command) bool {
	// Every benchmark of a suite would go unchecked, unless --bench has left it none.
	if c.Parse {
		return len(c.Benchmarks) > 0 || c.Sides[engine.Head].Failure != ""
	}
	base := c.Sides[engine.Base]
	// A base that lacks a library, or was not built, is not broken.
	module := noSuchModule.FindStringSubmatch(base.Failure)
	if module != nil && (s.Space == nil || !s.addsModule(module[1])) {
		return true
	}
	return s.unprepared || job.SaysNotFound(base.Failure) && s.NamesOthersFile(s.Sides[engine.Base], base.Line)
}

// judgeBreakdowns puts faults of the surroundings first, since they may be the cause of the rest.
func (s *Subject) judgeBreakdowns() (first error) {
	for _, c := range s.selected {
		err := s.judgeBreakdown(c)
		if errors.Is(err, surroundings.ErrFault) {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}
