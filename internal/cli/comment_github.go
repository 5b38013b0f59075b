package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/cli/forge"
	"github.com/tare-bench/tare/internal/cli/github"
	"github.com/tare-bench/tare/internal/render"
)

func (f *commentFlags) toGitHub(cmd *cobra.Command, a *compare.Analysis) error {
	run, err := github.ReadRun(os.Getenv)
	if err != nil {
		return err
	}
	text := render.Comment(a, github.CommentLimit-len(run.Footer())) + run.Footer()
	if f.dryRun {
		_, err := io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	summary := os.Getenv("GITHUB_STEP_SUMMARY")
	if summary != "" {
		err = github.AppendSummary(summary, func(limit int) string { return render.Comment(a, limit) })
	}
	switch {
	case f.pull != 0 || run.Pull != 0 || run.Earlier != nil:
		return errors.Join(err, f.postComment(cmd, run, text))
	case summary == "":
		return errors.New("name the pull request with --pr, or pass --dry-run to see the comment")
	case err == nil:
		say(cmd.ErrOrStderr(), "wrote the job summary; this run has no pull request to comment on")
	}
	return err
}

func (f *commentFlags) postComment(cmd *cobra.Command, run github.Run, text string) error {
	opts, stderr := f.forge, cmd.ErrOrStderr()
	opts.URL = cmp.Or(opts.URL, os.Getenv("GITHUB_API_URL"), "https://api.github.com")
	opts.Repository = cmp.Or(opts.Repository, os.Getenv("GITHUB_REPOSITORY"))
	opts.Token = cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
	client, err := github.NewClient(opts)
	if err != nil {
		return err
	}
	number, address := cmp.Or(int(f.pull), run.Pull), ""
	if number == 0 {
		number, err = client.FindPull(cmd.Context(), *run.Earlier)
	}
	if err == nil {
		address, err = client.Post(cmd.Context(), number, f.key, text)
	}
	switch {
	case err == nil:
		say(stderr, "the comment is at %s", address)
	case errors.Is(err, github.ErrMovedOn):
		say(stderr, "no comment was posted: %v", err)
	case errors.Is(err, forge.ErrDenied) && run.Earlier != nil:
		// This workflow is there only to comment, and its token is not a fork's.
		return fmt.Errorf("%w; the job needs the permission `pull-requests: write`", err)
	case errors.Is(err, forge.ErrDenied):
		say(stderr, "no comment was posted: %v", err)
		say(stderr, "a job needs the permission `pull-requests: write`, and a fork's pull request a second workflow; "+
			"see docs/guides/github.md")
	default:
		return err
	}
	return nil
}
