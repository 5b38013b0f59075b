package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/tare-bench/tare/internal/cli/forge"
)

// ErrMovedOn says that a run's results are out of date.
var ErrMovedOn = errors.New("no open pull request is at the commit that was measured")

// A Head is a commit on a branch of a repository, which may be a fork.
type Head struct {
	RepositoryID          int64
	Owner, Branch, Commit string
}

type pullRequest struct {
	Number int `json:"number"`
	Head   struct {
		Repository repository `json:"repo"`
		Branch     string     `json:"ref"`
		Commit     string     `json:"sha"`
	} `json:"head"`
}

// FindPull returns the number of the open pull request that is at head. The
// commit alone would not do: anyone can push another's commit to their own fork.
func (c *Client) FindPull(ctx context.Context, head Head) (int, error) {
	var pulls []pullRequest
	filter := url.Values{"state": {"open"}, "head": {head.Owner + ":" + head.Branch}}
	err := c.api.Retry(ctx, func() (err error) {
		pulls, err = forge.List[pullRequest](ctx, c.api, c.path+"/pulls", filter)
		return err
	})
	pulls = slices.DeleteFunc(pulls, func(pull pullRequest) bool {
		at := pull.Head
		return at.Repository.ID != head.RepositoryID || at.Branch != head.Branch || at.Commit != head.Commit
	})
	switch {
	case err != nil:
		return 0, err
	case len(pulls) == 0:
		return 0, ErrMovedOn
	case len(pulls) > 1:
		return 0, fmt.Errorf("pull requests %d and %d have the same branch, and the run does not say which it measured",
			pulls[0].Number, pulls[1].Number)
	}
	return pulls[0].Number, nil
}
