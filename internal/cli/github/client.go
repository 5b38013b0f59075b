// Package github keeps a comment on a pull request up to date, and reads what
// GitHub Actions says about the run.
package github

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/cli/forge"
)

var service = forge.Service{
	Header: http.Header{"Accept": {"application/vnd.github+json"}, "X-Github-Api-Version": {"2022-11-28"}},

	AddressForm: "https://HOST or https://HOST/api/v3, or for GitLab https://HOST/api/v4",
	Advice: map[int]string{
		http.StatusUnauthorized: "the token is wrong or has expired",
		http.StatusNotFound: "check the repository, the number, that the token can see them, " +
			"and that an Enterprise Server's address ends in /api/v3",
	},
}

// A Client talks to one repository. Its errors and messages never hold the token.
type Client struct {
	api *forge.Client
	// path is the repository's, below the API's address.
	path string
}

var repositoryName = regexp.MustCompile(`^[\w-][\w.-]*/\.*[\w-][\w.-]*$`)

// NewClient checks the options, and sends nothing.
func NewClient(opts forge.Options) (*Client, error) {
	if strings.TrimSpace(opts.Token) == "" {
		return nil, errors.New("there is no token; set GITHUB_TOKEN, " +
			"or name a GitLab with --api-url https://HOST/api/v4")
	}
	api, err := forge.NewClient(opts, service)
	if err != nil {
		return nil, err
	}
	if !repositoryName.MatchString(opts.Repository) {
		return nil, errors.New("name the repository as OWNER/NAME, in --repo or GITHUB_REPOSITORY")
	}
	return &Client{api: api, path: "/repos/" + opts.Repository}, nil
}

// A user is a person, an organisation or an app.
type user struct {
	Login string `json:"login"`
}

type repository struct {
	ID    int64 `json:"id"`
	Owner user  `json:"owner"`
}
