package proc

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// These are arguments of personality(2).
const (
	askPersonality  = 0xffffffff
	addrNoRandomize = 0x0040000
)

// AtFixedAddresses calls start. The processes that it starts, and their descendants, get their heap,
// stack and libraries at the same addresses every time. Docker's default profile refuses that, and they then stay random.
func AtFixedAddresses(start func()) {
	// The setting is a thread's, and a process inherits it from the one that forks.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	usual, _, errno := unix.RawSyscall(unix.SYS_PERSONALITY, askPersonality, 0, 0)
	if errno == 0 {
		_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, usual|addrNoRandomize, 0, 0)
		defer func() { _, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, usual, 0, 0) }()
	}
	start()
}
