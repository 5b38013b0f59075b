package golang

import (
	"bytes"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

// A borrower builds base's code with head's test files and test data, for the
// benchmarks that the change adds or edits.
type borrower struct {
	*Subject
	base, head *target
	variant    job.Build
}

// build returns nil if head's tests and their data are the same as base's.
func (b *borrower) build(ctx context.Context) (gobench.Program, error) {
	tests, err := b.testsForBase()
	if err != nil {
		return nil, err
	}
	if len(b.difference.testData) == 0 && maps.EqualFunc(b.base.tests.Files(), tests.Files(), bytes.Equal) {
		return nil, nil // the new sub-benchmarks come from the code
	}
	// All packages are built in one copy of the code.
	b.blending.Lock()
	defer b.blending.Unlock()
	if err := b.prepareBlend(tests); err != nil {
		return nil, err
	}
	g, err := b.goCommand(ctx, b.Sides[job.Base], b.blend, b.base.Module, b.variant)
	if err != nil {
		return nil, err
	}
	t := trimmer{tests: tests, goCommand: g}
	t.build = func(benchmarks []string, files map[string][]byte) (gobench.Program, error) {
		if err := b.blend.SetTests(b.base.Dir, files); err != nil {
			return nil, err
		}
		program, err := b.builder.Build(ctx, g, filepath.Join(b.blend.Root, b.base.Dir), benchmarks, nil)
		return program, gotool.BlameOwnHeader(err, b.changesFileNamed)
	}
	program, err := t.build(b.head.benchmarks, tests.Files())
	if compileMessage(err) == "" {
		return program, err
	}
	// Head's tests use something new. Its benchmarks may not, or not all of them.
	return t.buildSome(ctx, b.head.benchmarks)
}

// testsForBase returns head's tests, with the names that base has for the package and for what they measure.
func (b *borrower) testsForBase() (*gosrc.Tests, error) {
	// Generated test files are the output of the code under test.
	generated := b.base.tests.Files()
	maps.DeleteFunc(generated, func(name string, _ []byte) bool {
		return !slices.Contains(b.difference.rest, path.Join(b.base.Dir, name))
	})
	tests := b.head.tests.Rebased(b.head.Dir, b.base.Dir).With(generated)
	if b.base.packageName != "" && b.head.packageName != "" {
		tests = tests.Moved(b.head.place(), b.base.place())
	}
	var own, changed [2]gosrc.Code
	err := job.OnBothSides(func(side int) (err error) {
		dir := []*target{b.base, b.head}[side].Dir
		if own[side], err = b.readCode(side, b.Sides[side].Tree.FilesIn(dir)); err != nil {
			return err
		}
		changed[side], err = b.readCode(side, b.difference.rest)
		return err
	})
	oldNames := map[string]string{}
	for _, name := range b.head.benchmarks {
		before := b.base.tests.Likeness(name, own[job.Base], changed[job.Base])
		after := b.head.tests.Likeness(name, own[job.Head], changed[job.Head])
		maps.Copy(oldNames, gosrc.OldNames(before, after))
	}
	return tests.Renamed(oldNames), err
}

func (t *target) place() gosrc.Place {
	return gosrc.Place{ImportPath: t.ImportPath, Name: t.packageName}
}

// prepareBlend gives the copy of base the data that head's tests of the package may read.
func (b *borrower) prepareBlend(tests *gosrc.Tests) (err error) {
	base, head := b.Sides[job.Base].Tree, b.Sides[job.Head].Tree
	if b.blend == nil {
		if b.blend, err = b.Space.Blend(base); err != nil {
			return err
		}
		if err := b.blend.Adopt(head, b.difference.testData); err != nil {
			return err
		}
	}
	if b.base.Dir != b.head.Dir {
		if err := b.blend.AdoptPackageData(b.base.Dir, head, b.head.Dir); err != nil {
			return err
		}
	}
	return b.blend.Adopt(head, b.newInputs(tests))
}

// newInputs picks the new files outside the folders of test data that the tests name, or whose
// new folder they name. Any other new file may be what makes head slower, and base must not get it.
func (b *borrower) newInputs(tests *gosrc.Tests) []string {
	base := b.Sides[job.Base].Tree
	source := bytes.Join(slices.Collect(maps.Values(tests.Files())), nil)
	named := func(file string) bool {
		for ; !base.Has(file); file = path.Dir(file) {
			if bytes.Contains(source, []byte(path.Base(file))) {
				return true
			}
		}
		return false
	}
	return filter(b.difference.rest, func(file string) bool { return path.Ext(file) != ".go" && named(file) })
}
