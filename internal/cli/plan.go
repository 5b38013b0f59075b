package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/planfile"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/plan"
)

type planFlags struct {
	coverFlags
	order                                 plan.Options
	strategy, mapper                      choicesValue
	coverage, weights, changes, durations string
	base                                  string
	changedOnly                           bool
}

func planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan [flags]",
		Short: "Order the benchmarks, the most telling first",
		Long:  "Order the benchmarks by their coverage, which is found as by tare cover, or read from --coverage.",
		Example: `  tare plan --strategy additional --budget 5m
  tare plan --coverage coverage.json --subs --weights weights.csv --format csv`,
		RunE: interruptible(f.run),
	}
	flags := cmd.Flags()
	f.strategy = choicesValue{what: "strategy", allowed: []string{"total", "additional", "multi", "history", "default", "random"}, chosen: []string{"total"}}
	f.mapper = choicesValue{what: "mapper", allowed: []string{"id", "log10"}, chosen: []string{"id"}}
	flags.Var(&f.strategy, "strategy", "total, additional, multi, history, default or random")
	flags.StringVar(&f.base, "base", "", "put first what the working tree's change from this `revision` can reach")
	flags.BoolVar(&f.changedOnly, "changed-only", false, "with --base, count only the coverage of changed functions")
	flags.Uint64Var(&f.order.Seed, "seed", 0, "`number` that fixes the random order")
	flags.Var((*durationValue)(&f.order.Budget), "budget", "leave out what does not fit into this time")
	flags.BoolVar(&f.order.Reverse, "reverse", false, "with --subs, break ties in favour of a benchmark's later sub-benchmarks")
	flags.StringVar(&f.coverage, "coverage", "", "JSON `file` from tare cover")
	flags.StringVar(&f.weights, "weights", "", "`file` with a weight for each function that counts")
	flags.Var(&f.mapper, "weight-mapper", "id, or log10 for 1 + log10 of each weight")
	flags.StringVar(&f.changes, "changes", "", "`file` with past performance changes")
	flags.StringVar(&f.durations, "durations", "", "analysis `file` of tare ab, for the time that each benchmark takes")
	f.declare(flags, "text", "json", "csv")
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command, args []string) (err error) {
	if err := f.setUp(cmd, settingsRoot(cmd), args, f.coverage, f.weights, f.changes, f.durations); err != nil {
		return err
	}
	f.order.Strategy, f.order.Subs = plan.Strategy(f.strategy.String()), f.opts.Subs
	if f.order.Strategy == plan.History && f.changes == "" {
		return errors.New("--strategy history needs --changes FILE")
	} else if f.order.Reverse && !f.order.Subs {
		return errors.New("--reverse needs --subs")
	}
	c, err := f.findCoverage(cmd)
	if err == nil {
		err = f.readInputs(cmd, c)
	}
	if err != nil {
		return err
	}
	p, err := plan.Order(c, f.order)
	if err != nil {
		return err
	}
	return f.output.writeAll(cmd, func(w io.Writer, format string) (err error) {
		switch format {
		case "json":
			err = render.PlanJSON(w, p)
		case "csv":
			if err = render.PlanCSV(w, p); len(p.LeftOut) > 0 {
				say(cmd.ErrOrStderr(), "note: %d did not fit the budget, and are not in the CSV", len(p.LeftOut))
			}
			if i := slices.IndexFunc(p.Benchmarks, func(e plan.Entry) bool { return !e.Affected }); i >= 0 {
				say(cmd.ErrOrStderr(), "note: the CSV's last %d benchmarks are unaffected", len(p.Benchmarks)-i)
			}
		default:
			_, err = w.Write(render.PlanText(p))
		}
		return err
	})
}

// findCoverage also analyses the change. That gives a coverage of its own, which
// serves unless a flag asks for another.
func (f *planFlags) findCoverage(cmd *cobra.Command) (c *plan.Coverage, err error) {
	if cmd.Flags().Changed("base") && f.base == "" || f.changedOnly && f.base == "" {
		return nil, errors.New("--base needs a revision, and --changed-only needs --base")
	}
	if f.base != "" {
		progress := newProgress(cmd.ErrOrStderr(), f.quiet)
		f.Progress = progress.update
		c, f.order.Change, err = tare.Affected(cmd.Context(), f.Options, f.base)
		if progress.stop(); err != nil {
			return nil, err
		} else if !f.changedOnly {
			f.order.Change.Only = nil
		}
	}
	switch {
	case f.coverage != "":
		if cmd.Flags().Changed("pkg") || cmd.Flags().Changed("bench") {
			say(cmd.ErrOrStderr(), "note: --pkg and --bench do not narrow a coverage file")
		}
		return planfile.Coverage(f.coverage)
	case c == nil || f.opts.Subs || f.weights != "" || slices.ContainsFunc([]string{"source", "each", "units", "include"}, cmd.Flags().Changed):
		// Only running them tells a benchmark's sub-benchmarks.
		if f.opts.Subs && !cmd.Flags().Changed("source") {
			f.source.chosen = []string{"dynamic"}
		}
		return f.cover(cmd)
	}
	return c, nil
}

func (f *planFlags) readInputs(cmd *cobra.Command, c *plan.Coverage) (err error) {
	var unmatched []string
	warn := func(path, what string) {
		if len(unmatched) > 0 && err == nil {
			say(cmd.ErrOrStderr(), "note: %d rows of %s name no %s, such as %s", len(unmatched), path, what, unmatched[0])
		}
	}
	if f.weights != "" {
		f.order.Weight, unmatched, err = planfile.Weights(f.weights, f.mapper.String() == "log10", c.Units)
		warn(f.weights, "covered function")
	}
	if f.changes != "" && err == nil {
		f.order.PastChange, unmatched, err = planfile.PastChanges(f.changes, c)
		warn(f.changes, "benchmark")
	}
	if f.durations != "" && err == nil {
		f.order.Seconds, err = planfile.Durations(f.durations)
	}
	return err
}
