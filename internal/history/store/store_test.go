package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/testutil/pgtest"
	"github.com/tare-bench/tare/report"
)

// suite has the tests that every kind of store must pass. Each gets a place where nothing is yet.
var suite = map[string]func(t *testing.T, place string){
	"KeepsAll": testKeepsAll, "Missing": testMissing, "AllOrNothing": testAllOrNothing, "Newer": testNewer, "Version1": testVersion1, "Migration": testMigration,
}

func TestStores(t *testing.T) {
	for _, kind := range []string{"sqlite", "folder", "postgres", "pgbouncer"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			fresh := func(t *testing.T) string {
				return filepath.Join(t.TempDir(), "a b?#%41", "store") + map[string]string{"folder": "/"}[kind]
			}
			if kind == "postgres" || kind == "pgbouncer" {
				server := pgtest.Server(t)
				if kind == "pgbouncer" {
					server = pgtest.Bouncer(t, server)
				}
				fresh = func(t *testing.T) string { return pgtest.Fresh(t, server) }
			}
			for name, test := range suite {
				t.Run(name, func(t *testing.T) { test(t, fresh(t)) })
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, place string) *Store {
	t.Helper()
	s, err := Open(place)
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func add(t *testing.T, s *Store, c Contents) Added {
	t.Helper()
	added, err := s.Add(t.Context(), c)
	must(t, err)
	return added
}

func read(t *testing.T, s *Store) Contents {
	t.Helper()
	c, err := s.Index(t.Context())
	must(t, err)
	must(t, s.Fill(t.Context(), c.Runs))
	for _, r := range c.Runs {
		r.key = ""
	}
	return c
}

func holds(t *testing.T, s *Store, want Contents) {
	t.Helper()
	if got := read(t, s); !reflect.DeepEqual(got, want) {
		t.Fatalf("the store has %d runs and %d acknowledgements, not %d and %d:\n%.2000s", len(got.Runs), len(got.Acks), len(want.Runs), len(want.Acks), encode(got))
	}
}

var epoch = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)

// made is the nth of some runs with this many values.
func made(n, values int) *Run {
	r := &Run{Head: Head{Commit: fmt.Sprintf("c%d", n), Facts: Facts{Added: epoch.Add(time.Duration(n))}}}
	r.Benchmarks, r.Seconds = []*Benchmark{{Identity: report.Identity{Name: "B"}}}, []float64{0}
	for i := range values {
		r.Benchmarks[0].Metrics = append(r.Benchmarks[0].Metrics, Metric{Name: fmt.Sprint(i), Direction: report.Lower})
		r.Values = append(r.Values, math.Sqrt(float64(n*values+i)))
	}
	r.Low, r.High = r.Values, r.Values
	return r
}

// sample uses every field. The stores in testdata hold it.
func sample() Contents {
	const odd = "x'); DROP TABLE tare_runs; --\x00\n<é>"
	full := &Run{
		Head: Head{
			Commit: "3f2a1c9", Branch: odd, Time: epoch.Add(time.Hour), Suite: "s", Runner: "r", CPU: "cpu", Method: "paired", Pin: "v1",
			Environment: map[string]string{odd: "1"},
			Facts: Facts{
				Added: epoch.Add(2 * time.Hour), Repository: "https://example.org/r", Dirty: true, Subject: odd,
				CommitTime: epoch, Parents: []string{"c0"}, Order: epoch.Add(1),
			},
		},
		Benchmarks: []*Benchmark{{
			Identity: report.Identity{Group: "g", Name: odd, Params: map[string]string{"cpu": "2"}}, Method: "1 thread",
			Metrics: []Metric{
				{Name: "time", Unit: "ns/op", Direction: report.Lower},
				{Name: "time", Unit: "ns/op", Direction: report.Lower, Ratio: true},
			},
		}},
		Columns: Columns{[]float64{1.0 / 3, 1.05}, []float64{5e-324, 1.04}, []float64{1e149, 1.06}, []float64{2.5}},
	}
	ack := history.Acknowledgement{Commit: "3f2a1c9", Benchmark: "^B", Reason: odd, Time: epoch}
	withdrawn := ack
	withdrawn.Time = epoch.Add(time.Minute)
	return Contents{[]*Run{made(0, 2), full}, []Ack{{ack, false}, {withdrawn, true}}}
}

func testKeepsAll(t *testing.T, place string) {
	s, want := open(t, place), sample()
	if got := add(t, s, Contents{Runs: []*Run{want.Runs[1], want.Runs[1]}}); !slices.Equal(got.Runs, []bool{true, false}) {
		t.Errorf("one run twice: %v", got)
	}
	again := sample()
	again.Runs[1].Facts = Facts{Added: time.Now().UTC()}
	if got := add(t, s, again); !reflect.DeepEqual(got, Added{[]bool{true, false}, []bool{true, true}}) {
		t.Errorf("a known run with other facts: %v", got)
	}
	if got := add(t, s, want); slices.Contains(append(got.Runs, got.Acks...), true) {
		t.Errorf("all again: %v", got)
	}
	holds(t, open(t, place), want)
}

func testMissing(t *testing.T, place string) {
	s := open(t, place)
	for range 2 {
		if _, err := s.Index(t.Context()); !errors.Is(err, ErrMissing) {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(filepath.Dir(filepath.Clean(place))); err == nil {
		t.Error("reading made a folder")
	}
}

func testAllOrNothing(t *testing.T, place string) {
	s, bad := open(t, place), made(3, 2)
	add(t, s, sample())
	bad.Values[1] = math.NaN()
	if _, err := s.Add(t.Context(), Contents{Runs: []*Run{made(2, 2), bad}}); !errors.Is(err, report.ErrStructure) {
		t.Fatal(err)
	}
	holds(t, s, sample())
}

// files has the bytes of all that is next to a store. It is empty for PostgreSQL.
func files(place string) map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(filepath.Dir(filepath.Clean(place)), func(path string, _ fs.DirEntry, err error) error {
		if data, readErr := os.ReadFile(path); readErr == nil {
			all[path] = string(data)
		}
		return err
	})
	return all
}

func refused(t *testing.T, place string, want error) {
	t.Helper()
	s, before := open(t, place), files(place)
	_, readErr := s.Index(t.Context())
	_, addErr := s.Add(t.Context(), Contents{Runs: []*Run{made(9, 1)}})
	if !errors.Is(readErr, want) || !errors.Is(addErr, want) || !reflect.DeepEqual(before, files(place)) {
		t.Errorf("reading: %v; adding: %v; untouched: %v", readErr, addErr, reflect.DeepEqual(before, files(place)))
	}
}

// execute runs a statement in the store's schema, whatever its version.
func execute(t *testing.T, d *database, statement string) {
	t.Helper()
	must(t, d.transact(t.Context(), sql.TxOptions{}, func(tx *sql.Tx) error {
		_, err := tx.Exec(statement)
		return errors.Join(err, tx.Commit())
	}))
}

func testNewer(t *testing.T, place string) {
	s := open(t, place)
	add(t, s, sample())
	d, ok := s.backend.(*database)
	if !ok {
		name := fmt.Sprintf("run-%032d-%08d.json", 0, 0)
		must(t, os.WriteFile(place+name, []byte(`{"kind": "tare.history.run", "schema_version": 2, "run": []}`), 0o666))
		refused(t, place, report.ErrVersion)
		return
	}
	execute(t, d, `UPDATE tare_version SET version = version + 1`)
	refused(t, place, report.ErrVersion)
	execute(t, d, `UPDATE tare_version SET version = version - 1`)
	holds(t, s, sample())
}

// testVersion1 opens stores that the first release wrote, and copies them.
func testVersion1(t *testing.T, place string) {
	dir, s := t.TempDir(), open(t, place)
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	for _, name := range []string{"v1.db", "v1"} {
		old := open(t, filepath.Join(dir, name))
		add(t, s, read(t, old))
		holds(t, s, sample())
		if got := add(t, old, read(t, s)); slices.Contains(append(got.Runs, got.Acks...), true) {
			t.Errorf("%s: the identity of a record has changed: %v", name, got)
		}
	}
}

func testMigration(t *testing.T, place string) {
	s := open(t, place)
	d, ok := s.backend.(*database)
	if !ok {
		return // each file has its own version, and is never rewritten
	}
	add(t, s, sample())
	const next = `ALTER TABLE tare_runs ADD COLUMN extra INTEGER; UPDATE tare_runs SET extra = 7`
	d.migrations = append(slices.Clone(migrations), next, `SELECT * FROM no_such_table`)
	if _, err := s.Index(t.Context()); err == nil {
		t.Fatal("a broken migration passed")
	}
	holds(t, open(t, place), sample())
	d.migrations = append(slices.Clone(migrations), next)
	holds(t, s, sample())
	var sum int
	if err := d.query(t.Context(), `SELECT SUM(extra) FROM tare_runs`, nil, []any{&sum}, func() error { return nil }); err != nil || sum != 14 {
		t.Errorf("after migrating: %d, %v", sum, err)
	}
	refused(t, place, report.ErrVersion)
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, text := range []string{"x", "notes\n", strings.Repeat("BenchmarkA 1 1 ns/op\n", 999)} {
		path := filepath.Join(t.TempDir(), "file")
		must(t, os.WriteFile(path, []byte(text), 0o666))
		refused(t, path, errForeign)
	}
	path := filepath.Join(t.TempDir(), "other.db")
	_, err := open(t, path).backend.(*database).Exec(`CREATE TABLE invoices (n INTEGER)`)
	must(t, err)
	refused(t, path, errForeign)
}

func TestErrorsHavePasswordsLeftOut(t *testing.T) {
	nowhere := "host=" + t.TempDir()
	for _, place := range []string{
		"postgres://u:hunter2@/db?" + nowhere, "postgres:///db?password=hunter2&" + nowhere, "postgres://u:hunter2@/db?sslmode=x&" + nowhere,
		"postgres://u:1/hunter2@/db?" + nowhere, "postgres://u:hunter2%zz@/db?" + nowhere, "postgres://u:a@hunter2@/db?" + nowhere,
		"mysql://u:hunter2@/db", nowhere + " password=hunter2",
	} {
		s, err := Open(place)
		if err == nil {
			_, err = s.Index(t.Context())
			must(t, s.Close())
		}
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", place, err)
		}
	}
}

// TestFoldersMerge joins two copies as git would.
func TestWithoutPassword(t *testing.T) {
	for place, want := range map[string]string{
		"a b/": "a b/", "postgres://me:hunter2@db/bench?search_path=p": "postgres://me@db/bench?search_path=p",
		"postgres://db/bench?password=hunter2&sslpassword=hunter2&user=me": "postgres://db/bench?user=me",
	} {
		if got := WithoutPassword(place); got != want {
			t.Errorf("%s: got %s, want %s", place, got, want)
		}
	}
}

func TestFoldersMerge(t *testing.T) {
	ours, theirs, later := t.TempDir(), t.TempDir(), made(1, 2)
	later.Facts.Added = epoch.Add(time.Hour)
	add(t, open(t, ours), Contents{Runs: []*Run{made(1, 2)}})
	add(t, open(t, theirs), Contents{Runs: []*Run{later}})
	add(t, open(t, theirs), sample())
	must(t, os.CopyFS(ours, os.DirFS(theirs))) // fails on a name that both have
	if c := read(t, open(t, ours)); len(c.Runs) != 3 || len(c.Acks) != 2 {
		t.Errorf("%s", encode(c))
	}
}

func TestEditedFileGivesNoZero(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	add(t, s, Contents{Runs: []*Run{made(4, 1)}})
	c, err := s.Index(t.Context())
	must(t, err)
	data, err := os.ReadFile(c.Runs[0].key)
	must(t, errors.Join(err, os.WriteFile(c.Runs[0].key, bytes.Replace(data, []byte(`"values":[2]`), []byte(`"values":[null]`), 1), 0o666)))
	if err := s.Fill(t.Context(), c.Runs); !errors.Is(err, report.ErrStructure) {
		t.Error(err)
	}
}

func TestFilesFitTheirSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../docs/schema/store.schema.json")
	must(t, err)
	runs, err := pack(sample().Runs)
	must(t, err)
	for _, data := range [][]byte{runDocument(runs[0]), runDocument(runs[1]), ackDocument(sample().Acks[1])} {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		must(t, errors.Join(err, schema.Validate(document)))
	}
}
