package doctor

import (
	"cmp"
	"regexp"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
)

const (
	// slowVerdict is the most that one loop's verdict may take: all of the least default budget.
	slowVerdict = engine.LeastBudget
	// callsInVerdict are those of both sides in the planned rounds.
	callsInVerdict = 2 * engine.PlannedRounds
	// leastTimeout is the shortest call that is too slow, so nothing is lost by not waiting for its end.
	leastTimeout = slowVerdict / callsInVerdict
)

// limits say how long the doctor waits for a call, and what is too slow.
type limits struct {
	timeout, budget time.Duration
	// shortened says that tare ab would wait longer.
	shortened bool
}

func newLimits(opts Options) limits {
	usual, own := cmp.Or(opts.Timeout, job.DefaultTimeout), max(leastTimeout, opts.Budget/10)
	if opts.WholeRuns {
		// There are few of them, and a run of several seconds is nothing unusual.
		usual, own = job.Settings{Timeout: opts.Timeout}.TimeoutOfRun(), max(leastTimeout, opts.Budget/4)
	}
	return limits{timeout: min(usual, own), budget: opts.Budget, shortened: own < usual}
}

// timeOut matches what the subjects say of a call that they have ended. They
// keep no other record of it, since to a verdict it is a failure like any other.
var timeOut = regexp.MustCompile(`timed out after \S+; raise --timeout|did not end within .*--timeout\)`)

// cutShort reports the message of a call that tare ab would have gone on waiting for.
func (l limits) cutShort(message string) bool { return l.shortened && timeOut.MatchString(message) }

// slowFrom is the time from which a case's verdict takes too long. Commands and
// forks always take long, and are too slow only if no default budget holds them.
func slowFrom(r engine.Reading) time.Duration {
	if r.Whole {
		return engine.MostBudget
	}
	return slowVerdict
}
