package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/coverage/covtext"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// coverFlags say how coverage is found, for tare cover and tare plan.
type coverFlags struct {
	measureFlags
	opts                      tare.CoverOptions
	source, units, reflection choicesValue
	static, dynamic           bool
}

// ownKeys are the settings that mean something else to the commands that measure.
var ownKeys = []string{"format", "out", "budget", "all"}

func coverCommand() *cobra.Command {
	var f coverFlags
	cmd := &cobra.Command{
		Use:   "cover [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "List the code that each benchmark reaches",
		Long: `List the code that each benchmark of the working tree, or of a JMH JAR, reaches:
by a call graph, or with --dynamic by running it once.

Of the call graphs, vta is the most precise and cha the least. On a large JAR,
vta can take minutes. Each function has its depth of calls, and a probability:
1 over the number of targets of the call that leads to it.

For Go, a closure counts as the function around it, and --dynamic includes the
program's start but not the test files. For a JAR, --dynamic needs Java and
JaCoCo, and runs only the first combination of parameters unless --subs is given.

A benchmark that fails or does not build is listed with its error. The format
bencher, which a .txt file also gets, is the text of the JMH tool of that name.
With --coverage, this command converts between that text and JSON.`,
		Example: `  tare cover --bench Decode
  tare cover --dynamic --units line --subs --out coverage.json
  tare cover --jar benchmarks.jar --static --include org.example --out coverage.txt`,
		RunE: interruptible(f.run),
	}
	f.declare(cmd.Flags(), "text", "json", "bencher")
	return cmd
}

func (f *coverFlags) declare(flags *pflag.FlagSet, formats ...string) {
	f.declareSelection(flags)
	f.source = choicesValue{what: "source", allowed: []string{"vta", "rta", "cha", "dynamic"}}
	f.units = choicesValue{what: "units", allowed: []string{"function", "line", "both"}}
	f.reflection = choicesValue{what: "reflection", allowed: []string{"strings", "off"}, chosen: []string{"strings"}}
	flags.StringVar(&f.opts.Jar, "jar", "", "take the benchmarks of this JMH `JAR`, instead of Go's")
	flags.StringVar(&f.opts.File, "coverage", "", "read the coverage from this `file` of tare cover or of bencher")
	flags.BoolVar(&f.static, "static", false, "build a call graph (the default)")
	flags.BoolVar(&f.dynamic, "dynamic", false, "run each benchmark once")
	flags.Var(&f.source, "source", "the call graph: vta, rta, or for a JAR cha; or dynamic (default vta, and rta for a JAR)")
	flags.BoolVar(&f.opts.Each, "each", false, "build a call graph for each benchmark, not one for each package or JAR")
	flags.Var(&f.reflection, "reflection", "in a JAR's call graph: strings follows constant names, off nothing")
	flags.Var(&f.units, "units", "function (default), or with --dynamic also line or both")
	flags.BoolVar(&f.opts.Subs, "subs", false, "take each sub-benchmark, or combination of parameters, by itself")
	flags.StringSliceVar(&f.opts.Include, "include", nil, "import `paths` such as encoding/..., or prefixes of classes, whose code counts (default the repository's, or the JAR's)")
	flags.StringVar(&f.opts.JaCoCo, "jacoco", "", "JaCoCo's `folder`, or one of its JARs (default from the local Maven repository)")
	declareJVM(flags, &f.Options)
	f.output.declare(flags, formats...)
	f.declareBuilding(flags)
}

// setUp reads the settings. inputs are the flags with files that no output may write over.
func (f *coverFlags) setUp(cmd *cobra.Command, root string, args []string, inputs ...*string) error {
	typed := given(cmd.Flags(), "prepare", "share")
	except := ownKeys
	if len(given(cmd.Flags(), "static", "dynamic", "source")) > 0 {
		except = append([]string{"static", "dynamic", "source"}, except...)
	}
	// The flags choose between Go and a JAR, whatever the settings hold for the other.
	if len(given(cmd.Flags(), "jar", "base-jar")) > 0 {
		except = append([]string{"base"}, except...)
	} else if len(given(cmd.Flags(), "base", "pkg")) > 0 {
		except = append([]string{"jar", "base-jar"}, except...)
	}
	args, err := f.complete(cmd, root, args, except...)
	source := plan.Source(f.source.String())
	switch {
	case err != nil:
		return err
	case len(args) > 0:
		return fmt.Errorf("%s takes no argument such as %q; packages go after --pkg, and a JAR after --jar", cmd.Name(), args[0])
	case cmd.Flags().Changed("jar") && f.opts.Jar == "":
		return errors.New("--jar is empty; is a variable unset?")
	case f.opts.Jar != "" && len(typed) > 0:
		return fmt.Errorf("--%s is for Go benchmarks, and cannot be combined with a JAR", typed[0])
	case f.static && (f.dynamic || source == plan.Dynamic), f.dynamic && source != "" && source != plan.Dynamic:
		return errors.New("coverage is either static or dynamic")
	case f.static && f.opts.Jar != "":
		source = cmp.Or(source, plan.RTA)
	case f.static:
		source = cmp.Or(source, plan.VTA)
	case f.dynamic:
		source = plan.Dynamic
	}
	f.opts.Source = source
	f.opts.Units = plan.Units(f.units.String())
	f.opts.NoReflection = f.reflection.String() == "off"
	if f.opts.File != "" && f.opts.Jar == "" && len(given(cmd.Flags(), "pkg", "bench")) > 0 {
		say(cmd.ErrOrStderr(), "note: --pkg and --bench do not narrow a coverage file")
	}
	paths := []string{f.opts.Jar, f.opts.File}
	for _, input := range inputs {
		paths = append(paths, *input)
	}
	return f.output.check(paths...)
}

// start completes f.opts. Notes wait for done, since they would break into the progress line.
func (f *coverFlags) start(cmd *cobra.Command) (done func()) {
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	var notes report.Notes
	f.Progress = progress.update
	f.opts.Options = f.Options
	f.opts.Note = func(note report.Note) { notes = append(notes, note) }
	return func() {
		progress.stop()
		for _, note := range notes {
			say(cmd.ErrOrStderr(), "note: %s", note)
		}
	}
}

func (f *coverFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.setUp(cmd, settingsRoot(cmd), args); err != nil {
		return err
	}
	done := f.start(cmd)
	c, err := tare.Cover(cmd.Context(), f.opts)
	done()
	if err != nil {
		return err
	}
	return f.output.writeAll(cmd, func(w io.Writer, format string) error {
		switch format {
		case "json":
			return render.CoverageJSON(w, c)
		case "bencher":
			return covtext.Write(w, c)
		}
		return render.CoverageText(w, c)
	})
}
