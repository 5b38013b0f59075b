package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render"
)

// A storeJob writes to the store at place. policy is that of the settings.
type storeJob func(place string, args []string, policy compare.Policy) (*tare.Stored, error)

// storeCommand completes a command that writes to a store. The flags in typed are never taken from the settings.
func storeCommand(cmd *cobra.Command, job storeJob, summary func(*tare.Stored) string, typed ...string) *cobra.Command {
	cmd.Flags().SortFlags = false
	declareStore(cmd.Flags(), new(string))
	quiet := cmd.Flags().BoolP("quiet", "q", false, "print only notes and errors")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := loadSettings(cmd, settingsRoot(cmd), typed...)
		if err != nil {
			return err
		}
		place, err := storePlace(cmd)
		if err != nil {
			return err
		}
		result, err := job(place, args, file.Policy)
		if err != nil {
			return err
		}
		sayNotes(cmd, result.Notes)
		if !*quiet {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), render.Plain(summary(result)))
		}
		return err
	}
	return cmd
}

func historyAddCommand() *cobra.Command {
	var opts tare.AddHistoryOptions
	cmd := &cobra.Command{
		Use: "add FILE...", Short: "Add results to the history",
		Long: `Add results, analyses or github-action-benchmark's data.js to the history: all
of the files, or none. A run that is already there is not added again.

Each file or folder is the run of one commit. A run of a pull request's job gets
a branch of its own, such as pull/12. The flags that describe a run are never
taken from tare.toml or variables, where they would override every file.

` + formatsHelp,
		Example: `  go test -bench . -count 6 | tare history add -
  tare history add nightly.json --runner ubuntu-24.04 --store history/
  tare history add dev/bench/data.js`,
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Commit, "commit", "", "the `revision` that was measured (default the file's, or HEAD)")
	flags.StringVar(&opts.Branch, "branch", "", "`name` of its branch (default the file's, or git's)")
	flags.StringVar(&opts.Pin, "pin", "", "`name` of the fixed base that a paired analysis measured against (default its commit)")
	flags.StringVar(&opts.Runner, "runner", "", "`name` of the machine, or of its class (default the file's)")
	entries := flags.StringArray("environment", nil, "`KEY=VALUE` that keeps these series apart from others; may be repeated")
	return storeCommand(cmd, func(place string, args []string, policy compare.Policy) (*tare.Stored, error) {
		if err := refuseEmpty(cmd, "commit", "branch", "pin", "runner"); err != nil {
			return nil, err
		}
		opts.Store, opts.Files, opts.Environment = place, args, map[string]string{}
		opts.Metrics = policy.Metrics
		for _, entry := range *entries {
			key, value, _ := strings.Cut(entry, "=")
			if opts.Environment[key] = value; strings.TrimSpace(key) == "" || strings.TrimSpace(value) == "" {
				return nil, fmt.Errorf("--environment %q is not of the form KEY=VALUE", entry)
			}
		}
		return tare.AddHistory(cmd.Context(), opts)
	}, storedSummary, "commit", "branch", "pin", "runner", "environment")
}

func historyAckCommand() *cobra.Command {
	var opts tare.AcknowledgeOptions
	cmd := &cobra.Command{
		Use: "ack COMMIT --reason TEXT", Short: "Acknowledge the steps at a commit, so that they no longer gate",
		Long: `Acknowledge the steps at a commit. They are still shown, but no longer fail
tare history changes --fail-on.

Name the first commit at the new level, or the culprit that tare bisect found.
For a drift, name a commit within it. The drift fails the gate again once it has
gone on from there by the threshold.`,
		Example: `  tare history ack 3f2a1c9 --bench Decode --reason "checks bounds now"
  tare history ack 3f2a1c9 --withdraw`,
	}
	cmd.Flags().StringVar(&opts.Reason, "reason", "", "`text` that says why the steps are accepted")
	cmd.Flags().StringVar(&opts.Bench, "bench", "", "only the series whose name matches this `regexp`")
	cmd.Flags().BoolVar(&opts.Withdraw, "withdraw", false, "take back the commit's acknowledgements, or the one with this --bench")
	return storeCommand(cmd, func(place string, args []string, _ compare.Policy) (*tare.Stored, error) {
		if len(args) != 1 {
			return nil, errors.New("ack takes one commit: the first at the new level")
		} else if err := refuseEmpty(cmd, "bench"); err != nil {
			return nil, err
		}
		opts.Store, opts.Commit = place, args[0]
		return tare.Acknowledge(cmd.Context(), opts)
	}, func(s *tare.Stored) string {
		if opts.Withdraw {
			return fmt.Sprintf("Withdrew %s in %s.", howMany(s.Acknowledgements, "acknowledgement"), s.Store)
		}
		return storedSummary(s)
	}, "reason", "bench", "withdraw")
}

const copyHelp = `STORE is a SQLite file, a folder/ or a postgres:// address. The runs of all
branches are copied, and all acknowledgements. Only what is missing is added, so
this also merges two histories.`

func historyExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export STORE", Short: "Copy the whole history into another store",
		Long:    "Copy the whole history into STORE.\n\n" + copyHelp,
		Example: "  tare history export backup/\n  tare history export postgres://tare@db.example.org/bench",
	}
	return copyCommand(cmd, func(own, other string) tare.CopyHistoryOptions { return tare.CopyHistoryOptions{From: own, To: other} })
}

func historyImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import STORE", Short: "Copy all of another store into the history",
		Long:    "Copy all of STORE into the history.\n\n" + copyHelp,
		Example: "  tare history import backup/\n  tare history import old.db --store postgres://tare@db.example.org/bench",
	}
	return copyCommand(cmd, func(own, other string) tare.CopyHistoryOptions { return tare.CopyHistoryOptions{From: other, To: own} })
}

func copyCommand(cmd *cobra.Command, direct func(own, other string) tare.CopyHistoryOptions) *cobra.Command {
	return storeCommand(cmd, func(place string, args []string, _ compare.Policy) (*tare.Stored, error) {
		if len(args) != 1 || args[0] == "" {
			return nil, fmt.Errorf("%s takes one store: a SQLite file, a folder/ or postgres://…", cmd.Name())
		}
		return tare.CopyHistory(cmd.Context(), direct(place, args[0]))
	}, storedSummary)
}

func storedSummary(s *tare.Stored) string {
	var parts []string
	if s.Runs > 0 {
		parts = append(parts, fmt.Sprintf("%s (%s, %s)", howMany(s.Runs, "run"), howMany(s.Commits, "commit"), howMany(s.Points, "point")))
	}
	if s.Acknowledgements > 0 {
		parts = append(parts, howMany(s.Acknowledgements, "acknowledgement"))
	}
	if len(parts) == 0 {
		parts = []string{"nothing"}
	}
	text := fmt.Sprintf("Added %s to %s", strings.Join(parts, " and "), s.Store)
	if s.Known == 1 {
		text += "; 1 was already there"
	} else if s.Known > 1 {
		text += fmt.Sprintf("; %d were already there", s.Known)
	}
	return text + "."
}

func howMany(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
