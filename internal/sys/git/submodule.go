package git

// This file finds the commit that a version records for a submodule. A shallow clone has only the one
// that is checked out, and nothing of a submodule that was removed. What is lacking is fetched into the
// run's scratch folder, so the user's repository stays as it is.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// locate gives inner, a submodule of c, a git folder that has its commit, or none if it is to stay empty.
func (c *Checkout) locate(ctx context.Context, inner *Checkout, sub, scratch string) error {
	name := c.submoduleName(ctx, sub)
	gitDir, hasCommit := c.findSubmodule(ctx, inner, name)
	if hasCommit {
		inner.gitDir = gitDir
		return nil
	}
	if gitDir == "" {
		if c.usesAllSubmodules(ctx) {
			// A submodule is often removed because its repository is gone, which must not block the change.
			_ = inner.fetch(ctx, c.gitDir, scratch, c.submoduleURL(ctx, name))
		}
		return ctx.Err()
	}

	// The second address is for a change that has replaced the submodule by another repository.
	err := inner.fetch(ctx, gitDir, scratch, remoteURL(ctx, gitDir), c.submoduleURL(ctx, name))
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("submodule %s lacks commit %.10s, and fetching it failed: %w\n"+
		"To get it, run:\n\n    git -C '%s' fetch origin %[2]s", inner.Path, inner.Commit, err, inner.origin)
}

func (c *Checkout) submoduleName(ctx context.Context, sub string) string {
	out, _ := run(ctx, c.Dir, nil, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	for entry := range strings.SplitSeq(out, "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); value == sub {
			return strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return sub
}

// findSubmodule returns the user's git folder for a submodule, one with the commit if possible, or else "".
func (c *Checkout) findSubmodule(ctx context.Context, inner *Checkout, name string) (found string, hasCommit bool) {
	candidates := []string{
		filepath.Join(inner.origin, ".git"),
		filepath.Join(c.gitDir, "modules", name),
		// A linked worktree can borrow the main one's.
		filepath.Join(c.gitDir, "..", "..", "modules", name),
	}
	for _, candidate := range candidates {
		gitDir, err := run(ctx, c.Dir, nil, "rev-parse", "--resolve-git-dir", candidate)
		if err != nil {
			continue
		}
		if _, err := inGitDir(ctx, gitDir, "cat-file", "-e", inner.Commit+"^{commit}"); err == nil {
			return gitDir, true
		}
		found = cmp.Or(found, gitDir)
	}
	return found, false
}

// usesAllSubmodules reports whether the user has initialised every submodule that the working tree has
// in c's place. Then one that is missing was not left out by choice: the working tree does not have it.
func (c *Checkout) usesAllSubmodules(ctx context.Context) bool {
	isCheckout := func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, ".git"))
		return err == nil
	}
	if !isCheckout(c.origin) {
		// Either the user has given up c too, or c was fetched for the same reason.
		return c.fetchedFrom != ""
	}
	entries, err := run(ctx, c.origin, nil, "ls-files", "--stage", "-z")
	return err == nil && !slices.ContainsFunc(submodules(entries), func(sub gitlink) bool {
		return !isCheckout(filepath.Join(c.origin, sub.path))
	})
}

// submoduleURL is the address that c's own .gitmodules has for a submodule, or "".
func (c *Checkout) submoduleURL(ctx context.Context, name string) string {
	url, _ := run(ctx, c.Dir, nil, "config", "--file", ".gitmodules", "submodule."+name+".url")
	return resolveURL(cmp.Or(c.fetchedFrom, remoteURL(ctx, c.gitDir), c.origin), url)
}

// resolveURL follows gitmodules(5): an address that starts with ./ or ../ is meant from the superproject's.
func resolveURL(superproject, url string) string {
	if !strings.HasPrefix(url, "./") && !strings.HasPrefix(url, "../") {
		return url
	}
	dir := strings.TrimSuffix(superproject, "/") + "/"
	for {
		url = strings.TrimPrefix(url, "./")
		rest, up := strings.CutPrefix(url, "../")
		if !up {
			return dir + url
		}
		// The colon is that of user@host:path.
		dir = dir[:strings.LastIndexAny(strings.TrimSuffix(dir, "/"), `/\:`)+1]
		url = rest
	}
}

// remoteURL is the address that a git folder was cloned from, or "".
func remoteURL(ctx context.Context, gitDir string) string {
	url, _ := inGitDir(ctx, gitDir, "config", "remote.origin.url")
	return url
}

// inGitDir runs a command that needs no working tree. That of a removed submodule is gone.
func inGitDir(ctx context.Context, gitDir string, args ...string) (string, error) {
	return run(ctx, gitDir, nil, append([]string{"--git-dir=.", "--work-tree=."}, args...)...)
}

// fetch gives c a new git folder with its commit, from the first address that has it.
// The folder borrows the objects and the settings of another, and with those the user's credentials.
func (c *Checkout) fetch(ctx context.Context, lender, scratch string, urls ...string) error {
	dir, err := os.MkdirTemp(scratch, "submodule")
	if err != nil {
		return err
	}
	spare := &Checkout{Dir: dir, gitDir: lender}
	if err := spare.create(ctx, ""); err != nil {
		return err
	}
	args := []string{"--git-dir=.git", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	// In a whole clone, both sides get their history, which git describe needs.
	if shallow, _ := spare.own(ctx, "", "rev-parse", "--is-shallow-repository"); shallow == "true" {
		args = append(args, "--depth=1")
	}
	// git guards against the addresses in a .gitmodules by the first variable.
	// The others keep ssh from waiting for the answer to a question that nobody sees.
	askpass := cmp.Or(os.Getenv("SSH_ASKPASS"), "false")
	env := []string{"GIT_PROTOCOL_FROM_USER=0", "SSH_ASKPASS_REQUIRE=force", "SSH_ASKPASS=" + askpass}

	var first error
	for _, url := range slices.Compact(urls) {
		if url == "" {
			continue
		}
		_, err := run(ctx, dir, env, slices.Concat(args, []string{"--", url, c.Commit})...)
		if err == nil {
			c.gitDir, c.fetchedFrom = filepath.Join(dir, ".git"), url
			return nil
		}
		first = cmp.Or(first, err)
	}
	return cmp.Or(first, errors.New("it has no address"))
}
