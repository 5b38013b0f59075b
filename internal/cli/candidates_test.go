package cli_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func TestSavedCandidatesOpenWhole(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile("../../docs/schema/candidates.schema.json")
	fresh := filepath.Join(t.TempDir(), "fresh.json")
	reports := savedFiles(t, "report-1*.json")
	runTare(t, 2, "compare", reports[0], reports[0], "nonesuch", "--out", fresh)
	for _, path := range append(savedFiles(t, "candidates-1*.json"), fresh) {
		saved := parseJSONFile(t, path)
		if err := schema.Validate(saved); err != nil {
			t.Error(err)
		}
		for _, reopen := range []reopener{byDecoding[compare.CandidateSet], byReading(tare.OpenCandidates)} {
			again, err := reopen(path)
			if err != nil {
				t.Fatal(err)
			}
			if err := kept("", saved, parseJSON(t, again)); err != nil {
				t.Error(err)
			}
		}
		if _, err := openAnalysis(path); !errors.Is(err, tare.ErrCandidates) {
			t.Errorf("opened as one analysis: %v", err)
		}
	}
}

func TestDamagedCandidatesAreRefused(t *testing.T) {
	data, err := os.ReadFile(savedFiles(t, "candidates-1.json")[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		old, new string
		want     error
	}{
		{`"schema_version": 1`, `"schema_version": 2`, report.ErrVersion},
		{`"status": "passed"`, `"status": "splendid"`, report.ErrStructure},
		{`"verdict": "better"`, `"verdict": "splendid"`, report.ErrStructure},
		{`"tare.analysis"`, `"tare.plan"`, report.ErrStructure},
		{`"tare.candidates"`, `"tare.plan"`, report.ErrStructure},
	} {
		path := filepath.Join(t.TempDir(), "damaged.json")
		if err := os.WriteFile(path, bytes.Replace(data, []byte(c.old), []byte(c.new), 1), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := tare.OpenCandidates(path); !errors.Is(err, c.want) {
			t.Errorf("with %s: %v", c.new, err)
		}
	}
}
