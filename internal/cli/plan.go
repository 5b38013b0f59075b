package cli

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/plan"
)

type planFlags struct {
	coverFlags
	plan             tare.PlanOptions
	strategy, mapper choicesValue
}

func planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Order the benchmarks, the most telling first",
		Long: `Order the benchmarks by their coverage, which is found as by tare cover, or read
from --coverage. With a base, what the change can reach comes first.

The strategy says which benchmark comes next:
  total       the one that covers the most
  additional  the one that adds the most to what is covered
  history     the one that has changed most in the past
  multi       the best mix of coverage, past changes and little overlap
  default     the next that is declared
  random      any

For Go, times come from --durations or the history, or are guessed and marked
with "~". For a JAR they follow from each benchmark's JMH settings, and the
format jmh prints the commands that run the plan. The formats csv and front are
the tables of bencher, another tool that orders JMH benchmarks; front has every
order that multi chose from.

--weights and --changes take CSV files with a header. In --weights, a Go
function has its package as class, F or T.M as method, and no params. A function
that is not listed weighs 0.

The settings all, budget, format and out of tare.toml do not apply.`,
		Example: `  tare plan --strategy additional --budget 5m
  tare plan --coverage coverage.json --subs --weights weights.csv --format csv
  tare plan --base-jar old.jar --jar new.jar --budget 30m --jmh '-f 2' --format jmh`,
		RunE: interruptible(f.run),
	}
	flags, o := cmd.Flags(), &f.plan
	f.strategy = choicesValue{what: "strategy", allowed: []string{"total", "additional", "multi", "history", "default", "random"}, chosen: []string{"total"}}
	f.mapper = choicesValue{what: "mapper", allowed: []string{"id", "log10"}, chosen: []string{"id"}}
	flags.Var(&f.strategy, "strategy", "total, additional, multi, history, default or random")
	flags.StringVar(&o.Base, "base", "", "put first what the working tree's change from this `revision` can reach")
	flags.StringVar(&o.BaseJar, "base-jar", "", "put first what the change from this `JAR` to --jar can reach")
	flags.BoolVar(&o.ChangedOnly, "changed-only", false, "with a base, count only the coverage of changed functions")
	flags.BoolVar(&o.Order.All, "all", false, "with a base, run the unaffected benchmarks too, after the others")
	flags.Uint64Var(&o.Order.Seed, "seed", 0, "`number` that fixes the random order")
	flags.Var((*durationValue)(&o.Order.Budget), "budget", "leave out what does not fit into this time")
	flags.DurationVar(&o.ForkTime, "fork-time", 500*time.Millisecond, "what each JVM's start adds to a JMH benchmark's time")
	flags.BoolVar(&o.Order.Reverse, "reverse", false, "with --subs, break ties in favour of a benchmark's later sub-benchmarks")
	flags.StringVar(&o.Weights, "weights", "", "`file` of functions' weights, with the columns class;method;params;value")
	flags.Var(&f.mapper, "weight-mapper", "id, or log10 for 1 + log10 of each weight")
	flags.StringVar(&o.Changes, "changes", "",
		"`file` of past changes, with the columns name, perf_params and min (default the history's)")
	flags.StringVar(&o.Previous, "previous", "", "count only the rows of --changes whose v2 is no later than this `version`")
	flags.StringVar(&o.Durations, "durations", "", "analysis `file` of tare ab, for the time that each benchmark takes")
	declareStore(flags, &o.Store)
	f.declare(flags, "text", "json", "csv", "front", "jmh")
	return cmd
}

func (f *planFlags) run(cmd *cobra.Command, args []string) error {
	o := &f.plan
	if err := f.setUp(cmd, settingsRoot(cmd), args, &o.BaseJar, &o.Weights, &o.Changes, &o.Durations); err != nil {
		return err
	}
	o.Order.Strategy, o.LogWeights = plan.Strategy(f.strategy.String()), f.mapper.String() == "log10"
	switch {
	case cmd.Flags().Changed("base") && o.Base == "", cmd.Flags().Changed("base-jar") && o.BaseJar == "":
		return errors.New("the base is empty; is a variable unset?")
	case f.output.wants("front") && o.Order.Strategy != plan.MultiObjective:
		return errors.New("the format front needs --strategy multi")
	case f.output.wants("jmh") && f.opts.Jar == "":
		return errors.New("the format jmh needs --jar")
	case o.ForkTime < 0:
		return errors.New("--fork-time cannot be negative")
	}
	var err error
	if o.Store, err = storePlace(cmd); err != nil {
		return err
	}
	done := f.start(cmd)
	o.CoverOptions = f.opts
	p, err := tare.Plan(cmd.Context(), *o)
	done()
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
		case "front":
			err = render.FrontCSV(w, p)
		case "jmh":
			if _, err = w.Write(render.PlanCommands(p)); len(p.LeftOut) > 0 {
				say(cmd.ErrOrStderr(), "note: %d did not fit the budget, and have no command", len(p.LeftOut))
			}
		default:
			_, err = w.Write(render.PlanText(p))
		}
		return err
	})
}
