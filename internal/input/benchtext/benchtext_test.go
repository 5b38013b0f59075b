package benchtext

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/report"
)

func TestLinesAddUpInAnyOrder(t *testing.T) {
	var book Book
	for _, line := range []string{
		"Meta BenchmarkA/x=1/b tag=slow tag=slow from-the-future=1 min-batch-time=1.5s", "Suite BenchmarkA/x=1", "Suite BenchmarkAB",
		"Meta BenchmarkA/x=1/b isolate primary=a=b higher=a=b none=c", "Suite BenchmarkA",
	} {
		if _, ours := book.Read(line); !ours {
			t.Error(line)
		}
	}
	for _, log := range []string{"Suite passed", "Suite BenchmarkA took 1s", "Note that", "Meta", "Running BenchmarkA"} {
		if _, ours := book.Read(log); ours {
			t.Error(log)
		}
	}
	want := Declaration{
		Suites: []string{"BenchmarkA", "BenchmarkA/x=1"}, Tags: []string{"slow"}, Isolate: true, MinBatchTime: 1500 * time.Millisecond,
		Primary: "a=b", Figures: []Figure{{"a=b", report.Higher}, {"c", report.None}},
	}
	if got := book.Of("BenchmarkA/x=1/b"); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}

func TestSelects(t *testing.T) {
	for _, c := range []struct {
		filter, tags string
		want         bool
	}{
		{"", "diagnostic", true}, {"measurement", "", true}, {"measurement", "slow", true}, {"measurement", "perspective", false},
		{"a b", "b", true}, {"a !b", "a b", false}, {"!b", "a", true}, {"!measurement", "", false},
	} {
		if Selects(strings.Fields(c.filter), strings.Fields(c.tags)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
