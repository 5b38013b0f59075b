package opened

import "golang.org/x/sys/unix"

const arch = unix.AUDIT_ARCH_X86_64

// olderCalls are those that newer architectures lack.
var olderCalls = map[uint32]call{
	unix.SYS_OPEN:     {effect: opens},
	unix.SYS_LINK:     {effect: renames},
	unix.SYS_RENAME:   {effect: renames},
	unix.SYS_STAT:     {effect: looks},
	unix.SYS_LSTAT:    {effect: looks},
	unix.SYS_ACCESS:   {effect: looks},
	unix.SYS_READLINK: {effect: looks},
}
