package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/git"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/plan"
)

// coverFlags say how coverage is found, for tare cover and tare plan.
type coverFlags struct {
	measureFlags
	opts          tare.CoverOptions
	source, units choicesValue
}

// ownKeys are the settings that mean something else to the commands that measure.
var ownKeys = []string{"format", "out", "budget"}

func coverCommand() *cobra.Command {
	var f coverFlags
	cmd := &cobra.Command{
		Use:   "cover [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "List the code that each benchmark reaches",
		Example: `  tare cover --bench Decode
  tare cover --source dynamic --units line --subs --out coverage.json`,
		RunE: interruptible(f.run),
	}
	f.declare(cmd.Flags(), "text", "json", "bencher")
	return cmd
}

func (f *coverFlags) declare(flags *pflag.FlagSet, formats ...string) {
	f.declareSelection(flags)
	f.source = choicesValue{what: "source", allowed: []string{"vta", "rta", "dynamic"}, chosen: []string{"vta"}}
	f.units = choicesValue{what: "units", allowed: []string{"function", "line", "both"}, chosen: []string{"function"}}
	flags.Var(&f.source, "source", "a call graph, vta or rta, or dynamic to run each benchmark once")
	flags.BoolVar(&f.opts.Each, "each", false, "build a call graph for each benchmark, not one for each package")
	flags.Var(&f.units, "units", "function, or with --source dynamic also line or both")
	flags.BoolVar(&f.opts.Subs, "subs", false, "take each sub-benchmark by itself")
	flags.StringSliceVar(&f.opts.Include, "include", nil, "import `paths` whose code counts, such as encoding/... (default the repository's)")
	f.output.declare(flags, formats...)
	f.declareBuilding(flags)
}

// setUp reads the settings. inputs are files that no output may write over.
func (f *coverFlags) setUp(cmd *cobra.Command, root string, args []string, inputs ...string) error {
	args, err := f.complete(cmd, root, args, ownKeys...)
	if err == nil && len(args) > 0 {
		err = fmt.Errorf("%s takes no argument such as %q; packages go after --pkg", cmd.Name(), args[0])
	}
	return errors.Join(err, f.output.check(inputs...))
}

func (f *coverFlags) cover(cmd *cobra.Command) (*plan.Coverage, error) {
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.opts.Options, f.opts.Source, f.opts.Units = f.Options, f.source.String(), f.units.String()
	c, err := tare.Cover(cmd.Context(), f.opts)
	if progress.stop(); err != nil {
		return nil, err
	}
	var incomplete []plan.Benchmark
	for _, b := range c.Benchmarks {
		if b.Error != "" {
			incomplete = append(incomplete, b)
		}
	}
	if n := len(incomplete); n == len(c.Benchmarks) {
		return nil, fmt.Errorf("no benchmark could be covered; %s: %s", incomplete[0].Name, incomplete[0].Error)
	} else if n > 0 {
		say(cmd.ErrOrStderr(), "note: the coverage of %d of %d benchmarks is incomplete; %s: %s", n, len(c.Benchmarks), incomplete[0].Name, incomplete[0].Error)
	}
	return c, nil
}

func (f *coverFlags) run(cmd *cobra.Command, args []string) error {
	repo, err := git.OpenProject(cmd.Context(), ".")
	if err != nil {
		return err
	}
	if err := f.setUp(cmd, repo.Root, args); err != nil {
		return err
	}
	c, err := f.cover(cmd)
	if err != nil {
		return err
	}
	return f.output.writeAll(cmd, func(w io.Writer, format string) error {
		if format == "json" {
			return render.CoverageJSON(w, c)
		}
		text := render.CoverageText
		if format == "bencher" {
			text = render.CoverageBencher
		}
		_, err := w.Write(text(c))
		return err
	})
}
