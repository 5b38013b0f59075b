package opened

import "golang.org/x/sys/unix"

const arch = unix.AUDIT_ARCH_AARCH64

var olderCalls map[uint32]call
