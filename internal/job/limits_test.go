package job

import (
	"errors"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

func TestShardsCountTogether(t *testing.T) {
	series := &compare.Series{Samples: &report.Samples{Value: []float64{1, 2, 3}}}
	shard := &compare.Analysis{Cases: []compare.Case{{Metrics: []compare.Metric{{Base: series, Head: series}, {Head: &compare.Series{}}}}}}
	for kind, most := range map[limit.Kind]int{limit.Cases: 1, limit.Metrics: 2, limit.Samples: 3} {
		tally := limit.NewTally().With(kind, most)
		if err := countShard(tally, shard); err != nil {
			t.Errorf("the first shard: %v", err)
		}
		if err := countShard(tally, shard); !errors.Is(err, limit.ErrExceeded) {
			t.Errorf("the second shard: %v", err)
		}
	}
}
