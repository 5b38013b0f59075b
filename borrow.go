package tare

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/gobench"
	"github.com/tare-bench/tare/internal/gotool"
)

// A borrower builds base's code with head's test files, for the benchmarks
// that only head has. The others keep their own side's test code, since that
// may be what the change is about.
type borrower struct {
	*job
	base, head *target
	variant    Build
}

func (b *borrower) build(ctx context.Context, benchmarks []string) (gobench.Program, map[string]string, error) {
	if maps.EqualFunc(b.base.tests.Files(), b.head.tests.Files(), bytes.Equal) {
		return nil, nil, nil // the new sub-benchmarks come from the code or its data
	}
	// All packages are built in one copy of the code.
	b.blending.Lock()
	defer b.blending.Unlock()
	program, message, err := b.try(ctx, benchmarks, b.head.tests.Files())
	if message == "" {
		return program, nil, err
	}
	// Head's tests use something new. Its benchmarks may not, or not all of them.
	imports, err := b.head.goCommand.List(ctx, b.head.tests.Imports()...)
	if err != nil {
		return nil, nil, err
	}
	names := map[string]string{}
	for _, p := range imports {
		names[p.ImportPath] = p.Name
	}
	var accepted []string
	refused := map[string]string{}
	var add func(some []string) error
	add = func(some []string) error {
		with := append(accepted[:len(accepted):len(accepted)], some...)
		built, message, err := b.try(ctx, with, b.head.tests.Extract(with, names))
		switch {
		case err != nil:
			return err
		case message == "":
			program, accepted = built, with
		case len(some) == 1:
			refused[some[0]] = message
		default:
			return errors.Join(add(some[:len(some)/2]), add(some[len(some)/2:]))
		}
		return nil
	}
	err = add(benchmarks)
	return program, refused, err
}

// try returns the program, or the compiler's message, or an error of tare's own.
func (b *borrower) try(ctx context.Context, benchmarks []string, files map[string][]byte) (_ gobench.Program, message string, err error) {
	if b.blend == nil {
		if b.blend, err = b.space.Blend(b.sides[engine.Base].tree, b.sides[engine.Head].tree); err != nil {
			return nil, "", err
		}
	}
	if err := b.blend.SetTests(b.base.Dir, files); err != nil {
		return nil, "", err
	}
	g, err := b.goCommand(ctx, b.sides[engine.Base], b.blend, b.base.Module, b.variant)
	if err != nil {
		return nil, "", err
	}
	program, err := b.builder.Build(ctx, g, filepath.Join(b.blend.Root, b.base.Dir), benchmarks, nil)
	if compile, ok := errors.AsType[*gotool.CompileError](err); ok {
		return nil, compile.Message, nil
	} else if err != nil {
		return nil, "", err
	}
	return program, "", nil
}
