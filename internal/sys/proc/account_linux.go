package proc

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// restWithin is how long a process may take to fall asleep. On a busy CPU that is a few time slices.
const restWithin = 50 * time.Millisecond

// AccountAtRest is for a process whose first thread is about to wait. It lets that begin,
// so that the wait is counted, and the kernel's figures are up to date.
func AccountAtRest(pid int) (a Account) {
	var status []byte
	for began := time.Now(); time.Since(began) < restWithin; time.Sleep(50 * time.Microsecond) {
		status, _ = os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if !bytes.Contains(status, []byte("\nState:\tR")) {
			break
		}
	}
	_, sleeps, _ := bytes.Cut(status, []byte("\nvoluntary_ctxt_switches:"))
	_, _ = fmt.Sscan(string(sleeps), &a.Sleeps)
	for id, thread := range Threads(pid) {
		if id == pid {
			a.Ran, a.Queued = thread.Ran, thread.Queued
		} else {
			a.OthersQueued += thread.Queued
		}
	}
	// This clock has the threads that have ended too. Its ID is made as by clock_getcpuclockid.
	var total unix.Timespec
	if a.Ran > 0 && unix.ClockGettime(int32(^pid<<3|2), &total) == nil {
		a.OthersRan = max(0, time.Duration(total.Nano())-a.Ran)
	}
	return a
}
