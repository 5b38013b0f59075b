package render

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// sample has a case of every kind.
func sample(t *testing.T) *compare.Analysis {
	var sides [2][]report.Case
	add := func(group, name string, edit func(side int, c *report.Case), series ...func(side, round int) (string, float64)) {
		for side := range sides {
			c := report.Case{
				Identity: report.Identity{Group: "example.org/m/" + group, Name: name, Params: map[string]string{"cpu": "2"}},
				Status:   report.Measured, Method: report.Method{Name: "same_cpu", Seconds: 3},
			}
			for _, s := range series {
				unit, _ := s(side, 0)
				m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
				for round := 1; round <= 12; round++ {
					_, value := s(side, round)
					m.Samples.Add(report.Sample{Value: value, Round: uint32(round)})
				}
				c.Metrics = append(c.Metrics, m)
			}
			if edit != nil {
				edit(side, &c)
			}
			if c.Status != "" {
				sides[side] = append(sides[side], c)
			}
		}
	}
	of := func(unit string, base, head, noise float64) func(int, int) (string, float64) {
		return func(side, round int) (string, float64) {
			return unit, []float64{base, head * (1 + noise*float64(round%3-1))}[side]
		}
	}
	only := func(which int, status report.Status, message string) func(int, *report.Case) {
		return func(side int, c *report.Case) {
			if side == which {
				c.Status, c.Message, c.Metrics = status, message, nil
			}
		}
	}
	add("codec", "Same", nil, of(units.Time, 0.31, 0.31, 0.005), of("hits/op", 3, 4, 0))
	add("codec", "Decode/size=1k", nil, of(units.Time, 812.5, 855, 0.01))
	add("codec", "Fill", nil, of(units.Time, 12e3, 12e3, 0.01), of(units.Bytes, 0, 4096, 0), of(units.Allocs, 0, 1, 0))
	add("codec", "Accepted", nil, of(units.Time, 1e6, 3e6, 0.01))
	add("store", "Flush", func(_ int, c *report.Case) { c.Method.Name, c.Method.Reason = "alternating", "it waits" }, of(units.Time, 2e9, 2.02e9, 0.08))
	add("store", "a|b`@you<b>[x](y)\x1b[31m", nil, of(units.Time, 999.7, 500, 0.01))
	add("store", "Broken", only(1, report.Failed, "panic: ```\x1b[2J\n\tstore_test.go:9"), of(units.Time, 5, 5, 0))
	add("store", "New", only(0, "", ""), of(units.Time, 5, 5, 0))
	add("store", "Old", only(1, "", ""), of("rows/s", 25e6, 5, 0))
	c, err := compare.Compare(
		report.New(report.Context{Label: "main (3f2a1c9)", Pairing: "x"}, sides[0]...),
		report.New(report.Context{Label: "working tree", Pairing: "x"}, sides[1]...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{Accept: []compare.Acceptance{{Selector: compare.Selector{Name: "Accepted"}, Reason: "checks more"}}}.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	a.Run, a.Notes = &compare.Run{Seconds: 120.2, Started: time.Unix(0, 0).UTC()}, report.Notes{{Text: "the toolchain changed"}}
	return a
}

func TestGolden(t *testing.T) {
	a := sample(t)
	for path, got := range map[string][]byte{"testdata/sample.txt": Text(a, Screen{}), "testdata/sample.md": Markdown(a, true)} {
		if *update {
			if err := os.WriteFile(path, got, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || string(got) != string(want) {
			t.Errorf("%s (%v) differs from:\n%s", path, err, got)
		}
		if strings.Contains(string(got), "\x1b") {
			t.Errorf("%s passes on an escape sequence", path)
		}
	}
}

func TestJSONLosesNothing(t *testing.T) {
	a := sample(t)
	a.Notes = report.Notes{{Text: "{\n \"value\": [1, \\\"a b\": 2}\\"}}
	var data bytes.Buffer
	if err := AnalysisJSON(&data, a); err != nil {
		t.Fatal(err)
	}
	var back compare.Analysis
	if err := json.Unmarshal(data.Bytes(), &back); err != nil || !reflect.DeepEqual(&back, a) {
		t.Errorf("the analysis changed on its way through JSON (%v)", err)
	}
	if !strings.Contains(data.String(), `"value": [812.5,812.5,`) {
		t.Error("the samples are not on one line")
	}
}
