package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// rehearseAll returns the files that a side's commands use, or why they must not be measured.
func (s *Subject) rehearseAll(ctx context.Context, index int) (used opened.Record, err error) {
	for _, c := range s.selected {
		side := &c.Sides[index]
		// Who gives each side a command of its own may mean them to run anything.
		if side.Broken != "" || s.hasOwnLines(c.Name) {
			continue
		}
		s.Progress(job.Progress{Stage: job.Building, Done: index, Total: len(s.Sides), Current: s.Sides[index].Name})
		guard := s.Guard(s.Sides[index], side.Line)
		seen := s.rehearse(ctx, *side, opened.Run)
		if ctx.Err() != nil {
			return used, ctx.Err()
		}
		// A parsed command has worked only once it has given results.
		side.Ran = side.Ran || seen.succeeded && !c.Parse
		if seen.hung {
			side.Broken = shell.TimedOut(s.Timeout)
		}
		if err := s.checkRehearsal(ctx, guard, seen); err != nil {
			return used, fmt.Errorf("%q: %w", c.Name, err)
		}
		used.Files = append(used.Files, seen.Files...)
		used.Links = append(used.Links, seen.Links...)
	}
	return used, nil
}

func (s *Subject) hasOwnLines(name string) bool {
	return slices.ContainsFunc(s.Commands, func(c Command) bool {
		return c.twoLines() && c.BaseLine != c.Line && s.caseName(c) == name
	})
}

func (s *Subject) checkRehearsal(ctx context.Context, guard workspace.Guard, seen rehearsal) error {
	if !seen.watched {
		return guard.CheckLine(ctx)
	}
	if err := guard.CheckSources(seen.Files); err != nil {
		return err
	}
	if err := guard.CheckBuilds(ctx, seen.Files); err != nil {
		return err
	}
	if !seen.succeeded {
		return nil
	}
	if !guard.UsesOwn(seen.Files) && len(guard.Changed) > 0 {
		s.Note(report.Suspect, "a command was not seen to use any file of its side's copy; "+
			"if it runs an installed program, both sides ran that one version")
	}
	return swallowedFault(guard.Line, seen.output)
}

// swallowedFault finds a missing tool whose failure the shell has passed over, as it does within a pipeline.
func swallowedFault(line, output string) error {
	if strings.Contains(line, "||") {
		return nil
	}
	for complaint := range strings.Lines(output) {
		match := shellMisses.FindStringSubmatch(strings.TrimSpace(complaint))
		if match != nil && slices.Contains(job.Words(line), match[1]) {
			return fmt.Errorf("%w: a tool is missing: %s", surroundings.ErrFault, match[0])
		}
	}
	return nil
}

var shellMisses = regexp.MustCompile(`^\S*sh: (?:.*: )?([\w.+-]+): (?:command )?not found$`)

// A rehearsal is a run of a command that is not measured.
type rehearsal struct {
	opened.Record
	// watched is false where the system does not allow that. The command has then not been run.
	watched         bool
	succeeded, hung bool
	// output is the end of its standard error.
	output string
}

// stopCost is well above what it costs a command to be stopped once by the watcher.
const stopCost = 200 * time.Microsecond

// A runner runs a command, and may watch it.
type runner func(context.Context, *exec.Cmd) (opened.Record, error)

func runPlainly(ctx context.Context, cmd *exec.Cmd) (opened.Record, error) {
	return opened.Record{}, proc.Run(ctx, cmd)
}

func (s *Subject) rehearse(ctx context.Context, side shell.Side, run runner) rehearsal {
	// A file that is left would be taken for one that the next run adds to.
	if result := side.ResultPath(); result != "" && !isFile(result) {
		defer removeFile(result)
	}
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	cmd := proc.Shell(side.Line)
	var output proc.Log
	cmd.Dir, cmd.Env = side.Dir, side.Env
	cmd.Stderr = &output
	record, err := run(limited, cmd)
	return rehearsal{
		Record: record, watched: !errors.Is(err, errors.ErrUnsupported), succeeded: err == nil, output: output.String(),
		// It gets another try if watching may have cost it much of its time.
		hung: err != nil && limited.Err() != nil && time.Duration(record.Stops)*stopCost < s.Timeout/10,
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func removeFile(path string) {
	if isFile(path) {
		_ = os.Remove(path)
	}
}
