package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
)

type mergeFlags struct {
	policy policyFlags
	output output
}

func mergeCommand() *cobra.Command {
	var f mergeFlags
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the shards of a run into one analysis",
		Long: `Join the analyses that several machines have made by "tare ab --shard I/N" into
one, with the error rate of a single run. A folder stands for the JSON files below
it. A shard that is missing, repeated or from another run is an error.

The shards' threshold, tolerance and gate hold, unless others are given. Shards
that were run with --fail-on none get the default gate.
` + gateHelp,
		Example: `  tare merge shard-1.json shard-2.json --out analysis.json
  tare merge shards/ --out report.html`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	f.policy.declare(cmd.Flags(), "worse,failed,unmeasured")
	f.output.declareAnalysis(cmd.Flags(), "text")
	// Zero stands for the shards' own.
	f.policy.Threshold, cmd.Flags().Lookup("threshold").DefValue = 0, ""
	f.policy.Tolerance, cmd.Flags().Lookup("tolerance").DefValue = 0, ""
	return cmd
}

func (f *mergeFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("merge needs the shards' files, or a folder of them")
	}
	// The shards have read these two settings already, and may have been given others.
	file, err := loadSettings(cmd, settingsRoot(cmd), "threshold", "tolerance")
	if err != nil {
		return err
	}
	// Only the shards know which of the file's acceptances belong to the change.
	file.Policy.Accept = nil
	policy, err := f.policy.over(file)
	if err := errors.Join(err, f.output.check(args...)); err != nil {
		return err
	}
	analysis, err := tare.Merge(tare.MergeOptions{
		Files: args, Threshold: policy.Threshold, Tolerance: policy.Tolerance,
		FailOn: policy.FailOn, Accept: policy.Accept,
	})
	if analysis == nil {
		return err
	}
	return f.output.deliver(cmd, &tare.Result{Analysis: analysis}, err)
}
