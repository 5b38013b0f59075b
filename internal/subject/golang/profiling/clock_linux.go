package profiling

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The runtime's timers fire only at the kernel's tick, which may be as slow as
// 100 Hz. A faster rate costs nothing, since samples are weighed by the CPU clock.
const timerHertz = 1000

// interrupt makes the kernel send each thread of a process SIGPROF after every
// fastPeriod that it runs, which Go's profiler takes as a sample. Time in the kernel gets none.
func interrupt(pid int) (stop func(), err error) {
	events := map[int]int{}
	release := func() {
		for _, fd := range events {
			_ = unix.Close(fd)
		}
	}
	if err := attach(pid, events); err != nil {
		release()
		return nil, err
	}
	// The benchmark may move to a thread that does not exist yet.
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer release()
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				_ = attach(pid, events) // what is missed shows as time without samples
			}
		}
	})
	return func() { close(done); watcher.Wait() }, nil
}

// attach gives an event to each thread that has none.
func attach(pid int, events map[int]int) error {
	attr := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_TASK_CLOCK, Sample: uint64(fastPeriod),
		Bits: unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
	}
	attr.Size = uint32(unsafe.Sizeof(attr))
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, entry := range threads {
		thread, _ := strconv.Atoi(entry.Name())
		if _, known := events[thread]; known {
			continue
		}
		fd, openErr := unix.PerfEventOpen(&attr, thread, -1, -1, unix.PERF_FLAG_FD_CLOEXEC)
		if openErr == nil {
			events[thread], openErr = fd, signalThread(fd, thread)
		}
		if err == nil && !errors.Is(openErr, unix.ESRCH) {
			err = openErr
		}
	}
	return err
}

func signalThread(fd, thread int) error {
	owner := struct{ kind, id int32 }{0, int32(thread)} // kind 0 is F_OWNER_TID
	if _, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(fd), unix.F_SETOWN_EX, uintptr(unsafe.Pointer(&owner))); errno != 0 {
		return errno
	}
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_SETSIG, int(unix.SIGPROF)); err != nil {
		return err
	}
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFL, unix.O_ASYNC)
	return err
}
