package proc

import (
	"os"
	"time"
)

// A Line is a shell command whose use of time and memory is to be measured.
type Line struct {
	Text string
	Dir  string
	Env  []string
	// Stdout and Stderr go to the command as they are. Nil discards. See Tail for output that is not kept whole.
	Stdout, Stderr *os.File
}

// Usage is what a command took, with the processes that it waited for. A figure that is unknown is 0.
type Usage struct {
	Wall, CPU time.Duration
	// Ran and Queued are how long its first thread ran, and waited for a CPU.
	Ran, Queued time.Duration
	// Sleeps counts the other waits of all its threads.
	Sleeps int
	// Peak is the largest resident size of any one of its processes, in bytes.
	Peak int64
}
