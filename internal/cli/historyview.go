package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/render/web/historypage"
)

func historyViewCommand() *cobra.Command {
	var changes changeFlags
	var out string
	cmd := &cobra.Command{
		Use:   "view [FILE.csv] --out DIR",
		Short: "Write the history as a static dashboard",
		Long: `Write the history, or a CSV file, as a static site: what is worse than it was,
the recent steps, and a trend for each benchmark. It works on GitHub Pages and
from a file, and needs no network.

In a chart, a thick line is a level, and the band is the 95% interval or else the
level's spread. An upright line is a step, dashed while it is provisional. A
dotted one marks a new pin. The arrow keys move between commits, + and - zoom,
and 0 shows all.

After its "#", the page's address keeps the table's search (q), filters (is),
sort, page and open rows, and the charts' zoom (step, or from and to), hidden
lines (hide) and fit to outliers (fit).

It writes index.html, .nojekyll and the folder tare-points. Other files stay,
and an index.html that tare did not write stops the command. The exit status
does not depend on what the site shows.`,
		Example: `  tare history view --out site
  tare history view timings.csv --out site`,
		RunE: func(cmd *cobra.Command, args []string) error {
			// This precedes the settings, where "out" names other commands' files.
			if out == "" {
				return errors.New("name a folder for the dashboard, as in --out site")
			} else if err := historypage.Check(out); err != nil {
				return err
			}
			h, found, err := changes.find(cmd, args)
			if err != nil {
				return err
			}
			headline, err := historypage.Write(out, h, found)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nWrote %s\n", headline, render.Plain(filepath.Join(out, historypage.Index)))
			return err
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&out, "out", "", "write the dashboard into this `folder`")
	changes.declare(cmd.Flags())
	return cmd
}
