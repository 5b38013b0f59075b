package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Line returns one path from the merge base of a and b to b, both included.
// Each entry is a commit and then its parents. At a merge the path takes the
// first parent that leads to the base. It is empty for unrelated histories.
func (r *Repo) Line(ctx context.Context, a, b string) ([][]string, error) {
	base := r.ask(ctx, "merge-base", a, b)
	if base == "" {
		if ctx.Err() == nil && r.ask(ctx, "rev-parse", "--is-shallow-repository") != "true" {
			return nil, nil
		}
		return nil, r.withShallowAdvice(ctx, fmt.Errorf("the commits between %.7s and %.7s are missing", a, b))
	}
	out, err := run(ctx, r.Root, nil, "rev-list", "--ancestry-path", "--parents", base+".."+b, "--")
	if err != nil {
		return nil, err
	}
	entries := map[string][]string{base: {base}}
	for row := range strings.Lines(out) {
		ids := strings.Fields(row)
		entries[ids[0]] = ids
	}
	line := [][]string{entries[b]}
	for at := b; at != base; line = append(line, entries[at]) {
		i := slices.IndexFunc(entries[at], func(id string) bool { return id != at && entries[id] != nil })
		if i < 0 {
			return nil, fmt.Errorf("git shows no path from %.7s to %.7s", base, b)
		}
		at = entries[at][i]
	}
	slices.Reverse(line)
	return line, nil
}

// Headline returns a commit's author and subject.
func (r *Repo) Headline(ctx context.Context, commit string) (author, subject string) {
	_, text, _ := strings.Cut(r.ask(ctx, "rev-list", "--max-count=1", "--encoding=UTF-8", "--format=%an%x00%s", commit, "--"), "\n")
	author, subject, _ = strings.Cut(text, "\x00")
	return author, subject
}

// Ahead counts the commits that to has and from lacks.
func (r *Repo) Ahead(ctx context.Context, from, to string) int {
	n, _ := strconv.Atoi(r.ask(ctx, "rev-list", "--count", from+".."+to, "--"))
	return n
}
