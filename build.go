package tare

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/gobench"
	"github.com/tare-bench/tare/internal/gotool"
)

const doesNotBuild = "does not build: "

// buildSides builds a package on both sides. A side that lacks it gets nil, and
// code that does not compile becomes a program whose benchmarks fail.
func (j *job) buildSides(ctx context.Context, targets [2]*target) (programs [2]gobench.Program, err error) {
	oneBuild := len(j.Versus) > 0 && reflect.DeepEqual(j.sides[engine.Base].Side, j.sides[engine.Head].Side)
	var messages [2]string
	err = onBothSides(func(side int) (err error) {
		t := targets[side]
		if t == nil || len(t.benchmarks) == 0 || side == engine.Base && oneBuild {
			return nil
		}
		if err = t.broken; err == nil {
			programs[side], err = j.builder.Build(ctx, t.goCommand, j.dirOf(side, t), t.benchmarks, nil)
		}
		if messages[side] = compileMessage(err); messages[side] != "" {
			programs[side] = gobench.Broken(t.benchmarks, doesNotBuild+messages[side])
		} else if err != nil {
			return fmt.Errorf("building %s in %s: %w", t.ImportPath, j.sides[side].name, err)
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
	if j.Base.Go != "" || !reflect.DeepEqual(merge(j.Base.Build), Build{}) {
		return programs, fmt.Errorf("base does not build with its own settings: %s", messages[engine.Base])
	}
	err = onBothSides(func(side int) (err error) {
		if t := targets[side]; messages[side] != "" && t.broken == nil {
			programs[side], err = j.buildWithoutTests(ctx, side, t)
		}
		return err
	})
	return programs, err
}

func (j *job) dirOf(side int, t *target) string { return filepath.Join(j.sides[side].tree.Root, t.Dir) }

// buildWithoutTests builds what it can of the benchmarks of a package whose tests do not compile.
func (j *job) buildWithoutTests(ctx context.Context, side int, t *target) (gobench.Program, error) {
	dir := j.dirOf(side, t)
	trim := trimmer{tests: t.tests, goCommand: t.goCommand, prefix: doesNotBuild}
	trim.build = func(benchmarks []string, files map[string][]byte) (gobench.Program, error) {
		g := t.goCommand
		g.Sources = overlayOf(dir, files)
		return j.builder.Build(ctx, g, dir, benchmarks, nil)
	}
	program, err := trim.buildSome(ctx, t.benchmarks)
	if err != nil {
		return nil, err
	}
	if len(program.Benchmarks()) < len(t.benchmarks) || gobench.Refusal(program, t.benchmarks[0]) != "" {
		return program, t.goCommand.CheckCgo(ctx, dir)
	}
	j.note(fmt.Sprintf("the tests of %s do not compile in %s, so its benchmarks were built without them", t.ImportPath, j.sides[side].name))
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
