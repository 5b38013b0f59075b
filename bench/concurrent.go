package bench

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// stragglerTime is how long workers have to get ready, and to return once their window has closed.
	stragglerTime = 30 * time.Second
	// longestWait is how long a window stays open for each worker to complete an operation.
	longestWait = 5 * time.Second
	// fewOperations are clocked one by one. With more, the one that is cut short does not matter.
	fewOperations = 1024
)

// Windows measures several kinds of worker over shared state. Each turn of the
// loop builds the state, adds the roles and calls Run, and may then check the
// state. The loop must run to its end.
//
// The time per operation is the inverse of all workers' combined rate.
// Each role adds "ROLE-ops/s", and each count "ROLE-NAME/op" and "NAME/op".
func (b *B) Windows() iter.Seq[*Window] {
	return func(yield func(*Window) bool) {
		b.Helper()
		b.begin("Windows")
		if b.ownTime, b.facts = true, append(b.facts, "unsized"); b.figures.rate == "" {
			b.Throughput(1, "ops")
		}
		b.take(false, func(x *batch) {
			b.Helper()
			x.window = true
			w := &Window{b: b, batch: x}
			if !yield(w) {
				b.Fatal("bench: the loop over Windows was left early")
			} else if !w.ran {
				b.Fatal("bench: a turn of the loop over Windows did not call Run")
			}
		})
	}
}

// A Window is one sample of a concurrent scenario.
type Window struct {
	b       *B
	batch   *batch
	roles   []string
	workers []*Worker
	ran     bool

	ctx context.Context
	// ready waits for each worker's first Next, and busy for its second.
	ready, busy sync.WaitGroup
	release     chan struct{}
	opened      time.Time
	closed      atomic.Bool
}

// Role adds a number of workers, each of which will run work on a goroutine of
// its own. work may set itself up, and then loops for as long as [Worker.Next] allows.
func (w *Window) Role(name string, workers int, work func(w *Worker)) {
	w.b.Helper()
	if name == "" || name != word(name) || slices.Contains(w.roles, name) || workers < 1 || w.ran {
		w.b.Fatalf("bench: Role(%q, %d) needs a one-word name of its own and at least one worker, and comes before Run", name, workers)
	}
	w.roles = append(w.roles, name)
	for i := range workers {
		w.workers = append(w.workers, &Worker{window: w, role: name, index: i, work: work})
	}
}

// Run releases the workers together. It closes the window after MinBatchTime,
// or later if some have yet to complete an operation, and waits for them to return.
// It waits up to 5 s for those operations. One that the window's end cuts short counts
// neither as work nor as time.
func (w *Window) Run() {
	b := w.b
	b.Helper()
	if w.ran || len(w.workers) == 0 {
		b.Fatal("bench: a window needs a Role, and is Run once")
	}
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	w.ran, w.ctx, w.release = true, ctx, make(chan struct{})
	var all sync.WaitGroup
	w.ready.Add(len(w.workers))
	w.busy.Add(len(w.workers))
	for _, worker := range w.workers {
		all.Go(worker.run)
	}
	busy, returned, timer := whenDone(&w.busy), whenDone(&all), time.NewTimer(time.Hour)
	wait := func(done <-chan struct{}, d time.Duration) bool {
		timer.Reset(d)
		select {
		case <-done:
			return true
		case <-timer.C:
			return false
		}
	}

	if !wait(whenDone(&w.ready), stragglerTime) {
		w.closed.Store(true)
		close(w.release)
		b.Fatalf("bench: a worker has not called Next within %v; start background work as a goroutine of your own, not as a role", stragglerTime)
	}
	b.watch.start()
	w.opened = time.Now()
	close(w.release)
	if !wait(returned, w.length()) && b.mode != once {
		wait(busy, longestWait)
	}
	w.closed.Store(true)
	b.watch.stop()
	if cancel(); !wait(returned, stragglerTime) {
		b.Fatalf("bench: workers are still running %v after the window closed; one that blocks must also watch Worker.Context", stragglerTime)
	}
	if b.Failed() {
		b.FailNow()
	} else if b.mode != once {
		w.report()
	}
}

func whenDone(group *sync.WaitGroup) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	return done
}

// length leaves time for every worker to have some turns, at the scheduler's 10 ms each.
func (w *Window) length() time.Duration {
	s := w.b.settings
	if s.minBatchTime > 0 {
		return s.minBatchTime
	}
	procs := runtime.GOMAXPROCS(0)
	return s.batchTime() * time.Duration(min(10, (len(w.workers)+procs-1)/procs))
}

func (w *Window) report() {
	b, x := w.b, w.batch
	b.Helper()
	var all counts
	var combined float64
	x.n = 0
	for _, role := range w.roles {
		var own counts
		var rate float64
		operations := 0
		for _, worker := range w.workers {
			if worker.role == role {
				operations, rate = operations+worker.operations, rate+worker.rate(b.watch.total)
				own.merge(worker.completedCounts())
			}
		}
		if operations == 0 {
			b.Fatalf("bench: no operation of %q ended within %v; raise MinBatchTime if it is only slow", role, b.watch.total.Round(time.Second))
		}
		b.Report(rate, role+"-ops/s", Higher)
		for _, c := range own {
			b.Report(float64(c.total)/float64(operations), role+"-"+c.name+"/op", None)
		}
		x.n, combined = x.n+operations, combined+rate
		all.merge(own)
	}
	for _, c := range all {
		b.Report(float64(c.total)/float64(x.n), c.name+"/op", None)
	}
	x.time = time.Duration(1e9 * float64(x.n) / combined)
	b.watch.fill(x)
}
