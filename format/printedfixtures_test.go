package format_test

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

// printedFixtures has each case of a file with its status, or the median of its primary metric in ns/op or a rate.
// The figures were worked out from the files' own lines, without tare's readers.
var printedFixtures = map[string][]string{
	"jmh/console.txt": {
		"shop.Cart.Queue both mode=thrpt: 2.4146e+07 ops/s", "shop.Cart.Till throwsUp mode=thrpt: failed",
		"shop.Cart add mode=thrpt size=10: 2.1544e+05 ops/s", `shop.Cart add mode=thrpt size="a, b = c": 4.7347e+05 ops/s`,
		"shop.Cart.Till pay mode=avgt: 6610.5", "shop.Cart.Till talks mode=avgt: 2.2855",
		"shop.Cart.Till tiny mode=avgt: unmeasured", "shop.Cart.Till pay mode=sample: 6810", "shop.Cart.Till pay mode=ss: 27232",
	},
	"jmh/console-1.21.txt": {
		"shop.Cart.Queue both mode=thrpt: 2.0958e+07 ops/s", "shop.Cart.Till throwsUp mode=thrpt: failed",
		"shop.Cart.Till pay mode=avgt: 21377", "shop.Cart.Till pay mode=sample: 3751", "shop.Cart.Till pay mode=ss: 24987",
	},
	"jmh/german.txt": {"shop.Cart.Queue both mode=avgt: 64.496", "shop.Cart.Till pay mode=avgt: 10621"},
	"google-benchmark/console-1.7.txt": {
		"BM_Sum/8: 28.8", "BM_Sum/4096: 14425", `"BM_Pair<int, long>/threads:2": 0.784`, "BM_Sleep/real_time: 1.26e+06",
		"BM_Fails: failed",
	},
	"google-benchmark/repetitions-1.9.txt": {
		"BM_Sum/8: 12.5", "BM_Sum/4096: 17666", `"BM_Pair<int, long>/threads:2": 1.72`, "BM_Sleep/real_time: 3.73e+06",
		"BM_Fails: failed", "BM_Skips: skipped",
	},
	"google-benchmark/tabular-1.9.txt": {
		"BM_Sum/8: 24.9", "BM_Sum/4096: 10565", `"BM_Pair<int, long>/threads:2": 3.92`, "BM_Sleep/real_time: 2.47e+06",
		"BM_Fails: failed", "BM_Skips: skipped",
	},
	"google-benchmark/counters-1.7.csv": {`"BM_Pair<int, long>/threads:2": 3.7812`, "BM_Sleep/real_time: 2.9685e+06", "BM_Fails: failed"},
	"google-benchmark/repetitions-1.9.csv": {
		"BM_Sum/8: 41.153", "BM_Sum/4096: 20982", "BM_Sleep/real_time: 2.3816e+06", "BM_Fails: failed", "BM_Skips: skipped",
	},
	"hyperfine/sleep-1.15.txt":  {`"sleep 0.01": 4.56e+07`, `"sleep 0.02": 3.12e+07`},
	"hyperfine/sleep-1.15.md":   {`"sleep 0.01": 4.56e+07`, `"sleep 0.02": 3.12e+07`},
	"hyperfine/sleep-1.15.csv":  {`"sleep 0.01" n=0.01: 5.1339e+07`, `"sleep 0.02" n=0.02: 2.8588e+07`},
	"hyperfine/sleep-2.0.txt":   {`"sleep 0.01": 2.92e+07`, `"sleep 0.02": 3.43e+07`},
	"hyperfine/sleep-2.0.md":    {`"sleep 0.01": 2.92e+07`, `"sleep 0.02": 3.43e+07`},
	"hyperfine/sleep-2.0.csv":   {`"sleep 0.01" n=0.01: 2.7903e+07`, `"sleep 0.02" n=0.02: 3.2117e+07`},
	"hyperfine/metrics-2.0.txt": {"true: 1.26e+07", "false: failed", `"sleep 0.01": 1.96e+07`},
	"divan/sums.txt": {
		"sums add: 1485", "sums later: skipped", "sums no_loop: skipped", "sums once: 2.091e+06", "sums sum::10: 174.3",
		"sums sum::1000: 11190", `sums "upper::a b": 54.83`, "sums upper::größe: 110", `sums "upper::│ x": 93.03`,
		"sums copy::add::t=1: 29.7", "sums copy::add::t=2: 30.34", "sums copy::fill::u8::16: 61.64",
		"sums copy::fill::u8::4096: 318.2", "sums copy::fill::u64::16: 66.74", "sums copy::fill::u64::4096: 769.2",
	},
	"divan/allocs.txt": {
		"allocs add: 31.06", "allocs grow::4: 428.5", "allocs grow::2000: 33830", "allocs talks: 123.2", "allocs throws: failed",
	},
	"iai-callgrind/console-0.16.txt":   append(slices.Clone(callgrindCounts), "counts::text throws: failed"),
	"iai-callgrind/gungraun-0.20.txt":  append(slices.Clone(callgrindCounts), "counts::text throws: 421 instructions/op"),
	"iai-callgrind/summary-0.16.json":  callgrindCounts[5:],
	"iai-callgrind/gungraun-0.20.json": callgrindCounts[5:],
	"pytest-benchmark/console.txt": {
		"test_repeat[10]: 1057", `"test_repeat[a b]": 1232`, "test_pay: 2404", "test_sum: 2.7772e+06", "test_throws: failed",
	},
	"wrk/two-tests.txt": {
		"http://127.0.0.1:18417/ connections=2 threads=1: 206.07 requests/s",
		"http://127.0.0.1:18417/absent connections=2 threads=1: failed",
	},
}

var callgrindCounts = []string{
	"counts::math add: 21 instructions/op", "counts::math sum::short: 769 instructions/op",
	"counts::math sum::long: 69079 instructions/op", "counts::math sum::many_0 args=1: 148 instructions/op",
	"counts::math sum::many_1 args=2: 217 instructions/op", "counts::text upper::words: 191 instructions/op",
}

func medians(r *report.Report) (lines []string) {
	for _, c := range r.Cases {
		outcome := string(c.Status)
		if c.Status == report.Measured {
			outcome = strings.TrimSuffix(fmt.Sprintf("%.5g %s", c.Metrics[0].Describe().Median, c.Metrics[0].Unit), " ns/op")
		}
		lines = append(lines, strings.TrimPrefix(c.ID(), `"" `)+": "+outcome)
	}
	return lines
}

func TestPrintedFixtures(t *testing.T) {
	for name, want := range printedFixtures {
		text := fixtureText(t, name)
		r := mustParse(t, text)
		if got := medians(r); !slices.Equal(got, want) || len(r.Notes) > 0 {
			t.Errorf("%s:\n%s\nnotes: %q", name, strings.Join(got, "\n"), r.Notes.Texts())
		}
		for way, save := range waysToSave {
			if got, err := parse(save(text)); err != nil || !reflect.DeepEqual(got.Cases, r.Cases) {
				t.Errorf("%s with %s: other cases, or %v", name, way, err)
			}
		}
	}
}

func TestPrintedResultsBehindABuildTool(t *testing.T) {
	for name, prefixes := range map[string][]string{
		"jmh/console.txt":                      {"[info] ", "[INFO] ", "     [java] ", "[QUIET] [system.out] "},
		"google-benchmark/repetitions-1.9.txt": {"12: ", "bench-1  | "},
		"hyperfine/sleep-1.15.txt":             {"12: "},
	} {
		for _, prefix := range prefixes {
			if got := medians(mustParse(t, eachLine(prefix, "")(fixtureText(t, name)))); !slices.Equal(got, printedFixtures[name]) {
				t.Errorf("%s behind %q: %q", name, prefix, got)
			}
		}
	}
}

func TestPrintedResultsFromAnASCIIConsole(t *testing.T) {
	for _, name := range []string{"jmh/console.txt", "jmh/console-1.21.txt", "hyperfine/sleep-1.15.txt", "hyperfine/metrics-2.0.txt"} {
		text := fixtureText(t, name)
		garbled := strings.Map(func(r rune) rune {
			if r > 127 {
				return '?'
			}
			return r
		}, text)
		if got := medians(mustParse(t, garbled)); !slices.Equal(got, printedFixtures[name]) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestPrintedResultsMatchTheirJSON(t *testing.T) {
	for name, twin := range map[string]string{
		"jmh/german.txt":                   "jmh/german.json",
		"google-benchmark/console-1.7.txt": "google-benchmark/console-1.7.json",
		"hyperfine/sleep-1.15.csv":         "hyperfine/sleep-1.15.json",
		"hyperfine/sleep-2.0.csv":          "hyperfine/sleep-2.0.json",
		"iai-callgrind/gungraun-0.20.txt":  "iai-callgrind/gungraun-0.20.json",
	} {
		printed, full := mustParse(t, fixtureText(t, name)), mustParse(t, fixtureText(t, twin))
		for _, want := range full.Cases {
			i := slices.IndexFunc(printed.Cases, func(c report.Case) bool { return c.ID() == want.ID() })
			if i < 0 || printed.Cases[i].Status != want.Status || printed.Cases[i].Method != want.Method {
				t.Fatalf("%s has no case like %s", name, want.ID())
			}
			for _, m := range printed.Cases[i].Metrics {
				if !slices.ContainsFunc(want.Metrics, func(other report.Metric) bool { return agree(m, other) }) {
					t.Errorf("%s: the JSON of %s has no metric like %+v", name, want.ID(), m)
				}
			}
		}
	}
}

// agree allows for two printed digits, or three decimals.
func agree(a, b report.Metric) bool {
	var mean float64
	for _, value := range b.Samples.Value {
		mean += value / float64(b.Samples.Len())
	}
	x, y := a.Describe(), b.Describe()
	near := func(x, y float64) bool { return math.Abs(x-y) <= 0.02*y+0.001 }
	return a.Name == b.Name && a.Unit == b.Unit && a.Direction == b.Direction && a.ViewOf == b.ViewOf && a.Exact == b.Exact &&
		(near(x.Median, y.Median) || near(x.Median, mean))
}

func TestJMHForksAreProcesses(t *testing.T) {
	r := mustRead(t, filepath.Join(fixtures, "jmh/german.txt"))
	if got := r.Cases[0].Metrics[0].Samples.Process; !slices.Equal(got, []uint32{1, 1, 1, 2, 2, 2}) {
		t.Errorf("got %v", got)
	}
}

func TestJMHTableAlone(t *testing.T) {
	text := fixtureText(t, "jmh/console.txt")
	want := []string{
		"Cart.Queue both mode=thrpt: 2.8917e+07 ops/s", "Cart add mode=thrpt size=10: 1.9053e+05 ops/s",
		`Cart add mode=thrpt size="a, b = c": 3.8103e+05 ops/s`, "Cart.Till pay mode=avgt: 8098", "Cart.Till talks mode=avgt: 5.064",
		"Cart.Till tiny mode=avgt: unmeasured", "Cart.Till pay mode=sample: 14984", "Cart.Till pay mode=ss: 27061",
	}
	if got := medians(mustParse(t, text[strings.Index(text, "# Run complete"):])); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	// The end of a log has the iterations of the last benchmark, and the table has the others.
	want = append([]string{"shop.Cart.Till pay mode=ss: 27232"}, want[:7]...)
	if got := medians(mustParse(t, text[strings.LastIndex(text, "# JMH version"):])); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALogWithItsJSONCountsOnce(t *testing.T) {
	for name, twin := range map[string]string{
		"jmh/german.txt":                   "jmh/german.json",
		"google-benchmark/console-1.7.txt": "google-benchmark/console-1.7.json",
		"hyperfine/sleep-1.15.txt":         "hyperfine/sleep-1.15.json",
		"hyperfine/sleep-2.0.md":           "hyperfine/sleep-2.0.json",
	} {
		want := outline(mustParse(t, fixtureText(t, twin)))
		if got := outline(mustParse(t, fixtureText(t, name)+fixtureText(t, twin))); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestTwoRunsInALogAreTrials(t *testing.T) {
	for name := range printedFixtures {
		text := fixtureText(t, name)
		once, twice := mustParse(t, text), mustParse(t, text+text)
		if len(twice.Cases) != len(once.Cases) || slices.Max(twice.Cases[0].Metrics[0].Samples.Trial) != 2 {
			t.Errorf("%s: %q", name, medians(twice))
		}
	}
}
