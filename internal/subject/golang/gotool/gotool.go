// Package gotool drives the go command and its linker. It is the lowest package of the Go subject:
// all that list, build or link code go through it, and it tells the code's faults from those of the surroundings.
package gotool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
)

// A Go is the go command as set up for one module.
type Go struct {
	Path  string
	Dir   string
	Env   []string
	Flags []string // build flags
	// Sources stands in for some of the module's files when a test is built.
	Sources Overlay

	// Root and Version are those of the toolchain that the module really gets.
	Root, Version string
}

// linkerSettings may come from "go env -w", which the linker does not read.
var linkerSettings = []string{"GOOS", "GOARCH", "GOAMD64", "GOARM64", "GOARM", "GO386", "GOPPC64", "GORISCV64", "GOEXPERIMENT", "GOFIPS140"}

// Resolve finds the toolchain that g would use. If that was downloaded, it
// lies in the module cache, where the go command refuses overlays; the result
// then reaches it through a link in cacheDir.
func (g Go) Resolve(ctx context.Context, cacheDir string) (Go, error) {
	out, err := proc.Output(ctx, g.command(slices.Concat([]string{"env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE"}, linkerSettings)...))
	if err != nil {
		return g, blame(err)
	}
	var env map[string]string
	if err := json.Unmarshal(out, &env); err != nil {
		return g, fmt.Errorf("%s env: %w", g.Path, err)
	}
	g.Root, g.Version = env["GOROOT"], env["GOVERSION"]
	for _, key := range linkerSettings {
		if env[key] != "" {
			g.Env = append(slices.Clip(g.Env), key+"="+env[key])
		}
	}
	if env["GOMODCACHE"] == "" || !strings.HasPrefix(g.Root, env["GOMODCACHE"]+string(filepath.Separator)) {
		return g, nil
	}
	link := filepath.Join(cacheDir, "goroot", digest(g.Root))
	if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
		return g, err
	}
	// Without the link, builds fall back to an unchanged package testing.
	if err := os.Symlink(g.Root, link); err == nil || errors.Is(err, fs.ErrExist) {
		g.Root, g.Path = link, filepath.Join(link, "bin", "go")
		g.Env = append(slices.Clip(g.Env), "GOROOT="+link, "GOTOOLCHAIN=local")
	}
	return g, nil
}

func (g Go) command(args ...string) *exec.Cmd {
	cmd := exec.Command(g.Path, args...)
	cmd.Dir, cmd.Env = g.Dir, append(slices.Clip(g.Env), "PWD="+g.Dir)
	return cmd
}

// Output runs a subcommand with the build flags.
func (g Go) Output(ctx context.Context, verb string, args ...string) ([]byte, error) {
	// A go command that is killed leaves its work folder behind.
	work, err := scratch.New(proc.Getenv(g.Env, "GOTMPDIR"), "tare-go")
	if err != nil {
		return nil, err
	}
	defer work.Remove()
	g.Env = append(slices.Clip(g.Env), "GOTMPDIR="+work.Path)
	return proc.Output(ctx, g.command(slices.Concat([]string{verb}, g.Flags, args)...))
}

// A Package is what go list says of one.
type Package struct {
	Dir, ImportPath, Name              string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

// TestFiles returns the paths of the test files that the build tags select.
func (p Package) TestFiles() []string {
	var paths []string
	for _, name := range slices.Concat(p.TestGoFiles, p.XTestGoFiles) {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// List describes packages without loading what they import. A package with
// errors is listed too: building it will tell them better.
func (g Go) List(ctx context.Context, patterns ...string) ([]Package, error) {
	out, err := g.Output(ctx, "list", append([]string{"-e", "-find", "-json"}, patterns...)...)
	if err != nil {
		return nil, blame(err)
	}
	var packages []Package
	for dec := json.NewDecoder(strings.NewReader(string(out))); dec.More(); {
		var p Package
		if err := dec.Decode(&p); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:16]
}

// WithTags joins the tags with those in flags and GOFLAGS into one -tags flag,
// since the go command would heed only the last.
func WithTags(flags, tags []string, goflags string) []string {
	var rest []string
	tags = slices.Clone(tags)
	take := func(words []string, keep bool) {
		for i := 0; i < len(words); i++ {
			name, value, joined := strings.Cut(words[i], "=")
			if name != "-tags" && name != "--tags" {
				if keep {
					rest = append(rest, words[i])
				}
				continue
			}
			if !joined && i+1 < len(words) {
				i++
				value = words[i]
			}
			tags = append(tags, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' })...)
		}
	}
	if take(flags, true); len(tags) == 0 {
		return rest
	}
	take(strings.Fields(goflags), false)
	return append(rest, "-tags="+strings.Join(tags, ","))
}
