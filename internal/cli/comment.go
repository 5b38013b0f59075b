package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/internal/cli/forge"
	"github.com/tare-bench/tare/internal/cli/gitlab"
)

type commentFlags struct {
	forge  forge.Options
	policy policyFlags
	pull   uint
	key    string
	dryRun bool
}

func commentCommand() *cobra.Command {
	var f commentFlags
	cmd := &cobra.Command{
		Use:   "comment FILE",
		Short: "Post an analysis to a GitHub pull request or a GitLab merge request",
		Long: `Keep one comment on a pull request or merge request up to date with a saved
analysis, which keeps its verdicts. tare edits no comment but its own.

In GitHub Actions it needs only GITHUB_TOKEN, and also writes the job summary.
A run without a pull request, as in a merge queue, gets the summary alone.

In GitLab CI it needs only GITLAB_TOKEN: an access token with the scope api and
at least the role Reporter. CI_JOB_TOKEN cannot write notes. A pipeline posts
nothing if it has no merge request, or if that has gained a commit since.

Elsewhere, give --repo and --pr. An --api-url that ends in /api/v4 is GitLab's
and gets GITLAB_TOKEN. Any other is GitHub's and gets GITHUB_TOKEN.

The exit status does not depend on the gate. It is also 0 where a fork's change
cannot get a comment: if GitHub's token may not write, or if a pipeline in a
GitLab fork has no token that may.`,
		Example: `  tare comment analysis.json
  tare comment arm64.json --key arm64
  tare comment analysis.json --repo OWNER/NAME --pr 12
  tare comment analysis.json --api-url https://gitlab.com/api/v4 --repo GROUP/NAME --pr 12`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.key, "key", "tare", "`name` of the comment; each name has its own")
	flags.UintVar(&f.pull, "pr", 0, "the `number` of the pull request or merge request (default that of the CI's run)")
	flags.StringVar(&f.forge.Repository, "repo", "",
		"the repository's `path`, as in OWNER/NAME, or a GitLab project's ID (default that of the CI's run)")
	flags.StringVar(&f.forge.URL, "api-url", "",
		"the API's `address`: https://HOST/api/v3 for GitHub, https://HOST/api/v4 for GitLab "+
			"(default the CI's, or github.com's)")
	flags.StringVar(&f.forge.Author, "author", "",
		"the `login` that the token comments as, if it is a GitHub app's of your own")
	f.forge.Patience = 5 * time.Minute
	flags.Var((*durationValue)(&f.forge.Patience), "wait", "most time to wait for rate limits and outages")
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
	policy, err := f.policy.over(file)
	if err := errors.Join(err, forge.CheckKey(f.key)); err != nil {
		return err
	}
	a, err := openAsTyped(args[0], policy, typed)
	if err != nil {
		return err
	}
	f.forge.Log = func(message string) { say(cmd.ErrOrStderr(), "%s", message) }
	// The address alone chooses the service, so that neither gets the other's token.
	pipeline := gitlab.ReadPipeline(os.Getenv)
	if f.forge.URL == "" && gitlab.IsAPI(pipeline.API) {
		f.forge.URL = pipeline.API
	}
	if gitlab.IsAPI(f.forge.URL) {
		return f.toGitLab(cmd, pipeline, a)
	}
	return f.toGitHub(cmd, a)
}
