package proc

import (
	"os"

	"golang.org/x/sys/unix"
)

// enlarge gives a pipe room for pipeSize bytes, and reports whether it could.
func enlarge(pipe *os.File) bool {
	_, err := unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeSize)
	return err == nil
}
