package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// A Run is what GitHub Actions says of the run that measured. Nothing in it
// comes from that run's own files. Outside of Actions it is empty.
type Run struct {
	// Pull is the pull request's number, or 0. A merge queue's run has none, as it may hold several.
	Pull int
	// Earlier is set in a workflow that a pull request's run set off. The event
	// does not name a fork's pull request, so FindPull has to.
	Earlier *Head
	Commit  string
	URL     string
}

var pullRef = regexp.MustCompile(`^refs/pull/(\d+)/`)

// An event has what tare needs of the one that set the run off. What it lacks is zero.
type event struct {
	Pull  pullRequest `json:"pull_request"`
	Issue struct {
		Number int `json:"number"`
		// Pull is there if the issue is a pull request.
		Pull *struct{} `json:"pull_request"`
	} `json:"issue"`
	Run struct {
		Event      string     `json:"event"`
		Repository repository `json:"head_repository"`
		Branch     string     `json:"head_branch"`
		Commit     string     `json:"head_sha"`
		URL        string     `json:"html_url"`
	} `json:"workflow_run"`
}

// ReadRun reads the runner's variables, and the event that they name.
func ReadRun(getenv func(string) string) (Run, error) {
	var event event
	if path := getenv("GITHUB_EVENT_PATH"); path != "" {
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &event)
		}
		if err != nil {
			return Run{}, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
		}
	}
	run := Run{Pull: event.Pull.Number, Commit: cmp.Or(event.Run.Commit, event.Pull.Head.Commit), URL: event.Run.URL}
	if server, id := getenv("GITHUB_SERVER_URL"), getenv("GITHUB_RUN_ID"); run.URL == "" && server != "" && id != "" {
		run.URL = server + "/" + getenv("GITHUB_REPOSITORY") + "/actions/runs/" + id
	}
	switch ref := pullRef.FindStringSubmatch(getenv("GITHUB_REF")); {
	case event.Run.Event == "pull_request":
		from := event.Run.Repository
		run.Earlier = &Head{RepositoryID: from.ID, Owner: from.Owner.Login, Branch: event.Run.Branch, Commit: run.Commit}
	case event.Issue.Pull != nil:
		run.Pull = event.Issue.Number
	case run.Pull == 0 && ref != nil:
		run.Pull, _ = strconv.Atoi(ref[1])
	}
	return run, nil
}

// Footer is a line of Markdown that says where a comment's figures come from.
func (r Run) Footer() string {
	remark := ""
	if r.Earlier != nil {
		remark = "The pull request's own workflow reported these figures."
	}
	return forge.Footer(r.Commit, remark, r.URL)
}
