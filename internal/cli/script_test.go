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
	"github.com/tare-bench/tare/internal/testutil"
)

// TestScripts runs the real command on real repositories. Their benchmarks
// report made-up times, so that the verdicts are certain.
func TestScripts(t *testing.T) {
	t.Parallel()
	env := scriptEnvironment(t)
	params := testscript.Params{
		Dir: "testdata/script",
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, env...)
			e.Values[scriptTest{}] = e.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ab": judged("ab"), "run": judged("run"), "compare": judged("compare"), "merge": judged("merge"),
			"verdicts": verdicts, "valid": valid, "commit": commit, "replace": replace, "reports": reports, "metrics": metrics,
			"light": light, "seconds": seconds, "need": need,
		},
	}
	if testing.Short() {
		params.Dir, params.Files = "", []string{"testdata/script/plain.txtar", "testdata/script/broken.txtar", "testdata/script/compare.txtar"}
	}
	testscript.Run(t, params)
}

// need PROGRAM ends the script as [testutil.Need] ends a test. The program cgo stands for a C compiler.
func need(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(scriptTest{}).(testing.TB)
	if args[0] == "cgo" {
		testutil.NeedCgo(t)
		return
	}
	testutil.Need(t, args[0])
}

// scriptTest is the key under which a script keeps its own test.
type scriptTest struct{}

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
