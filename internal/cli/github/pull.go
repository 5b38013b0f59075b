package github

import (
	"context"
	"errors"
	"fmt"

	api "github.com/google/go-github/v92/github"
)

// ErrMovedOn says that a run's results are out of date.
var ErrMovedOn = errors.New("no open pull request is at the commit that was measured")

// A Head is a commit on a branch of a repository, which may be a fork.
type Head struct {
	RepositoryID          int64
	Owner, Branch, Commit string
}

// FindPull returns the number of the open pull request that is at head. The
// commit alone would not do: anyone can push another's commit to their own fork.
func (c *Client) FindPull(ctx context.Context, head Head) (int, error) {
	var pulls []*api.PullRequest
	options := &api.PullRequestListOptions{State: "open", Head: head.Owner + ":" + head.Branch, ListOptions: largestPage}
	err := c.retry(func() (err error) {
		pulls, err = filter(c.api.PullRequests.ListIter(ctx, c.owner, c.name, options), func(pull *api.PullRequest) bool {
			at := pull.GetHead()
			return at.GetRepo().GetID() == head.RepositoryID && at.GetRef() == head.Branch && at.GetSHA() == head.Commit
		})
		return err
	})
	switch {
	case err != nil:
		return 0, err
	case len(pulls) == 0:
		return 0, ErrMovedOn
	case len(pulls) > 1:
		return 0, fmt.Errorf("pull requests %d and %d have the same branch, and the run does not say which it measured", pulls[0].GetNumber(), pulls[1].GetNumber())
	}
	return pulls[0].GetNumber(), nil
}
