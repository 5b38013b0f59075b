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
//
// A failure or a panic ends only its own benchmark. os.Exit, or a panic on another
// goroutine, ends go test unless the benchmark is isolated; tare goes on in a new
// process. Misuse, such as a loop that is left early, is a failure that says so.
//
// # How long a benchmark runs
//
// Under go test -bench, one operation warms up, and the batch grows until it lasts
// [MinBatchTime]. It stops growing early if its untimed part would make it four times
// as long. Batches are then taken until the 95% margin of their mean is under 1%, or
// [MaxTime] is over. The result line has the mean. An explicit -benchtime is used in
// full, and -benchtime=100x is one batch of 100.
//
// # The printed text
//
// Beside Go's result lines, and Unit lines with each figure's direction, there are
// three kinds of line. benchstat passes over them, tare compare reads them, and
// tare convert --format gobench writes them:
//
//	Suite BenchmarkCodec
//	Meta BenchmarkCodec/decode/size=1024 tag=perspective rate=B/s amount=1024
//	Note BenchmarkCodec/decode/size=1024 absent counters: cycles (…)
//
// Suite names something that holds benchmarks, and Note says what is missing from the
// results. Names have no GOMAXPROCS suffix. The lines may come in any order within
// their package's output. A reader passes over words that it does not know. These are
// the words of a Meta line:
//
//	tag=T                      a tag; "measurement" is not written
//	filtered                   its tags left it out, so its skip is no result
//	primary=U                  the unit that gives the verdict
//	lower=U, higher=U, none=U  a figure of its own, with its direction
//	rate=U, amount=N           a throughput, and how much one operation handles
//	untimed                    ns/op, B/op and allocs/op mean nothing for it
//	unsized                    it ignores b.N
//	uncounted                  it cannot have counters
//	diagnose                   it has a diagnostic pass
//
// Its options are written as isolate, counters, domain=D, min-batch-time=D,
// min-batches=N and max-time=D. In a binary that tare has built, all these lines go
// through a pipe of tare's, so they cannot mix with what a benchmark prints.
package bench
