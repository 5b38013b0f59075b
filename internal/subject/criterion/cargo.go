package criterion

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// targetFolder is the name of the side's lasting folder for Cargo.
const targetFolder = "cargo"

// A builder runs Cargo on one side.
type builder struct {
	*harness.Site
	cargo     string
	arguments []string
	// known has the workspaces that have been asked about.
	known []*metadata
}

// A metadata is what Cargo says of a workspace.
type metadata struct {
	Root     string   `json:"workspace_root"`
	Members  []string `json:"workspace_members"`
	Packages []crate
	// patches are the arguments that put the hooked Criterion in.
	patches []string
}

type crate struct {
	ID, Name, Version, Source string
	Manifest                  string `json:"manifest_path"`
	Targets                   []target
	Features                  map[string][]string
}

type target struct {
	Name     string
	Kind     []string
	Main     string   `json:"src_path"`
	Features []string `json:"required-features"`
}

func buildPackages(ctx context.Context, site *harness.Site, files, arguments []string) (all []*harness.Program, err error) {
	b := &builder{Site: site, arguments: arguments}
	if b.cargo, err = site.Tool("cargo", "curl https://sh.rustup.rs -sSf | sh"); err != nil {
		return nil, err
	}
	if other := site.Job.Other(site.Side); other != nil {
		if err := site.Tree.SeedLasting(targetFolder, other.Tree); err != nil {
			return nil, err
		}
	}
	var packages []string
	for _, file := range files {
		if dirs := site.Tree.FoldersAbove(file, manifestFile); len(dirs) > 0 && !slices.Contains(packages, dirs[0]) {
			packages = append(packages, dirs[0])
		}
	}
	err = site.Tree.WithKeptTimes(func() error {
		all, err = harness.BuildProjects(packages, func(dir string) ([]*harness.Program, error) {
			return b.buildPackage(ctx, dir, files)
		})
		return err
	})
	return all, err
}

func (b *builder) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	folder := b.Tree.Lasting(targetFolder)
	env := []string{"CARGO_TARGET_DIR=" + folder, "CARGO_BUILD_BUILD_DIR=" + folder, "CARGO_TERM_COLOR=never"}
	return b.Run(ctx, dir, env, append([]string{b.cargo}, args...)...)
}

// workspaceOf returns the workspace of the package in a folder.
func (b *builder) workspaceOf(ctx context.Context, dir string) (*metadata, error) {
	for _, m := range b.known {
		isMember := func(c crate) bool { return c.Manifest == b.Path(dir, manifestFile) && slices.Contains(m.Members, c.ID) }
		if slices.ContainsFunc(m.Packages, isMember) {
			return m, nil
		}
	}
	output, err := b.run(ctx, b.Path(dir), "metadata", "--quiet", "--format-version=1", "--all-features")
	if err != nil {
		return nil, err
	}
	m := &metadata{}
	if err := json.Unmarshal(output, m); err != nil {
		return nil, fmt.Errorf("cargo metadata: %w", err)
	}
	b.known = append(b.known, m)
	m.patches, err = patches(b.Job.Space.CacheDir, m.Packages)
	return m, err
}

func (b *builder) buildPackage(ctx context.Context, dir string, files []string) (programs []*harness.Program, err error) {
	m, err := b.workspaceOf(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, c := range m.Packages {
		for _, t := range c.Targets {
			rel, _ := filepath.Rel(b.Tree.Root, t.Main)
			p := &harness.Program{Group: path.Join(c.Name, t.Name), Files: []string{filepath.ToSlash(rel)}}
			found := slices.Contains(files, p.Files[0]) || slices.Contains(files, path.Join(dir, manifestFile))
			wanted := found && slices.Contains(t.Kind, "bench") && b.Wants(p.Group)
			if c.Manifest != b.Path(dir, manifestFile) || !wanted {
				continue
			}
			if err := p.Break(b.buildTarget(ctx, m, c, t, p)); err != nil {
				return nil, err
			}
			if p.Broken != "" || drive(b.Site, p) {
				programs = append(programs, p)
			} else {
				b.Job.Note(report.LeftOut, "%s is not written with Criterion; --cmd with --parse can measure it", p.Group)
			}
		}
	}
	return programs, nil
}

// hookBreaks matches the failure of a Criterion that has the hook's places, but does not compile with it.
var hookBreaks = regexp.MustCompile("could not compile `[\\w-]*criterion[\\w-]*` \\(lib\\)")

// buildTarget gives a program its executable, and what that needs to run and to be linked again.
func (b *builder) buildTarget(ctx context.Context, m *metadata, c crate, t target, p *harness.Program) error {
	p.Dir = filepath.Dir(c.Manifest)
	executable, line, err := b.compile(ctx, m, c, t)
	if err != nil && len(m.patches) > 0 && hookBreaks.MatchString(err.Error()) {
		m.patches = nil
		executable, line, err = b.compile(ctx, m, c, t)
	}
	if err == nil && line == "" && runtime.GOOS == "linux" {
		if line = recallLink(executable); line == "" {
			// The run that built it did not get to keep its link.
			_ = os.Remove(executable)
			executable, line, err = b.compile(ctx, m, c, t)
		}
	}
	if err != nil {
		return err
	}
	p.Executable = executable
	p.LinkOf = func(_ context.Context, file string) (*layout.Link, error) {
		if line == "" || file != executable {
			return nil, harness.NotLinked(file)
		}
		return &layout.Link{Line: line, Dir: m.Root, Env: b.Env()}, nil
	}
	if line != "" {
		keepLink(executable, line)
	}
	// These are what cargo bench sets, as far as programs read them.
	libraries := []string{filepath.Dir(executable), filepath.Dir(filepath.Dir(executable))}
	libraries = append(libraries, filepath.SplitList(proc.Getenv(b.Env(), "LD_LIBRARY_PATH"))...)
	configured, sources := configuredEnv(b.settingsFiles(p.Dir), b.Env())
	p.Env, p.Settings = append(b.Env(), configured...), sources
	p.Env = append(p.Env, "CARGO="+b.cargo, "CARGO_MANIFEST_DIR="+p.Dir, "CARGO_PKG_NAME="+c.Name,
		"CARGO_PKG_VERSION="+c.Version, "LD_LIBRARY_PATH="+strings.Join(libraries, string(filepath.ListSeparator)))
	return nil
}

// compile returns a target's executable, and the command that linked it if that has just run.
func (b *builder) compile(ctx context.Context, m *metadata, c crate, t target) (executable, link string, err error) {
	args := []string{"rustc", "--quiet", "--profile=bench", "--bench", t.Name, "--message-format=json-render-diagnostics"}
	if len(t.Features) > 0 {
		args = append(args, "--features", strings.Join(t.Features, ","))
	}
	members := slices.DeleteFunc(slices.Clone(m.Packages), func(c crate) bool { return !slices.Contains(m.Members, c.ID) })
	args = slices.Concat(args, m.patches, argumentsFor(b.arguments, c, members))
	if runtime.GOOS == "linux" {
		// Linking again takes the objects, and placing functions takes their names.
		args = append(args, "--", "-Csave-temps", "-Cstrip=none", "--print=link-args")
	}
	output, err := b.run(ctx, filepath.Dir(c.Manifest), args...)
	if err != nil {
		return "", "", err
	}
	for line := range bytes.Lines(output) {
		var artifact struct {
			Executable string
			Target     target
		}
		if json.Unmarshal(line, &artifact) != nil && bytes.Contains(line, []byte(`"-o"`)) {
			link = string(bytes.TrimSpace(line))
		} else if artifact.Executable != "" && slices.Contains(artifact.Target.Kind, "bench") {
			executable = artifact.Executable
		}
	}
	if executable == "" {
		return "", "", errors.New("cargo has not named the executable of " + t.Name)
	}
	return executable, link, nil
}

// keepLink stores the command that has linked an executable, since a later build that finds it fresh prints none.
func keepLink(executable, line string) {
	if digest, err := workspace.Digest(executable); err == nil {
		_ = os.WriteFile(executable+".link", []byte(digest+"\n"+line), 0o666)
	}
}

// recallLink returns "" unless the stored command is that of this very executable.
func recallLink(executable string) string {
	text, _ := os.ReadFile(executable + ".link")
	stored, line, _ := strings.Cut(string(text), "\n")
	if digest, err := workspace.Digest(executable); err != nil || digest != stored || !strings.Contains(line, filepath.Dir(executable)) {
		return ""
	}
	return line
}
