package golang

import (
	"context"
	"errors"
	"slices"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

// A trimmer builds the benchmarks of test files that do not compile as a whole.
type trimmer struct {
	tests     *gosrc.Tests
	goCommand gotool.Go
	// build builds the package with other test files, which are given by their base names.
	build func(benchmarks []string, files map[string][]byte) (gobench.Program, error)
	// prefix goes before the compiler's message for a benchmark that has to be left out.
	prefix string
}

// compileMessage is the compiler's message if err is the code's fault, and otherwise "".
func compileMessage(err error) string {
	if compile, ok := errors.AsType[*gotool.CompileError](err); ok {
		return compile.Message
	}
	return ""
}

// buildSome leaves out all that the benchmarks do not need, and then those that still do not compile.
func (t trimmer) buildSome(ctx context.Context, benchmarks []string) (gobench.Program, error) {
	names, err := t.packageNames(ctx)
	if err != nil {
		return nil, err
	}
	try := func(some []string) (gobench.Program, error) { return t.build(some, t.tests.Extract(some, names)) }
	program, err := try(benchmarks)
	if compileMessage(err) == "" {
		return program, err
	}
	// If the fault is in what all of them need, searching would cost two builds for each.
	if len(benchmarks) > 1 {
		program, err = try(nil)
	}
	if message := compileMessage(err); message != "" {
		return gobench.Broken(benchmarks, t.prefix+message), nil
	}
	if err != nil {
		return nil, err
	}

	// Bisect: a half that compiles together with those accepted so far is accepted, and any other is split again.
	var accepted []string
	refused := map[string]string{}
	pending := halves(benchmarks)
	for len(pending) > 0 {
		some := pending[0]
		pending = pending[1:]
		built, err := try(slices.Concat(accepted, some))
		switch message := compileMessage(err); {
		case err == nil:
			program = built
			accepted = append(accepted, some...)
		case message == "":
			return nil, err
		case len(some) == 1:
			refused[some[0]] = t.prefix + message
		default:
			pending = append(halves(some), pending...)
		}
	}
	return gobench.Partial(program, refused), nil
}

func halves(list []string) [][]string { return [][]string{list[:len(list)/2], list[len(list)/2:]} }

// packageNames has the name of each package that the tests import, by its path.
func (t trimmer) packageNames(ctx context.Context) (map[string]string, error) {
	imports, err := t.goCommand.List(ctx, t.tests.Imports()...)
	if err != nil && compileMessage(err) == "" {
		return nil, err
	}
	names := map[string]string{}
	for _, p := range imports {
		names[p.ImportPath] = p.Name
	}
	return names, nil
}
