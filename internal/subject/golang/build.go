package golang

import (
	"context"
	"fmt"
	"go/build"
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/surroundings"
)

const doesNotBuild = "does not build: "

// buildSides builds a package on both sides. A side that lacks it gets nil, and
// code that does not compile becomes a program whose benchmarks fail.
func (j *Subject) buildSides(ctx context.Context, targets [2]*target) (programs [2]gobench.Program, err error) {
	oneBuild := len(j.Versus) > 0 && reflect.DeepEqual(j.Sides[engine.Base].Version, j.Sides[engine.Head].Version)
	var messages [2]string
	err = job.OnBothSides(func(side int) (err error) {
		t := targets[side]
		if t == nil || len(t.benchmarks) == 0 || side == engine.Base && oneBuild {
			return nil
		}
		if err = t.broken; err == nil {
			programs[side], err = j.builder.Build(ctx, t.goCommand, j.dirOf(side, t), t.benchmarks, nil)
		}
		err = gotool.BlameOwnHeader(err, j.changesFileNamed)
		if messages[side] = compileMessage(err); messages[side] != "" {
			programs[side] = gobench.Broken(t.benchmarks, doesNotBuild+messages[side])
		} else if err != nil {
			return fmt.Errorf("building %s in %s: %w", t.ImportPath, j.Sides[side].Name, err)
		}
		return nil
	})
	if oneBuild {
		programs[engine.Base] = programs[engine.Head]
	}
	// What only head breaks is the change's doing, and fails the gate as it is.
	if err != nil || messages[engine.Base] == "" {
		return programs, err
	}
	// Otherwise a slip in --base-env would make every benchmark "added", and pass.
	if j.Base.Toolchain != "" || !j.Base.Build.Equal(job.Build{}) {
		return programs, fmt.Errorf("base does not build with its own settings: %s", messages[engine.Base])
	}
	err = job.OnBothSides(func(side int) (err error) {
		if t := targets[side]; messages[side] != "" && t.broken == nil {
			programs[side], err = j.buildWithoutTests(ctx, side, t)
		}
		return err
	})
	return programs, err
}

func (j *Subject) changesFileNamed(name string) bool {
	return slices.ContainsFunc(j.difference.rest, func(file string) bool { return path.Base(file) == path.Base(name) })
}

// checkCompiler refuses a change to code that is built only with cgo, if there is no C compiler.
// The go command would leave that code and its benchmarks out without a word.
func (j *Subject) checkCompiler(ctx context.Context, heads []*target) error {
	i := slices.IndexFunc(heads, func(t *target) bool { return t != nil && t.broken == nil })
	if i < 0 || len(j.difference.rest) == 0 || !heads[i].goCommand.LacksCompiler(ctx) {
		return nil
	}
	ignored := func(dir string, cgo bool) []string {
		settings := build.Default
		settings.CgoEnabled = cgo
		p, _ := settings.ImportDir(filepath.Join(j.Sides[engine.Head].Tree.Root, dir), 0)
		return p.IgnoredGoFiles
	}
	for _, file := range j.difference.rest {
		if dir := path.Dir(file); path.Ext(file) != ".md" && !slices.Equal(ignored(dir, true), ignored(dir, false)) {
			return fmt.Errorf("%w: %s has code for cgo, and there is no C compiler; install one, or set CGO_ENABLED=0 to measure without that code",
				surroundings.ErrFault, dir)
		}
	}
	return nil
}

func (j *Subject) dirOf(side int, t *target) string {
	return filepath.Join(j.Sides[side].Tree.Root, t.Dir)
}

// buildWithoutTests builds what it can of the benchmarks of a package whose tests do not compile.
func (j *Subject) buildWithoutTests(ctx context.Context, side int, t *target) (gobench.Program, error) {
	dir := j.dirOf(side, t)
	trim := trimmer{tests: t.tests, goCommand: t.goCommand, prefix: doesNotBuild}
	trim.build = func(benchmarks []string, files map[string][]byte) (gobench.Program, error) {
		g := t.goCommand
		g.Sources = overlayOf(dir, files)
		program, err := j.builder.Build(ctx, g, dir, benchmarks, nil)
		return program, gotool.BlameOwnHeader(err, j.changesFileNamed)
	}
	program, err := trim.buildSome(ctx, t.benchmarks)
	if err != nil {
		return nil, err
	}
	if len(program.Benchmarks()) < len(t.benchmarks) || gobench.Refusal(program, t.benchmarks[0]) != "" {
		return program, t.goCommand.CheckCgo(ctx, dir)
	}
	j.Note(fmt.Sprintf("the tests of %s do not compile in %s, so its benchmarks were built without them", t.ImportPath, j.Sides[side].Name))
	return program, nil
}

// overlayOf puts files, given by their base names, in place of those in dir.
func overlayOf(dir string, files map[string][]byte) gotool.Overlay {
	overlay := gotool.Overlay{}
	for name, text := range files {
		overlay[filepath.Join(dir, name)] = string(text)
	}
	return overlay
}
