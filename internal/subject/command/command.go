// Package command is the subject for shell commands: those that are timed, and those whose
// output holds a harness's results. It places them in the two sides' copies, and package shell runs them.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// A Command is one to measure, as tare.Command describes it.
type Command struct {
	Name, Line, BaseLine string
	Parse                bool
	Result               string
}

// Options are the subject's own.
type Options struct{ Commands []Command }

// A Subject is the commands of one job.
type Subject struct {
	*job.Job
	Options
	pairs      []shell.Pair
	breakdowns []shell.Breakdown
	// unprepared says that base is older than the prepare command, and goes without.
	unprepared bool
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	j.Budget = cmp.Or(j.Budget, 2*time.Minute)
	j.Timeout = cmp.Or(j.Timeout, max(j.Budget, job.DefaultTimeout))
	j.Scope.Partial = true
	for _, c := range o.Commands {
		j.Scope.Facts = append(j.Scope.Facts, j.Blanker.Text(c.Line), j.Blanker.Text(c.BaseLine), c.Parse, c.Result)
		if c.twoLines() {
			j.Scope.MustCompare = "no benchmark has a result from both commands"
		}
	}
	return &Subject{Job: j, Options: o}, nil
}

// Only implements job.SubjectOptions.
func (o Options) Only(c compare.Case, _ bool) (job.SubjectOptions, string) {
	// What follows a blank is not what the command prints.
	start, blanked := secret.BeforeBlank(c.Name)
	if blanked {
		return o, "^" + regexp.QuoteMeta(start)
	}
	return o, "^" + regexp.QuoteMeta(start) + "$"
}

// inPlace reports that two commands are compared, and not two versions.
func (j *Subject) inPlace() bool {
	oneLine := func(c Command) bool { return !c.twoLines() }
	return j.Base.Revision == "" && j.Head.Revision == "" && !slices.ContainsFunc(j.Commands, oneLine)
}

// Suites implements job.Subject.
func (j *Subject) Suites(ctx context.Context) (_ []engine.Suite, err error) {
	j.Progress(job.Progress{Stage: job.Preparing})
	if j.pairs, err = j.commandPairs(); err != nil {
		return nil, err
	}
	if j.inPlace() {
		workspace.Sweep(j.CacheDir)
		j.pairs = j.dealCommands(j.pairs)
		return nil, j.setUpInPlace(ctx, j.pairs)
	}
	if err := j.OpenRepository(ctx); err != nil {
		return nil, err
	}
	if err := j.Snapshot(ctx); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(j.Commands, Command.twoLines) {
		if err := j.FindChanges(); err != nil {
			return nil, err
		}
	}
	if j.pairs = j.dealCommands(j.pairs); len(j.pairs) > 0 {
		return nil, j.setUpCopies(ctx, j.pairs)
	}
	return nil, nil
}

// Measure runs the commands' own scheduler.
func (j *Subject) Measure(ctx context.Context) (engine.Outcome, error) {
	return shell.Run(ctx, j.pairs, shell.Options{
		Options: j.PairedOptions(), Timeout: j.Timeout, Note: j.Note,
		Broke: func(b shell.Breakdown) { j.breakdowns = append(j.breakdowns, b) },
	})
}

// Finish implements job.Subject.
func (j *Subject) Finish(ctx context.Context, _ *engine.Outcome) {
	if fault := j.judgeBreakdowns(j.breakdowns); fault != nil && ctx.Err() == nil {
		j.Fault(fault)
	}
}

// Close implements job.Subject.
func (j *Subject) Close() {}

func (c Command) twoLines() bool { return c.BaseLine != "" }

// pairName is the name of a command's case.
func (j *Subject) pairName(c Command) string {
	if c.Name == "" && j.inPlace() && len(j.Commands) == 1 {
		return "command"
	}
	return cmp.Or(c.Name, j.commandName(c))
}

func (j *Subject) commandPairs() (pairs []shell.Pair, err error) {
	selected, err := regexp.Compile(j.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	keep := func(id report.Identity) bool {
		return (selected.MatchString(id.Name) || selected.MatchString(id.ID())) && !j.Excludes(id.Group, id.Name)
	}
	var names []string
	for _, c := range j.Commands {
		p := shell.Pair{Parse: c.Parse || c.Result != "", Keep: keep}
		p.Name = j.pairName(c)
		p.Sides[engine.Base] = shell.Side{Line: cmp.Or(c.BaseLine, c.Line), Result: c.Result}
		p.Sides[engine.Head] = shell.Side{Line: c.Line, Result: c.Result}
		if strings.TrimSpace(c.Line) == "" || strings.TrimSpace(p.Sides[engine.Base].Line) == "" {
			return nil, errors.New("a command is empty; is a variable unset?")
		} else if slices.Contains(names, p.Name) {
			return nil, fmt.Errorf("two commands are named %q", p.Name)
		}
		if p.Method, names = string(j.Rules.For("").Of(p.Name).Method), append(names, p.Name); p.Parse || keep(p.Identity) {
			pairs = append(pairs, p)
		}
	}
	if len(pairs) == 0 {
		return nil, j.NothingSelected()
	}
	return pairs, nil
}

func (j *Subject) dealCommands(pairs []shell.Pair) []shell.Pair {
	var units []engine.Key
	for _, p := range pairs {
		units = append(units, engine.Key{Name: p.Name})
	}
	own := j.Deal(units)
	return slices.DeleteFunc(pairs, func(p shell.Pair) bool { return !own[engine.Key{Name: p.Name}] })
}

func (j *Subject) setUpInPlace(ctx context.Context, pairs []shell.Pair) error {
	dir, err := filepath.Abs(j.Dir)
	if err != nil {
		return err
	}
	for i, s := range j.Sides {
		var lines []string
		for _, c := range j.Commands {
			lines = append(lines, j.Blanker.Text([]string{c.BaseLine, c.Line}[i]))
		}
		j.Describe(s, strings.Join(lines, "; "), nil)
		env := append(j.Environment(s, job.Build{}), "PWD="+dir, "TARE_SIDE="+s.Name)
		for k := range pairs {
			pairs[k].Sides[i].Dir, pairs[k].Sides[i].Env = dir, env
		}
	}
	if j.Prepare == "" {
		return nil
	}
	cmd := proc.Shell(j.Prepare)
	var output proc.Log
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(git.Environ(), j.Build.Env...), &output, &output
	if err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("the prepare command failed: %w\n%s", err, output.String())
	}
	return nil
}

// commandName is what a command without a name of its own is called. Lines that differ
// only in a secret are numbered: both sides and all shards have them in the same order.
func (j *Subject) commandName(c Command) string {
	line := strings.TrimSpace(c.Line)
	name := j.Blanker.Text(line)
	twins := 0
	for _, other := range j.Commands {
		earlier := strings.TrimSpace(other.Line)
		if earlier == line {
			break
		}
		if other.Name == "" && j.Blanker.Text(earlier) == name {
			twins++
		}
	}
	if twins > 0 {
		name += " #" + strconv.Itoa(twins+1)
	}
	return name
}
