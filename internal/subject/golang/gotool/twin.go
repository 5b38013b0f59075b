package gotool

import (
	"context"
	_ "embed" // for the linker's added file
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/sys/proc"
)

//go:embed linker/layout.go.txt
var layoutSource string

// TwinFlag is the twin linker's seed flag. A linker that was built without our
// file refuses it, so it cannot be silently unpatched.
const TwinFlag = "-twinlayout"

// TwinLinker returns the path of a linker that places each function by its
// name and a seed. It is built from the toolchain's own source on first use.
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
	path := filepath.Join(cacheDir, "linker", Executable(digest(g.Root, g.Version, overlay[data], layoutSource)))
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
	// The linker is a tool, and is built without the side's own settings.
	g.Path, g.Dir = filepath.Join(g.Root, "bin", "go"), scratch
	g.Env = append(os.Environ(), "GOROOT="+g.Root, "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false", "GOWORK=off", "GOTMPDIR="+scratch)
	// Nobody debugs it. The standard library keeps its usual flags, so that Go's cache may have it already.
	args := []string{"build", "-o", built, "-gcflags=cmd/...=-dwarf=false", "-ldflags=-s -w"}
	if _, err := proc.Output(ctx, g.command(slices.Concat(args, flags, []string{"cmd/link"})...)); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.Rename(built, path)
}
