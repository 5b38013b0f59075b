// Package cli is the tare command: it parses flags, calls a job and renders the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/version"
)

// errGate is a job that was done, and whose answer is "no".
var errGate = errors.New("the gate failed")

const gateHelp = `
Each flag can also be set by a variable (TARE_FAIL_ON) or in tare.toml (fail_on).
The exit status is 0 if the gate passed, 1 if it failed, and 2 if tare could not
do its job.`

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "tare", Short: "tare says whether a change made code slower",
		SilenceUsage: true, SilenceErrors: true, Version: version.Describe(),
	}
	root.AddCommand(
		abCommand(), initCommand(), doctorCommand(), mergeCommand(), commentCommand(),
		runCommand(), compareCommand(), convertCommand(), viewCommand(),
		explainCommand(), bisectCommand(), historyCommand(),
		coverCommand(), planCommand(), cubeCommand(),
	)
	return root
}

// Main runs the command and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if slices.ContainsFunc(args, isBuildFlag) {
			return reportAs(cmd, compareError, explainFlag(cmd, err))
		}
		return explainFlag(cmd, err)
	})
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := unknownCommand(root, args)
	if err == nil {
		err = root.ExecuteContext(withCommandLine(context.Background(), args))
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errGate):
		return 1
	case errors.Is(err, errReported):
		return 2
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	say(stderr, "%v", blankerOf(args).Error(err))
	return 2
}

// interruptible lets a command that measures end in good order on Ctrl-C. The others just end.
func interruptible(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), stopSignals()...)
		defer stop()
		context.AfterFunc(ctx, stop) // a second Ctrl-C ends tare at once
		cmd.SetContext(ctx)
		return run(cmd, args)
	}
}

// blankerOf knows the secrets of a command line, which need not parse: a usage error quotes its words.
func blankerOf(args []string) *secret.Blanker {
	var entries []string
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		// The word as NAME=VALUE, as --env=NAME=VALUE, and as a URL.
		entries = append(entries, strings.TrimLeft(arg, "-"), value, "="+arg)
	}
	return secret.Inherited(entries...)
}

// say writes a line of tare's own to standard error.
func say(w io.Writer, format string, args ...any) {
	line := secret.Inherited().Text(fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintln(w, "tare: "+render.Plain(strings.TrimSpace(line)))
}

func explainFlag(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		// Go's own tools take long flags with one dash.
		name := unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			name, _, _ = strings.Cut(short, "=")
		}
		if nearest, ok := settings.Nearest(name, flagNames(cmd.Flags())); ok {
			return fmt.Errorf("%w; did you mean --%s?", err, nearest)
		}
	}
	if strings.HasSuffix(err.Error(), "?") {
		return err
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// unknownCommand refuses a word that stands where a command should, at any depth.
// Cobra suggests only at the top, and lets `help` and `completion` pass with any word.
func unknownCommand(root *cobra.Command, args []string) error {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	if len(args) > 0 && args[0] == "help" {
		args = args[1:]
	}
	cmd := root
	for _, word := range args {
		if !cmd.HasSubCommands() || strings.HasPrefix(word, "-") || strings.HasPrefix(word, cobra.ShellCompRequestCmd) {
			break
		}
		subs := cmd.Commands()
		i := slices.IndexFunc(subs, func(sub *cobra.Command) bool { return sub.Name() == word })
		if i >= 0 {
			cmd = subs[i]
			continue
		}
		// The commands one level down count too, but a nearer level wins.
		var names, paths []string
		for _, sub := range subs {
			subs = append(slices.Clip(subs), sub.Commands()...)
		}
		for _, sub := range subs {
			names, paths = append(names, sub.Name()), append(paths, sub.CommandPath())
		}
		if cmd == root {
			names, paths = append(names, "version"), append(paths, "tare --version")
		}
		if nearest, ok := settings.Nearest(word, names); ok {
			return fmt.Errorf("unknown command %q; did you mean `%s`?", word, paths[slices.Index(names, nearest)])
		}
		return fmt.Errorf("unknown command %q; see `%s --help`", word, cmd.CommandPath())
	}
	return nil
}
