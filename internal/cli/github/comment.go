package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// CommentLimit is the most bytes that Post takes. GitHub allows 65,536 characters.
const CommentLimit = 65536 - forge.MarkerRoom

// actionsBot is who a workflow's own token comments as.
const actionsBot = "github-actions[bot]"

// Post makes text the one comment of this key on a pull request, and returns its address.
func (c *Client) Post(ctx context.Context, number int, key, text string) (string, error) {
	return c.api.Keep(ctx, thread{c, number}, key, text)
}

type comment struct {
	ID   int64  `json:"id"`
	User user   `json:"user"`
	Body string `json:"body"`
	URL  string `json:"html_url"`
}

func (c comment) shared() forge.Comment {
	return forge.Comment{ID: c.ID, Author: c.User.Login, Body: c.Body, URL: c.URL}
}

// A thread is a forge.Thread. GitHub files a pull request's comments under the issue of that number.
type thread struct {
	*Client
	number int
}

func (t thread) all() string         { return fmt.Sprintf("%s/issues/%d/comments", t.path, t.number) }
func (t thread) one(id int64) string { return fmt.Sprintf("%s/issues/comments/%d", t.path, id) }

func (t thread) Author(ctx context.Context) (string, error) {
	var me user
	err := t.api.Do(ctx, http.MethodGet, "/user", nil, &me)
	// An app's token, as a workflow's is, has no user.
	if forge.Forbidden(err) || forge.Status(err) == http.StatusNotFound {
		return actionsBot, nil
	}
	return me.Login, err
}

func (t thread) List(ctx context.Context) (list []forge.Comment, err error) {
	comments, err := forge.List[comment](ctx, t.api, t.all(), nil)
	for _, c := range comments {
		list = append(list, c.shared())
	}
	return list, err
}

func (t thread) Create(ctx context.Context, body string) (forge.Comment, error) {
	var created comment
	err := t.api.Do(ctx, http.MethodPost, t.all(), map[string]string{"body": body}, &created)
	return created.shared(), err
}

func (t thread) Edit(ctx context.Context, id int64, body string) error {
	return t.api.Do(ctx, http.MethodPatch, t.one(id), map[string]string{"body": body}, new(comment))
}

func (t thread) Delete(ctx context.Context, id int64) error {
	return t.api.Do(ctx, http.MethodDelete, t.one(id), nil, nil)
}
