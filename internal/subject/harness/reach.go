package harness

// This file watches which files a suite uses. That proves that each side runs
// its own code, and shows whether the change can reach the suite at all.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// changesOnlyProse reports a change that no suite needs to be built for.
func (s *Subject) changesOnlyProse() bool {
	mayMatter := func(file string) bool {
		return !strings.HasPrefix(file, ".github/") && (!job.IsProse(file) || s.mayBeInput(file))
	}
	return len(s.Changed) > 0 && !slices.ContainsFunc(s.Changed, mayMatter)
}

var dataFolder = regexp.MustCompile(`(?i)bench|test|fixture|data|sample|corpus|spec`)

// mayBeInput reports prose that a benchmark may work on, as a Markdown parser's does.
func (s *Subject) mayBeInput(prose string) bool {
	namesItsKind := func(file string) bool {
		return bytes.Contains(s.sites[job.Head].Tree.Read(file), []byte(path.Ext(prose)))
	}
	return dataFolder.MatchString(path.Dir(prose)) || slices.ContainsFunc(s.files[job.Head], namesItsKind)
}

// leaveOutFiles is leaveOut for suites that have not been built, and so are known only by their files.
func (s *Subject) leaveOutFiles() {
	for _, file := range s.files[job.Head] {
		s.leaveOut(path.Dir(file), path.Base(file))
	}
}

// list finds a program's benchmarks. One that cannot say what they are is broken.
func (s *Subject) list(ctx context.Context, side int, p *Program) error {
	s.Progress(job.Progress{Stage: job.Analysing, Current: p.Group})
	p.used = map[string]bool{}
	benchmarks, err := p.List(ctx, s.rehearser(side, p))
	if unfit, ok := errors.AsType[*UnfitError](err); ok {
		p.unfit = unfit.Reason
		return nil
	}
	p.benchmarks = benchmarks
	return p.Break(err)
}

// rehearser returns the function by which a program is rehearsed.
func (s *Subject) rehearser(side int, p *Program) Rehearse {
	return func(ctx context.Context, args []string, env ...string) ([]byte, error) {
		limited, cancel := context.WithTimeout(ctx, s.TimeoutOfSuite())
		defer cancel()
		var stdout bytes.Buffer
		var log proc.Log
		command := func() *exec.Cmd {
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Dir = p.Dir
			cmd.Env = slices.Concat(p.Env, env)
			cmd.Stdout = io.MultiWriter(&stdout, &log)
			cmd.Stderr = &log
			return cmd
		}
		record, err := opened.Run(limited, command())
		if errors.Is(err, errors.ErrUnsupported) {
			p.used = nil
			err = proc.Run(limited, command())
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if crossed := s.takeRecord(ctx, side, p, record); crossed != nil {
			return nil, crossed
		}
		if limited.Err() != nil {
			err = fmt.Errorf("it did not end within %v (ten times --timeout)", s.TimeoutOfSuite())
		}
		if err != nil {
			return stdout.Bytes(), s.sites[side].blame(fmt.Sprintf("it failed: %v\n%s", err, lastLines(log.String())))
		}
		return stdout.Bytes(), nil
	}
}

// takeRecord keeps the files of its own side that a program has used, and refuses one that has used another version's.
func (s *Subject) takeRecord(ctx context.Context, side int, p *Program, record opened.Record) error {
	if p.used == nil || s.Alone() {
		return nil
	}
	for i := 0; p.SourceOf != nil && i < len(record.Files); i++ {
		record.Files[i] = p.SourceOf(record.Files[i])
	}
	for _, file := range slices.Concat(record.Files, record.Links, p.Settings) {
		if name, own := s.sites[side].Tree.OwnName(file); own {
			p.used[name] = true
		}
	}
	guard := s.sites[side].Job.Guard(s.Sides[side], "")
	if err := guard.CheckSources(record.Files); err != nil {
		return err
	}
	return guard.CheckBuilds(ctx, record.Files)
}

// isUnchanged reports whether all that a suite uses is the same on both sides.
func (s *Subject) isUnchanged(ctx context.Context, p *pair) (bool, error) {
	base, head := p.programs[job.Base], p.programs[job.Head]
	if len(s.Changed) == 0 || !base.works() || !head.works() || base.used == nil || len(s.differing(p)) > 0 {
		return false, nil
	}
	if !slices.EqualFunc(base.benchmarks, head.benchmarks, sameStanding) {
		return false, nil
	}
	// Once a benchmark runs, it may read a file, load a library or start another program.
	if head.DryRun == nil {
		return true, nil
	}
	for side, program := range p.programs {
		// Where it fails, measuring will tell which benchmark is at fault.
		if passed, err := s.dryRun(ctx, side, program); !passed {
			return false, err
		}
	}
	return len(s.differing(p)) == 0, nil
}

// dryRun calls each of a program's benchmarks once, if listing has not. A failure of the program's own is no error.
func (s *Subject) dryRun(ctx context.Context, side int, p *Program) (passed bool, err error) {
	if p.DryRun == nil {
		return true, nil
	}
	_, err = s.rehearser(side, p)(ctx, p.DryRun)
	if _, failed := errors.AsType[*BuildError](err); failed {
		return false, nil
	}
	return err == nil, err
}

func sameStanding(a, b Benchmark) bool {
	return a.Name == b.Name && (a.Failure == nil) == (b.Failure == nil)
}

// differing lists the files that either side has used, and in which the sides differ.
func (s *Subject) differing(p *pair) (names []string) {
	used := maps.Clone(p.programs[job.Base].used)
	maps.Copy(used, p.programs[job.Head].used)
	for name := range used {
		if !s.Sides[job.Base].Tree.RunsAlike(s.Sides[job.Head].Tree, name) {
			names = append(names, name)
		}
	}
	return names
}
