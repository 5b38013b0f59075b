package jvm

import (
	"context"
	"errors"
	"regexp"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/forks"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// Options are the subject's own, as package tare's describe them.
type Options struct {
	// Jars has base's and head's. With a prepare command it has only head's:
	// the path, from the repository's root, at which that builds the JAR in each side's copy.
	Jars [2]string
	JMH  []string
	Java string
}

// A Subject is the JMH benchmarks of one job.
type Subject struct {
	*job.Job
	Options
	scratch *scratch.Dir
	jars    [2]sideJar
	jvm     forks.JVM
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	builds, twoJars := j.Prepare != "", o.Jars[job.Base] != ""
	hasRevision := j.NamesVersions()
	switch {
	case twoJars && hasRevision:
		return nil, errors.New("two JARs cannot be combined with revisions")
	case twoJars && (builds || len(j.Share) > 0):
		return nil, errors.New("--prepare and --share are for revisions, and cannot be combined with two JARs")
	case !builds && hasRevision:
		return nil, errors.New("the JAR of a revision has to be built, as by --prepare 'mvn package'")
	case o.Jars[job.Head] == "" || !twoJars && !builds && !j.Alone():
		return nil, errors.New("two JARs are needed, --base-jar and --jar, or a --prepare that builds --jar; " +
			"is a variable unset?")
	}
	j.Timeout = j.TimeoutOfRun()
	return &Subject{Job: j, Options: o}, nil
}

// Only implements job.SubjectOptions.
func (o Options) Only(c compare.Case, anyGroup bool) (job.SubjectOptions, string) {
	if anyGroup {
		return o, "^" + regexp.QuoteMeta(c.Name) + "$"
	}
	return o, "^" + regexp.QuoteMeta(c.Group+"."+c.Name) + "$"
}

// Suites implements job.Subject.
func (s *Subject) Suites(ctx context.Context) (suites []engine.Suite, err error) {
	flags, err := forks.ParseFlags(s.JMH)
	if err != nil {
		return nil, err
	}
	if flags.Has("f", "wf") {
		s.Note(report.NoEffect, "-f and -wf of --jmh have no effect: a round is one fork of each side, "+
			"and rounds go on until there is a verdict")
	}
	s.Progress(job.Progress{Stage: job.Preparing})
	workspace.Sweep(s.CacheDir)
	if s.scratch, err = scratch.New("", "tare-jars"); err != nil {
		return nil, err
	}
	s.jvm = forks.JVM{Flags: flags, Timeout: s.Timeout, TempDir: s.scratch.Path}
	if err := s.setUpSides(ctx); err != nil {
		return nil, err
	}
	cases, err := s.chooseCases(ctx)
	for _, c := range cases {
		suites = append(suites, s.jvm.Program(c))
	}
	return suites, s.jars[job.Head].Explain(s.jars[job.Base].Explain(err))
}

// Finish implements job.Subject.
func (s *Subject) Finish(_ context.Context, outcome *engine.Outcome) {
	for index, cases := range outcome.Cases {
		for i := range cases {
			cases[i].Message = s.jars[index].Shorten(cases[i].Message)
		}
		if version := s.jvm.Sides[index].Version; version != "" {
			s.Sides[index].Context.Provenance.Set(report.ToolchainKey, version)
		}
	}
	s.noteChange("the JVM", s.jvm.Sides[job.Base].Version, s.jvm.Sides[job.Head].Version)
	s.noteChange("JMH", s.jars[job.Base].JMH, s.jars[job.Head].JMH)
}

func (s *Subject) noteChange(what, before, after string) {
	if before != after && before != "" && after != "" {
		s.Note(report.Confounded, "%s changed from %s to %s, so a difference need not come from the code",
			what, before, after)
	}
}

// Close implements job.Subject.
func (s *Subject) Close() {
	if s.scratch != nil {
		s.scratch.Remove()
	}
}
