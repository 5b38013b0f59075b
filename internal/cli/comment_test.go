package cli_test

import (
	"fmt"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tare-bench/tare/internal/cli/github/githubtest"
	"github.com/tare-bench/tare/internal/cli/gitlab/gitlabtest"
)

// TestComment gives each script a local server in GitHub's place.
func TestComment(t *testing.T) {
	server := func(ts *testscript.TestScript) *githubtest.Server { return ts.Value("server").(*githubtest.Server) }
	pulls := []githubtest.Pull{{Number: 9, RepositoryID: 5, Owner: "fork", Branch: "fix", Commit: "abc123"}}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/comment",
		Setup: func(e *testscript.Env) error {
			s := githubtest.New(t)
			s.Set(func() { s.Pulls = pulls })
			e.Values["server"] = s
			e.Vars = append(e.Vars, "GITHUB_API_URL="+s.URL, "GITHUB_TOKEN="+githubtest.Token, "GITHUB_REPOSITORY="+githubtest.Repository)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"compare": judged("compare"), "replace": replace,
			// comments prints those that the server holds.
			"comments": func(ts *testscript.TestScript, _ bool, _ []string) {
				out := ts.Stdout()
				for _, c := range server(ts).Held() {
					_, _ = fmt.Fprintf(out, "on %d: %s\n", c.Pull, c.Body)
				}
			},
			// readonly swaps the server for one that takes the token for a fork's.
			"readonly": func(ts *testscript.TestScript, _ bool, _ []string) {
				s := githubtest.New(t)
				s.Set(func() { s.ReadOnly, s.Pulls = true, pulls })
				ts.Setenv("GITHUB_API_URL", s.URL)
			},
		},
	})
}

// TestNote gives each script a local server in the place of GitLab, and one in that of GitHub.
func TestNote(t *testing.T) {
	server := func(ts *testscript.TestScript) *gitlabtest.Server { return ts.Value("server").(*gitlabtest.Server) }
	testscript.Run(t, testscript.Params{
		Dir: "testdata/note",
		Setup: func(e *testscript.Env) error {
			s := gitlabtest.New(t)
			s.Set(func() { s.Commit = "def456" })
			e.Values["server"] = s
			e.Vars = append(e.Vars, "API="+s.URL, "GITLAB_TOKEN="+gitlabtest.Token,
				"GITHUB_API_URL="+githubtest.New(t).URL, "GITHUB_TOKEN="+githubtest.Token)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"compare": judged("compare"),
			// notes prints those that the server holds.
			"notes": func(ts *testscript.TestScript, _ bool, _ []string) {
				out := ts.Stdout()
				for _, n := range server(ts).Held() {
					_, _ = fmt.Fprintf(out, "on %d: %s\n", n.MergeRequest, n.Body)
				}
			},
			// readonly takes the scope api from the token.
			"readonly": func(ts *testscript.TestScript, _ bool, _ []string) {
				s := server(ts)
				s.Set(func() { s.ReadOnly = true })
			},
		},
	})
}
