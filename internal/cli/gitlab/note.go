package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// noteLimit is the most bytes of a note's text. GitLab allows 1,000,000 characters.
const noteLimit = 1_000_000 - forge.MarkerRoom

// ErrMovedOn says that a pipeline's results are out of date.
var ErrMovedOn = errors.New("the merge request is no longer at the commit that was measured")

// Note returns the text for Post. markdown is told how many bytes it may take.
func Note(markdown func(limit int) string) string {
	for limit := noteLimit; ; {
		plain := markdown(limit)
		text := withoutQuickActions(plain)
		if len(text) <= noteLimit {
			return text
		}
		limit = len(plain) - (len(text) - noteLimit)
	}
}

var leadingSlash = regexp.MustCompile(`(?m)^/`)

// withoutQuickActions indents each line that begins with a slash, as /merge does, which GitLab would
// carry out with the token's rights. tare has such lines only in code blocks, but not every GitLab finds
// the end of those as Markdown does. All of them drop carriage returns before they look.
func withoutQuickActions(text string) string {
	return leadingSlash.ReplaceAllString(strings.ReplaceAll(text, "\r", ""), " /")
}

// Post makes text the one note of this key on a merge request, and returns its address. If commit is set
// and the merge request has another by now, it leaves the note to the pipeline of that one.
func (c *Client) Post(ctx context.Context, number int, commit, key, text string) (string, error) {
	t := thread{api: c.api, path: fmt.Sprintf("%s/merge_requests/%d", c.path, number)}
	var request struct {
		Commit string `json:"sha"`
		URL    string `json:"web_url"`
	}
	err := c.api.Retry(ctx, func() error { return c.api.Do(ctx, http.MethodGet, t.path, nil, &request) })
	if err != nil {
		return "", err
	}
	if commit != "" && request.Commit != "" && request.Commit != commit {
		return "", ErrMovedOn
	}
	t.page = request.URL
	return c.api.Keep(ctx, t, key, text)
}

type user struct {
	Username string `json:"username"`
}

type note struct {
	ID     int64  `json:"id"`
	Author user   `json:"author"`
	Body   string `json:"body"`
	// System marks GitLab's own record of what the author did, such as a push.
	System bool `json:"system"`
}

// A thread is a forge.Thread.
type thread struct {
	api *forge.Client
	// path is the merge request's in the API, and page its address for a browser.
	path, page string
}

func (t thread) one(id int64) string { return fmt.Sprintf("%s/notes/%d", t.path, id) }

func (t thread) comment(n note) forge.Comment {
	address := fmt.Sprintf("%s#note_%d", t.page, n.ID)
	return forge.Comment{ID: n.ID, Author: n.Author.Username, Body: n.Body, URL: address}
}

func (t thread) Author(ctx context.Context) (string, error) {
	var me user
	err := t.api.Do(ctx, http.MethodGet, "/user", nil, &me)
	return me.Username, err
}

func (t thread) List(ctx context.Context) (list []forge.Comment, err error) {
	// GitLab's own order is the newest first.
	order := url.Values{"order_by": {"created_at"}, "sort": {"asc"}}
	notes, err := forge.List[note](ctx, t.api, t.path+"/notes", order)
	for _, n := range notes {
		if !n.System {
			list = append(list, t.comment(n))
		}
	}
	return list, err
}

func (t thread) Create(ctx context.Context, body string) (forge.Comment, error) {
	var created note
	err := t.api.Do(ctx, http.MethodPost, t.path+"/notes", map[string]string{"body": body}, &created)
	return t.comment(created), err
}

func (t thread) Edit(ctx context.Context, id int64, body string) error {
	return t.api.Do(ctx, http.MethodPut, t.one(id), map[string]string{"body": body}, new(note))
}

func (t thread) Delete(ctx context.Context, id int64) error {
	return t.api.Do(ctx, http.MethodDelete, t.one(id), nil, nil)
}
