package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/saved"
)

type doctorFlags struct {
	measureFlags
	opts     tare.DoctorOptions
	method   methodFlag
	commands commandFlags
}

func doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Say what this machine can resolve, and which benchmarks cannot gate",
		Long: `Measure the working tree against itself for about a minute, after compiling it.
Say which methods this machine allows, how small a slowdown it can prove, how long
tare ab will take, and which benchmarks are too slow, noisy or broken to gate.

It calls as many benchmarks as it can once, measures the noise of a sample, and
names what it left out. The lines of tare.toml that mend each problem are printed,
and saved in .tare/doctor.toml.

It reads tare.toml as tare ab does, except for budget, format and out. The exit
status is 0 even with problems, and 2 if tare could not do its job.`,
		Example: `  tare doctor
  tare doctor --pkg ./codec/... --budget 5m
  tare doctor --prepare make --cmd './app input.txt'
  tare doctor --jar target/benchmarks.jar`,
		RunE: interruptible(f.run),
	}
	f.declare(cmd.Flags())
	return cmd
}

func (f *doctorFlags) declare(flags *pflag.FlagSet) {
	f.declareChoice(flags)
	f.Budget = tare.DefaultDoctorBudget
	flags.Lookup("budget").DefValue = flags.Lookup("budget").Value.String()
	f.commands.declareShared(flags, "measure this shell `command`")
	flags.StringVar(&f.opts.Jar, "jar", "", "measure the JMH benchmarks of this `file`, which --prepare may build")
	// Only beside a base_jar does the jar of the settings choose what is measured.
	flags.String("base-jar", "", "")
	flags.Lookup("base-jar").Hidden = true
	declareJVM(flags, &f.Options)
	f.policy.Threshold, f.policy.Tolerance = compare.DefaultThreshold, compare.DefaultTolerance
	flags.Var((*percentValue)(&f.policy.Threshold), "threshold", "the least change that matters")
	flags.Var((*percentValue)(&f.policy.Tolerance), "tolerance", "the slowdown that each benchmark must be able to show")
	f.output.declare(flags, "text", "markdown", "json")
	flags.BoolVar(&f.output.full, "full", false, "show every problem and name, not only what fits a screen")
	f.declareMeasuring(flags)
	flags.Lookup("timeout").Usage = "tare ab's limit for one call; the doctor waits for a part of its budget at most"
	flags.IntVar(&f.opts.Lanes, "lanes", tare.DefaultLanes, "most `pairs` to run at once, one to a core")
	f.method.declare(flags)
}

func (f *doctorFlags) run(cmd *cobra.Command, args []string) (err error) {
	root := settingsRoot(cmd)
	if args, err = f.complete(cmd, root, args, append([]string{loneJar}, ownKeys...)...); err != nil {
		return err
	}
	if len(args) > 0 {
		return fmt.Errorf("doctor measures the working tree, and takes no argument such as %q; see --pkg and --bench", args[0])
	}
	if f.opts.Commands, err = f.commands.commands(cmd.Flags()); err != nil {
		return err
	}
	if err := f.output.check(); err != nil {
		return err
	}
	f.Rules = f.method.after(f.Rules)
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.opts.Options, f.opts.Remember = f.Options, true
	result, err := tare.Doctor(cmd.Context(), f.opts)
	progress.stop()
	if result == nil {
		return err
	}
	f.saveSettings(cmd, root, result)
	return errors.Join(err, f.output.writeAll(cmd, func(w io.Writer, format string) (err error) {
		switch format {
		case "json":
			err = render.IndentedJSON(w, result, "  ")
		case "markdown":
			_, err = w.Write(render.DoctorMarkdown(result, f.output.full))
		default:
			_, err = w.Write(render.DoctorText(result, f.output.screen(w)))
		}
		return err
	}))
}

// saveSettings keeps all lines of the advice, since a screen may not hold them. It leaves none of an earlier run's.
func (f *doctorFlags) saveSettings(cmd *cobra.Command, root string, result *doctor.Result) {
	path := filepath.Join(root, ".tare", "doctor.toml")
	err := saved.Prepare(root)
	if err == nil {
		// The file that it is added to may lack its last line break.
		err = atomicfile.Write(path, []byte("\n"+result.Settings()))
	}
	if err != nil {
		say(cmd.ErrOrStderr(), "the lines for tare.toml were not saved: %v", err)
		return
	}
	f.output.saved = saved.Short(path)
}
