//go:build unix

package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/report"
)

func testShell(t *testing.T) *Shell {
	t.Setenv("TMPDIR", t.TempDir())
	s, err := New(time.Hour, func(report.Note) {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// capped has a command fail if it writes more than a few hundred kB to any file.
func capped(line string) Side { return Side{Line: "ulimit -f 500; " + line} }

const flood = "head -c 5000000 /dev/zero | tr '\\0' '\\n'"

func TestUnparsedOutputIsNotStored(t *testing.T) {
	s := testShell(t)
	side := capped(flood + " && " + flood + " >&2 && echo last words >&2")
	if err := s.timed(t.Context(), side).err; err != nil {
		t.Error(err)
	}
	if ended := s.heard(t.Context(), side); ended.err != nil || !strings.HasSuffix(ended.stderr, "words") {
		t.Errorf("%q: %v", ended.stderr, ended.err)
	}
	side = capped(flood + " && echo 'BenchmarkA 1 5 ns/op' >result.txt")
	side.Dir, side.Result = t.TempDir(), "result.txt"
	if _, err := s.read(t.Context(), side); err != nil {
		t.Error(err)
	}
	files, _ := filepath.Glob(filepath.Join(s.scratch.Path, "*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || info.Size() > 100_000 {
			t.Errorf("%s is large: %v", file, err)
		}
	}
}

func TestFailuresKeepTheEndOfTheOutput(t *testing.T) {
	s := testShell(t)
	// The first run finds the command loud, and the second has its output discarded.
	for range 2 {
		err := s.timed(t.Context(), capped(flood+" >&2; echo the real cause >&2; exit 3")).explained()
		if err == nil || !strings.Contains(err.Error(), "exit status 3") || !strings.HasSuffix(err.Error(), "cause") {
			t.Errorf("got %v", err)
		}
	}
	if err := s.timed(t.Context(), Side{Line: "test -c /dev/stdout && test -c /dev/stderr"}).err; err != nil {
		t.Errorf("a loud command is timed with a pipe: %v", err)
	}
}
