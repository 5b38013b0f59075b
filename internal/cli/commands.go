package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
)

// commandFlags name shell commands to measure instead of Go benchmarks.
type commandFlags struct {
	lines, names []string
	base, head   string
	parse        bool
	results      []string
}

// runWide are the flags with one value that a user might repeat, one for each command.
var runWide = []string{"bench", "budget", "timeout", "threshold", "tolerance", "precision", "accept", "metric"}

func (f *commandFlags) declare(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.lines, "cmd", nil,
		"measure this shell `command` in both versions, instead of benchmarks; may be repeated")
	flags.StringVar(&f.base, "base-cmd", "", "base's own `command`; without revisions, both run in this folder")
	flags.StringVar(&f.head, "head-cmd", "", "head's own `command`")
	flags.StringArrayVar(&f.names, "name", nil,
		"a `name` for each command, which keeps the command itself out of the report")
	flags.BoolVar(&f.parse, "parse", false,
		"take the samples from the command's output, in any format that tare compare reads")
	flags.StringArrayVar(&f.results, "result", nil,
		"take the samples from what the command writes at this `path`; give it once, or once for each command")
	countValues(flags, "base-cmd", "head-cmd")
}

// given lists those of the names whose flags have been set.
func given(flags *pflag.FlagSet, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !flags.Changed(name) })
}

// commands returns those that the flags describe.
func (f *commandFlags) commands(flags *pflag.FlagSet) ([]tare.Command, error) {
	if name := overwritten(flags, "base-cmd", "head-cmd"); name != "" {
		return nil, fmt.Errorf("--%s can be given only once", name)
	}
	if name := overwritten(flags, runWide...); name != "" && len(f.lines) > 1 {
		return nil, fmt.Errorf("--%s holds for all commands, so it can be given only once", name)
	}
	var commands []tare.Command
	for _, line := range f.lines {
		commands = append(commands, tare.Command{Line: line})
	}
	if own := given(flags, "base-cmd", "head-cmd"); len(own) > 0 || f.base+f.head != "" {
		if len(f.lines) == 1 {
			f.base, f.head = cmp.Or(f.base, f.lines[0]), cmp.Or(f.head, f.lines[0])
		}
		if f.base == "" || f.head == "" || len(f.lines) > 1 {
			return nil, errors.New("--base-cmd and --head-cmd each need a command, which one --cmd may supply")
		}
		commands = []tare.Command{{BaseLine: f.base, Line: f.head}}
	}
	switch lone := given(flags, "parse", "result", "name"); {
	case len(commands) == 0 && len(lone) > 0:
		return nil, fmt.Errorf("--%s needs a command: --cmd, or --base-cmd and --head-cmd", lone[0])
	case len(commands) == 0:
		return nil, nil
	case len(f.names) > 0 && len(f.names) != len(commands):
		return nil, fmt.Errorf("--name must be given once for each command, or not at all; there are %d and %d", len(f.names), len(commands))
	case len(f.results) > 1 && len(f.results) != len(commands):
		return nil, fmt.Errorf("--result must be given once, or once for each command; there are %d and %d", len(f.results), len(commands))
	}
	for i := range commands {
		commands[i].Parse = f.parse
		if len(f.results) > 0 {
			commands[i].Result = f.results[i%len(f.results)]
		}
		if len(f.names) > 0 {
			commands[i].Name = f.names[i]
		}
	}
	return commands, nil
}

// declareShared is declare for a job in which every version runs the same command.
func (f *commandFlags) declareShared(flags *pflag.FlagSet, usage string) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.declare(all)
	for _, name := range []string{"cmd", "name", "parse", "result"} {
		flags.AddFlag(all.Lookup(name))
	}
	flags.Lookup("cmd").Usage = usage + ", instead of benchmarks; may be repeated"
}
