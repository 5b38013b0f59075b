package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// stopSignals end a run in good order. To listen for SIGHUP under nohup would undo its being ignored.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
