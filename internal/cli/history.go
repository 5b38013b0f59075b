package cli

import "github.com/spf13/cobra"

// historyCommands make the subcommands of tare history.
var historyCommands = []func() *cobra.Command{
	historyAddCommand, historyChangesCommand, historyAckCommand, historyExportCommand, historyImportCommand,
	historyViewCommand,
}

func historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "history", Short: "Keep results across commits, and find where they changed",
		Long: `Keep results across commits, and find where they changed.

The history is a SQLite file in .tare, unless --store names another file, a
folder or a PostgreSQL database. A folder must exist, or end in a slash. A path
in tare.toml is relative to that file. The first add creates the store.`,
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, sub := range historyCommands {
		cmd.AddCommand(sub())
	}
	return cmd
}
