// Package git reads a repository with the user's own git, and makes checkouts
// of it elsewhere. It never writes to the repository.
//
// The jobs ask it which commits to compare, package workspace has it write their
// files, and the history asks it where a run belongs.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Repo is a working tree.
type Repo struct {
	Root string
	// Prefix is the starting folder, relative to Root and with slashes.
	Prefix string
	// untracked marks a plain folder.
	untracked bool
}

// ErrNoRepository is wrapped by Open's error for a folder that is in no
// repository. Any other error means that git failed in what may well be one.
var ErrNoRepository = errors.New("tare must be run inside a git repository")

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := run(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err == nil {
		root, prefix, _ := strings.Cut(out, "\n")
		return &Repo{Root: filepath.Clean(root), Prefix: strings.TrimSuffix(prefix, "/")}, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("git is not installed, or not on PATH")
	}
	// Git's message cannot tell: it is translated, and says "not a git repository" of a damaged one too.
	root := enclosingRoot(dir)
	if root == "" {
		return nil, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	return nil, fmt.Errorf("cannot read the repository in %s: %w", root, err)
}

// enclosingRoot is the nearest folder from dir upwards that seems to be a
// repository's root, within the bounds that git's own search has, or "".
func enclosingRoot(dir string) string {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return ""
	}
	var ceilings []string
	for _, ceiling := range filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")) {
		if real, err := filepath.EvalSymlinks(ceiling); err == nil {
			ceilings = append(ceilings, real)
		}
	}
	for {
		marker := filepath.Join(dir, ".git")
		// An empty folder is only a marker for some other tool.
		entries, err := os.ReadDir(marker)
		if _, statErr := os.Lstat(marker); statErr == nil && (err != nil || len(entries) > 0) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return ""
		}
		dir = parent
	}
}

// Environ is the environment without the variables that tie git to one
// repository, as are set for a hook.
func Environ() []string {
	ties := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.Contains(ties, key)
	})
}

func command(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", slices.Concat([]string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}, args)...)
	cmd.Dir, cmd.Env = dir, slices.Concat(Environ(), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"}, env)
	return cmd
}

func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	out, err := proc.Output(ctx, cmd)
	return strings.TrimSuffix(string(out), "\n"), err
}

func run(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	return output(ctx, command(dir, env, args...))
}

// ask returns git's answer, or "" if it has none.
func (r *Repo) ask(ctx context.Context, args ...string) string {
	out, err := run(ctx, r.Root, nil, args...)
	if err != nil {
		return ""
	}
	return out
}

func (r *Repo) commit(ctx context.Context, revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	// In two steps, because ":/text" would take a suffix for part of its text.
	object := r.ask(ctx, "rev-parse", "--verify", "--quiet", revision)
	return r.ask(ctx, "rev-parse", "--verify", "--quiet", object+"^{commit}")
}

// Resolve returns the commit that a revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	if commit := r.commit(ctx, revision); commit != "" {
		return commit, nil
	}
	err := fmt.Errorf("git knows no commit %q", revision)
	if remote := r.remote(ctx) + "/" + revision; r.commit(ctx, remote) != "" {
		return "", fmt.Errorf("%w; did you mean %q?", err, remote)
	}
	if _, statErr := os.Stat(filepath.Join(r.Root, r.Prefix, strings.TrimSuffix(revision, "/..."))); statErr == nil {
		return "", fmt.Errorf("%w; to choose packages, use --pkg %s", err, revision)
	}
	return "", r.withShallowAdvice(ctx, err)
}

// Branch is the current branch, or "" if there is none.
func (r *Repo) Branch(ctx context.Context) string {
	// With --short, a branch that shares its name with a tag would be "heads/NAME".
	return strings.TrimPrefix(r.ask(ctx, "symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
}

// Tracks reports whether a path relative to Root is in the index.
func (r *Repo) Tracks(ctx context.Context, path string) bool {
	return r.ask(ctx, "--literal-pathspecs", "ls-files", "--", path) != ""
}

// Untracked lists the files that git neither tracks nor ignores. It does not look into submodules.
func (r *Repo) Untracked(ctx context.Context) []string {
	out := r.ask(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// Ignores reports whether a path relative to Root is untracked, and matches an ignore rule.
func (r *Repo) Ignores(ctx context.Context, path string) bool {
	return r.ask(ctx, "check-ignore", "--", path) != ""
}

func (r *Repo) remote(ctx context.Context) string {
	remotes := strings.Fields(r.ask(ctx, "remote"))
	if len(remotes) == 0 || slices.Contains(remotes, "origin") {
		return "origin"
	}
	return remotes[0]
}

func (r *Repo) withShallowAdvice(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if r.ask(ctx, "rev-parse", "--is-shallow-repository") != "true" {
		return err
	}
	return fmt.Errorf("%w, because this is a shallow clone. To get the history, run:\n\n    git fetch --unshallow --tags %s '+refs/heads/*:refs/remotes/%[2]s/*'", err, r.remote(ctx))
}

// MergeBase returns the commit at which HEAD left the default branch, and that branch's name.
func (r *Repo) MergeBase(ctx context.Context) (commit, branch string, err error) {
	if r.commit(ctx, "HEAD") == "" {
		return "", "", errors.Join(ctx.Err(), errors.New("the repository has no commit yet, so there is no base to compare with"))
	}
	branch, refs := r.defaultBranch(ctx)
	if len(refs) == 0 {
		return "", "", r.withShallowAdvice(ctx, errors.New("name a base, as in `tare ab HEAD~1`: the default branch was not found"))
	}
	// Given several copies of the branch, git picks the latest fork point from any.
	if commit = r.ask(ctx, slices.Concat([]string{"merge-base", "HEAD"}, refs)...); commit == "" {
		return "", "", r.withShallowAdvice(ctx, fmt.Errorf("HEAD has no merge base with %s", branch))
	}
	return commit, branch, nil
}

// defaultBranch returns the branch's name and its local and remote copies.
func (r *Repo) defaultBranch(ctx context.Context) (name string, refs []string) {
	remote := "refs/remotes/" + r.remote(ctx) + "/"
	names := []string{
		strings.TrimPrefix(r.ask(ctx, "symbolic-ref", "--quiet", remote+"HEAD"), remote),
		"main", "master", "trunk", r.ask(ctx, "config", "init.defaultBranch"),
	}
	branches := strings.Fields(r.ask(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"))
	if len(branches) == 1 && r.ask(ctx, "remote") == "" {
		names = append(names, branches[0])
	}
	for _, name := range names {
		for _, ref := range []string{"refs/remotes/upstream/" + name, remote + name, "refs/heads/" + name} {
			// On the default branch itself, the change is what has not been pushed.
			unpushed := ref == "refs/heads/"+r.Branch(ctx) && len(refs) > 0
			if name != "" && !unpushed && r.commit(ctx, ref) != "" {
				refs = append(refs, ref)
			}
		}
		if len(refs) > 0 {
			return name, refs
		}
	}
	return "", nil
}
