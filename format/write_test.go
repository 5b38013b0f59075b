package format_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"
	"pgregory.net/rapid"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

// anyReport draws cases with awkward names, whose first metric is a time.
func anyReport(t *rapid.T) *report.Report {
	word := rapid.StringMatching(`[=+@"'<µ;,{}/\\|a-c -]{0,6}[a-c]`)
	r := report.New(report.Context{Label: "x"})
	for i := range rapid.IntRange(1, 4).Draw(t, "cases") {
		c := report.Case{Status: report.Measured}
		c.Group, c.Name = "p.C", fmt.Sprint(word.Draw(t, "name"), i)
		c.Params = map[string]string{"mode": "avgt", "size": strings.ReplaceAll(word.Draw(t, "size"), "=", "")}
		time := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower}
		for process := range rapid.Uint32Range(1, 3).Draw(t, "processes") {
			for batch := range rapid.Uint32Range(1, 3).Draw(t, "samples") {
				time.Samples.Add(report.Sample{
					Value: rapid.Float64Range(1e-9, 1e22).Draw(t, "value"), Weight: rapid.Uint32Range(1, 3).Draw(t, "weight"), Process: process + 1, Batch: batch + 1,
				})
			}
		}
		c.Metrics = []report.Metric{time, {Name: word.Draw(t, "metric"), Unit: "rows/s", Direction: report.Higher, Summary: &report.Summary{Mean: new(3.5)}}}
		r.Cases = append(r.Cases, c)
	}
	return r
}

func TestOurJSONLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyReport(t)
		if back := mustParse(t, written(t, r, format.WriteOptions{})); !reflect.DeepEqual(back.Cases, r.Cases) {
			t.Fatalf("%+v", back.Cases)
		}
	})
}

func TestCSVKeepsIdentityDigitsAndOrigin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyReport(t)
		text := written(t, r, format.WriteOptions{Format: "csv", Project: "=cmd()"})
		back := mustParse(t, text)
		for _, c := range r.Cases {
			i := slices.IndexFunc(back.Cases, func(other report.Case) bool { return other.ID() == c.ID() })
			if i < 0 || !reflect.DeepEqual(back.Cases[i].Metrics[0], c.Metrics[0]) || strings.Contains(text, "\n=") {
				t.Fatalf("%s changed in\n%s", c.ID(), text)
			}
		}
	})
}

func TestOtherFormatsKeepEachMedian(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, name := anyReport(t), rapid.SampledFrom([]string{"gobench", "hpx", "bmf"}).Draw(t, "format")
		text := written(t, r, format.WriteOptions{Format: name})
		medians := func(r *report.Report) (all []float64) {
			for _, c := range r.Cases {
				all = append(all, c.Metrics[0].Describe().Median)
			}
			return slices.Sorted(slices.Values(all))
		}
		if !slices.EqualFunc(medians(mustParse(t, text)), medians(r), func(a, b float64) bool { return math.Abs(a-b) <= 1e-14*b }) {
			t.Fatalf("other medians in\n%s", text)
		}
	})
}

func TestBenchstatReadsOurGoText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyReport(t)
		text, want, got := written(t, r, format.WriteOptions{Format: "gobench"}), 0, 0
		for reader := benchfmt.NewReader(strings.NewReader(text), ""); reader.Scan(); {
			switch result := reader.Result().(type) {
			case *benchfmt.SyntaxError:
				t.Fatal(result)
			case *benchfmt.Result:
				got++
			}
		}
		for i, c := range mustParse(t, text).Cases {
			want += r.Cases[i].Metrics[0].Describe().N
			if processes := c.Metrics[0].Samples.Process; slices.Max(append(processes, 1)) != slices.Max(r.Cases[i].Metrics[0].Samples.Process) || c.Metrics[1].Direction != report.Higher {
				t.Fatalf("%s lost its processes or a direction in\n%s", c.Name, text)
			}
		}
		if got != want {
			t.Fatalf("%d results, want %d, in\n%s", got, want, text)
		}
	})
}

func TestGoTextComesBackAsItWas(t *testing.T) {
	const text = "goos: linux\ncpu: Fast\npkg: m/a\nBenchmarkA/size-8-2\t100\t12.5 ns/op\t80 MB/s\t3 B/op\t1 allocs/op\t2 hits/op\n--- FAIL: BenchmarkB-2\n"
	if got := written(t, mustParse(t, text), format.WriteOptions{Format: "gobench"}); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestWhatAFormatCannotHoldIsSaid(t *testing.T) {
	r := mustParse(t, `[{"name": "a", "unit": "ms", "value": 1}, {"name": "b", "unit": "kB", "value": 1}, {"name": "c", "value": null}]`)
	warnings, err := format.Write(&strings.Builder{}, r, format.WriteOptions{Format: "hpx"})
	want := []string{"left out, as cases whose main metric is no time or rate: b", "left out, as cases without a result: c", "summaries, written as one sample each: a"}
	if err != nil || !slices.Equal(warnings, want) {
		t.Errorf("%q, %v", warnings, err)
	}
}

func TestTemplate(t *testing.T) {
	const template = `{{range $i, $c := .Cases}}{{csv .Name}}={{with metric "time" .}}{{number (div .Stats.Median 1e3)}}/{{json .Samples.Value}}{{end}}{{if not (last $i $.Cases)}},{{end}}{{end}}`
	r := mustParse(t, "name,value\n=a,1 us\n=a,3 us\nb,4\n")
	if got := written(t, r, format.WriteOptions{Format: "template", Template: template}); got != `"'=a"=2/[1000,3000],"b"=` {
		t.Errorf("got %s", got)
	}
}
