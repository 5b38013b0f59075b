package gitlab

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// A Pipeline is what GitLab CI says of the one that the job is in. Outside of it, it is empty.
type Pipeline struct {
	// API is the address of the API, and URL that of the pipeline's page.
	API, URL string
	// Project is the merge request's, or else the pipeline's own.
	Project string
	// MergeRequest is the number within Project, or 0.
	MergeRequest int
	// Several is set for a branch that has more than one merge request.
	Several bool
	// Commit is the tip of the source branch. What was measured may be a merge of it.
	Commit string
	// InFork says that the pipeline runs in a fork, which has none of Project's variables.
	InFork bool
}

// ReadPipeline reads the runner's variables.
func ReadPipeline(getenv func(string) string) Pipeline {
	if getenv("GITLAB_CI") == "" {
		return Pipeline{}
	}
	p := Pipeline{
		API:     getenv("CI_API_V4_URL"),
		URL:     getenv("CI_PIPELINE_URL"),
		Project: cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_ID"), getenv("CI_PROJECT_ID")),
		Commit:  cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA")),
	}
	// A branch's pipeline has only a list such as "group/name!12,group/name!13".
	open := getenv("CI_OPEN_MERGE_REQUESTS")
	number := getenv("CI_MERGE_REQUEST_IID")
	switch {
	case number != "":
		p.InFork = p.Project != getenv("CI_PROJECT_ID")
	case strings.Contains(open, ","):
		p.Several = true
	case open != "":
		var path string
		path, number, _ = strings.Cut(open, "!")
		if path != getenv("CI_PROJECT_PATH") {
			p.Project, p.InFork = path, true
		}
	}
	p.MergeRequest, _ = strconv.Atoi(number)
	return p
}

// Footer is a line of Markdown that says where a note's figures come from.
func (p Pipeline) Footer() string { return forge.Footer(p.Commit, "", p.URL) }
