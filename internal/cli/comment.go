package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/internal/cli/github"
	"github.com/tare-bench/tare/internal/render"
)

type commentFlags struct {
	github github.Options
	policy policyFlags
	pull   uint
	key    string
	dryRun bool
}

func commentCommand() *cobra.Command {
	var f commentFlags
	cmd := &cobra.Command{
		Use:   "comment FILE",
		Short: "Post an analysis to a GitHub pull request",
		Long: `Keep one comment on a GitHub pull request up to date with a saved analysis, and
add it to the job summary. In GitHub Actions it needs only GITHUB_TOKEN; a run
without a pull request gets the summary alone. An analysis keeps its verdicts.

The exit status does not depend on the gate. It is also 0 if the token may not
comment, as in a pull request from a fork.`,
		Example: `  tare comment analysis.json
  tare comment arm64.json --key arm64
  tare comment analysis.json --repo OWNER/NAME --pr 12`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.key, "key", "tare", "`name` of the comment; each name has its own")
	flags.UintVar(&f.pull, "pr", 0, "the pull request's `number` (default that of the workflow's event)")
	flags.StringVar(&f.github.Repository, "repo", "", "the repository, as `owner/name` (default $GITHUB_REPOSITORY)")
	flags.StringVar(&f.github.URL, "api-url", "", "the API's `address`, as in https://HOST/api/v3 (default $GITHUB_API_URL, or github.com's)")
	flags.StringVar(&f.github.Author, "author", "", "the `login` that the token comments as, if it is an app's of your own")
	f.github.Patience = 5 * time.Minute
	flags.Var((*durationValue)(&f.github.Patience), "wait", "most time to wait for rate limits and outages")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the comment, and write and send nothing")
	f.policy.declare(flags, "worse,failed,unmeasured")
	return cmd
}

func (f *commentFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("comment takes one file, not %d", len(args))
	}
	typed := given(cmd.Flags(), policyFlagNames...)
	// A pull request can edit tare.toml, so that has no say in where the token goes, or whose comment is edited.
	file, err := loadSettings(cmd, settingsRoot(cmd), "api-url", "repo", "pr", "author")
	if err != nil {
		return err
	}
	policy, policyErr := f.policy.over(file)
	run, runErr := github.ReadRun(os.Getenv)
	if err := errors.Join(policyErr, runErr, github.CheckKey(f.key)); err != nil {
		return err
	}
	a, err := openAsTyped(args[0], policy, typed)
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
	if f.pull != 0 || run.Pull != 0 || run.Earlier != nil {
		return errors.Join(err, f.post(cmd, run, text))
	} else if summary == "" {
		return errors.New("name the pull request with --pr, or pass --dry-run to see the comment")
	} else if err == nil {
		say(cmd.ErrOrStderr(), "wrote the job summary; this run has no pull request to comment on")
	}
	return err
}

func (f *commentFlags) post(cmd *cobra.Command, run github.Run, text string) error {
	opts, stderr := f.github, cmd.ErrOrStderr()
	opts.URL = cmp.Or(opts.URL, os.Getenv("GITHUB_API_URL"), "https://api.github.com")
	opts.Repository = cmp.Or(opts.Repository, os.Getenv("GITHUB_REPOSITORY"))
	opts.Token = cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
	opts.Log = func(message string) { say(stderr, "%s", message) }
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
	case errors.Is(err, github.ErrDenied) && run.Earlier != nil:
		// This workflow is there only to comment, and its token is not a fork's.
		return fmt.Errorf("%w; the job needs the permission `pull-requests: write`", err)
	case errors.Is(err, github.ErrDenied):
		say(stderr, "no comment was posted: %v", err)
		say(stderr, "a job needs the permission `pull-requests: write`, and a fork's pull request a second workflow; see docs/guides/github.md")
	default:
		return err
	}
	return nil
}
