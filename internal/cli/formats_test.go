package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/cli"
	"github.com/tare-bench/tare/internal/coverage/planfile"
	"github.com/tare-bench/tare/internal/testutil/pgtest"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// savedFormats has what earlier versions wrote. All of it must open for good.
const savedFormats = "testdata/formats"

// A reopener reads a saved document and writes it again.
type reopener func(path string) ([]byte, error)

// byDecoding reads into the document's type, and refuses a key that the type lacks.
func byDecoding[Document any](path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var document Document
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	return json.Marshal(&document)
}

// byReading reads as tare's commands do.
func byReading[Document any](read func(path string) (*Document, error)) reopener {
	return func(path string) ([]byte, error) {
		document, err := read(path)
		if err != nil {
			return nil, err
		}
		return json.Marshal(document)
	}
}

func byReadingBuild[Document builds.Cube | builds.Comparison | builds.Index](
	read func(path string) (*Document, error),
) reopener {
	return func(path string) ([]byte, error) {
		document, err := read(path)
		if err != nil {
			return nil, err
		}
		var again bytes.Buffer
		err = builds.Write(&again, document)
		return again.Bytes(), err
	}
}

func openAnalysis(path string) (*compare.Analysis, error) { return tare.Open(path, compare.Policy{}) }

func readReport(path string) (*report.Report, error) { return format.Read(format.ReadOptions{}, path) }

// rewriteReport goes through the format's own writer, which derives the statistics from the samples again.
func rewriteReport(path string) ([]byte, error) {
	r, err := readReport(path)
	if err != nil {
		return nil, err
	}
	var again bytes.Buffer
	_, err = format.Write(&again, r, format.WriteOptions{})
	return again.Bytes(), err
}

func TestSavedDocumentsOpenWhole(t *testing.T) {
	for _, c := range []struct {
		kind           string
		oldest, newest int
		schema         string
		reopeners      []reopener
	}{
		{"report", 1, report.SchemaVersion, "tare", []reopener{byDecoding[report.Report], rewriteReport}},
		{"comparison", 1, compare.SchemaVersion, "tare", []reopener{byDecoding[compare.Comparison]}},
		{"analysis", 1, compare.SchemaVersion, "tare", []reopener{byDecoding[compare.Analysis], byReading(openAnalysis)}},
		{"coverage", 1, plan.SchemaVersion, "tare", []reopener{byDecoding[plan.Coverage], byReading(planfile.Coverage)}},
		{"plan", 1, plan.SchemaVersion, "tare", []reopener{byDecoding[plan.Plan]}},
		{"changes", 1, 1, "changes", []reopener{byDecoding[history.Changes]}},
		{"bisect", 1, 1, "bisect", []reopener{byDecoding[bisect.Result]}},
		{"explanation", 1, 1, "explanation", []reopener{byDecoding[explain.Explanation]}},
		{"doctor", 1, doctor.SchemaVersion, "doctor", []reopener{byDecoding[doctor.Result]}},
		{"cube", 0, 0, "tare", []reopener{byReadingBuild(builds.ReadCube)}},
		{"build-comparison", 0, 0, "tare", []reopener{byReadingBuild(builds.ReadComparison)}},
		{"build-index", 0, 0, "tare", []reopener{byReadingBuild(builds.ReadIndex)}},
	} {
		schema := jsonschema.NewCompiler().MustCompile("../../docs/schema/" + c.schema + ".schema.json")
		for version := c.oldest; version <= c.newest; version++ {
			for _, path := range savedFiles(t, fmt.Sprintf("%s-%d*.json", c.kind, version)) {
				t.Run(filepath.Base(path), func(t *testing.T) {
					saved := parseJSONFile(t, path)
					if err := schema.Validate(saved); err != nil {
						t.Error(err)
					}
					for _, reopen := range c.reopeners {
						again, err := reopen(path)
						if err != nil {
							t.Fatal(err)
						}
						if err := kept("", saved, parseJSON(t, again)); err != nil {
							t.Error(err)
						}
					}
				})
			}
		}
	}
}

func TestSavedResultsGiveTheirSamples(t *testing.T) {
	for _, kind := range []string{"report", "comparison", "analysis"} {
		for _, path := range savedFiles(t, kind+"-*.json") {
			r, err := readReport(path)
			if err != nil {
				t.Fatal(err)
			}
			samples := 0
			for _, c := range r.Cases {
				for _, m := range c.Metrics {
					samples += m.Samples.Len()
				}
			}
			if samples == 0 {
				t.Errorf("%s has no samples", path)
			}
			page := filepath.Join(t.TempDir(), "page.html")
			runTare(t, 0, "view", path, "--out", page)
		}
	}
}

func TestSavedShardsStillMerge(t *testing.T) {
	out := runTare(t, 1, append([]string{"merge", "--format=json"}, savedFiles(t, "analysis-1-shard*.json")...)...)
	var whole compare.Analysis
	if err := json.Unmarshal(out, &whole); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range whole.Cases {
		got = append(got, fmt.Sprintf("%s:%s", c.Name, c.Verdict))
	}
	if want := "Check:failed Encode/size=1k:worse New:same Far:unaffected"; strings.Join(got, " ") != want {
		t.Errorf("the verdicts are %s, want %s", got, want)
	}
}

// The three stores hold the same records. Exported to a folder, each must give all that the saved folder has.
func TestSavedStoresOpenWhole(t *testing.T) {
	// Opening a store may migrate it, so the test works on copies.
	copies := t.TempDir()
	if err := os.CopyFS(copies, os.DirFS(savedFormats)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"store-1", "store-1.db", "store-1.sql"} {
		t.Run(name, func(t *testing.T) {
			place, exported := filepath.Join(copies, name), t.TempDir()
			if filepath.Ext(name) == ".sql" {
				place = loadDump(t, place)
			}
			runTare(t, 0, "history", "export", exported, "--store", place)
			for _, path := range savedFiles(t, "store-1/*/*.json") {
				// A record's file is named by its kind, its identity and a last part that may differ.
				record := filepath.Base(path[:strings.LastIndex(path, "-")])
				found, _ := filepath.Glob(filepath.Join(exported, "*", record+"-*.json"))
				if len(found) != 1 {
					t.Fatalf("%s was exported %d times", record, len(found))
				}
				if err := kept(record, parseJSONFile(t, path), parseJSONFile(t, found[0])); err != nil {
					t.Error(err)
				}
			}
			runTare(t, 0, "history", "add", filepath.Join(savedFormats, "report-1.json"), "--commit=3f2a1c9", "--store", place)
		})
	}
}

// loadDump returns the address of a PostgreSQL schema in which it has run a file of statements.
func loadDump(t *testing.T, path string) string {
	statements, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	address := pgtest.Fresh(t, pgtest.Server(t))
	conn, err := pgx.Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	_, err = conn.Exec(t.Context(), string(statements))
	if err := errors.Join(err, conn.Close(t.Context())); err != nil {
		t.Fatal(err)
	}
	return address
}

// kept says where a saved JSON value differs from the one written again. An object may have gained keys.
func kept(place string, saved, again any) error {
	var errs []error
	switch saved := saved.(type) {
	case map[string]any:
		object, ok := again.(map[string]any)
		if !ok {
			return fmt.Errorf("%s was an object, and is %v", place, again)
		}
		for key, value := range saved {
			if now, ok := object[key]; ok {
				errs = append(errs, kept(place+"."+key, value, now))
			} else {
				errs = append(errs, fmt.Errorf("%s.%s was lost", place, key))
			}
		}
	case []any:
		list, ok := again.([]any)
		if !ok || len(list) != len(saved) {
			return fmt.Errorf("%s was a list of %d, and is %v", place, len(saved), again)
		}
		for i := range saved {
			errs = append(errs, kept(fmt.Sprintf("%s[%d]", place, i), saved[i], list[i]))
		}
	default:
		if saved != again {
			return fmt.Errorf("%s was %v, and is %v", place, saved, again)
		}
	}
	return errors.Join(errs...)
}

func savedFiles(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(savedFormats, pattern))
	if len(paths) == 0 {
		t.Fatalf("%s has no %s", savedFormats, pattern)
	}
	return paths
}

func parseJSON(t *testing.T, data []byte) (value any) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func parseJSONFile(t *testing.T, path string) any {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parseJSON(t, data)
}

// runTare runs a command in this process, expects its exit status, and returns its standard output.
func runTare(t *testing.T, status int, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := cli.Main(args, &stdout, &stderr); got != status {
		t.Fatalf("tare %s: exit status %d, want %d\n%s", strings.Join(args, " "), got, status, &stderr)
	}
	return stdout.Bytes()
}
