package gobench

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/report"
)

func TestMisfitIsToldOnceAndWithoutPaths(t *testing.T) {
	compile := func(message string) error { return &gotool.CompileError{Message: message} }
	missing := &fs.PathError{Op: "open", Path: "/my tools/go/src/os/exec.go", Err: errors.New("no such file")}
	var got []string
	b := &Builder{Warn: func(note report.Note) { got = append(got, note.Text) }}
	b.warnUnsupported("A", compile("../../tmp/build1/5f.go:12:3: undefined: x\n/tmp/build1/6e.go:1:1: more"), "C")
	b.warnUnsupported("A", compile("/tmp/build2/6e.go:1:1: more"), "C")
	b.warnUnsupported("B", fmt.Errorf("%w: %w", ErrNoFit, missing), "C")
	want := []string{
		"tare cannot extend A (undefined: x), so C: slower and less precise",
		"tare cannot extend B (the hook does not fit: open exec.go: no such file), so C: slower and less precise",
	}
	if !slices.Equal(got, want) {
		t.Errorf("warnings %q, want %q", got, want)
	}
}
