package gobench

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

func withOlderCalls(calls map[int32]pathCall) map[int32]pathCall { return calls }
