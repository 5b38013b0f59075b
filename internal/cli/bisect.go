package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/git"
)

type bisectFlags struct {
	measureFlags
	opts     tare.BisectOptions
	method   methodFlag
	commands commandFlags
}

func bisectCommand() *cobra.Command {
	var f bisectFlags
	cmd := &cobra.Command{
		Use:   "bisect GOOD [BAD] [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Find the commit that made a benchmark worse",
		Long: `Find the commit that made a benchmark worse, and confirm it against its parent.
GOOD is a revision at which it was fine, and BAD defaults to HEAD. The checkout
is not touched. If several benchmarks got worse, the search follows the largest
change and lists the others.

A build or a call that is under way may finish after the budget has run out.
The settings budget, metric, all, format and out of tare.toml do not apply.

The exit status is 0 with a confirmed culprit, and 1 if the search ended without
one. It is 2 after Ctrl-C, or if tare could not do its job, as when the
benchmark does not run at GOOD or BAD.`,
		Example: `  tare bisect v1.4.0 HEAD --bench Decode
  tare bisect v1.4.0 --pkg ./codec --bench Decode/big --metric allocs/op
  tare bisect v1.4.0 --prepare make --cmd './app input.txt'
  tare bisect v1.4.0 --prepare 'mvn -q package' --jar target/benchmarks.jar --bench Decode`,
		RunE: interruptible(f.run),
	}
	f.declare(cmd.Flags())
	return cmd
}

func (f *bisectFlags) declare(flags *pflag.FlagSet) {
	f.declareSelection(flags)
	f.declareHarnesses(flags)
	flags.StringSliceVar(&f.Tags, "tag", nil, "take the benchmarks with any of these `tags`, and none after a \"!\": measurement,!slow")
	flags.StringVar(&f.opts.Metric, "metric", "", "the `name` or unit of the metric to follow (default one that got worse)")
	f.Budget, f.policy.Threshold = tare.DefaultBisectBudget, compare.DefaultThreshold
	flags.Var((*durationValue)(&f.Budget), "budget", "time for the whole search, builds included")
	flags.Var((*percentValue)(&f.policy.Threshold), "threshold", "the least change that matters")
	flags.BoolVar(&f.opts.All, "all", false, "also measure the commits that cannot reach the benchmark")
	f.commands.declareShared(flags, "measure this shell `command` at each commit")
	flags.StringVar(&f.opts.Jar, "jar", "", "measure the JMH JAR that --prepare builds at this `path` in each commit")
	declareJVM(flags, &f.Options)
	f.output.declare(flags, "text", "markdown", "json")
	f.declareMeasuring(flags)
	flags.Lookup("timeout").Usage += ", or for one run of a command (default a tenth of the budget, and at least 1m)"
	flags.IntVar(&f.opts.Lanes, "lanes", tare.DefaultLanes, "most `pairs` to run at once, one to a core")
	f.method.declare(flags)
}

func (f *bisectFlags) setUp(cmd *cobra.Command, args []string) error {
	except := append([]string{"metric", loneJar}, ownKeys...)
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return err
	}
	if args, err = f.complete(cmd, repo.Root, args, except...); err != nil {
		return err
	}
	if len(args) == 0 || len(args) > 2 {
		return fmt.Errorf("bisect takes a good revision and a bad one, "+
			"as in `tare bisect v1.4.0 HEAD --bench Decode`; got %d", len(args))
	}
	if err := takeRevisions(args, &f.opts.Good, &f.opts.Bad); err != nil {
		return err
	}
	f.Rules = f.method.after(f.Rules)
	if f.opts.Commands, err = f.commands.commands(cmd.Flags()); err != nil {
		return err
	}
	return f.output.check()
}

func (f *bisectFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.setUp(cmd, args); err != nil {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.opts.Options = f.Options
	result, err := tare.Bisect(cmd.Context(), f.opts)
	progress.stop()
	if result == nil {
		return err
	}
	err = errors.Join(err, f.output.writeAll(cmd, func(w io.Writer, format string) (err error) {
		switch format {
		case "json":
			err = render.IndentedJSON(w, result, "  ")
		case "markdown":
			_, err = w.Write(render.BisectMarkdown(result))
		default:
			_, err = w.Write(render.BisectText(result, w == cmd.OutOrStdout() && isTerminal(w) && os.Getenv("NO_COLOR") == ""))
		}
		return err
	}))
	if err == nil && !result.Confirmed {
		return errGate
	}
	return err
}
