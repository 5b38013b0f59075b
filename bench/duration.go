package bench

import (
	"context"
	"iter"
	"runtime"
	"testing"
	"time"
)

// Time measures how long a call of f takes. What the body does before and
// after is not timed. Give a result that f would drop to [Keep].
func (b *B) Time(f func()) {
	b.Helper()
	for n := range b.loop("Time") {
		b.Start()
		for range n {
			f()
		}
		b.Stop()
	}
}

// TimeContext is Time for work that completes later. f returns once it has, and
// an error fails the benchmark. The context ends with the body.
func (b *B) TimeContext(f func(ctx context.Context) error) {
	b.Helper()
	ctx := b.Context()
	for n := range b.loop("TimeContext") {
		b.Start()
		for range n {
			if err := f(ctx); err != nil {
				b.Fatal(err)
			}
		}
		b.Stop()
	}
}

// Batches yields the size of each batch. The loop's body does that many
// operations between Start and Stop, or gives their duration to Record. The
// rest of it is not timed. The loop must run to its end.
func (b *B) Batches() iter.Seq[int] { return b.loop("Batches") }

func (b *B) loop(way string) iter.Seq[int] {
	return func(yield func(int) bool) {
		b.Helper()
		b.begin(way)
		b.take(true, func(x *batch) {
			b.Helper()
			// Until Start says otherwise, the host's side of the batch is all of it.
			b.watch.start()
			b.turn(x, x.n, yield)
			if b.watch.stop(); !x.recorded {
				x.time = b.watch.total
			}
			b.watch.fill(x)
		})
	}
}

// Calls is Batches for an operation that needs untimed setup each time. The
// loop's body does one, and is given a number that counts up from 0 in each
// batch. Each operation includes a reading of the clock, some tens of nanoseconds.
// Allocations are counted in up to 8 further calls.
func (b *B) Calls() iter.Seq[int] {
	return func(yield func(int) bool) {
		b.Helper()
		b.begin("Calls")
		b.ownTime, b.facts = true, append(b.facts, "uncounted")
		b.take(true, func(x *batch) {
			b.Helper()
			x.light = true
			b.watch.start() // tare sizes the batches by all the time that they take
			for i := range x.n {
				b.turn(x, i, yield)
			}
			if b.watch.stop(); b.mode != once {
				b.countAllocations(x, yield)
			}
		})
	}
}

// countAllocations makes a few more calls. Counting stops the world, which would slow the timed ones.
func (b *B) countAllocations(timed *batch, yield func(int) bool) {
	b.Helper()
	x, outer := &batch{n: min(timed.n, 8)}, b.watch
	b.watch = stopwatch{}
	b.setOpen(x)
	for i := range x.n {
		b.turn(x, timed.n+i, yield)
	}
	b.watch.fill(x)
	b.watch, timed.bytes, timed.allocs = outer, x.bytes, x.allocs
}

// turn runs the loop's body once, and checks that it has timed something.
func (b *B) turn(x *batch, value int, yield func(int) bool) {
	x.timed = false
	problem := ""
	switch {
	case !yield(value):
		problem = "was left early"
	case x.running:
		problem = "called Start without Stop"
	case !x.timed:
		problem = "timed nothing; call Start and Stop, or Record"
	default:
		return
	}
	b.Helper()
	b.Fatalf("bench: the loop over %s %s", b.way, problem)
}

// Start starts the clock, in a loop over Batches or Calls. A turn of the loop
// may start and stop it several times.
func (b *B) Start() {
	x := b.open
	if x == nil || x.running || x.window {
		b.Helper()
		b.Fatal("bench: Start belongs in a loop over Batches or Calls, once before each Stop")
		return
	}
	if x.running = true; x.light {
		x.began = time.Now()
		return
	}
	if !x.started {
		x.started = true
		b.watch.reset()
	}
	b.watch.start()
}

// Stop stops the clock.
func (b *B) Stop() {
	x := b.open
	switch {
	case x == nil || !x.running:
		b.Helper()
		b.Fatal("bench: Stop without Start")
		return
	case !x.light:
		b.watch.stop()
	case !x.recorded:
		x.time += time.Since(x.began)
	}
	x.running, x.timed = false, true
}

// Record supplies the duration of this turn of a loop over Batches or Calls, as
// from a device's own timer. Start and Stop then bound only what is counted:
// allocations and events.
func (b *B) Record(d time.Duration) {
	x := b.open
	if x == nil || x.window || d < 0 {
		b.Helper()
		b.Fatalf("bench: Record(%v) belongs in a loop over Batches or Calls, and cannot be negative", d)
		return
	}
	if !x.recorded {
		x.time = 0
	}
	x.time, x.recorded, x.timed, b.ownTime = x.time+d, true, true, true
}

// A stopwatch adds up time, allocations and events. It keeps tare's timer in step.
type stopwatch struct {
	timer  *testing.B
	events *perfMeter

	running       bool
	began         time.Time
	total         time.Duration
	bytes, allocs uint64
}

var memory runtime.MemStats

func (w *stopwatch) start() {
	runtime.ReadMemStats(&memory)
	w.running, w.bytes, w.allocs = true, w.bytes-memory.TotalAlloc, w.allocs-memory.Mallocs
	if w.timer != nil {
		w.timer.StartTimer()
	}
	if w.events != nil {
		w.events.start()
	}
	w.began = time.Now()
}

func (w *stopwatch) stop() {
	if !w.running {
		return
	}
	if w.total += time.Since(w.began); w.events != nil {
		w.events.stop()
	}
	if w.timer != nil {
		w.timer.StopTimer()
	}
	runtime.ReadMemStats(&memory)
	w.running, w.bytes, w.allocs = false, w.bytes+memory.TotalAlloc, w.allocs+memory.Mallocs
}

func (w *stopwatch) reset() {
	w.stop()
	if *w = (stopwatch{timer: w.timer, events: w.events}); w.timer != nil {
		w.timer.ResetTimer()
	}
	if w.events != nil {
		w.events.reset()
	}
}

func (w *stopwatch) fill(x *batch) {
	x.bytes, x.allocs = float64(w.bytes)/float64(x.n), float64(w.allocs)/float64(x.n)
}
