package tare

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/gobench"
	"github.com/tare-bench/tare/internal/gotool"
	"github.com/tare-bench/tare/internal/reach/gochange"
	"github.com/tare-bench/tare/internal/subject/golang"
)

// watch returns the means to see whether head's benchmarks meet the change when they run, or nil.
func (j *job) watch(head *target) *golang.Watch {
	w := &golang.Watch{Benchmarks: map[string]golang.Exposure{}}
	var marks *gochange.Watch
	for _, name := range head.benchmarks {
		if effect := head.effects[name]; effect.Watch != nil {
			marks = effect.Watch
			w.Benchmarks[name] = golang.Exposure{StartUp: effect.StartUp, Code: effect.Code}
		}
	}
	if marks == nil {
		return nil
	}
	w.Sites = marks.Sites
	w.Files, w.Folders = j.watchedPaths(marks.Files)
	w.Build = func(ctx context.Context) (gobench.Program, error) {
		marked := gotool.Overlay{}
		for path, text := range marks.Sources {
			marked[path] = text
		}
		dir := filepath.Join(j.sides[engine.Head].tree.Root, head.Dir)
		program, err := j.builder.Build(ctx, head.goCommand, dir, head.benchmarks, marked)
		// If it is the code that does not compile, measuring will say so.
		if _, compile := errors.AsType[*gotool.CompileError](err); compile || errors.Is(err, gobench.ErrNoFit) {
			return nil, nil
		}
		return program, err
	}
	return w
}

// watchedPaths returns changed files of head's copy, and the folders whose listing they change.
func (j *job) watchedPaths(changed []string) (files, folders map[string]bool) {
	files, folders = map[string]bool{}, map[string]bool{}
	baseRoot, headRoot := j.sides[engine.Base].tree.Root, j.sides[engine.Head].tree.Root
	onBoth := func(path string) bool {
		relative, _ := filepath.Rel(headRoot, path)
		_, baseErr := os.Lstat(filepath.Join(baseRoot, relative))
		_, headErr := os.Lstat(path)
		return baseErr == nil && headErr == nil
	}
	for _, path := range changed {
		// A file may come or go with all the folders above it.
		for files[path] = true; !onBoth(path) && len(path) > len(headRoot); path = filepath.Dir(path) {
			files[path], folders[filepath.Dir(path)] = true, true
		}
	}
	return files, folders
}
