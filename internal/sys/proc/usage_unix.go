//go:build unix && !linux

package proc

import (
	"os"
	"runtime"
	"syscall"
)

func usageOf(state *os.ProcessState) Usage {
	used := Usage{CPU: state.UserTime() + state.SystemTime()}
	if raw, ok := state.SysUsage().(*syscall.Rusage); ok {
		if used.Peak = int64(raw.Maxrss); runtime.GOOS != "darwin" {
			used.Peak <<= 10
		}
	}
	return used
}
