package release

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

const benchmark = `package m

import "testing"

var sink []byte

func BenchmarkFill(b *testing.B) {
	for b.Loop() {
		sink = fill(sink)
	}
}
`

func TestInstallFromAClone(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("this test compiles all of tare, and uses Unix's paths")
	}
	clone, commit := cloneTare(t)
	// With the release's flags, the two tests compile tare once. They also keep the clone's path out of the program.
	clone = clone.with("CGO_ENABLED=0", "GOFLAGS=-trimpath -ldflags=-w")
	install := func() string {
		bin := t.TempDir()
		clone.with("GOBIN="+bin).run(t, "go", "install", "./cmd/tare")
		return filepath.Join(bin, "tare")
	}
	wantVersion := func(tare, pattern string) {
		t.Helper()
		if got := clone.run(t, tare, "--version"); !regexp.MustCompile("^tare version " + pattern + "$").MatchString(got) {
			t.Errorf("got %q, want %s", got, pattern)
		}
	}

	tare := install()
	wantVersion(tare, fmt.Sprintf(`v0\.0\.0-\d{14}-%[1]s from commit %[1]s`, commit))

	clone.run(t, "git", "tag", "v1.2.3")
	clone.write(t, "README.md", "edited")
	wantVersion(install(), `v1\.2\.3\+dirty from commit `+commit+` with uncommitted changes`)

	goCache := clone.run(t, "go", "env", "GOCACHE")
	must(t, os.RemoveAll(clone.dir))
	measureGoRepository(t, tare, goCache)
}

// measureGoRepository has tare find a new allocation, which no machine's speed can hide.
func measureGoRepository(t *testing.T, tare, goCache string) {
	// With an empty cache of its own, tare has to build its linker from what it carries.
	cache := t.TempDir()
	repo := newShell(t).with("XDG_CACHE_HOME="+cache, "GOCACHE="+goCache)
	repo.write(t, "go.mod", "module example.org/m\n\ngo 1.24\n")
	repo.write(t, "m_test.go", benchmark)
	repo.write(t, "m.go", "package m\n\nfunc fill(old []byte) []byte { return append(old[:0], 1) }\n")
	repo.run(t, "git", "init", "--quiet")
	repo.run(t, "git", "add", "--all")
	repo.run(t, "git", "commit", "--quiet", "--message", "base")
	repo.write(t, "m.go", "package m\n\nfunc fill([]byte) []byte { return make([]byte, 4096) }\n")

	out := repo.runFor(t, 1, tare, "ab", "--format", "json")
	if a := parseAnalysis(t, out); a.Design != "paired" || a.Cases[0].Verdict != "worse" {
		t.Errorf("want a paired run that finds Fill worse:\n%s", out)
	}
	// These are the notes of a run that has to do without the hook or the linker.
	if note := regexp.MustCompile(`tare (cannot|could not) [^"]*`).FindString(out); note != "" {
		t.Errorf("the run fell back on a weaker method: %s", note)
	}
	linkers, _ := filepath.Glob(filepath.Join(cache, "tare", "linker", "*"))
	if runtime.GOOS == "linux" && len(linkers) != 1 {
		t.Errorf("tare's cache holds the linkers %q, want one", linkers)
	}
}
