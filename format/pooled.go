package format

import (
	"slices"

	"github.com/tare-bench/tare/report"
)

// mostPooled commits are named. That is enough for a message, and a file may hold thousands.
const mostPooled = 5

// markPooled records that a report has samples of all these commits, if they are several.
func markPooled(c *report.Context, commits ...string) {
	all := slices.Concat(c.PooledCommits, commits)
	slices.Sort(all)
	if all = slices.Compact(all); len(all) > 1 {
		c.PooledCommits = all[:min(len(all), mostPooled)]
	}
}

// A commitLine is a line of go test's text that reads "commit: NAME".
type commitLine struct {
	number int
	commit string
}

// laterCommit takes such a line after the first. Between a name and its figures
// it is the benchmark's own output, so there it counts only if the figures never come.
func (s *goStream) laterCommit(line commitLine) {
	first := s.context.Provenance.Commit()
	switch {
	case line.commit == first:
	case s.waiting != "":
		s.doubtful = line
	default:
		markPooled(&s.context, first, line.commit)
		s.warn(report.Confounded, line.number, "it holds %.40q and %.40q, two commits, whose samples were pooled",
			first, line.commit)
	}
}
