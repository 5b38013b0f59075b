package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare/bisect"
)

func TestBisect(t *testing.T) {
	env := scriptEnvironment(t)
	params := testscript.Params{
		Dir:   "testdata/bisect",
		Setup: func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"bisect": judged("bisect"), "outcome": bisectOutcome, "commit": commit, "replace": replace},
	}
	if testing.Short() {
		params.Dir, params.Files = "", []string{"testdata/bisect/commands.txtar"}
	}
	testscript.Run(t, params)
}

// outcome NAME [REVISION] checks the last bisection, and which commit it confirms, if any.
func bisectOutcome(ts *testscript.TestScript, _ bool, args []string) {
	r, err := readBisection(filepath.Join(ts.Getenv("WORK"), "last.json"))
	ts.Check(err)
	if string(r.Outcome) != args[0] || r.Confirmed != (len(args) > 1) {
		ts.Fatalf("the outcome is %s, and confirmed is %t", r.Outcome, r.Confirmed)
	}
	// The tag's file is read, since running git would replace the output that the script goes on to check.
	if r.Confirmed && r.Culprit.Commit != strings.TrimSpace(ts.ReadFile(".git/refs/tags/"+args[1])) {
		ts.Fatalf("the culprit is %+v", r.Culprit)
	}
}

func readBisection(path string) (r bisect.Result, err error) {
	data, err := os.ReadFile(path)
	document, jsonErr := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	schema, schemaErr := jsonschema.NewCompiler().Compile("../../docs/schema/bisect.schema.json")
	if err = errors.Join(err, jsonErr, schemaErr); err != nil {
		return r, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return r, errors.Join(schema.Validate(document), decoder.Decode(&r))
}
