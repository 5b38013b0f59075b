package units

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

// Each row is a name, a unit, and then the bare name, unit, direction and guess. "=" stands for the whole name.
const meanings = `
decode (ms)              |         | decode      | ms           | lower  |
decode [ns/op]           |         | decode      | ns/op        | lower  |
decode ns/op             |         | decode      | ns/op        | lower  |
decode_ns_per_op         |         | decode      | ns/op        | lower  |
json/decode_ms           |         | json/decode | ms           | lower  |
json/decode              |         | =           |              | lower  | likely
json/decode MB/s         |         | json/decode | MB/s         | higher |
json/rows_per_sec        |         | =           | rows/s       | higher |
p99_latency_ms           |         | p99_latency | ms           | lower  |
latencyMillis            |         | latency     | ms           | lower  |
latency_ms_p99           |         | =           | ms           | lower  |
time_per_row_ms          |         | time_per_row | ms          | lower  |
ms                       |         | =           | ms           | lower  |
peakRssMiB               |         | peakRss     | MiB          | lower  |
rss_mb                   |         | rss         | MB           | lower  |
build (min)              |         | build       | min          | lower  |
throughput (min)         |         | =           |              | higher | likely
throughput_min           |         | =           |              | higher | likely
throughput_test (ms)     |         | throughput_test | ms       | lower  |
requests_per_second      |         | =           | requests/s   | higher |
Requests per minute      |         | =           | Requests/min | higher |
ops_per_sec              |         | =           | ops/s        | higher |
opsPerSec                |         | =           | ops/s        | higher |
OPS_PER_SEC              |         | =           | ops/s        | higher |
opspersec                |         | =           | ops/s        | higher |
read_ops_per_sec         |         | read        | ops/s        | higher |
rows_per_sec_p50         |         | =           | rows/s       | higher |
rows/s (median)          |         | =           | rows/s       | higher |
req/s/core               |         | =           | req/s        | higher |
read_mb_s                |         | read        | MB/s         | higher | likely
tokens_sec               |         | =           | tokens/s     | higher | likely
render_fps               |         | render      | fps          | higher |
error_path (ops/s)       |         | error_path  | ops/s        | higher |
Throughput               |         | =           |              | higher | likely
cache hit rate (%)       |         | cache hit rate | %         | higher | likely
errors/s                 |         | =           | errors/s     | lower  | likely
failed_requests_per_sec  |         | =           | requests/s   | lower  | likely
failed_ops_per_sec       |         | failed      | ops/s        | lower  | likely
error_rate               |         | =           |              | lower  | likely
latency                  |         | =           |              | lower  | likely
decode                   |         | =           |              | lower  | likely
GCs/s                    |         | =           | GCs/s        | none   | doubtful
alloc rate (MB/sec)      |         | alloc rate  | MB/sec       | none   | doubtful
ops                      |         | =           |              | none   | doubtful
score                    |         | =           |              | none   | doubtful
memory_score             |         | =           |              | none   | doubtful
compression ratio        |         | =           |              | none   | doubtful
time_saved_ms            |         | time_saved  | ms           | none   | doubtful
depth                    | unit    | =           | unit         | none   | doubtful
score                    | ms      | =           | ms           | lower  |
probe | time_per_token_ms        | = | time_per_token_ms        | lower  |
probe | timePerOpMs              | = | timePerOpMs              | lower  |
probe | cpu_per_req_us           | = | cpu_per_req_us           | lower  |
probe | per_request_ms           | = | per_request_ms           | lower  |
probe | time_per_step_seconds    | = | time_per_step_seconds    | lower  |
probe | time/op (ns)             | = | time/op (ns)             | lower  |
probe | ops/cpu-sec              | = | ops/cpu-sec              | higher |
probe | rows per 100 ms          | = | rows per 100 ms          | higher |
probe | requests_per_node_second | = | requests_per_node_second | higher |
probe | cost_per_hour            | = | cost_per_hour            | none   | doubtful
probe | B/cycle                  | = | B/cycle                  | higher | likely
probe | instructions_per_cycle   | = | instructions_per_cycle   | higher | likely
probe | tokens_per_joule         | = | tokens_per_joule         | higher | likely
probe | misses/cycle             | = | misses/cycle             | none   | doubtful
probe | ns/cycle                 | = | ns/cycle                 | lower  |
score                    | ops/s   | =           | ops/s        | higher |
                         |         | =           |              | lower  | likely
                         | MS/s    | =           | MS/s         | higher |
                         | MBps    | =           | MBps         | higher |
                         | kHz     | =           | kHz          | higher |
                         | ops_per_sec | =       | ops_per_sec  | higher |
                         | error_responses/sec | = | error_responses/sec | lower | likely
                         | cycles/iter | =       | cycles/iter  | lower  | likely
                         | probes/op | =         | probes/op    | lower  | likely
                         | points  | =           | points       | none   | doubtful
                         | widgets | =           | widgets      | lower  | likely
                         | gc-ms/s | =           | gc-ms/s      | none   | doubtful
`

func TestInterpret(t *testing.T) {
	for row := range strings.Lines(strings.TrimSpace(meanings)) {
		cells := strings.Split(row, "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		want := Meaning{strings.Replace(cells[2], "=", cells[0], 1), cells[3], report.Direction(cells[4]), report.Guess(cells[5])}
		if got := Interpret(cells[0], cells[1]); got != want {
			t.Errorf("%q in %q: %+v, want %+v", cells[0], cells[1], got, want)
		}
	}
}

func TestSecondaryIsNotJudgedByItsName(t *testing.T) {
	for _, unit := range []string{"hits/op", "errors/op", "score", "accuracy", "allocs/s"} {
		if got := Interpret("", unit).Secondary(); got.Direction != report.None || got.Guess != "" {
			t.Errorf("%s: %+v", unit, got)
		}
	}
	if got := Interpret("", "errors/s").Secondary(); got.Direction != report.Lower || got.Guess != report.Likely {
		t.Errorf("errors/s: %+v", got)
	}
}

func FuzzInterpret(f *testing.F) {
	for row := range strings.Lines(strings.TrimSpace(meanings)) {
		cells := strings.Split(row, "|")
		f.Add(strings.TrimSpace(cells[0]), strings.TrimSpace(cells[1]))
	}
	f.Fuzz(func(t *testing.T, name, unit string) {
		m := Interpret(name, unit)
		if (m.Direction == report.None) != (m.Guess == report.Doubtful) || unit != "" && m.Unit != unit {
			t.Errorf("%q in %q: %+v", name, unit, m)
		}
	})
}

func TestThroughputInBytesIsNoSize(t *testing.T) {
	for _, c := range []struct {
		name, unit string
		want       report.Direction
	}{
		{"write throughput", "MB", report.None},
		{"write throughput", "MB/s", report.Higher},
		{"write throughput", "B/op", report.Lower},
		{"throughput test", "MB", report.Lower},
	} {
		if got, _ := DirectionOfResult(c.name, c.unit); got != c.want {
			t.Errorf("%s in %s: got %s, want %s", c.name, c.unit, got, c.want)
		}
	}
}
