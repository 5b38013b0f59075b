package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/sys/git"
)

type runFlags struct {
	measureFlags
	opts     tare.RunOptions
	commands commandFlags
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Measure the working tree, save a report, and compare it with the last",
		Long: `Measure the benchmarks of the working tree, a command or a JMH JAR. Save a
report in .tare, and compare it with the latest compatible one.

The two runs meet the machine at different times, so by default only a benchmark
that fails also fails the gate. For a verdict to rely on, use tare ab.

The code is built in a copy, and need not be in git. Each benchmark runs in
several fresh processes, spread over the whole run. A Go benchmark gives two
samples of about 50 ms in each. Ctrl-C saves what is known.

A report is compatible if it has the same suite, runner, environment, CPU model
and method. If the latest has only some of the benchmarks, older ones fill the
gaps. A --baseline that cannot be used is an error.

A context file describes the machine and the build. Its provenance is recorded,
and need not match:
  {"runner_id": "gpu-05", "environment": {"driver": "595.71"},
   "provenance": {"build_number": "418"}}
` + gateHelp,
		Example: `  tare run
  tare run --pkg ./codec/... --bench Decode
  tare run --baseline main.json --output artifacts/head.json --fail-on worse,failed`,
		RunE: interruptible(f.run),
	}
	flags := cmd.Flags()
	f.declareChoice(flags)
	f.commands.declareShared(flags, "measure this shell `command`")
	flags.StringVar(&f.opts.Jar, "jar", "", "measure the JMH benchmarks of this JAR `file`")
	declareJVM(flags, &f.Options)
	flags.IntVar(&f.opts.Processes, "processes", tare.DefaultProcesses, "`number` of fresh processes for each benchmark")
	flags.StringVar(&f.opts.Baseline, "baseline", "", "`file` or folder to compare with (default the latest compatible report)")
	flags.BoolVar(&f.opts.NoCompare, "no-compare", false, "compare with nothing, even if a baseline is named")
	flags.StringVar(&f.opts.Output, "output", "", "also write the report, which has no verdicts, to this `file`")
	flags.BoolVar(&f.opts.NoSave, "no-save", false, "save no report in .tare; --output is still written")
	flags.IntVar(&f.opts.Keep, "keep", 0, "remove all but this `number` of the suite's reports from .tare (default keep all)")
	flags.StringVar(&f.opts.Context.Suite, "suite", "",
		"`name` of the suite (default the module's path, or the repository's folder)")
	flags.StringVar(&f.opts.Context.Runner, "runner", "",
		"`name` of this machine; \"unknown\" matches no report (default the host's)")
	flags.StringVar(&f.opts.ContextFile, "context-file", "", "JSON `file` with runner_id, environment and provenance")
	f.policy.declare(flags, "failed")
	f.policy.declareApart(flags)
	f.output.declareAnalysis(flags, "text", "comparison")
	f.declareMeasuring(flags)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	repo, err := git.OpenProject(cmd.Context(), ".")
	if err != nil {
		return err
	}
	except := []string{loneJar}
	// In a Go module, a command in the settings is there for ab and bisect.
	if _, err := os.Stat(filepath.Join(repo.Root, "go.mod")); err == nil {
		except = append(except, commandFlagNames...)
	}
	if args, err = f.complete(cmd, repo.Root, args, except...); err != nil {
		return err
	} else if len(args) > 0 {
		return fmt.Errorf("run takes no argument such as %q; packages go after --pkg, and the test binary's arguments after --", args[0])
	}
	if f.opts.Commands, err = f.commands.commands(cmd.Flags()); err != nil {
		return err
	}
	// An empty path is a variable that was not set, and must not fall back in silence.
	for _, name := range []string{"baseline", "output", "context-file", "jar"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty; is a variable unset?", name)
		}
	}
	if err := f.output.check(f.opts.Output, f.opts.Baseline, f.opts.ContextFile); err != nil {
		return err
	}
	if f.opts.Processes < 1 {
		return fmt.Errorf("--processes must be at least 1, not %d", f.opts.Processes)
	}
	if f.opts.Store, err = storePlace(cmd); err != nil {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.opts.Options, f.opts.Compare = f.Options, f.policy.compare
	result, err := tare.Run(cmd.Context(), f.opts)
	if progress.stop(); result == nil {
		return err
	}
	if result.Analysis != nil {
		err = f.output.deliver(cmd, result, err)
	}
	for _, path := range result.Saved {
		if !f.quiet || result.Analysis == nil {
			say(cmd.ErrOrStderr(), "saved %s", path)
		}
	}
	return err
}
