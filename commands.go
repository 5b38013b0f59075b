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
	"github.com/tare-bench/tare/internal/command"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/git"
	"github.com/tare-bench/tare/internal/proc"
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
	var places [2]command.Side
	if j.inPlace() {
		pairs = j.dealCommands(pairs)
		places, err = j.setUpInPlace(ctx)
	} else if err = j.open(ctx, git.Open); err == nil {
		defer j.space.Close()
		if err = j.snapshotSides(ctx); err == nil && !slices.ContainsFunc(j.Commands, Command.twoLines) {
			err = j.findChanges()
		}
		if pairs = j.dealCommands(pairs); err == nil && len(pairs) > 0 {
			places, err = j.prepareCopies(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	for i := range pairs {
		for side, place := range places {
			place.Line = pairs[i].Sides[side].Line
			pairs[i].Sides[side] = place
		}
	}
	outcome, err := command.Run(ctx, pairs, command.Options{Options: j.pairedOptions(proc.Cores()), Timeout: j.Timeout, Note: j.note})
	return j.analyse(outcome, errors.Join(err, ctx.Err()))
}

func (j *job) commandPairs() (pairs []command.Pair, err error) {
	selected, err := regexp.Compile(j.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	keep := func(id report.Identity) bool {
		return (selected.MatchString(id.Name) || selected.MatchString(id.ID())) && !j.rulesFor(id.Group).of(id.Name).Exclude
	}
	var names []string
	for _, c := range j.Commands {
		p := command.Pair{Parse: c.Parse || c.Result != "", Result: c.Result, Keep: keep}
		p.Sides[engine.Base].Line, p.Sides[engine.Head].Line = cmp.Or(c.BaseLine, c.Line), c.Line
		if p.Name = cmp.Or(c.Name, j.commandName(c)); c.Name == "" && j.inPlace() && len(j.Commands) == 1 {
			p.Name = "command"
		}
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

func (j *job) dealCommands(pairs []command.Pair) []command.Pair {
	var units []unit
	for _, p := range pairs {
		units = append(units, unit{Name: p.Name})
	}
	own := j.deal(units, nil)
	return slices.DeleteFunc(pairs, func(p command.Pair) bool { return !own[unit{Name: p.Name}] })
}

// prepareCopies takes a side whose prepare command fails as one that does not build.
func (j *job) prepareCopies(ctx context.Context) (places [2]command.Side, err error) {
	for i, s := range j.sides {
		places[i] = command.Side{Dir: s.tree.Root, Env: s.tree.Environment(j.environment(s, Build{}))}
		if j.Prepare != "" {
			j.Progress(Progress{Stage: "building", Done: i, Total: len(j.sides), Current: s.name})
		}
		if err := j.prepare(ctx, s); ctx.Err() != nil {
			return places, ctx.Err()
		} else if err != nil {
			places[i].Broken = err.Error()
		}
	}
	return places, nil
}

func (j *job) setUpInPlace(ctx context.Context) (places [2]command.Side, err error) {
	dir, err := filepath.Abs(j.Dir)
	if err != nil {
		return places, err
	}
	for i, s := range j.sides {
		var lines []string
		for _, c := range j.Commands {
			lines = append(lines, j.hide([]string{c.BaseLine, c.Line}[i]))
		}
		j.describe(s, strings.Join(lines, "; "), nil)
		places[i] = command.Side{Dir: dir, Env: append(j.environment(s, Build{}), "PWD="+dir, "TARE_SIDE="+s.name)}
	}
	if j.Prepare == "" {
		return places, nil
	}
	cmd := proc.Shell(j.Prepare)
	var output proc.Log
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(git.Environ(), j.Build.Env...), &output, &output
	if err := proc.Run(ctx, cmd); err != nil {
		return places, fmt.Errorf("the prepare command failed: %w\n%s", err, output.String())
	}
	return places, nil
}
