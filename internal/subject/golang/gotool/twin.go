package gotool

import (
	"context"
	_ "embed" // for the linker's added file
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

//go:embed linker/layout.go.txt
var layoutSource string

// TwinFlag is the twin linker's seed flag. A linker that was built without our
// file refuses it, so it cannot be silently unpatched.
const TwinFlag = "-twinlayout"

// TwinLinker returns the path of a linker that places each function by its
// name and a seed. It is built from the toolchain's own source on first use.
//
// Functions keep their usual alignment. -funcalign=64 would lower the noise too, but it fixes
// each function's loops at one alignment, so that an edit can move them to a slow one in every round.
func (g Go) TwinLinker(ctx context.Context, cacheDir, workDir string) (string, error) {
	dir := filepath.Join(g.Root, "src", "cmd", "link", "internal", "ld")
	data := filepath.Join(dir, "data.go")
	overlay := Overlay{filepath.Join(dir, "twinlayout.go"): layoutSource}
	const (
		shuffle = "\tif *flagRandLayout != 0 {\n"
		place   = "\tva = uint64(Rnd(int64(va), int64(align)))\n\tif sect.Align < align {\n"
	)
	err := overlay.Patch(data,
		Edit{shuffle, "\ttwinOrder(ctxt)\n" + shuffle, 1},
		Edit{place, "\tva = twinPlace(s, va, uint64(align))\n" + place, 1})
	if err != nil {
		return "", err
	}
	// Machines may share the cache, as CI jobs do, so the name has all that the linker is made from.
	name := digest(runtime.GOOS, runtime.GOARCH, g.Root, g.Version, overlay[data], layoutSource)
	path := filepath.Join(cacheDir, "linker", Executable(name))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	scratch, err := os.MkdirTemp(workDir, "linker")
	if err != nil {
		return "", err
	}
	flags, err := overlay.flags(scratch)
	if err != nil {
		return "", err
	}
	built := filepath.Join(scratch, Executable("link"))
	plain, err := g.forTools(ctx, scratch)
	if err != nil {
		return "", err
	}
	// Nobody debugs it. The standard library keeps its usual flags, so that Go's cache may have it already.
	args := []string{"build", "-o", built, "-gcflags=cmd/...=-dwarf=false", "-ldflags=-s -w"}
	if _, err := proc.Output(ctx, plain.command(slices.Concat(args, flags, []string{"cmd/link"})...)); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.Rename(built, path)
}

// forTools returns g's toolchain with its default settings, working in dir. The job's settings are for its
// benchmarks, and a linker reads them when it runs. One built with GOAMD64=v4 would not start on another machine.
func (g Go) forTools(ctx context.Context, dir string) (Go, error) {
	plain := Go{Path: filepath.Join(g.Root, "bin", "go"), Dir: dir}
	plain.Env = append(os.Environ(),
		"GOROOT="+g.Root, "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOTMPDIR="+dir)
	for _, key := range linkerSettings {
		plain.Env = append(plain.Env, key+"=")
	}
	// An empty variable yields to "go env -w". Of what that has written, only the build cache's place is kept.
	cache, err := proc.Output(ctx, plain.command("env", "GOCACHE"))
	plain.Env = append(plain.Env, "GOENV=off", "GOCACHE="+strings.TrimSpace(string(cache)))
	return plain, err
}
