package gobench

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// withOlderCalls adds the calls that newer architectures lack.
func withOlderCalls(calls map[int32]pathCall) map[int32]pathCall {
	for _, number := range []int32{unix.SYS_OPEN, unix.SYS_LINK, unix.SYS_RENAME} {
		calls[number] = pathCall{opens: true}
	}
	for _, number := range []int32{unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK} {
		calls[number] = pathCall{}
	}
	return calls
}
