package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare/explain"
)

func TestExplain(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and profiles")
	}
	env := environment(t)
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/explain",
		Setup: func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"commit": commit, "replace": replace, "printed": printed, "bytes": allocatedBytes, "idle": idle,
		},
	})
}

// printed PREFIX [WORDS] gives a shell the last command's first line of output that starts so.
func printed(ts *testscript.TestScript, _ bool, args []string) {
	line := regexp.MustCompile(`(?m)^ *` + args[0] + `.*`).FindString(ts.ReadFile("stdout"))
	if line == "" {
		ts.Fatalf("no line starts with %q", args[0])
	}
	line = strings.Replace(line, args[0], strings.Join(args, " "), 1)
	ts.Check(ts.Exec("sh", "-c", line))
}

func openExplanation(data []byte) (e explain.Explanation, err error) {
	s, err := jsonschema.NewCompiler().Compile("../../docs/schema/explanation.schema.json")
	if err != nil {
		return e, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return e, errors.Join(err, s.Validate(document), decoder.Decode(&e))
}

// bytes FILE CASE:FUNCTION:DIFF:DELTA... lists the functions whose own bytes changed.
func allocatedBytes(ts *testscript.TestScript, _ bool, args []string) {
	e, err := openExplanation([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	var got []string
	for _, c := range e.Cases {
		for _, f := range c.Metrics[1].Functions {
			if f.Cause == "own" {
				got = append(got, fmt.Sprintf("%s:%s:%s:%+g", c.Name, f.Name, f.Diff, f.Own.Delta))
			}
		}
	}
	if !slices.Equal(got, args[1:]) {
		ts.Fatalf("bytes: %q", got)
	}
}

// idle FILE FUNCTION checks that a function has no cost of any kind.
func idle(ts *testscript.TestScript, _ bool, args []string) {
	if strings.Contains(ts.ReadFile(args[0]), `"name": "`+args[1]+`"`) {
		ts.Fatalf("%s was profiled", args[1])
	}
}
