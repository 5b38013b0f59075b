package git

import (
	"context"
	"strconv"
	"strings"
)

// RecentChanges lists the files that each of HEAD's latest commits edits, relative to Root. A merge counts
// as one change. A commit whose parent is not there, as at the edge of a shallow clone, is left out.
func (r *Repo) RecentChanges(ctx context.Context, most int) (changes [][]string) {
	commits := r.ask(ctx, "rev-list", "--first-parent", "--parents", "--max-count="+strconv.Itoa(most), "HEAD", "--")
	for line := range strings.Lines(commits) {
		if ids := strings.Fields(line); len(ids) > 1 {
			changes = append(changes, names(r.feed(ctx, nil, "diff-tree", "-r", "-z", "--name-only", ids[1], ids[0])))
		}
	}
	return changes
}
