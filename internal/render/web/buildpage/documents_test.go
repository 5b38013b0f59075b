package buildpage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/tare-bench/tare/builds"
)

// A result is a test in a cube. Its outcome is a letter of a history.
type result struct {
	name      string
	outcome   byte
	message   string
	telemetry []builds.Telemetry
}

func ran(name string, outcome byte, telemetry ...builds.Telemetry) result {
	return result{name, outcome, "got 1, want 2", telemetry}
}

func scalar(name, unit string, value float64) builds.Telemetry {
	return builds.Telemetry{Name: name, Unit: unit, Kind: "scalar", Value: &value}
}

func elapsed(seconds float64) builds.Telemetry { return scalar("elapsed", "s", seconds) }

func latency(level float64) builds.Telemetry {
	t := builds.Telemetry{Name: "latency", Unit: "ms", Kind: "vector"}
	for i := range 30 {
		t.Values = append(t.Values, level+float64(i*7%11)/10)
	}
	return t
}

func cubeOf(id string, results ...result) *builds.Cube {
	const digest = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	c := &builds.Cube{
		K: builds.CubeKind, V: builds.Version,
		Build: builds.Build{ID: id, InventorySHA256: digest, SuiteSHA256: digest, ReportMode: "default", Meta: map[string]string{"branch": "main", "os": "linux"}},
		Facts: builds.Facts{Cases: []builds.Case{}, Actions: []builds.Action{}, Asserts: []builds.Assert{}, Telemetry: []builds.Telemetry{}},
	}
	f, m := &c.Facts, &c.Measures
	statuses := map[rune]builds.Status{'p': builds.Pass, 'f': builds.Fail, 's': builds.Skip}
	attempts := map[byte]string{'p': "p", 'f': "f", 's': "s", 'r': "fp", 'm': "pf"}
	totals := map[builds.Status]*int{builds.Pass: &m.CasePass, builds.Fail: &m.CaseFail, builds.Skip: &m.CaseSkip}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.name, b.name) })
	for i, r := range results {
		if r.outcome == '-' {
			continue
		}
		k := builds.Case{ID: strconv.Itoa(i), Test: builds.Test{Item: "m/codec", Name: r.name}}
		for n, letter := range attempts[r.outcome] {
			k.Status = statuses[letter]
			a := builds.Action{Case: k.ID, Index: n, Name: "run", Status: k.Status}
			if letter == 'f' {
				a.FailKind = "failure"
				f.Asserts = append(f.Asserts, builds.Assert{Case: k.ID, Status: builds.Fail, Message: r.message})
				m.ActionFail++
				m.AssertFail++
			}
			f.Actions = append(f.Actions, a)
		}
		for _, t := range r.telemetry {
			t.Case = k.ID
			f.Telemetry = append(f.Telemetry, t)
		}
		f.Cases = append(f.Cases, k)
		*totals[k.Status]++
	}
	return c
}

// cubesOf makes the builds b1, b2 and so on from each test's history.
func cubesOf(histories map[string]string) (cubes []*builds.Cube) {
	var results [][]result
	for name, history := range histories {
		for b := range len(history) {
			if b == len(results) {
				results = append(results, nil)
			}
			results[b] = append(results[b], ran(name, history[b]))
		}
	}
	for b := range results {
		cubes = append(cubes, cubeOf(fmt.Sprint("b", b+1), results[b]...))
	}
	return cubes
}

func edge(from, kind, to string) builds.Relation {
	return builds.Relation{From: from, Kind: kind, To: to}
}

// chain leads from b1 to bn.
func chain(n int) (relations []builds.Relation) {
	for b := 1; b < n; b++ {
		relations = append(relations, edge(fmt.Sprint("b", b), "previous", fmt.Sprint("b", b+1)))
	}
	return relations
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func comparisonOf(t testing.TB, baseline, candidate *builds.Cube, relations ...builds.Relation) *builds.Comparison {
	t.Helper()
	c, err := builds.Compare(baseline, candidate, relations...)
	check(t, err)
	return c
}

func save(t testing.TB, path string, document any) {
	t.Helper()
	text, err := json.Marshal(document)
	check(t, err)
	check(t, os.WriteFile(path, text, 0o666))
}

func indexOf(t testing.TB, cubes []*builds.Cube, relations ...builds.Relation) *builds.Index {
	t.Helper()
	dir := t.TempDir()
	for i, c := range cubes {
		save(t, filepath.Join(dir, fmt.Sprint(i, ".cube.json")), c)
	}
	return indexIn(t, dir, relations)
}

func indexIn(t testing.TB, dir string, relations []builds.Relation) *builds.Index {
	t.Helper()
	var opts builds.IndexOptions
	if relations != nil {
		opts.Meta = filepath.Join(dir, "meta.json")
		save(t, opts.Meta, map[string]any{"relations": relations})
	}
	x, err := builds.NewIndex(dir, opts)
	check(t, err)
	return x
}

func pageOf[D any](t testing.TB, write func(io.Writer, D) error, document D) []byte {
	t.Helper()
	var out bytes.Buffer
	check(t, write(&out, document))
	return out.Bytes()
}
