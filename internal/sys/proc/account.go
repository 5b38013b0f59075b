package proc

import "time"

// An Account says how a living process has spent its time. It is zero where the system does not tell.
type Account struct {
	// Ran and Queued are how long its first thread has run, and has waited for a CPU. Sleeps counts its other waits.
	Ran, Queued time.Duration
	Sleeps      int
	// OthersRan and OthersQueued are the sums for its other threads.
	OthersRan, OthersQueued time.Duration
}

// Since returns what has been added to an earlier account.
func (a Account) Since(earlier Account) Account {
	return Account{
		Ran: a.Ran - earlier.Ran, Queued: a.Queued - earlier.Queued, Sleeps: a.Sleeps - earlier.Sleeps,
		// A thread that has ended takes its waits with it.
		OthersRan: max(0, a.OthersRan-earlier.OthersRan), OthersQueued: max(0, a.OthersQueued-earlier.OthersQueued),
	}
}
