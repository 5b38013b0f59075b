package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// A Command is a shell command to measure, in the root of each side's copy.
type Command struct {
	// Name defaults to Line.
	Name string
	Line string
	// BaseLine is what base runs instead. If all commands have one and no
	// revision is named, both sides run in Dir, and no repository is needed.
	BaseLine string
	// Parse takes the samples from the command's standard output, in any known format.
	Parse bool
	// Result names a file or folder that the command writes, to be parsed instead.
	Result string
}

func (c Command) twoLines() bool { return c.BaseLine != "" }

// inPlace reports that two commands are compared, and not two versions.
func (o ABOptions) inPlace() bool {
	return len(o.Commands) > 0 && o.Base.Revision+o.Head.Revision == "" && !slices.ContainsFunc(o.Commands, func(c Command) bool { return !c.twoLines() })
}

// measureCommands is AB for commands.
func (j *job) measureCommands(ctx context.Context) (*compare.Analysis, error) {
	j.Progress(Progress{Stage: "preparing"})
	j.sides = [2]*side{{Side: j.Base, name: "base"}, {Side: j.Head, name: "head"}}
	pairs, err := j.commandPairs()
	if err != nil {
		return nil, err
	}
	if j.inPlace() {
		workspace.Sweep(j.CacheDir)
		pairs = j.dealCommands(pairs)
		if err := j.setUpInPlace(ctx, pairs); err != nil {
			return nil, err
		}
		return j.runCommands(ctx, pairs)
	}
	if err := j.open(ctx, git.Open); err != nil {
		return nil, err
	}
	defer j.space.Close()
	if err := j.snapshotSides(ctx); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(j.Commands, Command.twoLines) {
		if err := j.findChanges(); err != nil {
			return nil, err
		}
	}
	if pairs = j.dealCommands(pairs); len(pairs) > 0 {
		if err := j.setUpCopies(ctx, pairs); err != nil {
			return nil, err
		}
	}
	return j.runCommands(ctx, pairs)
}

func (j *job) runCommands(ctx context.Context, pairs []shell.Pair) (*compare.Analysis, error) {
	var breakdowns []shell.Breakdown
	outcome, err := shell.Run(ctx, pairs, shell.Options{
		Options: j.pairedOptions(proc.Cores()), Timeout: j.Timeout, Note: j.note,
		Broke: func(b shell.Breakdown) { breakdowns = append(breakdowns, b) },
	})
	stopped := errors.Join(err, ctx.Err())
	if stopped != nil {
		return j.analyse(outcome, stopped)
	}
	fault := j.judgeBreakdowns(breakdowns)
	// A merge judges the rows anew, but heeds that a shard was stopped.
	if fault == nil || j.Shards > 0 {
		return j.analyse(outcome, fault)
	}
	a, _ := j.analyse(outcome, nil)
	if a != nil {
		failGate(a, firstLine(j.hide(fault.Error())))
	}
	return a, fault
}

// pairName is the name of a command's case.
func (j *job) pairName(c Command) string {
	if c.Name == "" && j.inPlace() && len(j.Commands) == 1 {
		return "command"
	}
	return cmp.Or(c.Name, j.commandName(c))
}

func (j *job) commandPairs() (pairs []shell.Pair, err error) {
	selected, err := regexp.Compile(j.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	keep := func(id report.Identity) bool {
		return (selected.MatchString(id.Name) || selected.MatchString(id.ID())) && !j.rulesFor(id.Group).of(id.Name).Exclude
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
		if p.Method, names = j.rulesFor("").of(p.Name).Method, append(names, p.Name); p.Parse || keep(p.Identity) {
			pairs = append(pairs, p)
		}
	}
	if len(pairs) == 0 {
		return nil, j.nothingSelected()
	}
	return pairs, nil
}

func (j *job) dealCommands(pairs []shell.Pair) []shell.Pair {
	var units []unit
	for _, p := range pairs {
		units = append(units, unit{Name: p.Name})
	}
	own := j.deal(units, nil)
	return slices.DeleteFunc(pairs, func(p shell.Pair) bool { return !own[unit{Name: p.Name}] })
}

func (j *job) setUpInPlace(ctx context.Context, pairs []shell.Pair) error {
	dir, err := filepath.Abs(j.Dir)
	if err != nil {
		return err
	}
	for i, s := range j.sides {
		var lines []string
		for _, c := range j.Commands {
			lines = append(lines, j.hide([]string{c.BaseLine, c.Line}[i]))
		}
		j.describe(s, strings.Join(lines, "; "), nil)
		env := append(j.environment(s, Build{}), "PWD="+dir, "TARE_SIDE="+s.name)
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
