package golang

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/report"
)

const (
	onlyTestsChanged = "only benchmarks or test data changed, so the code is no slower"
	ownVersionsNote  = "the benchmark's own code changed, and base cannot run head's version, " +
		"so a difference need not come from the code that it measures"
	ownDataNote = "test data changed, and base cannot run with head's, so a difference need not come from the code"
)

// A difference has the files in which the two copies differ, by what they are for.
type difference struct {
	testCode, testData []string
	// rest is the code under test, and all that it may depend on.
	rest []string
}

// findDifference sorts the changed files. There are none in a job that has only one copy.
func (s *Subject) findDifference(pairs []packagePair) (d difference, err error) {
	base, head := s.Sides[job.Base], s.Sides[job.Head]
	if base == nil || base.Tree == head.Tree {
		return d, nil
	}
	changed := s.Changed
	if changed == nil {
		if changed, err = base.Tree.Changes(head.Tree); err != nil {
			return d, err
		}
	}
	var measured []string
	for _, pair := range pairs {
		measured = append(measured, cmp.Or(pair[job.Head], pair[job.Base]).Dir)
	}
	inBase, inHead := base.Tree.TestData(changed, measured), head.Tree.TestData(changed, measured)
	for _, file := range changed {
		// A file that the code uses on either side is a part of it.
		switch {
		case s.isGenerated(file):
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
func (s *Subject) isGenerated(file string) bool {
	_, changedBeforePrepare := slices.BinarySearch(s.ChangedSources(), file)
	if s.Prepare != "" && !changedBeforePrepare {
		return true
	}
	if !isTestCode(file) {
		return false
	}
	path := filepath.Join(s.Sides[job.Head].Tree.Root, file)
	header, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(header)
}

// showsOwnVersions reports a change to benchmarks or their data alone. With head's
// version of those, the sides would be equal. So each runs its own, which shows
// what the edit does, and a slowdown does not gate. A search for a commit has no use for that.
func (s *Subject) showsOwnVersions() bool {
	d := s.difference
	testsChanged := len(d.testCode) > 0 || len(d.testData) > 0
	return testsChanged && len(d.rest) == 0 && s.BuiltAlike() && s.Steer == nil
}

// editions says of a package's top-level benchmarks how their versions on the two sides relate.
func (s *Subject) editions(b packageBuild) map[string]gosuite.Description {
	editions := map[string]gosuite.Description{}
	for _, t := range b.present() {
		for _, name := range t.benchmarks {
			editions[name] = gosuite.Description{Loops: t.tests.Loops(name)}
		}
	}
	base, head := b.base(), b.head()
	if base == nil || head == nil {
		return editions
	}
	for _, name := range head.benchmarks {
		e := editions[name]
		e.Origin = base.origins[name]
		edited := base.tests.Digest(name) != head.tests.Digest(name)
		e.SameSizes = len(s.Versus) == 0 && (!edited || gosrc.SameNumbers(base.tests, head.tests, name))
		switch {
		case len(s.Versus) > 0 || s.showsOwnVersions():
			// The two versions differ on purpose.
		case edited:
			e.HeadsVersion, e.Note = true, report.Confounded.Notef(ownVersionsNote)
		case len(s.difference.testData) > 0:
			e.HeadsVersion, e.Note = true, report.Confounded.Notef(ownDataNote)
		}
		editions[name] = e
	}
	return editions
}
