package gobench

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestShelfGivesOnlyTheSameProgramsLayout(t *testing.T) {
	shelf := &Shelf{Dir: t.TempDir()}
	layoutOf := func(p *program, seed uint32) []byte {
		p.builder.Shelf = shelf
		return must(os.ReadFile(must(p.Layout(t.Context(), seed)).(binary).path))
	}
	p, _ := build(t, benchmarks, nil)
	first := layoutOf(p, 2)
	if bytes.Equal(first, layoutOf(p, 3)) {
		t.Error("two seeds gave one layout")
	}
	edited, _ := build(t, benchmarks+"\nfunc BenchmarkNew(*testing.B) {}\n", nil)
	if !bytes.Contains(layoutOf(edited, 2), []byte("BenchmarkNew")) {
		t.Error("an edited program got the earlier one's layout")
	}
	// Without a linker's call to repeat, only the shelf can have it.
	p.built.Link = nil
	if !bytes.Equal(first, layoutOf(p, 2)) {
		t.Error("the kept layout differs")
	}
}

func TestShelfDropsWhatIsDamagedOrOld(t *testing.T) {
	shelf := &Shelf{Dir: t.TempDir()}
	links := 0
	provide := func(key string) {
		t.Helper()
		path := filepath.Join(t.TempDir(), "layout")
		err := shelf.provide(key, path, true, func(path string) error {
			links++
			return os.WriteFile(path, []byte("code of "+key), 0o600)
		})
		if got := must(os.ReadFile(path)); err != nil || string(got) != "code of "+key {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	fileOf := func(key string) string { return must(filepath.Glob(filepath.Join(shelf.Dir, key+"-*")))[0] }
	provide("a")
	provide("a")
	if err := os.Truncate(fileOf("a"), 3); err != nil {
		t.Fatal(err)
	}
	provide("a")
	if links != 2 {
		t.Errorf("%d links for a new layout, a kept one and a damaged one", links)
	}

	provide("b")
	if err := os.Chtimes(fileOf("b"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	shelf.trim(int64(len("code of a")))
	if shelf.take("a") == nil || shelf.take("b") != nil {
		t.Error("the shelf did not keep just the layout that was used last")
	}
}
