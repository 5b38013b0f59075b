// Package bench defines benchmarks that are also tests, and that measure more than time.
//
// A suite is a function. A test runs each of its benchmarks once, for the
// assertions in it, and a benchmark function measures them:
//
//	func TestCodec(t *testing.T)      { bench.Run(t, codec) }
//	func BenchmarkCodec(b *testing.B) { bench.Run(b, codec) }
//
//	func codec(s *bench.Suite) {
//		s.Bench("decode", func(b *bench.B) {
//			data := load(b) // untimed
//			b.Time(func() {
//				if _, err := Decode(data); err != nil {
//					b.Fatal(err)
//				}
//			})
//		})
//	}
//
// A benchmark measures in one of these ways:
//
//   - a duration: [B.Time], [B.TimeContext], [B.Batches] or [B.Calls];
//   - the memory that stays in use: [B.Retained] or [B.Memory];
//   - several kinds of worker at once: [B.Windows];
//   - a figure of its own: [B.ReportPrimary].
//
// It can add further figures with [B.Report] and [B.Diagnose].
//
// go test -bench prints standard result lines, which benchstat reads. tare run
// and tare ab take the samples themselves. The package is linked into the
// project's test binaries, so it imports only the standard library.
//
// Three variables apply to every suite. They are the ones that set tare's flags
// of the same names:
//
//	TARE_TAG=measurement,!slow   see [Tag]
//	TARE_ISOLATE=true            see [Isolate]
//	TARE_COUNTERS=true           see [Counters]
package bench
