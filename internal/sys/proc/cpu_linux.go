package proc

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// allowed is read at start-up, before any thread of ours is pinned.
var allowed = func() (set unix.CPUSet) {
	_ = unix.SchedGetaffinity(0, &set)
	return set
}()

// Cores returns one usable CPU of each physical core. Two threads of one core
// would slow each other. It is empty where processes cannot be pinned.
func Cores() []int {
	var cpus []int
	seen := map[string]bool{}
	for cpu, left := 0, allowed.Count(); left > 0; cpu++ {
		if !allowed.IsSet(cpu) {
			continue
		}
		left--
		siblings, err := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
		if err != nil || !seen[string(siblings)] {
			seen[string(siblings)] = true
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// Pin confines a process to one CPU, with short time slices.
func Pin(pid, cpu int) error {
	var set unix.CPUSet
	set.Set(cpu)
	return place(pid, &set, 300*time.Microsecond)
}

// Unpin undoes Pin.
func Unpin(pid int) { _ = place(pid, &allowed, 0) }

func place(pid int, set *unix.CPUSet, slice time.Duration) error {
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		return err
	}
	for _, thread := range threads {
		tid, _ := strconv.Atoi(thread.Name())
		if err := placeThread(tid, set, slice); err != nil && tid == pid {
			return err
		}
	}
	return nil
}

func placeThread(tid int, set *unix.CPUSet, slice time.Duration) error {
	// Kernels before 6.12 ignore the slice, which only costs precision.
	if attr, err := unix.SchedGetAttr(tid, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
		attr.Runtime = uint64(slice)
		_ = unix.SchedSetAttr(tid, attr, 0)
	}
	return unix.SchedSetaffinity(tid, set)
}

// A Metronome makes the processes on one CPU take turns quickly. The kernel
// alone switches only at its tick, every 4 ms or so, and a shared machine's
// speed changes faster than that. Each wake-up of a thread lets it switch.
type Metronome struct {
	running atomic.Bool
	wake    chan struct{}
	errand  atomic.Pointer[func()]
}

const (
	// With two threads, one goes on beating while the other waits for the CPU.
	metronomeThreads = 2
	beat             = 400 * time.Microsecond
)

// NewMetronome returns a silent metronome for a CPU.
func NewMetronome(cpu int) *Metronome {
	m := &Metronome{wake: make(chan struct{}, metronomeThreads)}
	addProcs(metronomeThreads)
	for range metronomeThreads {
		go func() {
			// The goroutine ends locked, so its pinned thread is not reused.
			runtime.LockOSThread()
			var set unix.CPUSet
			set.Set(cpu)
			_ = placeThread(0, &set, 100*time.Microsecond)
			pause := unix.NsecToTimespec(int64(beat))
			for range m.wake {
				for m.running.Load() {
					if f := m.errand.Swap(nil); f != nil {
						(*f)()
					}
					_ = unix.Nanosleep(&pause, nil)
				}
			}
		}()
	}
	return m
}

var procsLock sync.Mutex

// addProcs gives the metronome's threads Ps of their own. Without them, the
// runtime would hand Ps back and forth at every beat.
func addProcs(n int) {
	procsLock.Lock()
	defer procsLock.Unlock()
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + n)
}

// Start begins the beat.
func (m *Metronome) Start() {
	m.running.Store(true)
	for range metronomeThreads {
		select {
		case m.wake <- struct{}{}:
		default: // a thread that never stopped has yet to take its last one
		}
	}
}

// Do runs f between two beats of a started metronome, on its thread. A process
// that f wakes could preempt any other thread, and so get ahead of the next.
func (m *Metronome) Do(f func()) {
	done := make(chan struct{})
	m.errand.Store(new(func() {
		f()
		close(done)
	}))
	<-done
}

// Stop ends the beat.
func (m *Metronome) Stop() { m.running.Store(false) }

// Close frees the threads.
func (m *Metronome) Close() {
	m.Stop()
	close(m.wake)
	addProcs(-metronomeThreads)
}
