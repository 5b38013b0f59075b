// Package setup is tare init: it writes a repository's tare.toml and its workflow for GitHub or GitLab.
//
// It finds the benchmarks with the subjects' own searches, in the same copy of the working tree that
// tare ab would make. It runs only git. Each language has a file here that says what CI must install for it.
//
// The workflows are the examples of the manual, with the parts changed that depend on the repository.
package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// Options are the settings of [Run]. The root's InitOptions describes them.
type Options struct {
	Dir, CacheDir string
	Service       Service
	From          string
	Shards        int
	Harnesses     []string
	Commands      []string
	Prepare, Jar  string
	Pushes        bool
	Force, DryRun bool

	// Examples is the folder "examples" of tare's repository.
	Examples fs.FS
	// Release is the address and the tag of this build, as in "https://HOST/OWNER/NAME@v1.2.0", or "".
	Release string
}

// A Result says what was found in a repository, and what was written there.
type Result struct {
	// Root is the repository's folder.
	Root  string
	Found []Benchmarks
	// Service is the one that the workflow is for, and ServiceReason says why.
	Service       Service
	ServiceReason string
	Estimate      Estimate
	Shards        int
	// Check is the name of the job to require. It is empty if a workflow is kept that has none of tare's names.
	Check string
	Files []File
	// Notes say what the workflow may lack. Steps are what the user has to do next, in order.
	Notes, Steps []string
}

// A project is the repository that is being set up.
type project struct {
	Options
	Result
	repo *git.Repo
	tree *workspace.Tree
	// files lists all that the tree has.
	files []string
	// website is the address of the remote's pages, and branch the default one. Either may be empty.
	website, branch string
	// kept has the top-level keys of a tare.toml that stays.
	kept map[string][]string
	// settings are the keys of tare.toml that the check cannot do without.
	settings   []setting
	toolchains []toolchain
	// unreadable is the first error in a file that a toolchain follows from.
	unreadable error
}

// Run looks at the repository, and writes the files that it lacks.
func Run(ctx context.Context, opts Options) (*Result, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if err := opts.checkSecrets(); err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	// A check covers the whole repository, whichever folder the user is in.
	repo.Prefix = ""
	space, err := workspace.Open(repo, opts.CacheDir)
	if err != nil {
		return nil, err
	}
	defer space.Close()
	// The copy lacks what git ignores, as a checkout in CI does.
	tree, err := space.PlainCopy(ctx)
	if err != nil {
		return nil, err
	}

	p := &project{Options: opts, Result: Result{Root: repo.Root}, repo: repo, tree: tree}
	p.website, p.branch = repo.Website(ctx), repo.DefaultBranch(ctx)
	if p.files, _, err = repo.Files(ctx); err != nil {
		return nil, err
	}
	if err := p.plan(ctx); err != nil {
		return nil, err
	}
	if !opts.DryRun {
		err = p.write()
	}
	return &p.Result, err
}

func (o Options) check() error {
	for _, name := range o.Harnesses {
		if err := settings.OneOf("harness", name, HarnessNames()...); err != nil {
			return err
		}
	}
	if o.Service != "" {
		if err := settings.OneOf("CI service", string(o.Service), string(GitHub), string(GitLab)); err != nil {
			return err
		}
	}
	wantsJMH := o.Jar != "" || slices.Contains(o.Harnesses, jmhName)
	switch {
	case o.Shards < 0 || o.Shards > shardLimit:
		return fmt.Errorf("--shards must be from 1 to %d", shardLimit)
	case len(o.Commands) > 0 && (wantsJMH || len(o.Harnesses) > 0):
		return errors.New("--cmd cannot be combined with --harness or --jar")
	case slices.Contains(o.Commands, ""):
		return errors.New("--cmd is empty")
	case wantsJMH && slices.ContainsFunc(o.Harnesses, func(name string) bool { return name != jmhName }):
		return errors.New("one run measures either JMH or other harnesses")
	case !utf8.ValidString(strings.Join(o.Commands, "") + o.Prepare + o.Jar):
		return errors.New("tare.toml cannot hold a command or a path that is not UTF-8")
	case o.Jar != "" && !filepath.IsLocal(o.Jar):
		return errors.New("--jar takes a path inside the repository, from its root")
	case o.Jar != "" && o.Prepare == "":
		return errors.New("--jar needs the command that builds it, as in --prepare 'mvn -q package'")
	}
	return nil
}

// checkSecrets refuses a command that the user's shell has put a secret into, since tare.toml is to be committed.
func (o Options) checkSecrets() error {
	blanker := secret.Inherited()
	for _, line := range append([]string{o.Prepare}, o.Commands...) {
		if blanked := blanker.Text(line); blanked != line {
			return fmt.Errorf("the command %q seems to hold a secret, and tare.toml is to be committed; "+
				"name a variable in its place, in single quotes, as in '$TOKEN'", blanked)
		}
	}
	return nil
}

// plan fills in the result, and writes nothing.
func (p *project) plan(ctx context.Context) error {
	if err := p.readSettings(); err != nil {
		return err
	}
	if err := p.findBenchmarks(); err != nil {
		return err
	}
	p.chooseService()
	p.chooseShards()
	source, err := p.chooseSource()
	if err != nil {
		return err
	}
	p.planSettings()
	if p.Result.Service == GitLab {
		err = p.planGitLab(source)
	} else {
		err = p.planGitHub(source)
	}
	if err != nil {
		return err
	}
	p.listSteps(ctx, source)
	return nil
}

func (p *project) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}

// firstOf names some files in a note.
func firstOf(files []string) string {
	if len(files) == 1 {
		return files[0]
	}
	return fmt.Sprintf("%s and %d more", files[0], len(files)-1)
}

// An emptyError says why a check would have no benchmark.
type emptyError string

func (e emptyError) Error() string { return "nothing was written: " + string(e) }
func (e emptyError) Unwrap() error { return job.ErrNothingMeasured }
