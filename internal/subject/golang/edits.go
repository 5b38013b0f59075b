package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

const (
	onlyTestsChanged = "only benchmarks or test data changed, so the code is no slower"
	ownVersionsNote  = "the benchmark's own code changed, and base cannot run head's version, so a difference need not come from the code that it measures"
)

// A difference has the files in which the two copies differ, by what they are for.
type difference struct {
	testCode, testData []string
	// rest is the code under test, and all that it may depend on.
	rest []string
}

// findDifference is empty for a job that has only one copy.
func (j *Subject) findDifference(pairs [][2]*workspace.Package) (d difference, err error) {
	base, head := j.Sides[engine.Base], j.Sides[engine.Head]
	if base == nil || base.Tree == head.Tree {
		return d, nil
	}
	changed := j.Changed
	if changed == nil {
		if changed, err = base.Tree.Changes(head.Tree); err != nil {
			return d, err
		}
	}
	var measured []string
	for _, pair := range pairs {
		measured = append(measured, cmp.Or(pair[engine.Head], pair[engine.Base]).Dir)
	}
	inBase, inHead := base.Tree.TestData(changed, measured), head.Tree.TestData(changed, measured)
	for _, file := range changed {
		// A file that the code uses on either side is a part of it.
		switch {
		case j.isGenerated(file):
			d.rest = append(d.rest, file)
		case (inBase[file] || !base.Tree.Has(file)) && (inHead[file] || !head.Tree.Has(file)):
			d.testData = append(d.testData, file)
		case isTestCode(file):
			d.testCode = append(d.testCode, file)
		default:
			d.rest = append(d.rest, file)
		}
	}
	return d, nil
}

// isGenerated reports a changed file that may be the output of the code under test, wherever it lies.
func (j *Subject) isGenerated(file string) bool {
	if _, wasSource := slices.BinarySearch(j.ChangedSources(), file); j.Prepare != "" && !wasSource {
		return true
	}
	if !isTestCode(file) {
		return false
	}
	path := filepath.Join(j.Sides[engine.Head].Tree.Root, file)
	header, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(header)
}

// showsOwnVersions reports a change to benchmarks or their data alone. With head's
// version of those, the sides would be equal. So each runs its own, which shows
// what the edit does, and a slowdown does not gate. A search for a commit has no use for that.
func (j *Subject) showsOwnVersions() bool {
	d := j.difference
	return len(d.testCode)+len(d.testData) > 0 && len(d.rest) == 0 && j.BuiltAlike() && j.Steer == nil
}

// editions says of a package's top-level benchmarks how their versions on the two sides relate.
func (j *Subject) editions(base, head *target) map[string]gosuite.Description {
	editions := map[string]gosuite.Description{}
	for _, t := range slices.DeleteFunc([]*target{base, head}, func(t *target) bool { return t == nil }) {
		for _, name := range t.benchmarks {
			editions[name] = gosuite.Description{Loops: t.tests.Loops(name)}
		}
	}
	if base == nil || head == nil {
		return editions
	}
	for _, name := range head.benchmarks {
		e := editions[name]
		e.Origin = base.origins[name]
		edited := base.tests.Digest(name) != head.tests.Digest(name)
		e.SameSizes = len(j.Versus) == 0 && (!edited || gosrc.SameNumbers(base.tests, head.tests, name))
		switch {
		case len(j.Versus) > 0 || j.showsOwnVersions():
			// The two versions differ on purpose.
		case edited:
			e.HeadsVersion, e.Note = true, ownVersionsNote
		case len(j.difference.testData) > 0:
			e.HeadsVersion, e.Note = true, "test data changed, and base cannot run with head's, so a difference need not come from the code"
		}
		editions[name] = e
	}
	return editions
}
