package compare

import (
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// doubtful reports a metric that could be better either way, as a "score" can.
func (m *Metric) doubtful() bool { return m.Guess == report.Doubtful }

// withholdDirection takes back the better or worse of a doubtful primary metric, and marks the case.
func (c *Case) withholdDirection(primary *Metric) {
	if !primary.doubtful() || primary.Verdict != Worse && primary.Verdict != Better {
		return
	}
	primary.Verdict = Unsure
	primary.Moved = true
	c.Undirected = primary.Name
}

// lacksDirection reports a case whose answer hangs on a direction that is not known.
func (c Case) lacksDirection() bool { return c.Undirected != "" && c.Verdict == Unsure }

func whyUndirected(name string) string {
	return fmt.Sprintf("%s moved, but it is not known which way is better; set that at the top of tare.toml: %s",
		name, units.DirectionSetting(name))
}

// mostGuesses keeps a file with a metric name for each benchmark from burying the other notes.
const mostGuesses = 5

// guessNotes say which directions were assumed for the metrics that are judged.
func guessNotes(cases []Case) (notes report.Notes) {
	var names []string
	for i := range cases {
		for k := range cases[i].Metrics {
			m := &cases[i].Metrics[k]
			if m.Guess != report.Likely || m.ViewOf != "" || slices.Contains(names, m.Name) {
				continue
			}
			if len(names) == mostGuesses {
				notes.Addf(report.Assumed, "the directions of further metrics were assumed too")
				return notes
			}
			names = append(names, m.Name)
			notes.Add(units.AssumedNote(m.Name, m.Direction))
		}
	}
	return notes
}
