package cli

import (
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/cli/forge"
	"github.com/tare-bench/tare/internal/cli/gitlab"
	"github.com/tare-bench/tare/internal/render"
)

func (f *commentFlags) toGitLab(cmd *cobra.Command, pipeline gitlab.Pipeline, a *compare.Analysis) error {
	footer, stderr := pipeline.Footer(), cmd.ErrOrStderr()
	text := gitlab.Note(func(limit int) string { return render.Comment(a, limit-len(footer)) + footer })
	if f.dryRun {
		_, err := io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	if f.pull == 0 && pipeline.MergeRequest == 0 {
		switch {
		case pipeline.Several:
			return errors.New("this branch has several merge requests; name one with --pr")
		case pipeline.API == "":
			return errors.New("name the merge request with --pr, or pass --dry-run to see the note")
		}
		say(stderr, "no note was posted: this pipeline has no merge request")
		return nil
	}
	address, err := f.postNote(cmd, pipeline, text)
	switch {
	case err == nil:
		say(stderr, "the note is at %s", address)
	case errors.Is(err, gitlab.ErrMovedOn):
		say(stderr, "no note was posted: %v", err)
	case pipeline.InFork && (errors.Is(err, gitlab.ErrNoToken) || errors.Is(err, forge.ErrDenied)):
		say(stderr, "no note was posted: this pipeline runs in a fork, which has no token that may write one; "+
			"a member of the parent project can run it there, from the merge request's Pipelines tab")
	default:
		return err
	}
	return nil
}

func (f *commentFlags) postNote(cmd *cobra.Command, pipeline gitlab.Pipeline, text string) (string, error) {
	opts := f.forge
	opts.Repository = cmp.Or(opts.Repository, pipeline.Project)
	opts.Token = os.Getenv("GITLAB_TOKEN")
	client, err := gitlab.NewClient(opts)
	if err != nil {
		return "", err
	}
	if f.pull != 0 {
		// A merge request that the user names need not be at the pipeline's commit.
		return client.Post(cmd.Context(), int(f.pull), "", f.key, text)
	}
	return client.Post(cmd.Context(), pipeline.MergeRequest, pipeline.Commit, f.key, text)
}
