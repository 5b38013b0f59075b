package proc

import "time"

// A Thread is one of a process's, with how long it has run and has waited for a CPU.
type Thread struct {
	// Name has at most 15 bytes.
	Name        string
	Ran, Queued time.Duration
}
