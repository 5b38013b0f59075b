package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// MarkerRoom is how much of a comment's greatest length the marker of its key may need.
const MarkerRoom = 128

// A Comment is what GitLab calls a note.
type Comment struct {
	ID                int64
	Author, Body, URL string
}

// A Thread is the comments of one pull request or merge request. Its methods make no second try.
type Thread interface {
	// Author returns the login that the token comments as.
	Author(ctx context.Context) (string, error)
	// List returns the comments that can be edited, the oldest first.
	List(ctx context.Context) ([]Comment, error)
	Create(ctx context.Context, body string) (Comment, error)
	Edit(ctx context.Context, id int64, body string) error
	Delete(ctx context.Context, id int64) error
}

var keyForm = regexp.MustCompile(`^\w[\w.-]{0,63}$`)

// CheckKey refuses a key that could not stand in the marker.
func CheckKey(key string) error {
	if !keyForm.MatchString(key) {
		return fmt.Errorf("the key %q must be up to 64 letters, digits and underscores, "+
			"with dots and dashes after the first", key)
	}
	return nil
}

// Keep makes text the thread's one comment of this key, and returns its address.
func (c *Client) Keep(ctx context.Context, thread Thread, key, text string) (string, error) {
	if err := CheckKey(key); err != nil {
		return "", err
	}
	p := posting{Client: c, thread: thread, marker: "<!-- tare comment: " + key + " -->", author: c.opts.Author}
	p.body = p.marker + "\n" + strings.TrimRight(text, " \n")
	if p.author == "" {
		err := c.Retry(ctx, func() (err error) {
			p.author, err = thread.Author(ctx)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	err := c.Retry(ctx, func() error { return p.write(ctx) })
	return p.address, err
}

// errAgain is for a step that has to start over, though no request of it failed for good.
var errAgain = errors.New("the comments changed meanwhile")

// A posting is what the tries at one comment share.
type posting struct {
	*Client
	thread               Thread
	marker, body, author string
	// creations counts the requests to create it, failed ones too.
	creations int
	address   string
}

// foreign wants the marker first, since all workflows share one author, and another may quote it.
func (p *posting) foreign(comment Comment) bool {
	return !strings.HasPrefix(comment.Body, p.marker) || !strings.EqualFold(comment.Author, p.author)
}

func (p *posting) write(ctx context.Context) error {
	all, err := p.thread.List(ctx)
	if err != nil {
		return err
	}
	own := slices.DeleteFunc(all, p.foreign)
	if len(own) == 0 {
		return p.create(ctx)
	}
	oldest := own[0]
	p.address = oldest.URL
	if oldest.Body != p.body {
		err := p.thread.Edit(ctx, oldest.ID, p.body)
		if Status(err) == http.StatusNotFound {
			return errAgain
		} else if err != nil {
			return err
		}
	}
	// Two jobs at once can each have made one. Shifting pages can also list the oldest twice.
	for _, extra := range own {
		if extra.ID == oldest.ID {
			continue
		}
		if err := p.thread.Delete(ctx, extra.ID); err != nil && Status(err) != http.StatusNotFound {
			return err
		}
	}
	return nil
}

func (p *posting) create(ctx context.Context) error {
	p.creations++
	comment, err := p.thread.Create(ctx, p.body)
	if err != nil {
		return err
	}
	first := p.address == ""
	p.address = comment.URL
	if comment.Author != "" && !strings.EqualFold(comment.Author, p.author) {
		p.log("the token comments as %s; pass --author '%[1]s', or each run will add a comment", comment.Author)
		p.author = comment.Author
	}
	// An earlier request may have been applied after the list was read.
	if p.creations > 1 && first {
		return p.write(ctx)
	}
	return nil
}
