package git

import (
	"context"
	"fmt"
	"strings"
)

// A Tip is where one copy of a branch stands.
type Tip struct {
	Commit string
	// Remote says that it is the remote's copy, as of the last fetch.
	Remote bool
	// Former are the commits at which it has stood, as far as its reflog tells.
	Former []string
}

// Tips returns the local copy of a branch and the remote's, of those that exist.
func (r *Repo) Tips(ctx context.Context, branch string) (tips []Tip) {
	local := "refs/heads/" + branch
	// In a fork, the project's own copy counts, and the fork's is often stale.
	remote := "refs/remotes/upstream/" + branch
	if r.exactRef(ctx, remote) == "" {
		remote = "refs/remotes/" + r.remote(ctx) + "/" + branch
	}
	for _, ref := range []string{local, remote} {
		commit := r.exactRef(ctx, ref)
		if commit == "" {
			continue
		}
		former := strings.Fields(r.ask(ctx, "rev-list", "--walk-reflogs", ref, "--"))
		// The oldest entry also says where the branch stood before it. Cloning itself writes none.
		if first := r.commit(ctx, fmt.Sprintf("%s@{%d}", ref, len(former))); first != "" {
			former = append(former, first)
		}
		tips = append(tips, Tip{Commit: commit, Remote: ref == remote, Former: former})
	}
	return tips
}

// exactRef does not read a name such as main~1 as a revision.
func (r *Repo) exactRef(ctx context.Context, ref string) string {
	return r.ask(ctx, "show-ref", "--verify", "--hash", ref)
}

// Ancestry returns the parents of the commits, which need not exist, and of all their ancestors in this clone.
// At the edge of a shallow clone, a commit has parents that have no entry.
func (r *Repo) Ancestry(ctx context.Context, commits []string) map[string][]string {
	parents := map[string][]string{}
	var edge []string
	for line := range strings.Lines(r.feed(ctx, commits, "rev-list", "--parents", "--ignore-missing", "--stdin")) {
		ids := strings.Fields(line)
		if len(ids) == 1 {
			edge = append(edge, ids[0])
		} else if len(ids) > 1 {
			parents[ids[0]] = ids[1:]
		}
	}
	// rev-list shows the edge as if history began there.
	for id, c := range r.Commits(ctx, edge) {
		parents[id] = c.Parents
	}
	return parents
}
