package setup

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// goBenchmarks has so many plain benchmarks, B0 and on, and one that reaches b.Run through a helper.
func goBenchmarks(plain int) files {
	var text strings.Builder
	text.WriteString("package m\nfunc BenchmarkSizes(b *testing.B) { sizes(b) }\nfunc sizes(b *testing.B) { b.Run(`a`, nil) }\n")
	for i := range plain {
		fmt.Fprintf(&text, "func BenchmarkB%d(b *testing.B) {}\n", i)
	}
	return plainGo.with(files{"m_test.go": text.String()})
}

func remembering(seconds string) files {
	return files{".tare/costs.json": `{"kind": "tare.costs", "schema_version": 1, "seconds": ` + seconds + "}"}
}

func TestShardsFollowTheEstimate(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files  files
		want   Estimate
		shards int
	}{
		// (395 + 5) × 3 s on two CPUs is just ten minutes.
		"fits one":  {goBenchmarks(395), Estimate{Time: 600 * time.Second, Guessed: 396}, 1},
		"needs two": {goBenchmarks(397), Estimate{Time: 603 * time.Second, Guessed: 398}, 2},
		"at most":   {goBenchmarks(3995), Estimate{Time: 6000 * time.Second, Guessed: 3996}, mostShards},
		// (3000 + 1 + 3 × 3) / 2. The benchmark that is gone does not count.
		"remembered": {
			goBenchmarks(4).with(remembering(`{"m": {"Sizes": 3000, "B0": 1, "Gone": 9000}}`)),
			Estimate{Time: 1505 * time.Second, Remembered: 2, Guessed: 3}, 3,
		},
		"one benchmark cannot be split": {
			goBenchmarks(0).with(remembering(`{"m": {"Sizes": 3000}}`)), Estimate{Time: 1500 * time.Second, Remembered: 1}, 1,
		},
		// Go's (1 + 5) × 3, and pytest's one that is remembered.
		"two harnesses": {
			goBenchmarks(1).with(pythonTests).with(remembering(`{"tests/test_speed.py": {"test_sum": 42}}`)),
			Estimate{Time: 30 * time.Second, Remembered: 1, Guessed: 2}, 1,
		},
	} {
		result := mustRun(t, repository(t, c.files))
		if result.Estimate != c.want || result.Shards != c.shards {
			t.Errorf("%s: %+v gives %d shards; want %+v and %d", name, result.Estimate, result.Shards, c.want, c.shards)
		}
		if warns := strings.Contains(advice(result), "may need 10 shards"); warns != (name == "at most") {
			t.Errorf("%s: the advice is\n%s", name, advice(result))
		}
	}
}
