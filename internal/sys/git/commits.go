package git

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Commit is what a history keeps of one.
type Commit struct {
	ID, Subject string
	Time        time.Time
	// Parents are known even in a shallow clone.
	Parents []string
	// Order is Time, raised as far as needed to be after that of every ancestor in this clone.
	Order time.Time
}

// feed is ask with lines for standard input. A partial clone fetches nothing for it.
func (r *Repo) feed(ctx context.Context, lines []string, args ...string) string {
	cmd := command(r.Root, []string{"GIT_NO_LAZY_FETCH=1"}, args...)
	cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	out, err := proc.Output(ctx, cmd)
	if err != nil {
		return ""
	}
	return string(out)
}

// Commits looks up any number of revisions with two processes. Those that git does not know are left out.
func (r *Repo) Commits(ctx context.Context, revisions []string) map[string]Commit {
	var asked, lines, ids []string
	for _, revision := range revisions {
		if revision != "" && !strings.ContainsAny(revision, "\n\r\x00:") {
			asked, lines = append(asked, revision), append(lines, revision+"^{commit}")
		}
	}
	found := map[string]Commit{}
	if len(asked) == 0 {
		return found
	}
	out := r.feed(ctx, lines, "cat-file", "--batch")
	for _, revision := range asked {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if words := strings.Fields(header); len(words) == 3 && words[1] == "commit" {
			if size, err := strconv.Atoi(words[2]); err == nil && size < len(out) {
				found[revision], ids, out = parseCommit(words[0], out[:size]), append(ids, words[0]), out[size+1:]
			}
		}
	}
	order := r.order(ctx, ids)
	for revision, c := range found {
		c.Order = order[c.ID]
		found[revision] = c
	}
	return found
}

func parseCommit(id, text string) Commit {
	headers, message, _ := strings.Cut(text, "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	c := Commit{ID: id, Subject: strings.ToValidUTF8(strings.TrimSpace(subject), "\uFFFD")}
	for line := range strings.Lines(headers) {
		if words := strings.Fields(line); strings.HasPrefix(line, "parent ") && len(words) == 2 {
			c.Parents = append(c.Parents, words[1])
		} else if strings.HasPrefix(line, "committer ") && len(words) > 2 {
			c.Time = unixTime(words[len(words)-2])
		}
	}
	return c
}

// unixTime stays within the years that JSON can hold.
func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64)
	return time.Unix(max(0, min(seconds, 1e11)), 0).UTC()
}

func (r *Repo) order(ctx context.Context, ids []string) map[string]time.Time {
	order := map[string]time.Time{}
	if len(ids) == 0 {
		return order
	}
	for line := range strings.Lines(r.feed(ctx, ids, "rev-list", "--timestamp", "--parents", "--topo-order", "--reverse", "--stdin")) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		at := unixTime(words[0])
		for _, parent := range words[2:] {
			if !at.After(order[parent]) {
				at = order[parent].Add(time.Nanosecond)
			}
		}
		order[words[1]] = at
	}
	return order
}

// Descendants returns the commits that lead from one commit to any of the tips, which need not exist.
func (r *Repo) Descendants(ctx context.Context, commit string, tips []string) map[string]bool {
	revisions := append([]string{"^" + commit}, tips...)
	return set(strings.Fields(r.feed(ctx, revisions, "rev-list", "--ancestry-path", "--ignore-missing", "--stdin")))
}

// DefaultBranch is "" if there is none.
func (r *Repo) DefaultBranch(ctx context.Context) string {
	name, _ := r.defaultBranch(ctx)
	return name
}

// Holds reports whether a commit is on a branch, or on the remote's copy of it.
func (r *Repo) Holds(ctx context.Context, branch, commit string) bool {
	refs := []string{"refs/heads/" + branch, "refs/remotes/" + r.remote(ctx) + "/" + branch}
	holders := strings.Fields(r.ask(ctx, slices.Concat([]string{"for-each-ref", "--format=%(refname)", "--contains=" + commit}, refs)...))
	return slices.Contains(holders, refs[0]) || slices.Contains(holders, refs[1])
}

// Edited lists the tracked files that differ from HEAD, relative to Root.
func (r *Repo) Edited(ctx context.Context) (files []string) {
	// git diff would rewrite the index. Each entry begins with two letters and a space.
	for _, entry := range names(r.ask(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")) {
		files = append(files, entry[3:])
	}
	return files
}

// Website is the remote's web address, or "".
func (r *Repo) Website(ctx context.Context) string {
	return WebAddress(r.ask(ctx, "config", "remote."+r.remote(ctx)+".url"))
}

// WebAddress turns a remote's address into that of its pages, without credentials. It is "" for a local one.
func WebAddress(remote string) string {
	if host, path, ok := strings.Cut(remote, ":"); ok && !strings.Contains(remote, "://") && strings.Contains(host, ".") && !strings.Contains(host, "/") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	u, err := url.Parse(remote)
	if err != nil || u.Hostname() == "" || strings.Contains(u.Path, "@") {
		return ""
	}
	web := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(strings.TrimRight(u.Path, "/"), ".git")}
	if u.Scheme == "ssh" || u.Scheme == "git" {
		web.Scheme, web.Host = "https", u.Hostname()
	} else if u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return web.String()
}
