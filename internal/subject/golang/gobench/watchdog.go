package gobench

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// longestStall is how long a process may do nothing while others are alive.
const longestStall = 10 * time.Second

// A watchdog ends a process that keeps tare waiting for too long.
type watchdog struct {
	timeout time.Duration
	// crowded is as in Launch.
	crowded bool
	// expect and partner are those of the call under way.
	expect  time.Duration
	partner int

	cause atomic.Pointer[engine.Failure]
}

// start watches one wait, until the function that it returns is called.
func (w *watchdog) start(child *proc.Child) (stop func()) {
	// A call that tare has made long is not the benchmark's fault, nor are its partner's turns.
	limit, stall, partner := w.timeout+2*w.expect, min(longestStall, w.timeout/2)+3*w.expect, w.partner
	if partner != 0 {
		limit *= 2
	}
	began, done := time.Now(), make(chan struct{})
	first := time.AfterFunc(stall/4, func() {
		own, other := newActivity(child.PID()), newActivity(partner)
		for w.cause.Load() == nil {
			select {
			case <-done:
				return
			case <-time.After(stall / 8):
			}
			ownIdle, otherIdle := own.idle(), other.idle()
			// One that rests while its partner works is waiting for its turn.
			waiting := partner != 0 && ownIdle > otherIdle
			switch waited := time.Since(began); {
			case waited >= limit && !waiting:
				f := timeoutFailure("", w.timeout)
				f.Lost = waited
				w.cause.Store(f)
			case w.crowded && ownIdle > stall*3/4 && (partner == 0 || otherIdle > stall*3/4):
				message := fmt.Sprintf("it did nothing for %v", stall.Round(time.Second))
				w.cause.Store(&engine.Failure{Kind: engine.Stalled, Gone: true, Lost: waited, Message: message})
			}
		}
		child.Kill()
	})
	return func() {
		first.Stop()
		close(done)
	}
}

// An activity follows how long a process has run or has wanted to.
type activity struct {
	pid              int
	used             time.Duration
	looked, lastBusy time.Time
}

func newActivity(pid int) *activity {
	a := &activity{pid: pid, lastBusy: time.Now()}
	a.idle()
	return a
}

// idle is how long the process has done next to nothing. It is 0 where that cannot be seen.
func (a *activity) idle() time.Duration {
	var used time.Duration
	for _, thread := range proc.Threads(a.pid) {
		used += thread.Ran + thread.Queued
	}
	now := time.Now()
	// Timers wake even a process that waits, so a little use does not count.
	if used == 0 || used < a.used || used-a.used > now.Sub(a.looked)/50 {
		a.lastBusy = now
	}
	a.used, a.looked = used, now
	return now.Sub(a.lastBusy)
}

// failure returns why the watchdog has ended the process at a benchmark, or nil.
func (w *watchdog) failure(name string) *engine.Failure {
	cause := w.cause.Load()
	if cause == nil {
		return nil
	}
	f := *cause
	f.Name = name
	return &f
}
