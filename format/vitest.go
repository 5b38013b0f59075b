package format

import (
	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

func isVitest(v jsontree.Value) bool { return v.Get("files").At(0).Has("groups") }

func readVitest(s *resultSet, v jsontree.Value) {
	for file := range s.objects(v, "files") {
		for group := range s.objects(file, "groups") {
			for b := range s.objects(group, "benchmarks") {
				// The mean is what gets compared: the median moves in steps of the clock, and can be 0.
				m := primary("ms/op")
				m.Summary = meanOf(s.number(b.Line(), b.Get("mean")), b.Get("sd").Float(), max(b.Get("sampleCount").Int(), b.Get("df").Int()+1))
				m.Summary.Median, m.Samples.Value = b.Get("median").Float(), s.values(b.Line(), b.Get("samples"))
				s.keep(b.Line(), report.Case{
					Identity: report.Identity{Group: group.Get("fullName").Text(), Name: b.Get("name").Text()},
					Metrics:  []report.Metric{m, rateOf("ops/s", b.Get("hz").Float()), aside("p99", "ms/op", b.Get("p99").Float())},
				})
			}
		}
	}
}
