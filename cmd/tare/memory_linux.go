package main

import (
	"math"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// Go's collector does not know of `ulimit -v`. It would let garbage take the
// heap to twice what is in use, and past the cap, which ends the process.
func init() {
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) != nil || space.Cur > math.MaxInt64 || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The runtime reserves 1.3 GB at its start, and the C library, if it is linked, more for each thread.
	const reserved = 1700 << 20
	// Freed spans keep their addresses, and a large slice may fit in none of them. So a third is left spare.
	if heap := (int64(space.Cur) - reserved) / 3 * 2; heap > 0 {
		debug.SetMemoryLimit(heap)
	}
}
