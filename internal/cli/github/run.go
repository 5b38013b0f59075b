package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	api "github.com/google/go-github/v92/github"
)

// A Run is what GitHub Actions says of the run that measured. Nothing in it
// comes from that run's own files. Outside of Actions it is empty.
type Run struct {
	// Pull is the pull request's number, or 0.
	Pull int
	// Earlier is set in a workflow that a pull request's run set off. The event
	// does not name a fork's pull request, so FindPull has to.
	Earlier *Head
	Commit  string
	URL     string
}

var pullRef = regexp.MustCompile(`^refs/pull/(\d+)/`)

// ReadRun reads the runner's variables, and the event that they name.
func ReadRun(getenv func(string) string) (Run, error) {
	var event struct {
		Pull  *api.PullRequest `json:"pull_request"`
		Issue *api.Issue       `json:"issue"`
		Run   *api.WorkflowRun `json:"workflow_run"`
	}
	if path := getenv("GITHUB_EVENT_PATH"); path != "" {
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &event)
		}
		if err != nil {
			return Run{}, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
		}
	}
	run := Run{Pull: event.Pull.GetNumber(), Commit: cmp.Or(event.Run.GetHeadSHA(), event.Pull.GetHead().GetSHA()), URL: event.Run.GetHTMLURL()}
	if server, id := getenv("GITHUB_SERVER_URL"), getenv("GITHUB_RUN_ID"); run.URL == "" && server != "" && id != "" {
		run.URL = server + "/" + getenv("GITHUB_REPOSITORY") + "/actions/runs/" + id
	}
	switch ref := pullRef.FindStringSubmatch(getenv("GITHUB_REF")); {
	case event.Run.GetEvent() == "pull_request":
		from := event.Run.GetHeadRepository()
		run.Earlier = &Head{RepositoryID: from.GetID(), Owner: from.GetOwner().GetLogin(), Branch: event.Run.GetHeadBranch(), Commit: run.Commit}
	case event.Issue != nil && event.Issue.IsPullRequest():
		run.Pull = event.Issue.GetNumber()
	case run.Pull == 0 && ref != nil:
		run.Pull, _ = strconv.Atoi(ref[1])
	}
	return run, nil
}

// Footer is a line of Markdown that says where a comment's figures come from.
func (r Run) Footer() string {
	var parts []string
	if r.Commit != "" {
		parts = append(parts, "For "+r.Commit+".")
	}
	if r.Earlier != nil {
		parts = append(parts, "The pull request's own workflow reported these figures.")
	}
	if r.URL != "" {
		parts = append(parts, "[The run and its files]("+r.URL+").")
	}
	if len(parts) == 0 {
		return ""
	}
	return "<sub>" + strings.Join(parts, " ") + "</sub>\n"
}
