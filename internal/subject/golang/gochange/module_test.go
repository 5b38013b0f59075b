package gochange_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/testutil"
)

// all stands for every benchmark of a module.
const all = "all"

// analyser is shared, so that the standard library is checked once.
var analyser = gochange.New()

// A module is a fixture whose root package, m, has benchmarks.
type module struct {
	files      map[string]string
	benchmarks []string
	env        []string
	// version is what the toolchain is said to be.
	version string
}

func newModule(t *testing.T, name string) *module {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	m := &module{files: map[string]string{}, env: environment()}
	for _, f := range archive.Files {
		m.files[f.Name] = string(f.Data)
	}
	for _, match := range regexp.MustCompile(`func (Benchmark\w+)`).FindAllSubmatch(txtar.Format(archive), -1) {
		m.benchmarks = append(m.benchmarks, string(match[1]))
	}
	return m
}

func environment() []string {
	return slices.Concat(os.Environ(), testutil.GoEnv(), []string{"GOWORK=off"})
}

// analyse makes the edits in before on both sides, and those in edit in head alone.
// Edits are joined by " && ", and each is "file | old text | new text".
func (m *module) analyse(t *testing.T, before, edit string) (effects map[string]gochange.Effect, headRoot string) {
	change := gochange.Change{Packages: []gochange.Package{{ImportPath: "m", Benchmarks: m.benchmarks}}}
	files := maps.Clone(m.files)
	for side, edits := range []string{before, edit} {
		change.Changed = apply(t, files, edits)
		dir, _ := filepath.EvalSymlinks(t.TempDir())
		root := filepath.Join(dir, "copy")
		for name, text := range files {
			writeFile(t, filepath.Join(root, name), text)
		}
		change.Sides[side] = gochange.Side{Root: root, Go: gotool.Go{Path: "go", Dir: root, Env: m.env, Version: m.version}}
		change.Packages[0].Dirs[side] = root
	}
	return analyser.Analyse(t.Context(), change)[0], change.Sides[1].Root
}

// check holds each edit against the benchmarks that it should affect.
func (m *module) check(t *testing.T, before string, edits map[string]string) {
	t.Helper()
	for edit, want := range edits {
		effects, _ := m.analyse(t, before, edit)
		var affected []string
		reason := ""
		for name, e := range effects {
			if e.Reason != "" {
				affected, reason = append(affected, strings.TrimPrefix(name, "Benchmark")), e.Reason
			}
		}
		got := strings.Join(slices.Sorted(slices.Values(affected)), " ")
		if len(affected) == len(m.benchmarks) {
			got = all
		}
		if got != want {
			t.Errorf("%q after %q affects %q, want %q: %s", edit, before, got, want, reason)
		}
	}
}

func apply(t *testing.T, files map[string]string, edits string) (changed []string) {
	for edit := range strings.SplitSeq(edits, " && ") {
		if parts := strings.Split(edit, " | "); len(parts) == 3 && strings.Contains(files[parts[0]], parts[1]) {
			files[parts[0]] = strings.Replace(files[parts[0]], parts[1], parts[2], 1)
			changed = append(changed, parts[0])
		} else if edit != "" {
			t.Fatalf("cannot apply %q", edit)
		}
	}
	return changed
}

// writeFile makes a link of a text such as "-> target".
func writeFile(t *testing.T, path, text string) {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
		err = os.Symlink(strings.TrimSpace(target), path)
	} else if err == nil {
		err = os.WriteFile(path, []byte(text), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
