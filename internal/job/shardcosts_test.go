package job

import (
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

func TestShardsAreDealtByCost(t *testing.T) {
	units := []engine.Key{{Name: "A"}, {Name: "B"}, {Name: "C"}, {Name: "bin/app"}}
	for _, c := range []struct {
		name    string
		seconds map[string]float64
		want    []string
	}{
		{"no costs", nil, []string{"A C", "B bin/app"}},
		{"sub-benchmarks add up", map[string]float64{"A": 3, "B/x": 5, "B/y": 5, "C": 6, "bin/app": 1}, []string{"B", "A C bin/app"}},
		{"a command with a slash", map[string]float64{"A": 1, "B": 1, "C": 1, "bin/app": 9}, []string{"bin/app", "A B C"}},
		// The unknown one counts 5, so the shards get 9 + 1 and 5 + 5.
		{"an unknown cost", map[string]float64{"A": 9, "B": 5, "C": 1}, []string{"A C", "B bin/app"}},
		{"absurd costs", map[string]float64{"A": 1e300, "B": -4, "C": 2, "bin/app": 2}, []string{"A", "B C bin/app"}},
	} {
		var cases []compare.Case
		for name, seconds := range c.seconds {
			cases = append(cases, compare.Case{Name: name, Method: report.Method{Seconds: seconds}})
		}
		var got []string
		for shard := 1; shard <= 2; shard++ {
			j := New(Settings{Shard: shard, Shards: 2})
			j.Sides = [2]*Side{{}, {}}
			j.share.costs = costsOf(cases)
			own := j.Deal(units)
			var names []string
			for _, u := range units {
				if own[u] {
					names = append(names, u.Name)
				}
			}
			got = append(got, strings.Join(names, " "))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the shards get %q, want %q", c.name, got, c.want)
		}
	}
}
