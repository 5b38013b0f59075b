package job

// This file lets one job measure every kind of benchmark that a repository turns out to have.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// Findable are the options of a subject that can see whether a repository has benchmarks for it.
type Findable interface {
	SubjectOptions
	Search() Search
	// Presence looks at the sides' copies before they are prepared. It runs nothing.
	Presence(*Job) Presence
}

// A Search is what a subject looks for.
type Search struct {
	// Harness is as for --harness. LooksFor ends the sentence "tare looked for".
	Harness, LooksFor string
}

// Presence says whether a repository has a subject's benchmarks.
type Presence int

// The answers.
const (
	Absent Presence = iota
	// Possible has its language but no benchmark, unless preparing makes one. It counts only if no subject is Present.
	Possible
	Present
)

// Found are the options of a job that measures whichever of some subjects it finds.
type Found struct {
	Subjects []Findable
	// Named says that the user has chosen them, so that each must be there.
	Named bool
}

// A found is several subjects as one.
type found struct {
	Found
	job      *Job
	subjects []Subject
	// active are those that have been asked for their suites.
	active []Subject
}

// New implements SubjectOptions.
func (f Found) New(j *Job) (Subject, error) {
	all := &found{Found: f, job: j}
	for _, options := range f.Subjects {
		subject, err := options.New(j)
		if err != nil {
			all.Close()
			return nil, err
		}
		all.subjects = append(all.subjects, subject)
	}
	j.Scope.Partial = j.Scope.Partial || f.Named
	return all, nil
}

// Only implements SubjectOptions.
func (f Found) Only(c compare.Case, anyGroup bool) (SubjectOptions, string) {
	owns := func(s Findable) bool { return s.Search().Harness == c.Params[report.HarnessParam] }
	// The first subject's cases may go without the parameter.
	return f.Subjects[max(0, slices.IndexFunc(f.Subjects, owns))].Only(c, anyGroup)
}

func (f *found) Suites(ctx context.Context) (all []engine.Suite, err error) {
	j := f.job
	if err := j.OpenRepository(ctx); err != nil {
		return nil, err
	}
	if err := j.Snapshot(ctx); err != nil {
		return nil, err
	}
	presence, err := f.choose()
	if err != nil {
		return nil, err
	}
	var nothing error
	for _, subject := range f.active {
		suites, err := subject.Suites(ctx)
		if errors.Is(err, ErrNothingMeasured) {
			nothing = cmp.Or(nothing, err)
		} else if err != nil {
			return nil, err
		}
		all = append(all, suites...)
	}
	f.nameSelection()
	switch {
	case nothing == nil || len(all) > 0 || len(j.Unaffected) > 0:
		return all, nil
	case presence == Possible:
		return nil, fmt.Errorf("%w\n%s", nothing, lookedFor(f.Subjects))
	}
	return nil, nothing
}

// choose sets active, and returns the presence of those.
func (f *found) choose() (Presence, error) {
	presences := make([]Presence, len(f.Subjects))
	for i, options := range f.Subjects {
		presences[i] = options.Presence(f.job)
		if f.Named && presences[i] == Absent {
			return Absent, f.job.NothingToMeasure(fmt.Sprintf("--harness %s finds no benchmarks. %s",
				options.Search().Harness, lookedFor(f.Subjects[i:i+1])))
		}
	}
	best := slices.Max(presences)
	if best == Absent {
		return Absent, f.job.NothingToMeasure("no benchmarks were found. " + lookedFor(f.Subjects))
	}
	for i, subject := range f.subjects {
		if f.Named || presences[i] == best {
			f.active = append(f.active, subject)
		}
	}
	return best, nil
}

func lookedFor(subjects []Findable) string {
	text := "tare looked in this folder, and below it, for:"
	for _, s := range subjects {
		text += "\n  - " + s.Search().LooksFor
	}
	return text + "\nFor any other harness or program, see --cmd, and for JMH, --jar"
}

// nameSelection keeps a run of some harnesses from taking the others' benchmarks for removed.
func (f *found) nameSelection() {
	j := f.job
	if !j.Alone() || !f.Named {
		return
	}
	head := &j.Sides[Head].Context
	for _, s := range f.Subjects {
		head.Selection = strings.TrimSpace(head.Selection + " --harness " + s.Search().Harness)
	}
}

func (f *found) Finish(ctx context.Context, outcome *engine.Outcome) {
	for _, subject := range f.active {
		subject.Finish(ctx, outcome)
	}
}

func (f *found) Close() {
	for _, subject := range f.subjects {
		subject.Close()
	}
}
