package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/surroundings"
)

// A Checkout is a copy of a repository, or of one of its submodules, with a
// git folder of its own. That folder borrows the original's objects and reads
// its settings, but has its own references and index, so a commit, a tag or a
// gc in the copy stays there. A linked worktree would share all of these.
type Checkout struct {
	// Dir is the copy's root.
	Dir string
	// Path leads to it from the outermost repository's root, with slashes.
	Path string
	// Commit is empty for a copy of the working tree.
	Commit string
	// origin is the original's working tree, which an old submodule may lack.
	origin string
	// gitDir is the original's git folder, and commonDir the part that its worktrees share.
	gitDir, commonDir string
	// fetchedFrom is the address that a submodule's commit came from, if the original lacks it.
	fetchedFrom string
}

// Mirror gives git folders to dest, a copy of the working tree. Its edits are
// uncommitted there too, and staged if they are staged here.
func (r *Repo) Mirror(ctx context.Context, dest string) ([]*Checkout, error) {
	if r.untracked {
		return nil, nil
	}
	return mirror(ctx, &Checkout{Dir: dest, Path: ".", origin: r.Root})
}

func mirror(ctx context.Context, c *Checkout) (checkouts []*Checkout, err error) {
	if c.gitDir, err = run(ctx, c.origin, nil, "rev-parse", "--absolute-git-dir"); err != nil {
		return nil, err
	}
	entries, err := run(ctx, c.origin, nil, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	if err := c.create(ctx, entries); err != nil {
		return nil, err
	}
	checkouts = []*Checkout{c}
	for _, sub := range submodules(entries) {
		inner := c.submodule(sub.path, "")
		// A folder that has become a file or a link is an edit like any other.
		if real, err := filepath.EvalSymlinks(inner.origin); err != nil || real != inner.origin || !isDir(real) {
			continue
		}
		if err := os.MkdirAll(inner.Dir, 0o777); err != nil {
			return nil, err
		}
		if _, err := os.Lstat(filepath.Join(inner.origin, ".git")); err != nil {
			continue
		}
		more, err := mirror(ctx, inner)
		if err != nil {
			return nil, err
		}
		checkouts = append(checkouts, more...)
	}
	return checkouts, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c *Checkout) submodule(sub, commit string) *Checkout {
	return &Checkout{Dir: filepath.Join(c.Dir, sub), Path: path.Join(c.Path, sub), Commit: commit, origin: filepath.Join(c.origin, sub)}
}

// A gitlink is a submodule's entry in an index.
type gitlink struct{ path, commit string }

// submodules reads the output of ls-files --stage -z.
func submodules(entries string) (links []gitlink) {
	for entry := range strings.SplitSeq(entries, "\x00") {
		info, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(info); len(fields) > 1 && fields[0] == "160000" {
			links = append(links, gitlink{name, fields[1]})
		}
	}
	// One with a conflict is listed once for each version.
	return slices.CompactFunc(links, func(a, b gitlink) bool { return a.path == b.path })
}

// original runs git with the original's git folder, on the copy's files.
func (c *Checkout) original(ctx context.Context, env []string, args ...string) (string, error) {
	return run(ctx, c.Dir, env, append([]string{"--git-dir=" + c.gitDir, "--work-tree=" + c.Dir}, args...)...)
}

// own runs git in the copy.
func (c *Checkout) own(ctx context.Context, input string, args ...string) (string, error) {
	cmd := command(c.Dir, nil, append([]string{"--git-dir=.git"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	return output(ctx, cmd)
}

// borrowed are the parts of a git folder that a copy needs as they are: where
// a shallow history ends, private rules, and the keys and scripts of the
// git-crypt and transcrypt filters.
var borrowed = []string{"shallow", "info/exclude", "info/attributes", "info/grafts", "git-crypt", "crypt"}

// create writes the git folder as gitrepository-layout(5) describes it, with
// these index entries. git clone would drop remote branches, copy a shallow
// clone's objects, and refuse a partial clone.
func (c *Checkout) create(ctx context.Context, entries string) (err error) {
	if c.commonDir, err = c.original(ctx, nil, "rev-parse", "--git-common-dir"); err != nil {
		return err
	}
	c.commonDir = Absolute(c.Dir, c.commonDir)
	files, err := c.references(ctx)
	if err != nil {
		return err
	}
	if files["config"], err = c.config(ctx); err != nil {
		return err
	}
	files["objects/info/alternates"] = filepath.ToSlash(filepath.Join(c.commonDir, "objects")) + "\n"

	dir := filepath.Join(c.Dir, ".git")
	for _, name := range []string{"refs/heads", "refs/tags", "objects/pack", "info", "hooks"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o777))
	}
	for name, text := range files {
		err = errors.Join(err, writeFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	for _, name := range borrowed {
		err = errors.Join(err, c.borrow(name))
	}
	if err != nil {
		return err
	}
	_, err = c.own(ctx, entries, "update-index", "-z", "--index-info")
	return err
}

// Absolute returns the clean form of a path that is meant from dir.
func Absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, mode)
}

// borrow copies a file or folder of the original's git folder, if it is there.
func (c *Checkout) borrow(name string) error {
	original := os.DirFS(c.commonDir)
	err := fs.WalkDir(original, name, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(original, file)
		if err != nil {
			return err
		}
		info, err := fs.Stat(original, file)
		if err != nil {
			return err
		}
		return writeFile(filepath.Join(c.Dir, ".git", file), data, info.Mode().Perm())
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// references returns the files that hold HEAD and the other references. Each
// copy is on the original's branch, moved to its own commit: a script that asks
// for the branch must not work on one side only.
func (c *Checkout) references(ctx context.Context) (map[string]string, error) {
	list, err := c.original(ctx, nil, "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	var packed strings.Builder
	for line := range strings.Lines(list) {
		switch words := strings.Fields(line); len(words) {
		case 2:
			packed.WriteString(words[0] + " " + words[1] + "\n")
		case 3:
			files[words[1]] = "ref: " + words[2] + "\n"
		}
	}
	files["packed-refs"] = packed.String()

	// The first fails before the first commit, and the second on no branch.
	commit := c.Commit
	if commit == "" {
		commit, _ = c.original(ctx, nil, "rev-parse", "--verify", "--quiet", "HEAD")
	}
	branch, _ := c.original(ctx, nil, "symbolic-ref", "--quiet", "HEAD")
	if branch == "" {
		files["HEAD"] = commit + "\n"
		return files, ctx.Err()
	}
	files["HEAD"] = "ref: " + branch + "\n"
	if commit != "" {
		files[branch] = commit + "\n"
	}
	return files, ctx.Err()
}

// ownSettings override the original's. The copy is whole, starts nothing in
// the background, and keeps to its own folders.
const ownSettings = `[core]
	bare = false
	sparseCheckout = false
	splitIndex = false
	fsmonitor = false
[index]
	sparse = false
[gc]
	auto = 0
[maintenance]
	auto = false
[lfs]
	storage = lfs
`

// config includes the original's files, since they may hold credentials that
// should not be written anywhere else.
func (c *Checkout) config(ctx context.Context) (string, error) {
	list, err := c.original(ctx, nil, "config", "--local", "--includes", "--show-origin", "--list", "-z")
	if err != nil {
		return "", err
	}
	var files []string
	settings := map[string]string{}
	for pair := range slices.Chunk(strings.Split(list, "\x00"), 2) {
		if len(pair) < 2 {
			break
		}
		// A file that is included only for the original's path must be named too.
		if file := Absolute(c.Dir, strings.TrimPrefix(pair[0], "file:")); !slices.Contains(files, file) {
			files = append(files, file)
		}
		key, value, _ := strings.Cut(pair[1], "\n")
		settings[key] = value
	}

	var text strings.Builder
	set := func(section, key, value string) {
		fmt.Fprintf(&text, "[%s]\n\t%s = \"%s\"\n", section, key, configEscapes.Replace(value))
	}
	for _, file := range files {
		set("include", "path", file)
	}
	text.WriteString(ownSettings)
	version := "0"
	for _, extension := range []string{"objectformat", "partialclone"} {
		if value := settings["extensions."+extension]; value != "" {
			set("extensions", extension, value)
			version = "1"
		}
	}
	set("core", "repositoryformatversion", version)
	if settings["core.worktree"] != "" {
		set("core", "worktree", "..")
	}
	if settings["core.hookspath"] != "" {
		set("core", "hooksPath", ".git/hooks")
	}
	return text.String(), nil
}

var configEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// Refresh has the index take note of the files as they now are, as git
// checkout would have. Until then, plumbing takes every file for edited.
func (c *Checkout) Refresh(ctx context.Context) error {
	_, err := c.own(ctx, "", "update-index", "-q", "--unmerged", "--ignore-missing", "--refresh")
	// The LFS filter has stored all data once more.
	cleared := os.RemoveAll(filepath.Join(c.Dir, ".git", "lfs"))
	// A filter that cannot run harms only those who ask git, and they will hear of it.
	if err != nil && !strings.Contains(err.Error(), "filter") && surroundings.Find(err.Error()) != nil {
		return err
	}
	return errors.Join(ctx.Err(), cleared)
}

// Edited lists the tracked files that differ from the index, as of Refresh.
func (c *Checkout) Edited(ctx context.Context) []string {
	out, _ := c.own(ctx, "", "diff-files", "--name-only", "--ignore-submodules", "-z")
	return names(out)
}

// Overlook has git take these files for unedited.
func (c *Checkout) Overlook(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	_, err := c.own(ctx, strings.Join(files, "\x00")+"\x00", "update-index", "--assume-unchanged", "-z", "--stdin")
	return err
}

// names splits the output of a command that was given -z.
func names(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Unchanged lists the files of a working tree's copy that git holds to be as
// in a commit, whatever its filters and line endings make of their bytes. It
// must follow Refresh.
func (c *Checkout) Unchanged(ctx context.Context, commit string) ([]string, error) {
	tracked, err := run(ctx, c.origin, nil, "ls-files", "-v", "-z")
	if err != nil {
		return nil, err
	}
	// The copy's index knows a file that was saved with other line endings. The
	// original's knows one that was checked out by a filter which is now gone.
	diff := []string{"diff-index", "--name-only", "--ignore-submodules", "-z", commit, "--"}
	inCopy, copyErr := c.own(ctx, "", diff...)
	inOriginal, originalErr := run(ctx, c.origin, nil, slices.Concat(withoutLFS, diff)...)
	changedInCopy, changedInOriginal := set(names(inCopy)), set(names(inOriginal))

	var unchanged []string
	for _, entry := range names(tracked) {
		// Any other tag than H says that git does not look at the file.
		tag, name, _ := strings.Cut(entry, " ")
		if copyErr == nil && !changedInCopy[name] || originalErr == nil && tag == "H" && !changedInOriginal[name] {
			unchanged = append(unchanged, name)
		}
	}
	return unchanged, ctx.Err()
}

func set(list []string) map[string]bool {
	members := map[string]bool{}
	for _, member := range list {
		members[member] = true
	}
	return members
}
