// Package gobench builds Go test binaries, and steps through their benchmarks one call at a time.
//
// It is the lowest part of the Go subject: package gosuite says what to call. The files
// in hook, which an overlay compiles into the standard library, are the other end of its protocol.
package gobench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// A Builder builds programs that share their settings.
type Builder struct {
	CacheDir, WorkDir string
	// Shelf, if set, keeps layouts for later runs.
	Shelf *Shelf
	// Bench is the -test.bench pattern, and Args are the binaries' own arguments.
	Bench string
	Args  []string
	// Env is added to the binaries' environment.
	Env []string
	// Counters holds package bench's perf files, below "bench".
	Counters fs.FS
	// Timeout bounds one call of a benchmark function.
	Timeout time.Duration
	// Profiling lets the programs take calls that ask for a profile.
	Profiling bool
	// Warn is told when a toolchain forces a weaker method, and what a benchmark says is missing.
	Warn func(report.Note)

	// linkers has a func() (linker, error) for each toolchain's root.
	linkers sync.Map
	// twinLinkers has a func() (string, error) for each toolchain's root.
	twinLinkers sync.Map
	// unsupported has the parts of toolchains that Warn has been told of.
	unsupported sync.Map
}

// Build builds the package in dir. marked has other texts for some of its files,
// or its dependencies'. A *gotool.CompileError is the code's fault.
func (b *Builder) Build(ctx context.Context, g gotool.Go, dir string, benchmarks []string, marked gotool.Overlay) (Program, error) {
	if marked == nil {
		// On first use the linker and the package each take a while to compile, and neither keeps all cores busy.
		// chooseLinker gets the result. The wait keeps the compiler from running on while benchmarks are timed.
		var linking sync.WaitGroup
		linking.Go(func() { _, _ = b.twinLinker(ctx, g) })
		defer linking.Wait()
	}
	abilities := Abilities{Hooked: true, Turns: runtime.GOOS == "linux"}
	binary, err := b.buildWith(ctx, g, dir, abilities, marked)
	// The fault is the hook's if the package builds with less of it.
	var cause error
	for abilities.Hooked && marked == nil && hookMayBeAtFault(err) && ctx.Err() == nil {
		cause = err
		abilities = Abilities{Hooked: abilities.Turns}
		binary, err = b.buildWith(ctx, g, dir, abilities, nil)
	}
	if abilities.Turns && marked != nil && errors.Is(err, ErrNoFit) {
		abilities.Turns = false
		binary, err = b.buildWith(ctx, g, dir, abilities, marked)
	}
	switch {
	case err != nil:
		return nil, err
	case !abilities.Hooked && b.Profiling:
		return nil, fmt.Errorf("tare cannot extend package testing of %s (%s), so it cannot profile the timed loop alone",
			g.Version, brief(cause))
	case !abilities.Hooked:
		b.warnUnsupported("package testing of "+g.Version, cause, "each sample takes a process of its own and the wall clock")
	case cause != nil:
		b.warnUnsupported("the runtime of "+g.Version, cause, "the sides cannot run in lock step")
	}
	path := "PATH=" + filepath.Join(g.Root, "bin") + string(filepath.ListSeparator) + proc.Getenv(g.Env, "PATH")
	p := &program{
		builder: b, dir: dir, env: slices.Concat(g.Env, b.Env, []string{"PWD=" + dir, path}), benchmarks: benchmarks,
		built: binary, abilities: abilities,
	}
	// A build with marks is not timed, and so needs no layouts.
	if marked == nil {
		p.linker, err = b.linker(ctx, g, binary.Link)
	}
	p.digest = sync.OnceValues(func() (string, error) {
		data, err := os.ReadFile(binary.Path)
		return digestOf(data), err
	})
	return p, err
}

// buildWith builds with as much of the hook as the abilities take, and has the binary prove that it has it.
func (b *Builder) buildWith(ctx context.Context, g gotool.Go, dir string, a Abilities, marked gotool.Overlay) (gotool.TestBinary, error) {
	if !a.Hooked {
		return g.BuildTest(ctx, dir, nil, b.WorkDir)
	}
	overlay, err := b.hookOverlay(g.Root, a.Turns)
	if err != nil {
		return gotool.TestBinary{}, fmt.Errorf("%w: %w", ErrNoFit, err)
	}
	maps.Copy(overlay, marked)
	binary, err := g.BuildTest(ctx, dir, overlay, b.WorkDir)
	if err != nil {
		return binary, err
	}
	data, err := os.ReadFile(binary.Path)
	if err == nil && !bytes.Contains(data, []byte(hookVariable)) {
		err = fmt.Errorf("%w: the overlay was ignored", ErrNoFit)
	}
	return binary, err
}
