package covtext_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/coverage/covtext"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

func corpus(t *testing.T, name string) (path, text string) {
	path = testutil.Corpus(t, "bencher/"+name+"CoveragesOut.txt")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(data)
}

func written(c *plan.Coverage) string {
	var text strings.Builder
	_ = covtext.Write(&text, c)
	return text.String()
}

func TestBenchersOwnFilesKeepTheirBytes(t *testing.T) {
	for _, test := range [][3]string{{"all", "", "all"}, {"method", "", "method"}, {"line", "", "line"}, {"all", "function", "method"}, {"all", "line", "line"}} {
		path, _ := corpus(t, test[0])
		c, err := tare.Cover(t.Context(), tare.CoverOptions{File: path, Units: plan.Units(test[1])})
		if err != nil {
			t.Fatal(err)
		}
		if _, want := corpus(t, test[2]); written(c) != want {
			t.Errorf("%q:\n%s", test, written(c))
		}
	}
}

func TestBenchersOwnPriorities(t *testing.T) {
	path, _ := corpus(t, "method")
	weights := filepath.Join(t.TempDir(), "weights.csv")
	rows := "class;method;params;value\n#A;m;;1\n#B;m;;2\n#C;m;;3\n#E;mn1;java.lang.String,java.lang.String[];5\n#E;mn2;int,java.lang.String,java.lang.String[];6\n"
	if err := os.WriteFile(weights, []byte(strings.ReplaceAll(rows, "#", "org.sample.core.Core")), 0o666); err != nil {
		t.Fatal(err)
	}
	// The additional strategy starts afresh once nothing is new, where bencher gives up.
	for strategy, want := range map[plan.Strategy]string{plan.Total: "bench1=5.75 bench3=5 bench2=3 bench99=0 ", plan.Additional: "bench1=5.75 bench3=5 bench2=3 bench99=0 "} {
		p, err := tare.Plan(t.Context(), tare.PlanOptions{CoverOptions: tare.CoverOptions{File: path}, Weights: weights, Order: plan.Options{Strategy: strategy}})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, e := range p.Benchmarks {
			got += fmt.Sprint(e.Name, "=", e.Priority, " ")
		}
		if got != want {
			t.Errorf("%s: %s", strategy, got)
		}
	}
}

const combinations = `Method:
Benchmark(clazz=a.B$C, name=run, params=[], jmhParams=[(n, 2), (s, x, y)])
Method(clazz=a.D, name=f, params=[int, long]);0.5;1
Method(clazz=a.D, name=f, params=[int, long]);1.0;3
Method(clazz=a.D, name=f, params=[int, long]);1.0;2

Method:
Benchmark(clazz=a.B$C, name=run, params=[], jmhParams=[(n, 10), (s, x, y)])
Method(clazz=a.D, name=g, params=[]);1.0E-4;1
`

func TestBlocksOfCombinationsMakeOneBenchmark(t *testing.T) {
	c, err := covtext.Read("f", combinations)
	if err != nil {
		t.Fatal(err)
	}
	want := []plan.Benchmark{{
		Identity: report.Identity{Group: "a.B.C", Name: "run"}, Declaration: &plan.Declaration{Class: "a.B$C"},
		Reach: plan.Reach{Units: []int32{0, 1}, Probability: []float64{1, 1e-4}, Depth: []int32{2, 1}},
		Subs: []plan.Sub{
			{Name: "run", Params: map[string]string{"n": "2", "s": "x, y"}, Reach: &plan.Reach{Units: []int32{0}, Probability: []float64{1}, Depth: []int32{2}}},
			{Name: "run", Params: map[string]string{"n": "10", "s": "x, y"}, Reach: &plan.Reach{Units: []int32{1}, Probability: []float64{1e-4}, Depth: []int32{1}}},
		},
	}}
	if !reflect.DeepEqual(c.Benchmarks, want) || c.Units[0].Signature != "int,long" {
		t.Errorf("%+v", c)
	}
	if text := written(c); strings.Count(text, "Method:") != 2 || !strings.Contains(text, "(n, 10), (s, x, y)], group=null)\nMethod(clazz=a.D, name=g, params=[]);1.0E-4;1\nMethod:") {
		t.Error(text)
	}
}

func TestAnyValueComesBack(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	pieces := rapid.SampledFrom([]string{"), (", ")", "(", "]", ", ", ", group=", ")], group=null)", "\n", `"`, `\`, `"\n"`, "=", ";", " ", "é", "\xff", "a"})
	rapid.Check(t, func(t *rapid.T) {
		params := map[string]string{}
		for _, name := range []string{"a", "b"} {
			params[name] = strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, name), "")
		}
		text := written(&plan.Coverage{Benchmarks: []plan.Benchmark{{Identity: report.Identity{Group: "G", Name: "n"}, Subs: []plan.Sub{{Name: "n", Params: params}}}}})
		if c, err := covtext.Read("f", text); err != nil || !reflect.DeepEqual(c.Benchmarks[0].Subs[0].Params, params) {
			t.Fatalf("%v, %v from %s", c, err, text)
		}
	})
}

func TestBadLinesAreNamed(t *testing.T) {
	const start = "Method:\nBenchmark(clazz=A, name=b, params=[], jmhParams=[])\n"
	var many []string
	for i := range 60 {
		many = append(many, fmt.Sprintf("(p%d, %d)", i/2, i))
	}
	for text, want := range map[string]string{
		"":                                    "it is empty",
		"a;b":                                 "f:1: syntax error: it is neither",
		start + "Method:\n":                   "ends before",
		"Method:\nMethod:":                    "f:2:",
		start + "Method(clazz=A, name=f, par": "f:3:",
		start + "Method(clazz=A, name=f, params=[]);0,5;1":                  `"0,5;1" is not a probability`,
		start + "Method(clazz=A, name=f, params=[]);1.5;1":                  "is not a probability",
		start + "Method(clazz=A, name=f, params=[]);1.0":                    "is not a probability",
		strings.Replace(start, "[])", "[(a)])", 1):                          `"(a)" is not`,
		strings.Replace(start, "[])", "["+strings.Join(many, ", ")+"])", 1): "a million",
	} {
		if _, err := covtext.Read("f", text); !errors.Is(err, report.ErrSyntax) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestDouble(t *testing.T) {
	for x, want := range map[float64]string{0: "0.0", 100: "100.0", 1.0 / 3: "0.3333333333333333", 1e-3: "0.001", 1e-4: "1.0E-4", 9999999: "9999999.0", 1.25e7: "1.25E7"} {
		if got := covtext.Double(x); got != want {
			t.Errorf("%v gives %s", x, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(combinations + "Line(file=A.java, number=3, mi=0, ci=4, mb=null, cb=null);1.0;-1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := covtext.Read("f", text); err == nil {
			if _, err := covtext.Read("f", written(c)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
