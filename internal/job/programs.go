package job

// This file has what the subjects share whose calls are whole runs.

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
)

// usualRunTimeout is about the longest run of which the largest budget holds a verdict.
const usualRunTimeout = 10 * time.Minute

// TimeoutOfRun bounds a run of a command or of a fork. Unless it is set, it is the budget.
func (s Settings) TimeoutOfRun() time.Duration {
	return cmp.Or(s.Timeout, max(DefaultTimeout, cmp.Or(s.Budget, usualRunTimeout)))
}

// NameSelection says, in a job that has only head, what it measures of the project: the flags, and --bench.
func (j *Job) NameSelection(flags ...string) {
	if j.Bench != "." {
		flags = append(flags, "--bench "+j.Bench)
	}
	head := &j.Sides[Head].Context
	head.Suite = filepath.Base(j.Repo.Root)
	head.Selection = strings.Join(flags, " ")
}

// TimeoutOfSuite bounds a call of all benchmarks of a suite, where Timeout is that of one.
func (s Settings) TimeoutOfSuite() time.Duration { return 10 * s.Timeout }
