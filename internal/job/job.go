// Package job holds what all of tare's jobs have in common, whatever they measure:
// the two sides and their copies, shards, baselines, notes and the conclusion.
//
// A job stands between a subject and the engine. It asks the Subject for its
// suites, has the engine measure them, and has package compare judge the samples.
// It knows no subject by name: package tare picks one.
package job

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/job/costs"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// A Job is one run of ab, run, explain, cover or plan. Its subject reads its
// fields, and tells it what it finds.
type Job struct {
	Settings
	// Scope is set by the subject when that is made.
	Scope   Scope
	Started time.Time
	Blanker *secret.Blanker

	// PrepareEnv, if a subject has set it, returns further variables for a side's prepare command.
	PrepareEnv func(*Side) ([]string, error)

	// Repo and Space are nil in a job that needs no repository.
	Repo  *git.Repo
	Space *workspace.Workspace
	// Sides has no base in a job that measures head by itself.
	Sides [2]*Side
	// Changed has the files in which the prepared sides differ, if those are to decide what is measured.
	Changed []string
	// Remembered has what the benchmarks took in earlier runs.
	Remembered costs.Table
	// Unaffected has the cases that the subject will not measure, since the change cannot reach them.
	Unaffected []report.Case

	// changedSources has the files in which the sides differed before they were prepared.
	changedSources []string
	reach          map[reachKey]string
	share          share
	// remembersTree says that the job is to leave its working tree for a later --last.
	remembersTree bool
	// seedRuns counts the runs in a row that have had the seed. It is 0 if the user has chosen that.
	seedRuns int
	// prepared says that PrepareSides has been called.
	prepared bool
	// lapsed are the acceptances of earlier changes that the settings still have.
	lapsed []compare.Acceptance

	// mu guards what follows, which the engine's lanes add to.
	mu    sync.Mutex
	notes report.Notes
	// loosened says how the change itself weakens the gate.
	loosened []string
	faults   []error
}

// New returns a job that measures two sides. The caller must close it.
func New(settings Settings) *Job {
	j := NewAlone(settings)
	j.Sides[Base] = &Side{Version: j.Base, Name: "base"}
	return j
}

// NewAlone returns a job that has only head. The caller must close it.
func NewAlone(settings Settings) *Job {
	j := &Job{Settings: settings.WithDefaults(), Started: time.Now(), reach: map[reachKey]string{}}
	j.Sides[Head] = &Side{Version: j.Head, Name: "head"}
	if settings.Seed == 0 {
		j.seedRuns = 1
	}
	j.Blanker = j.NewBlanker()
	j.Progress = blankProgress(j.Blanker, j.Progress)
	return j
}

// Alone reports whether the job has only head.
func (j *Job) Alone() bool { return j.Sides[Base] == nil }

// OpenRepository sets Repo and Space. A job that has only head can do with a project that is not in git.
func (j *Job) OpenRepository(ctx context.Context) (err error) {
	j.Progress(Progress{Stage: Preparing})
	if j.Space != nil {
		return nil // another of the job's subjects came first
	}
	find := git.Open
	if j.Alone() {
		find = git.OpenProject
	}
	if j.Repo, err = find(ctx, j.Dir); err != nil {
		return err
	}
	if j.Remember {
		j.Remembered = costs.Load(j.Repo.Root)
	}
	if j.Space, err = workspace.Open(j.Repo, j.CacheDir); err != nil {
		return err
	}
	j.Space.Remembers = j.remembersTree
	return nil
}

// Close gives up the copies of the code.
func (j *Job) Close() {
	if j.Space != nil {
		j.Space.Close()
	}
}

// Note adds to what the result says beside its figures.
func (j *Job) Note(kind report.NoteKind, format string, args ...any) {
	j.AddNote(kind.Notef(format, args...))
}

// AddNote keeps a note once, with its secrets blanked.
func (j *Job) AddNote(note report.Note) {
	note.Text = j.Blanker.Text(note.Text)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notes.Add(note)
}

// Notes returns the notes so far.
func (j *Job) Notes() report.Notes {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.notes)
}

// Fault records that some benchmarks could not be compared, for no fault of the change. The job then cannot pass.
func (j *Job) Fault(fault error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.ContainsFunc(j.faults, func(known error) bool { return known.Error() == fault.Error() }) {
		j.faults = append(j.faults, fault)
	}
}

// Faults returns those that have been recorded.
func (j *Job) Faults() []error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.faults)
}

// Shorten makes the paths in a message lead to the user's files, and not to copies that will be gone.
func (j *Job) Shorten(message string) string {
	if j.Space == nil {
		return message
	}
	return j.Space.Shorten(message)
}

// appendNew appends the items that the list lacks.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Seconds is how long the job has taken so far.
func (j *Job) Seconds() float64 { return time.Since(j.Started).Round(time.Millisecond).Seconds() }
