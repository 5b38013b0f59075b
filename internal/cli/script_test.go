package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tare": func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }})
}

// environment lets the tests share Go's caches, and nothing of the user's git settings.
// The budget is so large that no verdict depends on the machine's speed.
func environment(t *testing.T) []string {
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(strings.TrimSpace(string(out)), "\n")
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"ROOT=" + root, "GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOFLAGS=", "GOPROXY=off", "GOTOOLCHAIN=local", "GOMAXPROCS=2",
		"TARE_CACHE_DIR=" + t.TempDir(), "TARE_BUDGET=1h",
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always",
		"GIT_CONFIG_KEY_1=init.defaultBranch", "GIT_CONFIG_VALUE_1=main",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}
}

// TestScripts runs the real command on real repositories. Their benchmarks
// report made-up times, so that the verdicts are certain.
func TestScripts(t *testing.T) {
	env := environment(t)
	params := testscript.Params{
		Dir:   "testdata/script",
		Setup: func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ab": judged("ab"), "run": judged("run"), "compare": judged("compare"), "merge": judged("merge"),
			"verdicts": verdicts, "valid": valid, "commit": commit, "replace": replace, "reports": reports, "metrics": metrics,
			"light": light, "seconds": seconds,
		},
	}
	if testing.Short() {
		params.Dir, params.Files = "", []string{"testdata/script/plain.txtar", "testdata/script/broken.txtar", "testdata/script/compare.txtar"}
	}
	testscript.Run(t, params)
}

// judged makes COMMAND STATUS ARGS..., which expects the exit status, and keeps the analysis in $WORK/last.json.
func judged(command string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) { judge(ts, command, args) }
}

func judge(ts *testscript.TestScript, command string, args []string) {
	last := filepath.Join(ts.Getenv("WORK"), "last.json")
	ts.Check(os.RemoveAll(last))
	status := 0
	err := ts.Exec("tare", slices.Concat([]string{command, "--out", last}, args[1:])...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile("../../docs/schema/tare.schema.json")
})

func validate(data []byte) error {
	s, err := schema()
	if err != nil {
		return err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return s.Validate(document)
}

// verdicts ID:VERDICT... checks the last analysis against its schema, and that
// it has just these cases. An ID's " cpu=2" is left out.
func verdicts(ts *testscript.TestScript, _ bool, want []string) {
	data := []byte(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), "last.json")))
	var a compare.Analysis
	ts.Check(errors.Join(validate(data), json.Unmarshal(data, &a)))
	var got []string
	for _, c := range a.Cases {
		got = append(got, fmt.Sprintf("%s:%s", strings.Replace(c.ID, " cpu=2", "", 1), c.Verdict))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("verdicts:\n%s", strings.Join(got, "\n"))
	}
}

// metrics NAME UNIT:VERDICT... checks a case's metrics in the last analysis. One without a verdict has its role.
func metrics(ts *testscript.TestScript, _ bool, args []string) {
	a := readAnalysis(ts, filepath.Join(ts.Getenv("WORK"), "last.json"))
	var got []string
	for _, c := range a.Cases {
		for i := 0; c.Name == args[0] && i < len(c.Metrics); i++ {
			got = append(got, c.Metrics[i].Unit+":"+cmp.Or(string(c.Metrics[i].Verdict), string(c.Metrics[i].Role)))
		}
	}
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("metrics: %v", got)
	}
}

func readAnalysis(ts *testscript.TestScript, path string) (a compare.Analysis) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(path)), &a))
	return a
}

// light NAME... checks that just these cases of the last analysis were measured lightly.
func light(ts *testscript.TestScript, _ bool, want []string) {
	var got []string
	for _, c := range readAnalysis(ts, filepath.Join(ts.Getenv("WORK"), "last.json")).Cases {
		if c.Method.Light {
			got = append(got, c.Name)
		}
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("measured lightly: %v", got)
	}
}

// seconds FILE NAME=SECONDS... edits how long an analysis says that its cases took.
func seconds(ts *testscript.TestScript, _ bool, args []string) {
	a := readAnalysis(ts, args[0])
	for _, arg := range args[1:] {
		name, text, _ := strings.Cut(arg, "=")
		value, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		i := slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Name == name })
		a.Cases[i].Method.Seconds = value
	}
	data, err := json.MarshalIndent(a, "", "  ")
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

// valid FILE checks a document against its schema.
func valid(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(validate([]byte(ts.ReadFile(args[0]))))
}

// reports N counts the saved reports.
func reports(ts *testscript.TestScript, _ bool, args []string) {
	if paths, _ := filepath.Glob(ts.MkAbs(".tare/run-*.json")); strconv.Itoa(len(paths)) != args[0] {
		ts.Fatalf("reports: %v", paths)
	}
}

// commit commits all files, in a new repository if need be.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"commit", "-qm", "change"}} {
		ts.Check(ts.Exec("git", args...))
	}
}

// replace FILE OLD NEW edits a file.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}
