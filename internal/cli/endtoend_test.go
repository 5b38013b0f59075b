package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
)

// A realRepository is where tare measures real work, with its default settings.
type realRepository struct {
	*testing.T
	dir string
	env []string
}

func newRealRepository(t *testing.T) realRepository {
	if testing.Short() {
		t.Skip("it builds and measures")
	}
	env := slices.DeleteFunc(environment(t), func(entry string) bool { return strings.HasPrefix(entry, "TARE_BUDGET=") })
	return realRepository{t, t.TempDir(), append(env, "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir())}
}

func (r realRepository) write(name, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
}

// run expects a command's exit status, and returns its standard output.
func (r realRepository) run(status int, name string, args ...string) []byte {
	r.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(r.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, r.env, &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		r.Fatalf("%s %q: %v, want exit status %d\n%s%s", name, args, err, status, out, &stderr)
	}
	return out
}

func (r realRepository) commit() {
	r.run(0, "git", "init", "-q")
	r.run(0, "git", "add", ".")
	r.run(0, "git", "commit", "-qm", "base")
}

// The README's example runs on a copy of the examples, so that it leaves nothing in the repository.
func TestReadmeExample(t *testing.T) {
	r := newRealRepository(t)
	readme, readmeErr := os.ReadFile("../../README.md")
	module, moduleErr := os.ReadFile("../../go.mod")
	copyErr := os.CopyFS(filepath.Join(r.dir, "examples"), os.DirFS("../../examples"))
	if err := errors.Join(readmeErr, moduleErr, copyErr); err != nil {
		t.Fatal(err)
	}
	r.write("go.mod", string(regexp.MustCompile(`(?s)\nrequire.*`).ReplaceAll(module, nil)))
	r.commit()

	command := regexp.MustCompile(`(?m)^ *go run -tags nosql \./cmd/tare ([^#\n]*)`).FindSubmatch(readme)
	findings := regexp.MustCompile(`(?m)^ *(worse|better) +(\S+)`).FindAllSubmatch(readme, -1)
	if command == nil || len(findings) == 0 {
		t.Fatal("the README has no example, or does not show what it finds")
	}
	out := r.run(1, "tare", strings.Fields(string(command[1]))...)
	for _, finding := range findings {
		row := fmt.Sprintf(`(?m)^%s +%s `, finding[1], regexp.QuoteMeta(string(finding[2])))
		if !regexp.MustCompile(row).Match(out) {
			t.Errorf("the README shows %q, but the example printed\n%s", finding[0], out)
		}
	}
	if regexp.MustCompile(`[-−][\d.]+ (B|KiB|MiB)\b`).Match(out) {
		t.Errorf("the example printed a negative amount of memory:\n%s", out)
	}
}

// Each step needs the one before, so the time is in proportion to their number on any processor.
const stirSource = `package stir

func Stir(x uint64) uint64 {
	for range %d {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}
`

const stirBenchmark = `package stir

import "testing"

var state uint64 = 1

func BenchmarkStir(b *testing.B) {
	for b.Loop() {
		state = Stir(state)
	}
}
`

func TestThreefoldSlowdownOnOneCPU(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the method")
	}
	r := newRealRepository(t)
	r.write("go.mod", "module stir\n\ngo 1.24\n")
	r.write("stir_test.go", stirBenchmark)
	r.write("stir.go", fmt.Sprintf(stirSource, 1000))
	r.commit()
	r.write("stir.go", fmt.Sprintf(stirSource, 3000))

	out := r.run(1, "tare", "ab", "HEAD", "--format=json")
	var a compare.Analysis
	if err := json.Unmarshal(out, &a); err != nil || len(a.Cases) != 1 || a.Cases[0].Verdict != compare.Worse {
		t.Fatalf("want one case that is worse: %v\n%s", err, out)
	}
	c := a.Cases[0]
	if c.Method.Name != "same_cpu" {
		t.Errorf("the method is %s: %s", c.Method.Name, c.Method.Reason)
	}
	if ratio := 1 + *c.Metrics[0].Change; ratio < 2.6 || ratio > 3.4 {
		t.Errorf("head takes %.2f times as long as base, want about 3", ratio)
	}
}
