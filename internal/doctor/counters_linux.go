package doctor

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// tryCounters opens a counter of this thread's instructions in user mode, as --counters does.
func tryCounters() error {
	event := unix.PerfEventAttr{
		Type: unix.PERF_TYPE_HARDWARE, Config: unix.PERF_COUNT_HW_INSTRUCTIONS,
		Bits: unix.PerfBitExcludeKernel | unix.PerfBitExcludeHv,
	}
	event.Size = uint32(unsafe.Sizeof(event))
	const thisThread, anyCPU, noGroup = 0, -1, -1
	counter, err := unix.PerfEventOpen(&event, thisThread, anyCPU, noGroup, unix.PERF_FLAG_FD_CLOEXEC)
	switch {
	case err == nil:
		return unix.Close(counter)
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM), errors.Is(err, unix.ENOSYS):
		return fmt.Errorf("kernel.perf_event_paranoid or a container forbids them (%w)", err)
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENODEV), errors.Is(err, unix.EOPNOTSUPP):
		return errors.New("this CPU or virtual machine has no hardware counters")
	}
	return fmt.Errorf("perf_event_open: %w", err)
}
