package golang

import (
	"context"
	"errors"
	"maps"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/report"
)

// watch returns the means to see whether head's benchmarks meet the change when they run, or nil.
func (s *Subject) watch(head *target) *gosuite.Watch {
	w := &gosuite.Watch{Benchmarks: map[string]gosuite.Exposure{}}
	var marks *gochange.Watch
	for _, name := range head.benchmarks {
		if effect := head.effects[name]; effect.Watch != nil {
			marks = effect.Watch
			w.Benchmarks[name] = gosuite.Exposure{
				StartUp: effect.StartUp, Late: effect.Late, OnlyFiles: effect.OnlyFiles,
				Unlogged: effect.Unlogged, Starts: effect.Starts,
			}
		}
	}
	if marks == nil {
		return nil
	}
	w.Sites = marks.Sites
	w.Touches, w.OnlyDocuments, w.NoData = marks.Files.Touches, marks.Files.OnlyDocuments, marks.Files.NoData
	w.Build = func(ctx context.Context) (gobench.Program, error) {
		program, err := s.builder.Build(ctx, head.goCommand, head.absDir, head.benchmarks, maps.Clone(marks.Sources))
		// If it is the code that does not compile, measuring will say so.
		_, isCompileError := errors.AsType[*gotool.CompileError](err)
		if isCompileError || errors.Is(err, gobench.ErrNoFit) {
			s.Note(report.HowMeasured,
				"tare could not watch which benchmarks of %s meet the change, so it measures all that may: %s",
				head.ImportPath, firstLine(s.Shorten(err.Error())))
			return nil, nil
		}
		return program, err
	}
	return w
}
