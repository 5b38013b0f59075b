package github

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	api "github.com/google/go-github/v92/github"
)

// CommentLimit is the most bytes that Post takes. GitHub allows 65,536
// characters, of which the marker needs some.
const CommentLimit = 65536 - 128

// actionsBot is who a workflow's own token comments as.
const actionsBot = "github-actions[bot]"

var keyForm = regexp.MustCompile(`^\w[\w.-]{0,63}$`)

// CheckKey refuses a key that could not stand in the marker.
func CheckKey(key string) error {
	if !keyForm.MatchString(key) {
		return fmt.Errorf("the key %q must be up to 64 letters, digits and underscores, with dots and dashes after the first", key)
	}
	return nil
}

// Post makes text the one comment of this key on a pull request, and returns its address.
func (c *Client) Post(ctx context.Context, number int, key, text string) (string, error) {
	if err := CheckKey(key); err != nil {
		return "", err
	}
	p := posting{Client: c, number: number, marker: "<!-- tare comment: " + key + " -->", author: c.opts.Author}
	p.body = p.marker + "\n" + strings.TrimSpace(text)
	if p.author == "" {
		if err := c.retry(func() error { return p.identify(ctx) }); err != nil {
			return "", err
		}
	}
	err := c.retry(func() error { return p.write(ctx) })
	return p.address, err
}

// A posting is what the tries at one comment share.
type posting struct {
	*Client
	number               int
	marker, body, author string
	// creations counts the requests to create it, failed ones too.
	creations int
	address   string
}

func (p *posting) identify(ctx context.Context) error {
	user, _, err := p.api.Users.Get(ctx, "")
	// An app's token, as a workflow's is, has no user.
	if _, limited := rateLimit(err, 0); !limited && (status(err) == http.StatusForbidden || status(err) == http.StatusNotFound) {
		p.author = actionsBot
		return nil
	}
	p.author = user.GetLogin()
	return err
}

// own wants the marker first, since all workflows share one author, and another may quote it.
func (p *posting) own(comment *api.IssueComment) bool {
	return strings.HasPrefix(comment.GetBody(), p.marker) && strings.EqualFold(comment.GetUser().GetLogin(), p.author)
}

func (p *posting) write(ctx context.Context) error {
	options := &api.IssueListCommentsOptions{ListOptions: largestPage}
	own, err := filter(p.api.Issues.ListCommentsIter(ctx, p.owner, p.name, p.number, options), p.own)
	if err != nil {
		return err
	} else if len(own) == 0 {
		return p.create(ctx)
	}
	oldest := own[0]
	if p.address = oldest.GetHTMLURL(); oldest.GetBody() != p.body {
		_, _, err := p.api.Issues.UpdateComment(ctx, p.owner, p.name, oldest.GetID(), api.IssueCommentRequest{Body: p.body})
		if status(err) == http.StatusNotFound {
			return errAgain
		} else if err != nil {
			return err
		}
	}
	// Two jobs at once can each have made one. Shifting pages can also list the oldest twice.
	for _, extra := range own {
		if extra.GetID() == oldest.GetID() {
			continue
		}
		if _, err := p.api.Issues.DeleteComment(ctx, p.owner, p.name, extra.GetID()); err != nil && status(err) != http.StatusNotFound {
			return err
		}
	}
	return nil
}

func (p *posting) create(ctx context.Context) error {
	p.creations++
	comment, _, err := p.api.Issues.CreateComment(ctx, p.owner, p.name, p.number, api.IssueCommentRequest{Body: p.body})
	if err != nil {
		return err
	}
	first := p.address == ""
	p.address = comment.GetHTMLURL()
	if login := comment.GetUser().GetLogin(); login != "" && !strings.EqualFold(login, p.author) {
		p.log("the token comments as %s; pass --author '%[1]s', or each run will add a comment", login)
		p.author = login
	}
	// An earlier request may have been applied after the list was read.
	if p.creations > 1 && first {
		return p.write(ctx)
	}
	return nil
}
