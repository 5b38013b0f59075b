//go:build !linux

package proc

// AtFixedAddresses calls start. On this system the addresses of the processes that it starts stay random.
func AtFixedAddresses(start func()) { start() }
