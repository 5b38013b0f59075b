// Package github keeps a comment on a pull request up to date, and reads what
// GitHub Actions says about the run.
package github

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	api "github.com/google/go-github/v92/github"
)

// ErrDenied is a token that GitHub knows, but that may not do what was asked.
var ErrDenied = errors.New("the token may not comment")

// requestTimeout is well above the 10 s after which GitHub gives up by itself.
const requestTimeout = 30 * time.Second

// Options say where a Client works, and as whom.
type Options struct {
	// URL is the API's address, with its path on an Enterprise Server.
	URL   string
	Token string
	// Repository is "owner/name".
	Repository string
	// Author is the login that the token comments as. If it is empty, GitHub is asked.
	Author string
	// Patience bounds the sum of the waits between tries.
	Patience time.Duration
	// Log is told of each wait, and of what the user should mend.
	Log func(message string)
}

// A Client talks to one repository. Its errors and messages never hold the token.
type Client struct {
	opts        Options
	api         *api.Client
	owner, name string
	sleep       func(time.Duration)
	waited      time.Duration
}

var repositoryName = regexp.MustCompile(`^([\w-][\w.-]*)/(\.*[\w-][\w.-]*)$`)

// NewClient checks the options, and sends nothing.
func NewClient(opts Options) (*Client, error) {
	opts.Token = strings.TrimSpace(opts.Token)
	if opts.Token == "" {
		return nil, errors.New("there is no token; set GITHUB_TOKEN")
	} else if strings.ContainsFunc(opts.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the token has a space or another character that no token has")
	}
	// Neither value is quoted, as a password may have been put into it.
	address, err := url.Parse(opts.URL)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" || address.User != nil || address.RawQuery != "" {
		return nil, errors.New("the API's address must have the form https://HOST or https://HOST/api/v3")
	}
	parts := repositoryName.FindStringSubmatch(opts.Repository)
	if parts == nil {
		return nil, errors.New("name the repository as OWNER/NAME, in --repo or GITHUB_REPOSITORY")
	}
	client, err := api.NewClient(
		api.WithHTTPClient(&http.Client{Timeout: requestTimeout, CheckRedirect: checkRedirect}),
		api.WithURLs(new(strings.TrimRight(opts.URL, "/")+"/"), nil),
		api.WithAuthToken(opts.Token), api.WithUserAgent("tare"),
		api.WithDisableRateLimitCheck(), // retry does the waiting
	)
	if err != nil {
		return nil, err
	}
	return &Client{opts: opts, api: client, owner: parts[1], name: parts[2], sleep: time.Sleep}, nil
}

// checkRedirect follows a renamed repository. go-github would send the token to
// any host, and net/http would turn a write into a GET that seems to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c *Client) log(format string, args ...any) {
	c.opts.Log(c.redact(fmt.Sprintf(format, args...)))
}

// redact is for a server or proxy that repeats the request in its answer.
func (c *Client) redact(text string) string { return strings.ReplaceAll(text, c.opts.Token, "***") }

// explain makes the error that a caller sees. It does not wrap err, which holds the request.
func (c *Client) explain(err error) error {
	text := c.redact(err.Error())
	switch status(err) {
	case http.StatusUnauthorized:
		text += "; the token is wrong or has expired"
	case http.StatusNotFound:
		text += "; check the repository, the number, that the token can see them, and that an Enterprise Server's address ends in /api/v3"
	case http.StatusForbidden:
		if _, limited := rateLimit(err, 0); !limited {
			return fmt.Errorf("%w: %s", ErrDenied, text)
		}
	}
	return errors.New(text)
}

// refusal returns GitHub's answer to a request that failed, or nil if none came.
func refusal(err error) (response *http.Response, message string) {
	if e, ok := errors.AsType[*api.ErrorResponse](err); ok {
		return e.Response, e.Message
	} else if e, ok := errors.AsType[*api.RateLimitError](err); ok {
		return e.Response, e.Message
	} else if e, ok := errors.AsType[*api.AbuseRateLimitError](err); ok {
		return e.Response, "secondary rate limit"
	} else if e, ok := errors.AsType[*api.RedirectionError](err); ok {
		return e.Response, ""
	}
	return nil, ""
}

func status(err error) int {
	if response, _ := refusal(err); response != nil {
		return response.StatusCode
	}
	return 0
}

// largestPage is the most that GitHub gives at a time.
var largestPage = api.ListOptions{PerPage: 100}

// filter collects from one of go-github's lists. Those go by the number of the next page, so no
// Link header can lead to another host.
func filter[T any](list iter.Seq2[T, error], keep func(T) bool) (kept []T, err error) {
	for item, err := range list {
		if err != nil {
			return nil, err
		} else if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept, nil
}
