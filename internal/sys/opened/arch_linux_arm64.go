package opened

import "golang.org/x/sys/unix"

const (
	arch = unix.AUDIT_ARCH_AARCH64
	// There is no open here, only openat, so it gets a number that no call has.
	sysOpen = 1 << 30
)
