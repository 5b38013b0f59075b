package harness

// This file is for a change that edits benchmarks along with the code. As for Go, base then runs head's
// version of them if it can. So an edit neither fakes a slowdown nor hides one, and a new benchmark is compared.

import (
	"context"
	"regexp"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/report"
)

// forBenchmarksOnly matches the path of a file that is unlikely to hold any of the code under test.
var forBenchmarksOnly = regexp.MustCompile(`(?i)bench|(^|[/_.-])(tests?|perf)[/_.-]`)

// editedFiles are those of a suite's in head that base has in another version, or not at all.
func (s *Subject) editedFiles(p *pair) []string {
	unedited := func(file string) bool { return !s.sites[job.Head].Differs(file) }
	return slices.DeleteFunc(slices.Clone(p.programs[job.Head].Files), unedited)
}

// mayLend reports whether base should try head's version of a suite.
func (s *Subject) mayLend(p *pair) bool {
	base, head := p.programs[job.Base], p.programs[job.Head]
	if !head.works() || base.isBroken() || p.unfit() != "" {
		return false
	}
	edited := s.editedFiles(p)
	if len(edited) == 0 || slices.ContainsFunc(edited, func(file string) bool { return !forBenchmarksOnly.MatchString(file) }) {
		return false
	}
	if base == nil {
		// Base's build would not know of a new executable.
		return head.Executable == ""
	}
	// Only base's own version can show a benchmark as removed.
	return !slices.ContainsFunc(base.benchmarks, func(b Benchmark) bool { return head.benchmark(b.Name) == nil })
}

// lendBenchmarks gives base head's version of each edited suite that it can run, and that the rest of the change reaches.
func (s *Subject) lendBenchmarks(ctx context.Context, pairs []*pair) error {
	isCode := func(file string) bool { return !job.IsProse(file) && !slices.Contains(s.files[job.Head], file) }
	if s.Alone() || !slices.ContainsFunc(s.ChangedSources(), isCode) {
		return nil
	}
	var edited, refused []*pair
	takeBack := map[*pair]func() error{}
	for _, p := range pairs {
		if !s.mayLend(p) {
			continue
		}
		var err error
		if takeBack[p], err = s.sites[job.Base].Tree.Lend(s.sites[job.Head].Tree, s.editedFiles(p)); err != nil {
			return err
		}
		edited = append(edited, p)
	}
	lent, err := s.buildBaseAgain(ctx, edited, job.Head)
	if err != nil {
		return err
	}
	// Two suites may have a file in common, of which the first has kept base's version.
	for _, p := range slices.Backward(edited) {
		serves, err := s.serves(ctx, p, lent[p])
		if err != nil {
			return err
		}
		if serves {
			p.programs[job.Base], p.lent = lent[p], true
			continue
		}
		if err := takeBack[p](); err != nil {
			return err
		}
		if p.programs[job.Head].Executable != "" {
			refused = append(refused, p)
		}
	}
	own, err := s.buildBaseAgain(ctx, refused, job.Base)
	for p, program := range own {
		p.programs[job.Base] = program
	}
	return err
}

// buildBaseAgain builds and lists some suites in base, of the files that they have on a side.
func (s *Subject) buildBaseAgain(ctx context.Context, pairs []*pair, side int) (map[*pair]*Program, error) {
	var files []string
	for _, p := range pairs {
		files = append(files, p.programs[side].Files...)
	}
	if len(files) == 0 {
		return nil, nil
	}
	built, err := s.Harness.Build(ctx, s.sites[job.Base], files)
	programs := map[*pair]*Program{}
	for _, p := range pairs {
		programs[p] = counterpart(built, p.programs[job.Head])
		if err == nil && programs[p].works() {
			err = s.list(ctx, job.Base, programs[p])
		}
	}
	return programs, err
}

// serves reports whether head's version of a suite, built in base, is the better one to compare with.
func (s *Subject) serves(ctx context.Context, p *pair, lent *Program) (bool, error) {
	if !lent.works() || lent.unfit != "" {
		return false, nil
	}
	if own := p.programs[job.Base]; own != nil {
		isLost := func(b Benchmark) bool {
			theirs := lent.benchmark(b.Name)
			return b.Failure == nil && (theirs == nil || theirs.Failure != nil)
		}
		if slices.ContainsFunc(own.benchmarks, isLost) {
			return false, nil
		}
	}
	if passed, err := s.dryRun(ctx, job.Base, lent); !passed {
		return false, err
	}
	// If the edit is all that reaches the suite, it is what there is to measure.
	unchanged, err := s.isUnchanged(ctx, &pair{programs: [2]*Program{job.Base: lent, job.Head: p.programs[job.Head]}})
	return !unchanged, err
}

// noteEdit says which version of an edited suite the sides have run.
func (s *suite) noteEdit(_ int, result *report.Case) {
	if !s.programs[job.Base].works() || !s.programs[job.Head].works() {
		return
	}
	switch edited := s.editedFiles(s.pair); {
	case s.lent:
		result.Notes.Addf(report.HowMeasured, "the change edits %s, and both sides ran head's version of that", edited[0])
	case len(edited) > 0:
		result.Notes.Addf(report.Confounded, "the change edits %s, and each side ran its own version of that", edited[0])
	}
}
