package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// A side is a Side with its copy of the code.
type side struct {
	Side
	name    string
	commit  string
	tree    *workspace.Tree
	context report.Context
	// changed has, for head, the files that differ from base's as they were
	// copied. It is known only where a command of the user's is to be run.
	changed []string
	// unprepared says that the side is older than the prepare command, and goes without.
	unprepared bool
}

func (j *job) setUpSides(ctx context.Context) error {
	j.Progress(Progress{Stage: "preparing"})
	base, head := &side{Side: j.Base, name: "base"}, &side{Side: j.Head, name: "head"}
	j.sides = [2]*side{base, head}
	siblings := len(j.Versus) > 0
	if siblings {
		if base.Revision != "" && head.Revision != "" {
			return errors.New("--vs compares two benchmarks of one commit, so it takes at most one revision")
		}
		head.Revision = cmp.Or(head.Revision, base.Revision)
		base.Revision = head.Revision
	}
	if err := j.snapshotSides(ctx); err != nil {
		return err
	}
	for i, s := range j.sides {
		if err := s.findGo(); err != nil {
			return err
		}
		var err error
		if s == head {
			err = j.prepare(ctx, s)
		} else if !siblings {
			err = j.prepareBase(ctx, func() bool { return j.baseBuilds(ctx) })
		}
		if err != nil {
			return err
		}
		if siblings {
			s.context.Label = j.Versus[i] + " in " + s.context.Label
		}
	}
	j.findDefaultCPU()
	return j.findChanges()
}

func (j *job) snapshotSides(ctx context.Context) (err error) {
	base, head, siblings := j.sides[engine.Base], j.sides[engine.Head], len(j.Versus) > 0
	if err := j.identify(ctx, head, false); err != nil {
		return err
	}
	if err := j.identify(ctx, base, !siblings); err != nil {
		return err
	}
	if siblings {
		err = j.snapshot(ctx, head)
		base.tree = head.tree
	} else {
		base.tree, head.tree, err = j.space.SnapshotSides(ctx, base.commit, head.commit, j.Share)
	}
	if err != nil {
		return err
	}
	for _, s := range j.sides {
		j.noteGaps(s.tree)
		s.tree.Kept = keysOf(s.Build.Env)
	}
	if j.Prepare != "" || len(j.Commands) > 0 {
		if head.changed, err = base.tree.Changes(head.tree); err != nil {
			return err
		}
	}
	j.compareSettings(ctx)
	if j.Shards > 0 && head.commit == "" {
		j.edits = j.repo.Edits(ctx)
	}
	return nil
}

func keysOf(env []string) map[string]bool {
	keys := map[string]bool{}
	for _, entry := range env {
		key, _, _ := strings.Cut(entry, "=")
		keys[key] = true
	}
	return keys
}

// snapshot copies a side that is measured by itself.
func (j *job) snapshot(ctx context.Context, s *side) (err error) {
	if s.tree, err = j.space.Snapshot(ctx, s.name, s.commit, j.Share); err != nil {
		return err
	}
	j.noteGaps(s.tree)
	return nil
}

// noteGaps says what a copy lacks.
func (j *job) noteGaps(tree *workspace.Tree) {
	for _, sub := range tree.Absent {
		j.note(fmt.Sprintf("submodule %s is not initialised, so it is empty; if the benchmarks need it, run `git submodule update --init --recursive`", sub))
	}
	if len(tree.Pointers) > 0 {
		j.note(fmt.Sprintf("files of Git LFS, such as %s, are pointers here and in every copy; if the benchmarks need their data, run `git lfs pull`", tree.Pointers[0]))
	}
}

func (j *job) findDefaultCPU() {
	if j.defaultCPU, _ = strconv.Atoi(gotool.Getenv(j.environment(j.sides[engine.Head], Build{}), "GOMAXPROCS")); j.defaultCPU < 1 {
		j.defaultCPU = runtime.GOMAXPROCS(0)
	}
}

// identify finds a side's commit, and describes it.
func (j *job) identify(ctx context.Context, s *side, orMergeBase bool) (err error) {
	label, provenance := "working tree", map[string]string{}
	switch {
	case s.Revision != "":
		s.commit, err = j.repo.Resolve(ctx, s.Revision)
		if label = fmt.Sprintf("%.7s", s.commit); !strings.HasPrefix(s.commit, s.Revision) {
			label = fmt.Sprintf("%s (%s)", s.Revision, label)
		}
	case orMergeBase:
		var branch string
		s.commit, branch, err = j.repo.MergeBase(ctx)
		label = fmt.Sprintf("merge base with %s (%.7s)", branch, s.commit)
	default:
		provenance["commit"], _ = j.repo.Resolve(ctx, "HEAD")
		provenance["branch"], provenance["source"] = j.repo.Branch(ctx), label
		// A history must know of edits that are undone before the analysis is added.
		if provenance["commit"] != "" && len(j.repo.Edited(ctx)) > 0 {
			provenance["dirty"] = "true"
		}
	}
	if err != nil {
		return err
	}
	provenance["commit"] = cmp.Or(s.commit, provenance["commit"])
	maps.DeleteFunc(provenance, func(_, value string) bool { return value == "" })
	j.describe(s, label, provenance)
	return nil
}

func (j *job) describe(s *side, label string, provenance map[string]string) {
	if extras := s.extras(); extras != "" {
		label += " with " + extras
	}
	pairing := fmt.Sprintf("%s/%d", j.started.UTC().Format("20060102T150405Z"), j.Seed)
	s.context = report.Context{
		Label: label, Time: j.started.UTC().Truncate(time.Second), Runner: hostName(), CPU: proc.CPUModel(), Method: "paired",
		Pairing: pairing, Provenance: provenance,
	}
}

func (s *side) findGo() error {
	path, err := exec.LookPath(cmp.Or(s.Go, "go"))
	if err != nil {
		return fmt.Errorf("%s's go command: %w", s.name, err)
	}
	s.Go, err = filepath.Abs(path)
	return err
}

// extras describes what sets a side apart. Values that could be secret are left out.
func (s *side) extras() string {
	var words []string
	if s.Go != "" {
		words = append(words, s.Go)
	}
	if len(s.Build.Tags) > 0 {
		words = append(words, "-tags="+strings.Join(s.Build.Tags, ","))
	}
	for _, flag := range s.Build.Flags {
		if before, _, found := strings.Cut(flag, "-X"); found {
			flag = before + "-X…"
		}
		words = append(words, flag)
	}
	for _, entry := range s.Build.Env {
		if key, _, _ := strings.Cut(entry, "="); !secret.Public(key) {
			entry = key + "=…"
		}
		words = append(words, entry)
	}
	return strings.Join(words, " ")
}

// builtAlike reports whether the sides differ in their files alone.
func (j *job) builtAlike() bool {
	base, head := j.sides[engine.Base], j.sides[engine.Head]
	return base.Go == head.Go && reflect.DeepEqual(merge(base.Build), merge(head.Build))
}

// findChanges refuses two sides that are identical.
func (j *job) findChanges() (err error) {
	base, head := j.sides[engine.Base], j.sides[engine.Head]
	if j.All || len(j.Versus) > 0 || !j.builtAlike() {
		return nil
	}
	if j.changed, err = base.tree.Changes(head.tree); err != nil || len(j.changed) > 0 {
		return err
	}
	return fmt.Errorf("%w: %s and %s have the same files. Name an earlier base, as in `tare ab HEAD~1`, or pass --all to measure them anyway",
		ErrIdentical, base.context.Label, head.context.Label)
}

func merge(builds ...Build) (all Build) {
	for _, b := range builds {
		all.Tags, all.Flags, all.Env = append(all.Tags, b.Tags...), append(all.Flags, b.Flags...), append(all.Env, b.Env...)
	}
	return all
}

func (j *job) environment(s *side, variant Build) []string {
	env := git.Environ()
	if j.Base.Go != "" || j.Head.Go != "" {
		// Each go command knows its own root, and a prepare step should find the same one.
		env = append(env, "GOROOT=", "PATH="+filepath.Dir(s.Go)+string(filepath.ListSeparator)+gotool.Getenv(env, "PATH"))
	}
	return append(env, merge(j.Build, variant, s.Build).Env...)
}

// goCommand sets the go command up for a module in one of a side's trees.
func (j *job) goCommand(ctx context.Context, s *side, tree *workspace.Tree, module string, variant Build) (gotool.Go, error) {
	build := merge(j.Build, variant, s.Build)
	g := gotool.Go{Path: s.Go, Dir: filepath.Join(tree.Root, module), Env: append(tree.RedirectAll(j.environment(s, variant)), tree.Ceiling())}
	if gotool.Getenv(build.Env, "GOWORK") != "off" {
		g.Env = append(g.Env, "GOWORK="+tree.GoWork(module))
	}
	// A stamp of the commit would make the binaries of the same code differ, and costs a git status.
	flags := append([]string{"-buildvcs=false"}, build.Flags...)
	g.Flags = gotool.WithTags(flags, build.Tags, gotool.Getenv(g.Env, "GOFLAGS"))
	return g.Resolve(ctx, j.space.CacheDir)
}

// noteToolchains says when a difference may be the toolchain's, and when a
// change of toolchain was not put to the test.
func (j *job) noteToolchains(base, head *target) {
	if base.goCommand.Version != head.goCommand.Version {
		j.note(fmt.Sprintf("the toolchain changed from %s to %s, so a difference need not come from the code", base.goCommand.Version, head.goCommand.Version))
		return
	}
	before, after := j.sides[engine.Base].tree.GoVersions(base.Module), j.sides[engine.Head].tree.GoVersions(head.Module)
	for _, file := range slices.Sorted(maps.Keys(after)) {
		if before[file] != after[file] && base.Module == head.Module {
			j.note(fmt.Sprintf("%s changed the Go version (%s → %s), but %s built both sides; to compare toolchains, use --base-go or --base-env GOTOOLCHAIN=…",
				file, cmp.Or(before[file], "none"), cmp.Or(after[file], "none"), head.goCommand.Version))
		}
	}
}
