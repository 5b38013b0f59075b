package format_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const jmhHeader = `"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit"` + "\n"

var tables = map[string]reading{
	"another title for the value": {"name\trun\ttiming\na\t1\t0.1\na\t2\t0.2\n", "a: [0.1 0.2]", ""},
	"the only column of numbers":  {"name,widgets_ns\na,7\n", "a: [7] ns/op", ""},
	"an unknown title for names":  {"codec,Elapsed (us)\nzstd,3\nlz4,1\n", "zstd: [3000] ns/op\nlz4: [1000] ns/op", ""},
	"the same below a title":      {"Monday\ncodec,ns\nzstd,3\nlz4,1\n", "zstd: [3] ns/op\nlz4: [1] ns/op", ""},
	"a rate in the title":         {"test_name,ops_per_sec\na,100\n", "a: [100] ops/s↑", ""},
	"bars between the cells":      {"test|time_ns\na|5\n", "a: [5] ns/op", ""},
	"a score":                     {"name,score\na,100\n", "a: [100] ~", ""},
	"rows named after a figure":   {"name,value\nrows_per_sec,9\nindex,2\n", "rows_per_sec: [9] rows/s↑\nindex: [2]", ""},
	"names that are numbers":      {"query,time_ns\n1,5\n2,6\n", "1: [5] ns/op\n2: [6] ns/op", ""},
	"sizes for names":             {"size,time_ns\n10,5\n100,6\n", "10: [5] ns/op\n100: [6] ns/op", ""},
	"an index from pandas":        {",name,time_ns\n0,a,5\n1,a,6\n", "a: [5 6] ns/op", "was not read"},
	"a result that is a word":     {"name,result,duration_ns\na,PASS,5\n", "a: [5] ns/op", `"result" was not read`},
	"a date with a zone first": {
		"time,name,latency_ns\n2025-01-01 03:00:00 +0000,a,5\n2025-01-01 03:00:01 +0000,a,6\n",
		"a: [5 6] ns/op", `"time" was not read`,
	},
	"a date last, between tabs": {"name\tns\tdate\na\t5\t2025-01-01T03:00:00Z\n", "a: [5] ns/op", `"date" was not read`},

	"a throughput of something":  {"name,value\nread_throughput,9\ntest_throughput,2\n", "read_throughput: [9] ↑\ntest_throughput: [2]", ""},
	"a stated direction":         {"name,score,better\na,1,higher\nb,2,lower\n", "a: [1] ↑\nb: [2]", ""},
	"a direction that is a name": {"direction,ns\nlower,1\nupper,2\n", "lower: [1] ns/op\nupper: [2] ns/op", ""},
	"runs without a result": {
		"name,status,ns\na,ok,5\na,timeout,99\nb,failed,1\n", "a: [5] ns/op\nb: failed", "is of a run that failed",
	},
	"a run that was skipped":       {"name,status,ns\na,ok,5\nb,skipped,0\n", "a: [5] ns/op", "was skipped"},
	"minutes and seconds":          {"name,time\na,59s\na,1m1.5s\n", "a: [5.9e+10 6.15e+10] ns/op", ""},
	"a type beside the name":       {"Type,Name,ns\nGET,a,1\nPUT,a,2\n", "a Type=GET: [1] ns/op\na Type=PUT: [2] ns/op", ""},
	"a total that counts its rows": {"name,ns\na,1\nTOTAL (1 tests),1\n", "a: [1] ns/op", "sums up"},
	"a sum by another name":        {"name,ns\na,1\nb,2\nAll,3\n", "a: [1] ns/op\nb: [2] ns/op", "sums up"},
	"a benchmark called all":       {"name,ns\na,1\nb,2\nall,7\n", "a: [1] ns/op\nb: [2] ns/op\nall: [7] ns/op", ""},
	"the time at which it ended":   {"name,end_time,ns\na,1735700000.5,1\n", "a: [1] ns/op", `"end_time" was not read`},

	"several values": {"name,rss_mb,time_ns,req/s\na,3,5,7\na,4,6,8\n", "a: [5 6] ns/op [3 4] MB [7 8] req/s↑", ""},
	"gaps in the primary column": {
		"name,time_ns,rss_mb\na,,3\na,5,4\nb,,3\n", "a: [5] ns/op [3 4] MB\nb: failed", "has no value here",
	},
	"brackets in full width": {"name,time（ms）\na,1\n", "a: [1000000] ns/op", ""},
	"samples side by side":   {"name,run 1,run 2,run 3,unit\na,1,2,3,ns\n", "a: [1 2 3] ns/op", ""},
	"a row for each metric": {
		"name,metric,value,unit\na,wall,5,ns\na,heap,3,MB\na,wall,6,ns\na,stddev,1,ns\n",
		"a: [5 6] ns/op [3] MB", `"stddev" holds a spread`,
	},
	"metrics without names": {"metric,value\nlatency_ns,5\nqps,6\n", "latency_ns: [5] ns/op\nqps: [6] qps↑", ""},
	"a row for each unit":   {"name,value,unit\na,5,ns/op\na,8,B/op\na,1,us/op\n", "a: [5 1000] ns/op [8] B/op", ""},
	"a setting that differs": {
		"name,threads,time_ns\na,1,9\na,4,3\na,4,4\n", "a threads=1: [9] ns/op\na threads=4: [3 4] ns/op", "",
	},
	"a size that was set":      {"name,size_bytes,ns\na,1,9\na,4,30\n", "a size_bytes=1: [9] ns/op\na size_bytes=4: [30] ns/op", ""},
	"a size that was measured": {"name,size_bytes,ns\na,1,9\nb,4,30\n", "a: [9] ns/op [1] bytes\nb: [30] ns/op [4] bytes", ""},
	"n as the size":            {"name,n,ns\na,10,1\na,20,2\n", "a n=10: [1] ns/op\na n=20: [2] ns/op", ""},

	"n as the size, beside a deviation": {
		"name,n,ns,sd\na,16,100,4\na,64,200,8\n", "a n=16: 100±4 ns/op\na n=64: 200±8 ns/op", "",
	},
	"twice the deviation":       {"Name,Mean (ps),2*Stdev (ps)\na,1500000,20000\n", "a: 1500±10 ns/op", ""},
	"a deviation with a count":  {"name,mean_ns,median_ns,stddev_ns,n\na,100,99,8,16\n", "a: 100±2 ns/op [99] ns/op", ""},
	"a variance":                {"name,time_ns,variance,samples\na,100,64,16\n", "a: 100±2 ns/op", ""},
	"a standard error":          {"name,time (us),std err (ns)\na,1,3\n", "a: 1000±3 ns/op", ""},
	"a margin":                  {"name,time_ns,+/-\na,100,±1.96\n", "a: 100±1 ns/op", ""},
	"a margin in percent":       {"name,ops/s,rme\na,100,1.96\n", "a: 100±1 ops/s↑", ""},
	"a margin with its level":   {"name,time_ns,error (99%)\na,100,2.576\n", "a: 100±1 ns/op", ""},
	"a margin in the cell":      {"name,time\na,100 ± 1.96 ns\n", "a: 100±1 ns/op", ""},
	"a share of the mean":       {"name,time_ns,cv\na,200,0.01\n", "a: 200±2 ns/op", ""},
	"bounds":                    {"name,time_ns,ci_low,ci_high\na,100,98.04,101.96\n", "a: 100±1 ns/op", ""},
	"the bounds of a deviation": {"Name,Mean,MeanLB,MeanUB,Stddev,StddevLB,StddevUB\na,100,98.04,101.96,9,1,50\n", "a: 100±1", ""},
	"a range":                   {"name,avg (ns),min,max\na,100,98.04,101.96\n", "a: 100±1 ns/op", ""},
	"each value with its own":   {"name,time_ns,rss_mb,time_sd,rss_sd\na,100,9,2,1\n", "a: 100±2 ns/op 9±1 MB", ""},
	"a maximum that is a value": {"name,time_ns,max_rss_kb,error_count\na,100,9,0\n", "a: [100] ns/op [9] kB [0]", ""},
	"a spread rounded to zero":  {"name,time_ns,sd\na,100,0.0\n", "a: [100] ns/op", ""},
	"several rows with spreads": {"name,time_ns,sd\na,100,1\na,110,2\n", "a: [100 110] ns/op", ""},
	"a spread that tells the mark": {
		"name;time (ns);sd\na;1.500;2,5\n", "a: 1500±2.5 ns/op", "",
	},

	"a total":                   {"name,ns\na,1\nb,2\nTOTAL:,3\n", "a: [1] ns/op\nb: [2] ns/op", `:4: the row "TOTAL:" sums up`},
	"an average and a geomean":  {"name,ns\na,1\nb,4\nAverage,2.5\n[Geo mean],2\n", "a: [1] ns/op\nb: [4] ns/op", "with 1 like it"},
	"benchmarks of such names":  {"name,ns\nmax,1\nsort,4\nsum,7\nmean,2\n", "max: [1] ns/op\nsort: [4] ns/op\nsum: [7] ns/op\nmean: [2] ns/op", ""},
	"a total with samples":      {"name,ns\na,1\ntotal,5\ntotal,6\n", "a: [1] ns/op\ntotal: [5 6] ns/op", ""},
	"the mean of a name's runs": {"name,run,ns\na,1,1\na,2,3\na,mean,2\n", "a: [1 3] ns/op", `"mean" sums up`},

	"JMH with threads": {
		jmhHeader + "p.C.m,avgt,1,1,5,NaN,ns/op\np.C.m,avgt,4,1,9,NaN,ns/op\np.C.m,thrpt,1,1,2,NaN,ops/s\n",
		"p.C m mode=avgt threads=1: 5 ns/op\np.C m mode=avgt threads=4: 9 ns/op\np.C m mode=thrpt: 2 ops/s↑", "",
	},
	"JMH with a profiler": {
		jmhHeader + "p.C.m,avgt,1,1,5,NaN,ns/op\np.C.m:gc.alloc.rate,avgt,1,1,7,NaN,MB/sec\n" +
			"p.C.m:·gc.alloc.rate.norm,avgt,1,1,24,NaN,B/op\n",
		"p.C m mode=avgt: 5 ns/op 7 MB/sec~ 24 B/op", "",
	},
	"JMH in German": {
		strings.Replace(jmhHeader, "99.9", "99,9", 1) + `p.C.m,avgt,1,5,"2,500000","0,861000",ns/op` + "\n",
		"p.C m mode=avgt: 2.5±0.1 ns/op", "",
	},
}

func TestTables(t *testing.T) { checkReadings(t, tables) }

func TestAmbiguousTablesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"name,before,after\na,1,2\n":                  `any of the columns "before", "after" may hold the values`,
		"commit,name,ns\nabc123,a,1\ndef456,a,2\n":    `:3: a is here and on line 2, with another "commit"`,
		"name,branch,ns\na,main,1\na,fix,2\n":         `with another "branch"`,
		"date,parse_ms\n2025-01-01,1\n2025-01-02,2\n": "`tare history changes` reads that",
		"name,time,sd\na,1 ms,2 MB\n":                 `:2: a value is in "ms", and its spread in "MB"`,
	} {
		_, err := parse(text)
		known := errors.Is(err, format.ErrUnknown) || errors.Is(err, report.ErrStructure)
		if !known || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestATablesMetricsKeepTheirNamesInAnyOrder(t *testing.T) {
	for _, text := range []string{"name,read_ms,write_ms\na,1,2\n", "name,write_ms,read_ms\na,2,1\n"} {
		for _, m := range mustParse(t, text).Cases[0].Metrics {
			factor, _ := units.Convert(m.Unit, "ms")
			if want := map[string]float64{"read": 1, "write": 2}[m.Name]; m.Samples.Value[0]*factor != want {
				t.Errorf("%q gives %s %v %s", text, m.Name, m.Samples.Value, m.Unit)
			}
		}
	}
}

func TestATableNamesItsCommit(t *testing.T) {
	facts := mustParse(t, "commit,branch,name,ns\n3f2a1c9,fix,a,1\n3f2a1c9,fix,b,2\n").Context.Provenance
	if facts.Commit() != "3f2a1c9" || facts.Get(report.BranchKey) != "fix" {
		t.Errorf("got %v", facts)
	}
}

func FuzzTables(f *testing.F) {
	for _, c := range tables {
		f.Add(c.text)
	}
	f.Fuzz(checkAnyText)
}
