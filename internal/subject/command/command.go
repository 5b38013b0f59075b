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

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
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
	shell *shell.Shell
	// selected has the commands that this shard measures.
	selected []*shell.Command
	// unprepared says that base is older than the prepare command, and goes without.
	unprepared bool
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	j.Timeout = j.TimeoutOfRun()
	j.Scope.Partial = true
	for _, c := range o.Commands {
		j.Scope.Facts = append(j.Scope.Facts, j.Blanker.Text(c.Line), j.Blanker.Text(c.BaseLine), c.Parse, c.Result)
		if c.twoLines() && j.Alone() {
			return nil, errors.New("a run measures one side, so its commands take no BaseLine")
		}
		if c.twoLines() {
			j.Scope.MustCompare = "no benchmark has a result from both commands"
		}
	}
	sh, err := shell.New(j.Timeout, j.AddNote)
	return &Subject{Job: j, Options: o, shell: sh}, err
}

// Only implements job.SubjectOptions.
func (o Options) Only(c compare.Case, _ bool) (job.SubjectOptions, string) {
	return o, cmdline.NamePattern(c.Name)
}

// inPlace reports that two commands are compared, and not two versions.
func (s *Subject) inPlace() bool {
	oneLine := func(c Command) bool { return !c.twoLines() }
	return !s.NamesVersions() && !slices.ContainsFunc(s.Commands, oneLine)
}

// Suites implements job.Subject.
func (s *Subject) Suites(ctx context.Context) (suites []engine.Suite, err error) {
	s.Progress(job.Progress{Stage: job.Preparing})
	if err := s.selectCommands(); err != nil {
		return nil, err
	}
	if s.inPlace() {
		err = s.setUpInPlace(ctx)
	} else {
		err = s.setUpCopies(ctx)
	}
	for _, c := range s.selected {
		program := s.shell.Program(c)
		program.Cost = s.Remembered.Of("", c.Name)
		suites = append(suites, program)
	}
	return suites, err
}

// Finish implements job.Subject.
func (s *Subject) Finish(ctx context.Context, _ *engine.Outcome) {
	if fault := s.judgeBreakdowns(); fault != nil && ctx.Err() == nil {
		s.Fault(fault)
	}
}

// Close implements job.Subject.
func (s *Subject) Close() { s.shell.Close() }

func (c Command) twoLines() bool { return c.BaseLine != "" }

// caseName is the name of a command's case.
func (s *Subject) caseName(c Command) string {
	if c.Name == "" && s.inPlace() && len(s.Commands) == 1 {
		return "command"
	}
	return cmp.Or(c.Name, s.commandName(c))
}

// selectCommands keeps those that --bench and the rules allow. Which cases a parsed one has is not yet known.
func (s *Subject) selectCommands() error {
	pattern, err := regexp.Compile(s.Bench)
	if err != nil {
		return fmt.Errorf("--bench: %w", err)
	}
	keep := func(id report.Identity) bool {
		return (pattern.MatchString(id.Name) || pattern.MatchString(id.ID())) && !s.Excludes(id.Group, id.Name)
	}
	named := map[string]bool{}
	for _, given := range s.Commands {
		name, baseLine := s.caseName(given), cmp.Or(given.BaseLine, given.Line)
		if strings.TrimSpace(given.Line) == "" || strings.TrimSpace(baseLine) == "" {
			return errors.New("a command is empty; is a variable unset?")
		}
		if named[name] {
			return fmt.Errorf("two commands are named %q", name)
		}
		named[name] = true
		c := &shell.Command{
			Name: name, Parse: given.Parse || given.Result != "", Keep: keep, Method: s.Rules.For("").Of(name).Method,
			Sides: [2]shell.Side{{Line: baseLine, Result: given.Result}, {Line: given.Line, Result: given.Result}},
		}
		if c.Parse || keep(report.Identity{Name: name}) {
			s.selected = append(s.selected, c)
		}
	}
	if len(s.selected) == 0 {
		return s.NothingSelected()
	}
	return nil
}

// keepOwnShard leaves the commands of other shards out.
func (s *Subject) keepOwnShard() {
	var keys []engine.Key
	for _, c := range s.selected {
		keys = append(keys, engine.Key{Name: c.Name})
	}
	own := s.Deal(keys)
	s.selected = slices.DeleteFunc(s.selected, func(c *shell.Command) bool { return !own[engine.Key{Name: c.Name}] })
}

// setUpInPlace has both sides run in the user's folder.
func (s *Subject) setUpInPlace(ctx context.Context) error {
	workspace.Sweep(s.CacheDir)
	s.keepOwnShard()
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return err
	}
	for index, side := range s.Sides {
		var lines []string
		for _, c := range s.Commands {
			line := [2]string{c.BaseLine, c.Line}[index]
			// A name is how users keep a command out of a report.
			if c.Name != "" {
				line = side.Name + "'s " + c.Name
			}
			lines = append(lines, s.Blanker.Text(line))
		}
		s.Describe(side, strings.Join(lines, "; "), nil)
		env := append(s.Environment(side, job.Build{}), "PWD="+dir, "TARE_SIDE="+side.Name)
		for _, c := range s.selected {
			c.Sides[index].Dir, c.Sides[index].Env = dir, env
		}
	}
	if s.Prepare == "" {
		return nil
	}
	var output proc.Log
	cmd := proc.Shell(s.Prepare)
	cmd.Dir, cmd.Env = dir, append(git.Environ(), s.Build.Env...)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("the prepare command failed: %w\n%s", err, output.String())
	}
	return nil
}

// commandName is what a command without a name of its own is called. Lines that differ
// only in a secret are numbered: both sides and all shards have them in the same order.
func (s *Subject) commandName(c Command) string {
	line := strings.TrimSpace(c.Line)
	name := s.Blanker.Text(line)
	twins := 0
	for _, other := range s.Commands {
		earlier := strings.TrimSpace(other.Line)
		if earlier == line {
			break
		}
		if other.Name == "" && s.Blanker.Text(earlier) == name {
			twins++
		}
	}
	if twins > 0 {
		name += " #" + strconv.Itoa(twins+1)
	}
	return name
}
