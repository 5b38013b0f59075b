package jvm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/jvm/forks"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

// A sideJar is a side's private copy of its JAR, and the benchmarks that are selected in it.
type sideJar struct {
	forks.Copy
	benchmarks []jmh.Benchmark
}

// setUpSides takes the JARs as they are, or has the prepare command build them.
func (s *Subject) setUpSides(ctx context.Context) error {
	if s.Alone() || s.Prepare != "" {
		if err := s.OpenRepository(ctx); err != nil {
			return err
		}
	}
	if s.Prepare != "" {
		return s.buildJars(ctx)
	}
	for index, side := range s.Sides {
		if side == nil {
			continue
		}
		path := s.Jars[index]
		s.Describe(side, path, map[string]string{})
		env := append(s.Environment(side, job.Build{}), "TARE_SIDE="+side.Name)
		s.jvm.Sides[index] = forks.Side{Dir: s.Dir, Env: env}
		if err := s.takeJar(index, path); err != nil {
			return err
		}
		s.Scope.Facts = append(s.Scope.Facts, s.jars[index].SHA256, s.jars[index].Libraries)
	}
	return nil
}

// buildJars takes a side that does not build as one in which all of the other's benchmarks fail.
func (s *Subject) buildJars(ctx context.Context) error {
	if !filepath.IsLocal(s.Jars[job.Head]) {
		return fmt.Errorf("--jar %s must lead from the repository's root to what --prepare builds in each side's copy",
			s.Jars[job.Head])
	}
	if err := s.Snapshot(ctx); err != nil {
		return err
	}
	var broken [2]error
	for index, side := range s.Sides {
		if side == nil {
			continue
		}
		err := s.buildJar(ctx, index)
		_, failed := errors.AsType[*workspace.PrepareError](err)
		if ctx.Err() == nil && (failed || errors.Is(err, fs.ErrNotExist)) {
			broken[index] = err
			s.jvm.Sides[index].Broken = s.Shorten(err.Error())
		} else if err != nil {
			return err
		}
	}
	switch {
	case broken[job.Head] != nil && (s.Alone() || broken[job.Base] != nil):
		return broken[job.Head]
	case broken[job.Head] != nil:
		s.jars[job.Head].benchmarks = s.jars[job.Base].benchmarks
	case broken[job.Base] != nil:
		s.jars[job.Base].benchmarks = s.jars[job.Head].benchmarks
		// To pass all benchmarks as added would leave them unchecked.
		s.Fault(fmt.Errorf("%w, since base has no JAR: %s", job.ErrNothingMeasured, s.jvm.Sides[job.Base].Broken))
	}
	return nil
}

func (s *Subject) buildJar(ctx context.Context, index int) (err error) {
	side := s.Sides[index]
	s.Progress(job.Progress{Stage: job.Building, Done: index, Total: len(s.Sides), Current: side.Name})
	if index == job.Base {
		// Without a build there is no JAR, so base cannot go unprepared.
		err = s.PrepareBase(ctx, func() bool { return false })
	} else {
		err = s.PrepareSide(ctx, side)
	}
	if err != nil {
		return err
	}
	s.jvm.Sides[index] = forks.Side{Dir: side.Tree.Root, Env: side.Tree.Environment(s.Environment(side, job.Build{}))}
	return s.takeJar(index, filepath.Join(side.Tree.Root, s.Jars[job.Head]))
}

// takeJar copies a side's JAR, finds its benchmarks, and describes it.
func (s *Subject) takeJar(index int, path string) error {
	side, jar := s.Sides[index], &s.jars[index]
	err := jar.Make(path, filepath.Join(s.scratch.Path, side.Name))
	if err == nil {
		jar.benchmarks, err = s.findInJar(jar.Path)
	}
	if err != nil {
		return fmt.Errorf("%s's JAR: %w", side.Name, jar.Explain(err))
	}
	provenance := &side.Context.Provenance
	provenance.Set("jar", s.Shorten(path))
	provenance.Set("jar_sha256", jar.SHA256)
	provenance.Set(report.HarnessVersionKey, jar.JMH)
	if len(s.JMH) > 0 {
		provenance.Set("jmh_flags", s.Blanker.Text(fmt.Sprintf("%q", s.JMH)))
	}
	s.Scope.Facts = append(s.Scope.Facts, provenance.Get("jmh_flags"))
	if s.Alone() {
		s.NameSelection("--jar "+s.Jars[job.Head], provenance.Get("jmh_flags"))
	}
	s.jvm.Sides[index].ClassPath = jar.ClassPath
	s.jvm.Sides[index].Java, err = s.findJava(side)
	return err
}

// findJava lets a side's own JAVA_HOME come first, so that two JVMs can be compared.
func (s *Subject) findJava(side *job.Side) (string, error) {
	java := s.java()
	home := proc.Getenv(side.Build.Env, "JAVA_HOME")
	if home == "" && s.Java == "" {
		home = proc.Getenv(s.Build.Env, "JAVA_HOME")
	}
	if home != "" {
		java = filepath.Join(home, "bin", "java")
	}
	path, err := exec.LookPath(java)
	if err != nil {
		return "", fmt.Errorf("%s's java command: %w; install a JDK, or name one with --java", side.Name, err)
	}
	return filepath.Abs(path)
}
