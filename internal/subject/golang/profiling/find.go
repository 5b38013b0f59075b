// Package profiling takes profiles of the two sides of a Go benchmark, per operation.
package profiling

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/proc"
)

var sideNames = [2]string{"base", "head"}

// A Case is a benchmark that both sides have.
type Case struct {
	*gosuite.Suite
	gosuite.Description
	// Sources are its full names in the programs. Base's program may be a borrowed one.
	Sources  [2]string
	programs [2]gobench.Program
}

// Find lists a suite's cases, and says why others of head's cannot be profiled.
func Find(ctx context.Context, s *gosuite.Suite) (cases []Case, problems []string, err error) {
	programs, err := s.Programs(ctx)
	if err != nil {
		return nil, nil, err
	}
	var found [2]map[string]string
	for side, program := range programs {
		if found[side], err = list(ctx, s, program, side, &problems); err != nil {
			return nil, nil, err
		}
	}
	lacking := func(name string) bool {
		return found[engine.Base][name] == "" || s.Describe(engine.Head, found[engine.Head][name]).HeadsVersion
	}
	names := slices.Sorted(maps.Keys(found[engine.Head]))
	var borrowed gobench.Program
	var lent map[string]string
	if s.Borrow != nil && slices.ContainsFunc(names, lacking) {
		if borrowed, err = s.Borrow(ctx); err == nil {
			lent, err = list(ctx, s, borrowed, engine.Base, &problems)
		}
	}
	for _, name := range names {
		source := found[engine.Head][name]
		c := Case{Suite: s, Description: s.Describe(engine.Head, source), programs: programs}
		c.Sources = [2]string{found[engine.Base][name], source}
		if c.SameSizes {
			c.Sources[engine.Base] = counterpart(name, found[engine.Base], found[engine.Head])
		}
		if other := counterpart(name, lent, found[engine.Head]); other != "" && lacking(name) {
			c.Sources[engine.Base], c.programs[engine.Base], c.Note = other, borrowed, "base ran with head's test files"
		}
		if c.Sources[engine.Base] == "" {
			problems = append(problems, name+" does not run in base")
		} else {
			cases = append(cases, c)
		}
	}
	return cases, problems, err
}

// counterpart returns base's source of one of head's cases, whose name may hold a value that has changed.
func counterpart(name string, base, head map[string]string) string {
	for before, after := range gosuite.PairNames(slices.Sorted(maps.Values(base)), slices.Sorted(maps.Values(head))) {
		if after == head[name] {
			return before
		}
	}
	return base[name]
}

// list runs each benchmark once, and returns the sources of those that work by their cases' names.
func list(ctx context.Context, s *gosuite.Suite, program gobench.Program, side int, problems *[]string) (map[string]string, error) {
	if program == nil {
		return nil, nil
	}
	found := map[string]string{}
	p, err := start(ctx, program, 0, gobench.Launch{Benchmarks: program.Benchmarks(), Procs: s.Procs})
	if err == nil {
		defer p.close()
	}
	for err == nil {
		var source string
		if source, err = p.Next(); err == nil && !s.Describe(side, source).Exclude {
			var r result
			r, err = p.call(gobench.Call{N: 1})
			if d := s.Describe(side, source); err == nil && !r.Parent && !d.ParentOnly {
				found[d.Name] = source
			}
		}
		if f, ok := errors.AsType[*engine.Failure](err); ok {
			*problems = append(*problems, failed(side, f).Error())
			if err = nil; f.Gone || f.Name == "" {
				err = io.EOF
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return found, err
}

func failed(side int, err error) error {
	f, ok := errors.AsType[*engine.Failure](err)
	if !ok {
		return err
	}
	return fmt.Errorf("%s gave no result: %w", strings.TrimSpace(sideNames[side]+" "+f.Name), err)
}

// A process is a program that runs in a layout of its own.
type process struct {
	gobench.Process
	binary gobench.Binary
}

func start(ctx context.Context, program gobench.Program, layout uint32, launch gobench.Launch) (*process, error) {
	binary, err := program.Layout(ctx, layout)
	if err != nil {
		return nil, err
	}
	p, err := binary.Start(ctx, launch)
	if err != nil {
		binary.Remove()
		return nil, err
	}
	return &process{p, binary}, nil
}

func (p *process) close() {
	if p != nil {
		p.Close()
		p.binary.Remove()
	}
}

type result struct {
	gobench.Result
	// total includes the untimed work.
	total time.Duration
}

func (p *process) call(c gobench.Call) (r result, err error) {
	began, queued := time.Now(), proc.Queued(p.PID())
	if err = p.Begin(c); err == nil {
		r.Result, err = p.End()
	}
	// Waits for a CPU would make the benchmark look slow, and its calls too short.
	r.total, queued = time.Since(began), proc.Queued(p.PID())-queued
	r.Wall = min(r.Wall, max(r.CPU, r.Wall-queued, r.Wall/10))
	r.total = max(r.Wall, r.total-queued)
	return r, err
}

// seek walks to a benchmark, and calls only its parents on the way.
func (p *process) seek(source string) error {
	for {
		name, err := p.Next()
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s is not there in every run; does its name vary?", source)
		} else if err == nil && strings.HasPrefix(source, name+"/") {
			_, err = p.call(gobench.Call{N: 1})
		}
		if f, ok := errors.AsType[*engine.Failure](err); name == source || err != nil && (!ok || f.Gone) {
			return err
		}
	}
}
