package gobench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/report"
)

// A program is the test binary of one package.
type program struct {
	builder    *Builder
	dir        string
	env        []string
	benchmarks []string
	built      gotool.TestBinary
	abilities  Abilities
	linker     linker
	// digest is that of the binary as it was built.
	digest func() (string, error)
	links  atomic.Int64
	stuck  atomic.Bool
}

// Benchmarks names the top-level benchmarks.
func (p *program) Benchmarks() []string { return p.benchmarks }

func (p *program) Abilities() Abilities { return p.abilities }

// Layout links the program again with its functions in other places.
func (p *program) Layout(ctx context.Context, seed uint32) (Binary, error) {
	if seed == 0 || p.linker.tool == "" || p.stuck.Load() {
		return binary{program: p, path: p.built.Path}, nil
	}
	number := p.links.Add(1)
	name := gotool.Executable(fmt.Sprintf("layout%d.test", number))
	path := filepath.Join(filepath.Dir(p.built.Path), name)
	err := p.link(ctx, seed, path, number <= shelvedLayouts)
	if err == nil || ctx.Err() != nil {
		return binary{program: p, path: path}, err
	}
	// One package's odd link must not cost the others their results.
	p.stuck.Store(true)
	first, _, _ := strings.Cut(err.Error(), "\n")
	p.builder.Warn(fixedLayout("in "+filepath.Base(p.dir), first))
	return binary{program: p, path: p.built.Path}, nil
}

// link puts a layout at path. keep says that a later run may want it.
func (p *program) link(ctx context.Context, seed uint32, path string, keep bool) error {
	flag := fmt.Sprintf("%s=%d", p.linker.flag, seed)
	link := func(path string) error { return p.built.Link.Run(ctx, p.linker.tool, path, flag) }
	if p.builder.Shelf == nil {
		return link(path)
	}
	built, err := p.digest()
	if err != nil {
		return err
	}
	// The name of tare's linker is a digest of its source, and a toolchain's own has gone into the build's ID.
	key := digestOf(fmt.Appendf(nil, "%s %q %s", built, p.linker.tool, flag))
	if err := p.builder.Shelf.provide(key, path, keep, link); err == nil || ctx.Err() != nil {
		return err
	}
	// The shelf may be what has filled the disk.
	p.builder.Shelf.trim(0)
	return p.builder.Shelf.provide(key, path, false, link)
}

type binary struct {
	*program
	path string
	// prepare, if set, adds to each command.
	prepare func(*exec.Cmd)
}

func (b binary) Size() int64 {
	info, err := os.Stat(b.path)
	if err != nil || b.path == b.built.Path {
		return 0
	}
	return info.Size()
}

func (b binary) Remove() {
	if b.path != b.built.Path {
		_ = os.Remove(b.path)
	}
}

func (b binary) Start(ctx context.Context, launch Launch) (Process, error) {
	if !b.abilities.Hooked {
		return &unhookedProcess{listener: listener{warn: b.builder.Warn}, ctx: ctx, binary: b, launch: launch}, nil
	}
	if launch.WatchSystem {
		return startWatched(ctx, b, launch)
	}
	return startHooked(ctx, b, launch)
}

// command runs the binary in its package's folder, as go test does. The
// number of threads comes from the environment: given a -test.cpu list, the
// first count's sub-benchmarks would run with the last count.
func (b binary) command(procs int, args ...string) *exec.Cmd {
	cmd := exec.Command(b.path, slices.Concat([]string{"-test.run=^$"}, args, b.builder.Args)...)
	cmd.Dir, cmd.Env = b.dir, slices.Clone(b.env)
	if procs > 0 {
		cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(procs))
	}
	if b.prepare != nil {
		b.prepare(cmd)
	}
	return cmd
}

// A listener keeps what package bench says in a process.
type listener struct {
	book benchtext.Book
	warn func(report.Note)
}

func (l *listener) Declared(name string) benchtext.Declaration { return l.book.Of(name) }

func (l *listener) hear(text string) {
	for line := range strings.Lines(text) {
		if note, _ := l.book.Read(line); note != "" {
			l.warn(report.LeftOut.Notef("%s", note))
		}
	}
}
