// Package jvm is the subject for JMH benchmarks in JARs. It finds them, leaves out those that the
// change cannot reach, and has package forks run the rest.
package jvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/forks"
	"github.com/tare-bench/tare/internal/subject/jvm/jarchange"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// jarBudget is longer than the default for Go, since a verdict takes at least sixteen JVMs.
const jarBudget = 10 * time.Minute

// A jarSide is a side's private copy of its JAR, and the benchmarks that are selected in it.
type jarSide struct {
	*forks.Copy
	benchmarks []jmh.Benchmark
}

// Options are the subject's own, as package tare's describe them.
type Options struct {
	// Jars has base's and head's.
	Jars [2]string
	JMH  []string
	Java string
}

// A Subject is the JMH benchmarks of one job.
type Subject struct {
	*job.Job
	Options
	scratch *scratch.Dir
	jars    [2]jarSide
	cases   []forks.Case
	forks   forks.Options
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	if o.Jars[job.Base] == "" || o.Jars[job.Head] == "" {
		return nil, errors.New("two JARs are needed, --base-jar and --jar; is a variable unset?")
	}
	if j.Base.Revision != "" || j.Head.Revision != "" {
		return nil, errors.New("JARs cannot be combined with revisions, commands, --vs, --base-go or --head-go")
	}
	j.Budget = cmp.Or(j.Budget, jarBudget)
	j.Timeout = cmp.Or(j.Timeout, max(j.Budget, job.DefaultTimeout))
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
func (j *Subject) Suites(ctx context.Context) ([]engine.Suite, error) {
	flags, err := forks.ParseFlags(j.JMH)
	if err != nil {
		return nil, err
	} else if flags.Has("f", "wf") {
		j.Note("-f and -wf of --jmh have no effect: a round is one fork of each side, and rounds go on until there is a verdict")
	}
	j.Progress(job.Progress{Stage: job.Preparing})
	workspace.Sweep(j.CacheDir)
	if j.scratch, err = scratch.New("", "tare-jars"); err != nil {
		return nil, err
	}
	j.forks = forks.Options{Flags: flags, Timeout: j.Timeout, SawJVM: j.recordJVM, Warn: func(text string) {
		j.Note(text)
		j.Progress(job.Progress{Warning: text})
	}}
	jars := &j.jars
	for i, s := range j.Sides {
		if jars[i], j.forks.Sides[i], err = j.setUpJar(s, j.Jars[i], filepath.Join(j.scratch.Path, s.Name)); err != nil {
			return nil, err
		}
	}
	j.cases, err = j.chooseCases(ctx, j.jars)
	if err != nil {
		return nil, jars[engine.Head].Explain(jars[engine.Base].Explain(err))
	}
	return nil, nil
}

// Measure runs the forks' own scheduler.
func (j *Subject) Measure(ctx context.Context) (engine.Outcome, error) {
	j.forks.Options = j.PairedOptions()
	return forks.Run(ctx, j.cases, j.forks)
}

// Finish implements job.Subject.
func (j *Subject) Finish(_ context.Context, outcome *engine.Outcome) {
	for side, cases := range outcome.Cases {
		for i := range cases {
			cases[i].Message = j.jars[side].Shorten(cases[i].Message)
		}
	}
	j.noteVersions()
}

// Close implements job.Subject.
func (j *Subject) Close() {
	if j.scratch != nil {
		j.scratch.Remove()
	}
}

func (j *Subject) setUpJar(s *job.Side, path, dir string) (jar jarSide, place forks.Side, err error) {
	if jar.Copy, err = forks.CopyJar(path, dir); err != nil {
		return jar, place, fmt.Errorf("%s's JAR: %w", s.Name, err)
	}
	if jar.benchmarks, err = j.findInJar(jar.Path); err != nil {
		return jar, place, fmt.Errorf("%s's JAR: %w", s.Name, jar.Explain(err))
	}
	provenance := map[string]string{"jar": path, "jar_sha256": jar.SHA256}
	if jar.JMH != "" {
		provenance["harness_version"] = jar.JMH
	}
	if len(j.JMH) > 0 {
		provenance["jmh_flags"] = j.Blanker.Text(fmt.Sprintf("%q", j.JMH))
	}
	j.Describe(s, path, provenance)
	j.Scope.Facts = append(j.Scope.Facts, fmt.Sprintln(jar.SHA256, jar.Libraries, provenance["jmh_flags"]))
	place = forks.Side{ClassPath: jar.ClassPath, Dir: j.Dir, Env: append(j.Environment(s, job.Build{}), "TARE_SIDE="+s.Name)}
	place.Java, err = j.findJava(s)
	return jar, place, err
}

// findJava lets a side's own JAVA_HOME come first, so that two JVMs can be compared.
func (j *Subject) findJava(s *job.Side) (string, error) {
	java := j.java()
	home := gotool.Getenv(s.Build.Env, "JAVA_HOME")
	if home == "" && j.Java == "" {
		home = gotool.Getenv(j.Build.Env, "JAVA_HOME")
	}
	if home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	path, err := exec.LookPath(java)
	if err != nil {
		return "", fmt.Errorf("%s's java command: %w; install a JDK, or name one with --java", s.Name, err)
	}
	return filepath.Abs(path)
}

func (j *Subject) recordJVM(side int, version string) {
	j.Sides[side].Context.Provenance["toolchain"] = version
}

func (j *Subject) noteVersions() {
	for _, v := range [][2]string{{"toolchain", "the JVM"}, {"harness_version", "JMH"}} {
		before, after := j.Sides[engine.Base].Context.Provenance[v[0]], j.Sides[engine.Head].Context.Provenance[v[0]]
		if before != after && before != "" && after != "" {
			j.Note(fmt.Sprintf("%s changed from %s to %s, so a difference need not come from the code", v[1], before, after))
		}
	}
}

// chooseCases returns this shard's cases that the change can reach, in the order of a plan.
func (j *Subject) chooseCases(ctx context.Context, jars [2]jarSide) ([]forks.Case, error) {
	var units []engine.Key
	pairs := map[engine.Key][2]*jmh.Benchmark{}
	for _, side := range []int{engine.Head, engine.Base} {
		for i, b := range jars[side].benchmarks {
			u := engine.Key{Group: b.Group, Name: b.Name}
			pair, known := pairs[u]
			if pair[side] = &jars[side].benchmarks[i]; !known {
				units = append(units, u)
			}
			pairs[u] = pair
		}
	}
	entries, err := j.planJars(ctx, jars)
	if err != nil {
		return nil, err
	} else if len(units) == 0 {
		return nil, j.NothingSelected()
	}
	// Places count up to 0, which is also that of what only base has.
	places, reasons, skipped := map[engine.Key]int{}, map[engine.Key]string{}, map[engine.Key]bool{}
	for i, e := range entries {
		u := engine.Key{Group: e.Group, Name: e.Name}
		places[u], reasons[u], skipped[u] = i-len(entries), e.Reason, !e.Affected
	}
	slices.SortStableFunc(units, func(a, b engine.Key) int { return places[a] - places[b] })
	var cases []forks.Case
	var measured []engine.Key
	for _, u := range units {
		for _, c := range forks.Cases(pairs[u]) {
			// Here a variant is a parameter like any other.
			j.SetReach(u, c.Params["variant"], reasons[u])
			if c.Method = string(j.Rules.For(u.Group).Of(u.Name).Method); !skipped[u] || !c.Paired() {
				cases, measured = append(cases, c), append(measured, u)
				continue
			}
			k := report.Case{Identity: c.Identity, Status: report.Unaffected}
			j.Unaffected = append(j.Unaffected, k)
		}
	}
	own := j.Deal(measured)
	return slices.DeleteFunc(cases, func(c forks.Case) bool { return !own[engine.Key{Group: c.Group, Name: c.Name}] }), nil
}

// planJars returns no entries if the JARs' code cannot tell what to measure.
func (j *Subject) planJars(ctx context.Context, jars [2]jarSide) ([]plan.Entry, error) {
	base, head := jars[engine.Base], jars[engine.Head]
	switch {
	case j.All || !j.BuiltAlike() || len(head.benchmarks) == 0:
		return nil, nil
	case !slices.Equal(base.Libraries, head.Libraries):
		j.Note("the libraries in the JARs' Class-Path differ, so all benchmarks are measured")
		return nil, nil
	case base.SHA256 == head.SHA256:
		return nil, fmt.Errorf("%w: %s and %s have the same bytes. Pass --all to measure them anyway", job.ErrIdentical, j.Jars[job.Base], j.Jars[job.Head])
	}
	j.Progress(job.Progress{Stage: job.Analysing})
	var opened [2]*classfile.Jar
	for i, jar := range jars {
		var err error
		if opened[i], err = classfile.Open(jar.Path); err != nil {
			return nil, err
		}
		defer opened[i].Close()
	}
	coverage, change, err := jarchange.Analyse(ctx, opened[engine.Base], opened[engine.Head], base.benchmarks, head.benchmarks)
	if err != nil {
		return nil, err
	}
	p, err := plan.Order(coverage, plan.Options{Change: change})
	if err != nil {
		return nil, err
	}
	return p.Benchmarks, nil
}
