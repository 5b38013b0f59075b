package golang

import (
	"context"
	"fmt"
	"go/build"
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/report"
)

const doesNotBuild = "does not build: "

// buildSides builds a package on both sides. A side that lacks it gets nil, and
// code that does not compile becomes a program whose benchmarks fail.
func (s *Subject) buildSides(ctx context.Context, targets [2]*target) (programs [2]gobench.Program, err error) {
	// With --vs the sides have the same code, so they differ only if their settings do.
	oneBuild := len(s.Versus) > 0 && reflect.DeepEqual(s.Sides[job.Base].Version, s.Sides[job.Head].Version)
	var messages [2]string
	err = job.OnBothSides(func(side int) error {
		t := targets[side]
		if t == nil || len(t.benchmarks) == 0 || side == job.Base && oneBuild {
			return nil
		}
		err := t.broken
		if err == nil {
			programs[side], err = s.builder.Build(ctx, t.goCommand, t.absDir, t.benchmarks, nil)
		}
		err = gotool.BlameOwnHeader(err, s.changesFileNamed)
		messages[side] = compileMessage(err)
		if messages[side] != "" {
			programs[side] = gobench.Broken(t.benchmarks, doesNotBuild+messages[side])
		} else if err != nil {
			return fmt.Errorf("building %s in %s: %w", t.ImportPath, s.Sides[side].Name, err)
		}
		return nil
	})
	if oneBuild {
		programs[job.Base] = programs[job.Head]
	}
	// What only head breaks is the change's doing, and fails the gate as it is.
	if err != nil || messages[job.Base] == "" {
		return programs, err
	}
	// Otherwise a slip in --base-env would make every benchmark "added", and pass.
	if s.Base.Toolchain != "" || !s.Base.Build.Equal(job.Build{}) {
		return programs, fmt.Errorf("base does not build with its own settings: %s", messages[job.Base])
	}
	err = job.OnBothSides(func(side int) (err error) {
		if t := targets[side]; messages[side] != "" && t.broken == nil {
			programs[side], err = s.buildWithoutTests(ctx, side, t)
		}
		return err
	})
	return programs, err
}

// changesFileNamed reports whether the change touches a file of the code with this name, in any folder.
func (s *Subject) changesFileNamed(name string) bool {
	return slices.ContainsFunc(s.difference.rest, func(file string) bool { return path.Base(file) == path.Base(name) })
}

// checkCompiler refuses a change to code that is built only with cgo, if there is no C compiler.
// The go command would leave that code and its benchmarks out without a word.
func (s *Subject) checkCompiler(ctx context.Context, builds []packageBuild) error {
	i := slices.IndexFunc(builds, func(b packageBuild) bool { return b.head() != nil && b.head().broken == nil })
	if i < 0 || len(s.difference.rest) == 0 || !builds[i].head().goCommand.LacksCompiler(ctx) {
		return nil
	}
	ignored := func(dir string, cgo bool) []string {
		settings := build.Default
		settings.CgoEnabled = cgo
		p, _ := settings.ImportDir(filepath.Join(s.Sides[job.Head].Tree.Root, dir), 0)
		return p.IgnoredGoFiles
	}
	for _, file := range s.difference.rest {
		if dir := path.Dir(file); path.Ext(file) != ".md" && !slices.Equal(ignored(dir, true), ignored(dir, false)) {
			return fmt.Errorf("%w: %s has code for cgo, and there is no C compiler; "+
				"install one, or set CGO_ENABLED=0 to measure without that code", surroundings.ErrFault, dir)
		}
	}
	return nil
}

// buildWithoutTests builds what it can of the benchmarks of a package whose tests do not compile.
func (s *Subject) buildWithoutTests(ctx context.Context, side int, t *target) (gobench.Program, error) {
	trim := trimmer{tests: t.tests, goCommand: t.goCommand, prefix: doesNotBuild}
	trim.build = func(benchmarks []string, files map[string][]byte) (gobench.Program, error) {
		g := t.goCommand
		g.Sources = t.overlay(files)
		program, err := s.builder.Build(ctx, g, t.absDir, benchmarks, nil)
		return program, gotool.BlameOwnHeader(err, s.changesFileNamed)
	}
	program, err := trim.buildSome(ctx, t.benchmarks)
	if err != nil {
		return nil, err
	}
	if len(program.Benchmarks()) < len(t.benchmarks) || gobench.Refusal(program, t.benchmarks[0]) != "" {
		return program, t.goCommand.CheckCgo(ctx, t.absDir)
	}
	s.Note(report.HowMeasured, "the tests of %s do not compile in %s, so its benchmarks were built without them",
		t.ImportPath, s.Sides[side].Name)
	return program, nil
}

// overlay puts files, given by their base names, in place of the package's.
func (t *target) overlay(files map[string][]byte) gotool.Overlay {
	overlay := gotool.Overlay{}
	for name, text := range files {
		overlay[filepath.Join(t.absDir, name)] = string(text)
	}
	return overlay
}
