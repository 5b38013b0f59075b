package gobench

import (
	"context"
	"fmt"
	"sync"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/report"
)

// A linker is a way to make layouts. The zero linker makes none.
type linker struct {
	tool, flag string
}

func fixedLayout(where, why string) report.Note {
	return report.Confounded.Notef("tare cannot vary the code layout %s (%s), "+
		"so a lucky layout can pass for a change of a few percent", where, why)
}

// linker returns the best way that a toolchain has, worked out once.
func (b *Builder) linker(ctx context.Context, g gotool.Go, link *gotool.Link) (linker, error) {
	if link == nil {
		b.Warn(fixedLayout("with "+g.Version, "its call of the linker was not understood"))
		return linker{}, nil
	}
	fresh := sync.OnceValues(func() (linker, error) { return b.chooseLinker(ctx, g, link) })
	choose, _ := b.linkers.LoadOrStore(g.Root, fresh)
	return choose.(func() (linker, error))()
}

// twinLinker returns the path of tare's own linker for a toolchain, and builds it at most once.
func (b *Builder) twinLinker(ctx context.Context, g gotool.Go) (string, error) {
	fresh := sync.OnceValues(func() (string, error) { return g.TwinLinker(ctx, b.CacheDir, b.WorkDir) })
	build, _ := b.twinLinkers.LoadOrStore(g.Root, fresh)
	return build.(func() (string, error))()
}

// chooseLinker prefers tare's own linker, and says why if it has to do without.
func (b *Builder) chooseLinker(ctx context.Context, g gotool.Go, link *gotool.Link) (linker, error) {
	tool, err := b.twinLinker(ctx, g)
	if err == nil {
		return linker{tool, gotool.TwinFlag}, nil
	}
	if ctx.Err() != nil {
		return linker{}, ctx.Err()
	}
	if fault := surroundings.Find(err.Error()); fault != nil {
		return linker{}, fmt.Errorf("building tare's linker: %w", fault)
	}
	if !link.Shuffles(ctx) {
		b.Warn(fixedLayout("with "+g.Version, "it could not build its linker: "+brief(err)))
		return linker{}, nil
	}
	b.Warn(report.Confounded.Notef("tare could not build its linker for %s (%s), "+
		"so the two sides get unrelated code layouts, and verdicts take more rounds",
		g.Version, brief(err)))
	return linker{link.Tool, "-randlayout"}, nil
}
