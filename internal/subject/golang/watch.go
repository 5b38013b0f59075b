package golang

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

// watch returns the means to see whether head's benchmarks meet the change when they run, or nil.
func (j *Subject) watch(head *target) *gosuite.Watch {
	w := &gosuite.Watch{Benchmarks: map[string]gosuite.Exposure{}}
	var marks *gochange.Watch
	for _, name := range head.benchmarks {
		if effect := head.effects[name]; effect.Watch != nil {
			marks = effect.Watch
			w.Benchmarks[name] = gosuite.Exposure{
				StartUp: effect.StartUp, Late: effect.Late, OnlyFiles: effect.OnlyFiles, Unlogged: effect.Unlogged, Starts: effect.Starts,
			}
		}
	}
	if marks == nil {
		return nil
	}
	w.Sites = marks.Sites
	w.Touches, w.OnlyDocuments, w.NoData = marks.Files.Touches, marks.Files.OnlyDocuments, marks.Files.NoData
	w.Build = func(ctx context.Context) (gobench.Program, error) {
		marked := gotool.Overlay{}
		for path, text := range marks.Sources {
			marked[path] = text
		}
		dir := filepath.Join(j.Sides[engine.Head].Tree.Root, head.Dir)
		program, err := j.builder.Build(ctx, head.goCommand, dir, head.benchmarks, marked)
		// If it is the code that does not compile, measuring will say so.
		if _, compile := errors.AsType[*gotool.CompileError](err); compile || errors.Is(err, gobench.ErrNoFit) {
			j.Note(fmt.Sprintf("tare could not watch which benchmarks of %s meet the change, so it measures all that may: %s",
				head.ImportPath, firstLine(j.Shorten(err.Error()))))
			return nil, nil
		}
		return program, err
	}
	return w
}
