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

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// setUpCopies prepares each side, gives the pairs their places, and rehearses
// them: one run, not measured, shows whose files a command uses.
func (j *Subject) setUpCopies(ctx context.Context, pairs []shell.Pair) error {
	if err := j.prepareCopy(ctx, engine.Base, pairs); err != nil {
		return err
	}
	prepared := time.Now()
	usedByBase, err := j.rehearseAll(ctx, engine.Base, pairs)
	if err != nil {
		return err
	}
	base := j.Sides[engine.Base]
	outside := j.Guard(base, "").Outside(usedByBase, prepared)

	headBegan := time.Now()
	if err := j.prepareCopy(ctx, engine.Head, pairs); err != nil {
		return err
	}
	usedByHead, err := j.rehearseAll(ctx, engine.Head, pairs)
	if err != nil {
		return err
	}
	if err := j.Guard(j.Sides[engine.Head], j.Prepare).CheckReused(usedByHead, headBegan); err != nil {
		return err
	}

	// Head may have overwritten a program of base's, or pointed a link to it elsewhere.
	// That is harmless only if base's command writes it anew.
	replaced := outside.Replaced()
	if len(replaced) == 0 && j.Prepare == "" {
		return nil
	}
	if usedByBase, err = j.rehearseAll(ctx, engine.Base, pairs); err != nil {
		return err
	}
	for i := 0; len(replaced) > 0 && i < len(pairs); i++ {
		pairs[i].Method = measure.Alternating
	}
	return j.Guard(base, "").CheckReplaced(replaced, usedByBase)
}

// prepareCopy takes a side whose prepare command fails as one that does not build.
func (j *Subject) prepareCopy(ctx context.Context, index int, pairs []shell.Pair) (err error) {
	s := j.Sides[index]
	if j.Prepare != "" {
		j.Progress(job.Progress{Stage: job.Building, Done: index, Total: len(j.Sides), Current: s.Name})
	}
	switch {
	case j.Prepare == "":
		err = s.Tree.Renew()
	case index == engine.Head:
		err = j.PrepareSide(ctx, s)
	default:
		err = j.PrepareBase(ctx, func() bool {
			j.place(index, pairs, "")
			return !slices.ContainsFunc(pairs, func(p shell.Pair) bool { return !j.rehearse(ctx, p.Sides[index], runPlainly).succeeded })
		})
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	broken := ""
	if _, unprepared := errors.AsType[*job.UnpreparedError](err); unprepared {
		j.unprepared = true
		j.Note("the prepare command needs something that the change brings, so base is measured without it")
	} else if _, failed := errors.AsType[*workspace.PrepareError](err); failed {
		broken = err.Error()
	} else if err != nil {
		return err
	}
	j.place(index, pairs, broken)
	return nil
}

// place says where and how the commands run on one side.
func (j *Subject) place(index int, pairs []shell.Pair, broken string) {
	s := j.Sides[index]
	env := j.Environment(s, job.Build{})
	complete := s.Tree.ImportPath(s.Tree.Environment(env))
	for i := range pairs {
		side := &pairs[i].Sides[index]
		side.Dir, side.Env, side.Broken = s.Tree.Root, complete, broken
		side.Line, side.Result = s.Tree.Follow(side.Line, env), s.Tree.Follow(side.Result, env)
	}
}

// rehearseAll returns the files that a side's commands use, or why they must not be measured.
func (j *Subject) rehearseAll(ctx context.Context, index int, pairs []shell.Pair) (used opened.Record, err error) {
	s := j.Sides[index]
	for i, p := range pairs {
		side := &pairs[i].Sides[index]
		// Who gives each side a command of its own may mean them to run anything.
		if side.Broken != "" || j.hasOwnLines(p) {
			continue
		}
		j.Progress(job.Progress{Stage: job.Building, Done: index, Total: len(j.Sides), Current: s.Name})
		guard, seen := j.Guard(s, side.Line), j.rehearse(ctx, *side, opened.Run)
		if ctx.Err() != nil {
			return used, ctx.Err()
		}
		side.Ran = side.Ran || seen.succeeded && !p.Parse
		if seen.hung {
			side.Broken = fmt.Sprintf("the command failed: it did not end within %v (--timeout)", j.Timeout)
		}
		if err := j.checkRehearsal(ctx, guard, seen); err != nil {
			return used, fmt.Errorf("%q: %w", p.Name, err)
		}
		used.Files = append(used.Files, seen.Files...)
		used.Links = append(used.Links, seen.Links...)
	}
	return used, nil
}

func (j *Subject) hasOwnLines(p shell.Pair) bool {
	return slices.ContainsFunc(j.Commands, func(c Command) bool { return c.twoLines() && c.BaseLine != c.Line && j.pairName(c) == p.Name })
}

func (j *Subject) checkRehearsal(ctx context.Context, guard workspace.Guard, seen rehearsal) error {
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
		j.Note("a command was not seen to use any file of its side's copy; if it runs an installed program, both sides ran that one version")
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

func runPlainly(ctx context.Context, cmd *exec.Cmd) (opened.Record, error) {
	return opened.Record{}, proc.Run(ctx, cmd)
}

func (j *Subject) rehearse(ctx context.Context, side shell.Side, run func(context.Context, *exec.Cmd) (opened.Record, error)) (r rehearsal) {
	// A file that is left would be taken for one that the next run adds to.
	if result := side.ResultPath(); result != "" && !isFile(result) {
		defer removeFile(result)
	}
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	cmd := proc.Shell(side.Line)
	var output proc.Log
	cmd.Dir, cmd.Env, cmd.Stderr = side.Dir, side.Env, &output
	record, err := run(limited, cmd)
	r = rehearsal{Record: record, watched: !errors.Is(err, errors.ErrUnsupported)}
	r.succeeded, r.output = err == nil, output.String()
	// It gets another try if watching may have cost it much of its time.
	r.hung = err != nil && limited.Err() != nil && time.Duration(r.Stops)*stopCost < j.Timeout/10
	return r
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
