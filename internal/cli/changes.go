package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/report"
)

// changeFlags say which history is searched, and which changes matter.
type changeFlags struct {
	storeFlags
	options history.Options
}

func (f *changeFlags) declare(flags *pflag.FlagSet) {
	f.storeFlags.declare(flags)
	flags.Var((*percentValue)(&f.options.Threshold), "threshold", "the least change that matters (default 2%, and smaller steps that are clear are listed too)")
	flags.Lookup("threshold").DefValue = ""
}

// find reads the settings, and searches the CSV file in args or else the store.
func (f *changeFlags) find(cmd *cobra.Command, args []string) (*history.History, *history.Changes, error) {
	file, err := loadSettings(cmd, settingsRoot(cmd), slices.Concat(storeKeys, []string{"format", "out", "fail-on", "since", "last"})...)
	if err != nil {
		return nil, nil, err
	}
	f.options.Metrics, f.options.Thresholds = file.Policy.Metrics, file.Policy.Thresholds
	var h *history.History
	switch typed := given(cmd.Flags(), "store", "runner"); {
	case len(args) == 0:
		h, err = f.load(cmd)
	case len(args) > 1:
		err = errors.New("name one CSV file, or none for the store")
	case len(typed) > 0:
		err = fmt.Errorf("--store and --runner are for the store, and %s is a file",
			store.WithoutPassword(args[0]))
	default:
		h, err = f.loadTable(cmd, args[0])
	}
	if err != nil {
		return nil, nil, err
	}
	changes, err := history.Find(h, f.options)
	if err != nil {
		return nil, nil, err
	}
	sayNotes(cmd, changes.Notes)
	return h, changes, nil
}

// loadTable takes only a --branch that was typed, since one in the settings is the store's.
func (f *changeFlags) loadTable(cmd *cobra.Command, path string) (*history.History, error) {
	var branch string
	if len(given(cmd.Flags(), "branch")) > 0 {
		branch = f.Branch
	}
	if err := refuseEmpty(cmd, "branch"); err != nil {
		return nil, err
	}
	h, notes, err := tare.LoadTableBranch(path, f.Bench, branch)
	sayNotes(cmd, notes)
	return h, err
}

func sayNotes(cmd *cobra.Command, notes report.Notes) {
	for _, note := range notes {
		say(cmd.ErrOrStderr(), "note: %s", note)
	}
}

func historyChangesCommand() *cobra.Command {
	var f changeFlags
	var out output
	failOn := choicesValue{what: "finding", many: true, allowed: []string{"worse", "provisional", "drift", "none"}}
	cmd := &cobra.Command{
		Use: "changes [FILE.csv]", Short: "Find what is worse than it was, and since which commit",
		Long: `Say which benchmarks are worse than they were, and list the steps and drifts in
the store, or in a CSV file: a header, and a row for each commit, or for each
benchmark and commit. A step is a jump to a new level, and a drift a slow change.

Each benchmark has the first of these states that applies:
  worse         it is worse than at its best level
  provisional   the same, but by a step that has fewer than 12 points yet
  moved         it has changed, and its metric has no direction
  acknowledged  it is worse only by what tare history ack has accepted
  better        it is at its best, which is better than its first level
  recovered     it was worse, and is back at its first level
  steady        it has not changed by the threshold
  short         it has fewer than 8 points
  ended         it is no longer measured

--fail-on, --since and --last are never taken from tare.toml or variables.

The exit status is 0, or 1 if --fail-on names a finding that is not acknowledged
or cannot be judged for want of a direction, or 2 if tare could not do its job.`,
		Example: `  tare history changes
  tare history changes --fail-on worse --last 30
  tare history changes timings.csv --format json`,
	}
	cmd.Flags().SortFlags = false
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.options.FailOn = failOn.chosen
		if cmd.Flags().Changed("last") && f.options.Last < 1 {
			return errors.New("--last needs 1 commit or more")
		}
		if err := errors.Join(refuseEmpty(cmd, "since"), out.check(append([]string{f.Store}, args...)...)); err != nil {
			return err
		}
		h, changes, err := f.find(cmd, args)
		if err != nil {
			return err
		}
		ackStore := storeToRepeat(cmd)
		err = out.writeAll(cmd, func(w io.Writer, format string) (err error) {
			switch format {
			case "json":
				err = render.IndentedJSON(w, changes, " ")
			case "markdown":
				_, err = w.Write(render.ChangesMarkdown(h, changes, ackStore))
			default:
				_, err = w.Write(render.ChangesText(h, changes, ackStore, w == cmd.OutOrStdout() && isTerminal(w) && os.Getenv("NO_COLOR") == ""))
			}
			return err
		})
		if err == nil && !changes.Gate.Passed {
			return errGate
		}
		return err
	}
	flags := cmd.Flags()
	f.declare(flags)
	out.declare(flags, "text", "markdown", "json")
	flags.Var(&failOn, "fail-on", "`findings` for the worse that fail the gate: worse (sure steps), "+
		"provisional (all steps), drift, none (default none)")
	flags.StringVar(&f.options.Since, "since", "", "gate only on what came after this `commit`")
	flags.IntVar(&f.options.Last, "last", 0, "gate only on the latest `N` commits of the history; "+
		"for worse, they must hold 12 points of each series")
	return cmd
}
