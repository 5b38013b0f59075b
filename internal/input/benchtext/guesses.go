package benchtext

import "github.com/tare-bench/tare/report"

// DropGuesses marks the directions that a benchmark has declared as known. It follows Apply.
func (d Declaration) DropGuesses(c *report.Case) {
	for i := range c.Metrics {
		m := &c.Metrics[i]
		if d.figure(m.Unit) >= 0 {
			m.Guess = ""
		} else if m.Unit == d.Rate && d.Rate != "" && m.Guess != "" {
			m.Direction, m.Guess = report.Higher, "" // whatever is counted, it is the benchmark's work
		}
	}
}
