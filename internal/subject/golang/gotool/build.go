package gotool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A TestBinary is a built test of one package.
type TestBinary struct {
	Path string
	// Link is nil if the go command's call of the linker could not be read.
	Link *Link
}

// BuildTest builds the test binary of the package in dir. The binary and all
// that is needed to link it again go into workDir. Only a *CompileError is the code's fault.
func (g Go) BuildTest(ctx context.Context, dir string, overlay Overlay, workDir string) (TestBinary, error) {
	out, err := os.MkdirTemp(workDir, "build")
	if err != nil {
		return TestBinary{}, err
	}
	all := Overlay{}
	maps.Copy(all, g.Sources)
	maps.Copy(all, overlay)
	overlayFlags, err := all.flags(out)
	if err != nil {
		return TestBinary{}, err
	}
	binary := TestBinary{Path: filepath.Join(out, Executable("built.test"))}
	g.Dir, g.Env = dir, append(slices.Clip(g.Env), "GOTMPDIR="+out)
	args := slices.Concat([]string{"test", "-c", "-vet=off", "-o", binary.Path}, g.Flags, overlayFlags)

	var trace bytes.Buffer
	cmd := g.command(slices.Concat(args, []string{"-x", "-work", "."})...)
	cmd.Stderr = &trace
	if proc.Run(ctx, cmd) == nil {
		binary.Link = parseLink(trace.String(), dir, g.Env)
		return binary, nil
	}
	// Build again without the trace, in which the compiler's message is buried.
	if _, err = proc.Output(ctx, g.command(append(args, ".")...)); err == nil || ctx.Err() != nil {
		return binary, ctx.Err()
	}
	return TestBinary{}, blame(errors.New(g.Sources.restoreNames(err.Error())))
}

// Executable adds the suffix that this system wants on a program.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// CheckFlags refuses the build flags that tare has to set itself.
func CheckFlags(flags []string) error {
	for _, flag := range flags {
		name, _, _ := strings.Cut(flag, "=")
		switch name = "-" + strings.TrimLeft(name, "-"); {
		case !strings.HasPrefix(flag, "-"):
		case name == "-overlay" || name == "-o" || name == "-C" || name == "-n":
			return fmt.Errorf("the go flag %s cannot be used: tare needs it for its own builds", name)
		case slices.Contains([]string{"-bench", "-benchtime", "-benchmem", "-count", "-cpu", "-run", "-timeout"}, name):
			return errors.New(name + " is not a build flag: tare chooses how long and how often benchmarks run; see --bench, --cpu, --timeout and --budget")
		}
	}
	return nil
}
