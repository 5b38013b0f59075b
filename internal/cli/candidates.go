package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/internal/sys/git"
)

const candidatesHelp = ""

// candidateFlags are the versions to compare with base, if there are several.
type candidateFlags struct {
	revisions []string
}

func (c *candidateFlags) given() bool { return len(c.revisions) > 0 }

// takeCandidates returns the arguments that are left for base and head.
func (f *abFlags) takeCandidates(_ *pflag.FlagSet, args []string) ([]string, error) {
	if len(args) > 2 {
		return nil, fmt.Errorf("ab takes at most two revisions, not %d; packages go after --pkg, and the test binary's arguments after --", len(args))
	}
	return args, nil
}

// runCandidates saves the result in repo, unless that is nil.
func (f *abFlags) runCandidates(_ *cobra.Command, progress *progress, _ *git.Repo) error {
	progress.stop()
	return errors.ErrUnsupported
}
