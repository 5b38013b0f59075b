// Package gitlab keeps a note on a merge request up to date, and reads what
// GitLab CI says about the pipeline.
package gitlab

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// rights is what a token needs to write notes.
const rights = "the scope api and at least the role Reporter"

var service = forge.Service{
	AddressForm: "https://HOST/api/v4",
	Advice: map[int]string{
		http.StatusUnauthorized: "GITLAB_TOKEN is wrong or has expired; " +
			"it must be a project, group or personal access token",
		http.StatusForbidden: "GITLAB_TOKEN needs " + rights + ", and the discussion must not be locked",
		http.StatusNotFound: "check the project, the merge request's number, and that GITLAB_TOKEN can see them; " +
			"behind a proxy, give the project's ID in --repo",
		http.StatusMethodNotAllowed: "if the project has moved, give its new path or its ID in --repo",
	},
}

// IsAPI reports whether an address is that of a GitLab's API, on whatever host and below whatever path.
func IsAPI(address string) bool { return strings.HasSuffix(strings.TrimRight(address, "/"), "/api/v4") }

// ErrNoToken is what a job gets to which GitLab does not give the variable.
var ErrNoToken = errors.New("there is no token; set GITLAB_TOKEN to an access token with " + rights +
	". In CI, the variable must not be protected, and CI_JOB_TOKEN cannot write notes")

// jobTokenPrefix begins the value of CI_JOB_TOKEN.
const jobTokenPrefix = "glcbt-"

// A Client talks to one project. Its errors and messages never hold the token.
type Client struct {
	api *forge.Client
	// path is the project's, below the API's address.
	path string
}

// projectName matches an ID, or a path with any number of subgroups.
var projectName = regexp.MustCompile(`^(\d+|[\w.-]+(/[\w.-]+)+)$`)

// NewClient checks the options, and sends nothing.
func NewClient(opts forge.Options) (*Client, error) {
	switch token := strings.TrimSpace(opts.Token); {
	case token == "":
		return nil, ErrNoToken
	case strings.HasPrefix(token, jobTokenPrefix):
		return nil, errors.New("a job's token cannot write notes; set GITLAB_TOKEN to an access token with " + rights)
	}
	api, err := forge.NewClient(opts, service)
	if err != nil {
		return nil, err
	}
	if !projectName.MatchString(opts.Repository) {
		return nil, errors.New("name the project in --repo, as GROUP/NAME or by its ID")
	}
	return &Client{api: api, path: "/projects/" + url.PathEscape(opts.Repository)}, nil
}
