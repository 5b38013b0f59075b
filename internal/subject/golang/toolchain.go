package golang

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// goCommand sets the go command up for a module in one of a side's trees.
func (s *Subject) goCommand(
	ctx context.Context, side *job.Side, tree *workspace.Tree, module string, variant job.Build,
) (gotool.Go, error) {
	build := job.Join(s.Build, variant, side.Build)
	g := gotool.Go{Path: side.Toolchain, Dir: filepath.Join(tree.Root, module)}
	g.Env = append(tree.RedirectAll(s.Environment(side, variant)), tree.Ceiling())
	if proc.Getenv(build.Env, "GOWORK") != "off" {
		g.Env = append(g.Env, "GOWORK="+tree.GoWork(module))
	}
	// A stamp of the commit would make the binaries of the same code differ, and costs a git status.
	flags := append([]string{"-buildvcs=false"}, build.Flags...)
	g.Flags = gotool.WithTags(flags, build.Tags, proc.Getenv(g.Env, "GOFLAGS"))
	return g.Resolve(ctx, s.Space.CacheDir)
}

// noteToolchains says when a difference may be the toolchain's, and when a
// change of toolchain was not put to the test.
func (s *Subject) noteToolchains(base, head *target) {
	if base.goCommand.Version != head.goCommand.Version {
		s.Note(report.Confounded, "the toolchain changed from %s to %s, so a difference need not come from the code",
			base.goCommand.Version, head.goCommand.Version)
		return
	}
	before := s.Sides[job.Base].Tree.GoVersions(base.Module)
	after := s.Sides[job.Head].Tree.GoVersions(head.Module)
	for _, file := range slices.Sorted(maps.Keys(after)) {
		if before[file] != after[file] && base.Module == head.Module {
			s.Note(report.NoEffect, "%s changed the Go version (%s → %s), but %s built both sides; "+
				"to compare toolchains, use --base-go or --base-env GOTOOLCHAIN=…",
				file, cmp.Or(before[file], "none"), cmp.Or(after[file], "none"), head.goCommand.Version)
		}
	}
}

// baseBuilds reports whether base's Go code compiles, as far as one command can tell.
func (s *Subject) baseBuilds(ctx context.Context) bool {
	base := s.Sides[job.Base]
	packages, _, err := base.Tree.Packages(s.Packages)
	if err != nil {
		return false
	}
	dirs := map[string][]string{}
	for _, p := range packages {
		if p.Benchmarks {
			dirs[p.Module] = append(dirs[p.Module], filepath.Join(base.Tree.Root, p.Dir))
		}
	}
	for module, some := range dirs {
		g, err := s.goCommand(ctx, base, base.Tree, module, job.Build{})
		if err != nil {
			return false
		}
		// Listing the export data compiles the packages and their tests, and links nothing.
		if _, err := g.Output(ctx, "list", slices.Concat([]string{"-test", "-export"}, some)...); err != nil {
			return false
		}
	}
	return true
}

// findGo gives a side the path of its go command. A job that has only head has a nil base.
func (s *Subject) findGo(side *job.Side) error {
	if side == nil {
		return nil
	}
	path, err := exec.LookPath(cmp.Or(side.Toolchain, "go"))
	if err != nil {
		return fmt.Errorf("%s's go command: %w", side.Name, err)
	}
	if side.Toolchain, err = filepath.Abs(path); err != nil {
		return err
	}
	if s.Base.Toolchain != "" || s.Head.Toolchain != "" {
		// Each go command knows its own root, and a prepare step should find the same one.
		search := filepath.Dir(side.Toolchain) + string(filepath.ListSeparator) + os.Getenv("PATH")
		side.ToolEnv = []string{"GOROOT=", "PATH=" + search}
	}
	return nil
}

// raiseToolchain moves both sides to the Go that base needs, if GOTOOLCHAIN holds them to one that only
// suits head. CI jobs are set up like that, so a change that lowers the Go version would get no verdict.
// Both move, so that no difference comes from the toolchain. A choice that was made for tare is left alone.
func (s *Subject) raiseToolchain(ctx context.Context) {
	if s.Alone() || s.choosesToolchain() {
		return
	}
	base, head := s.Sides[job.Base], s.Sides[job.Head]
	forBase, forHead := s.requiredToolchain(base.Tree), s.requiredToolchain(head.Tree)
	if version.Compare(forBase, forHead) <= 0 {
		return
	}
	pinned := gotool.Go{Path: base.Toolchain, Dir: s.Space.WorkDir, Env: s.Environment(base, job.Build{})}.Pinned(ctx)
	if pinned == "" || version.Compare(pinned, forBase) >= 0 {
		return
	}
	for _, side := range s.Sides {
		side.ToolEnv = append(slices.Clip(side.ToolEnv), "GOTOOLCHAIN="+forBase)
	}
	s.Note(report.HowMeasured, "base needs %s, so that built both sides in place of %s", forBase, pinned)
}

// choosesToolchain reports whether tare's own settings name a go command or a GOTOOLCHAIN.
func (s *Subject) choosesToolchain() bool {
	env := job.Join(s.Build, s.Base.Build, s.Head.Build).Env
	return s.Base.Toolchain != "" || s.Head.Toolchain != "" || proc.Getenv(env, "GOTOOLCHAIN") != ""
}

// requiredToolchain is the oldest that can build all of a tree's selected benchmarks, or "".
func (s *Subject) requiredToolchain(tree *workspace.Tree) string {
	// A tree that cannot be read is reported when its benchmarks are listed.
	packages, _, _ := tree.Packages(s.Packages)
	modules := map[string]bool{}
	for _, p := range packages {
		if p.Benchmarks {
			modules[p.Module] = true
		}
	}
	required := []string{""}
	for module := range modules {
		required = append(required, gotool.Required(filepath.Join(tree.Root, module, "go.mod")))
		if work := tree.GoWork(module); filepath.IsAbs(work) {
			required = append(required, gotool.Required(work))
		}
	}
	return slices.MaxFunc(required, version.Compare)
}
