package tare

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// suppliedContext joins what the user has given directly and in a file.
func suppliedContext(given report.Context, file string) (report.Context, error) {
	if err := given.Validate(); err != nil || file == "" {
		return given, err
	}
	read, err := readContext(file)
	if err != nil {
		return given, fmt.Errorf("the context file %s: %w", file, err)
	}
	given.Runner = cmp.Or(given.Runner, strings.TrimSpace(read.Runner))
	given.Environment, given.Provenance = overlay(read.Environment, given.Environment), overlay(read.Provenance, given.Provenance)
	return given, nil
}

func overlay(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

func readContext(file string) (c report.Context, err error) {
	data, err := textin.ReadSmallFile(file)
	if err != nil {
		return c, fmt.Errorf("%w: %w", report.ErrIO, err)
	}
	var fields map[string]json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, &fields)); ok {
		return c, fmt.Errorf("%w in line %d: %w", report.ErrSyntax, 1+strings.Count(string(data[:syntax.Offset]), "\n"), syntax)
	} else if fields == nil {
		return c, fmt.Errorf("%w: it is not a JSON object", report.ErrStructure)
	}
	targets := map[string]any{"runner_id": &c.Runner, "environment": &c.Environment, "provenance": &c.Provenance}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if err := settings.OneOf("key", key, slices.Sorted(maps.Keys(targets))...); err != nil {
			return c, fmt.Errorf("%w: %w", report.ErrStructure, err)
		}
		if json.Unmarshal(fields[key], targets[key]) != nil {
			return c, fmt.Errorf("%w: %s must hold only text in quotes", report.ErrStructure, key)
		}
	}
	return c, c.Validate()
}

// setUpHead copies the working tree, and describes it.
func (r *runJob) setUpHead(ctx context.Context) error {
	r.Progress(Progress{Stage: "preparing"})
	head := &side{name: "head"}
	r.sides[engine.Head] = head
	if err := cmp.Or(r.identify(ctx, head, false), head.findGo()); err != nil {
		return err
	}
	c := &head.context
	if c.Provenance["commit"] != "" {
		c.Provenance["dirty"] = strconv.FormatBool(r.repo.Dirty(ctx))
	}
	if build := (&side{Side: Side{Build: r.Build}}).extras(); build != "" {
		c.Provenance["build"] = build
	}
	c.Provenance["os"], c.Provenance["arch"] = runtime.GOOS, runtime.GOARCH
	c.Suite, c.Selection = modulePath(r.repo), r.selection(r.repo.Prefix)
	if err := r.snapshot(ctx, head); err != nil {
		return err
	}
	r.findDefaultCPU()
	return r.prepare(ctx, head)
}

// context is the report's, once the toolchain is known.
func (r *runJob) context() report.Context {
	found := r.sides[engine.Head].context
	c := report.Context{
		Time: found.Time, Suite: cmp.Or(r.supplied.Suite, found.Suite), Selection: found.Selection,
		Runner:      cmp.Or(strings.TrimSpace(r.supplied.Runner), found.Runner),
		Environment: r.supplied.Environment, CPU: found.CPU, Method: measure.Alone, Provenance: overlay(found.Provenance, r.supplied.Provenance),
	}
	version := cmp.Or(fmt.Sprintf("%.7s", c.Provenance["commit"]), "the working tree")
	if c.Provenance["dirty"] == "true" {
		version += " with changes"
	}
	c.Label = cmp.Or(r.supplied.Label, version+" at "+c.Time.Format("2006-01-02 15:04:05 UTC"))
	return c
}

func hostName() string {
	host, _ := os.Hostname()
	return cmp.Or(host, os.Getenv("HOSTNAME"), os.Getenv("COMPUTERNAME"), report.UnknownRunner)
}

// modulePath names the module that holds the starting folder, or else the repository.
func modulePath(repo *git.Repo) string {
	for dir := path.Clean(repo.Prefix); ; dir = path.Dir(dir) {
		data, _ := os.ReadFile(filepath.Join(repo.Root, dir, "go.mod"))
		if name := modfile.ModulePath(data); name != "" || dir == "." {
			return cmp.Or(name, filepath.Base(repo.Root))
		}
	}
}

// selection describes how the run is narrowed, as from the repository's root.
func (r *runJob) selection(prefix string) string {
	var words []string
	for _, pattern := range r.Packages {
		if modfile.IsDirectoryPath(pattern) && !filepath.IsAbs(pattern) {
			pattern = "./" + path.Join(prefix, filepath.ToSlash(pattern))
		}
		if pattern != "./..." {
			words = append(words, "--pkg "+pattern)
		}
	}
	if r.Bench != "." {
		words = append(words, "--bench "+r.Bench)
	}
	if len(r.Tags) > 0 {
		words = append(words, "--tag "+strings.Join(r.Tags, ","))
	}
	for _, n := range r.CPU {
		words = append(words, "--cpu "+strconv.Itoa(n))
	}
	if names := slices.Sorted(maps.Keys(r.Variants)); !slices.Equal(names, []string{""}) {
		names[0] = cmp.Or(names[0], settings.PlainVariant)
		words = append(words, "--variant "+strings.Join(names, ","))
	}
	return strings.Join(words, " ")
}
