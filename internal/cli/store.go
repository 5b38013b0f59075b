package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

// storeKeys are the settings that mean something else to the commands that measure or add.
var storeKeys = []string{"bench", "runner"}

// storeFlags choose a store, and a part of its history.
type storeFlags struct{ tare.HistoryOptions }

func (f *storeFlags) declare(flags *pflag.FlagSet) {
	declareStore(flags, &f.Store)
	flags.StringVar(&f.Branch, "branch", "", "`name` of the branch to read (default the default branch)")
	flags.StringVar(&f.Bench, "bench", "", "only the series whose name matches this `regexp`")
	flags.StringVar(&f.Runner, "runner", "", "only the series of the runner with this `name`")
}

// load expects the settings to have been read, but for storeKeys.
func (f *storeFlags) load(cmd *cobra.Command) (h *history.History, err error) {
	opts := f.HistoryOptions
	if opts.Store, err = storePlace(cmd); err != nil {
		return nil, err
	}
	opts.Note = func(note report.Note) { say(cmd.ErrOrStderr(), "note: %s", note) }
	return tare.LoadHistory(cmd.Context(), opts)
}

func declareStore(flags *pflag.FlagSet, place *string) {
	flags.StringVar(place, "store", "", "the history's `place`: a SQLite file, a folder/ or postgres://… (default .tare/history.db)")
}

// storePlace is the value of --store. A path in tare.toml is relative to that file.
func storePlace(cmd *cobra.Command) (string, error) {
	flag := cmd.Flags().Lookup("store")
	place := flag.Value.String()
	if !flag.Changed && place != "" && !filepath.IsAbs(place) && !strings.Contains(place, "://") {
		if root := saved.Short(settingsRoot(cmd)); root != "." {
			place = root + string(os.PathSeparator) + place
		}
	}
	return place, refuseEmpty(cmd, "store")
}

// storeToRepeat is the --store that a suggested command needs. It is empty for one from tare.toml, which that command reads too.
func storeToRepeat(cmd *cobra.Command) string {
	flag := cmd.Flags().Lookup("store")
	if !flag.Changed {
		return ""
	}
	return store.WithoutPassword(flag.Value.String())
}

// refuseEmpty keeps a variable that was not set from falling back in silence.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return fmt.Errorf("--%s is empty; is a variable unset?", name)
		}
	}
	return nil
}
