package bench

import (
	"cmp"
	"iter"
	"math"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// warmUps let caches and pools reach their size.
	warmUps = 8
	// readings gives the leak three stretches of four steps.
	readings = 13
	// A leak is the least of leakTries sets of readings, and fails a benchmark only after failingTries.
	leakTries, failingTries = 3, 16
	// mostCollections ends the wait for a heap that other goroutines keep changing.
	mostCollections = 20
)

// Retained measures the heap that the value which build returns keeps in use.
func (b *B) Retained(build func() any) {
	b.Helper()
	for heap := range b.memory("Retained") {
		heap.Before()
		heap.While(build())
		heap.After()
	}
}

// Memory measures the heap that an operation leaves in use, as "retained-B".
// Each turn of the loop does its setup, calls Before, does the operation, and
// calls While. It may then release the result and call After.
//
// "leak-B/op" is how much the heap grows from one Before to the next. See [MaxLeak].
// The runtime's own caches grow for a while, so a leak has to show in 3 sets of
// readings to be reported, and in 16 to fail the benchmark.
//
// Each reading collects until the heap stops shrinking and finalizers have run. Eight
// turns warm up, and the figures are medians of the next 13, or of [MinBatches]. A test
// takes no readings. tare takes no change of under 64 bytes for one that matters.
//
// The figures are what the Go heap holds. An allocation is rounded up to its size class,
// by as much as 12%, or above 32 KiB to a multiple of 8 KiB. A slice that is passed as
// any adds its 24-byte header. Stacks and memory from C or mmap are not counted, and
// what other goroutines allocate is.
func (b *B) Memory() iter.Seq[*Heap] { return b.memory("Memory") }

// A Heap takes the readings of one turn of a loop over [B.Memory].
type Heap struct {
	b     *B
	taken int
	bytes [3]float64
	// held forces the value onto the heap, and keeps it alive.
	held any
	// inputs stay alive for the whole turn.
	inputs []any
}

// Before reads the heap before the operation. Pass it the inputs that the turn
// has set up: if the collector took them before While, they would be subtracted.
func (h *Heap) Before(inputs ...any) {
	h.inputs = inputs
	h.read(0, "Before")
}

// While reads the heap while value, which holds the operation's result, is alive.
func (h *Heap) While(value any) {
	h.held = value
	h.read(1, "While")
	h.held = nil
}

// After reads the heap once the result is released, and adds "freed-B".
func (h *Heap) After() { h.read(2, "After") }

func (h *Heap) read(step int, name string) {
	if h.taken != step {
		h.b.Helper()
		h.b.Fatalf("bench: %s is out of turn; call Before, While and, if at all, After, once each in every turn of the loop", name)
	}
	if h.taken++; h.b.mode != once {
		h.bytes[step] = float64(settledHeap())
	}
}

func (b *B) memory(way string) iter.Seq[*Heap] {
	return func(yield func(*Heap) bool) {
		b.Helper()
		b.begin(way)
		taken := 0
		take := func(turns []Heap) {
			b.Helper()
			for i := range turns {
				turns[i] = Heap{b: b}
				switch h := &turns[i]; {
				case !yield(h):
					b.Fatalf("bench: the loop over %s was left early", way)
				case h.taken < 2:
					b.Fatalf("bench: a turn of the loop over %s lacks Before or While", way)
				case h.taken != cmp.Or(taken, h.taken):
					b.Fatal("bench: After must be called in every turn or in none")
				}
				taken, turns[i].inputs = turns[i].taken, nil
			}
		}
		// All that the turns need is allocated before them, or it would look like a leak.
		turns := make([]Heap, max(readings, b.settings.minBatches))
		if b.mode == once {
			take(turns[:1])
			return
		}
		take(turns[:warmUps])
		// The runtime's own caches grow for a while, and then stop. A leak goes on.
		leak, limit := math.Inf(1), b.settings.maxLeak
		for try := 0; try < leakTries && leak > 0 || try < failingTries && limit != nil && leak > float64(*limit); try++ {
			take(turns)
			levels := make([]float64, len(turns))
			for i, h := range turns {
				levels[i] = h.bytes[0]
			}
			leak = max(0, min(leak, growth(levels)))
		}
		b.reportMemory(turns, leak)
	}
}

func (b *B) reportMemory(turns []Heap, leak float64) {
	b.Helper()
	var retained, freed []float64
	for _, h := range turns {
		retained, freed = append(retained, h.bytes[1]-h.bytes[0]), append(freed, h.bytes[1]-h.bytes[2])
	}
	// The runtime allocates for itself now and then, which a median leaves out.
	b.report(median(retained), "retained-B", Lower, b.figures.primary == "")
	if median(retained) < -64 {
		b.notes = append(b.notes, "the heap shrinks during "+b.Name()+"; unless that is the point, pass the turn's inputs to Before")
	}
	if turns[0].taken == 3 {
		b.Report(median(freed), "freed-B", None)
	}
	b.Report(leak, "leak-B/op", Lower)
	if limit := b.settings.maxLeak; limit != nil && leak > float64(*limit) {
		b.Fatalf("bench: each iteration leaks %.0f bytes, and MaxLeak allows %d", leak, *limit)
	}
}

// growth is the middle one of the slopes of three stretches. A leak shows in
// all of them, and something that is allocated once in only one.
func growth(levels []float64) float64 {
	steps := (len(levels) - 1) / 3
	slopes := make([]float64, 3)
	for i := range slopes {
		slopes[i] = (levels[(i+1)*steps] - levels[i*steps]) / float64(steps)
	}
	return median(slopes)
}

// settledHeap collects until that frees no more. A pool takes two collections
// to empty, and an object with a finalizer one more after that has run.
func settledHeap() (inUse uint64) {
	// With several threads, each collection adds a little to the runtime's own caches.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range mostCollections {
		runtime.GC()
		ran := awaitFinalizers()
		runtime.ReadMemStats(&memory)
		if memory.HeapAlloc == inUse && !ran {
			break
		}
		inUse = memory.HeapAlloc
	}
	return inUse
}

var (
	finalizers = []metrics.Sample{
		{Name: "/gc/finalizers/queued:finalizers"}, {Name: "/gc/cleanups/queued:cleanups"},
		{Name: "/gc/finalizers/executed:finalizers"}, {Name: "/gc/cleanups/executed:cleanups"},
	}
	finalized uint64
)

// awaitFinalizers reports whether any have run since its last call.
func awaitFinalizers() (ran bool) {
	for deadline := time.Now().Add(100 * time.Millisecond); ; runtime.Gosched() {
		metrics.Read(finalizers)
		queued, executed := finalizers[0].Value.Uint64()+finalizers[1].Value.Uint64(), finalizers[2].Value.Uint64()+finalizers[3].Value.Uint64()
		if executed >= queued || time.Now().After(deadline) {
			ran, finalized = executed != finalized, executed
			return ran
		}
	}
}
