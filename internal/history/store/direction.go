package store

import (
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// direction returns a metric's direction in a run, and how far that can be trusted.
//
// A run that does not mark its guesses was written when any unit that was not known was taken for a cost, and any
// rate for a merit. Its directions are decided anew where they may have come from that.
func (r *Run) direction(m Metric) (report.Direction, report.Guess) {
	if r.Facts.MarksGuesses || m.Direction == report.None {
		return m.Direction, m.Guess
	}
	meaning := units.Interpret(m.Name, m.Unit)
	switch {
	case m.Direction == report.Higher && !units.Timed(m.Unit):
		return m.Direction, "" // only a harness or a setting can have said so
	case meaning.Direction == m.Direction:
		return m.Direction, meaning.Guess
	case meaning.Guess == report.Doubtful:
		return report.None, report.Doubtful
	}
	// The file may have said what the run has, so even a plain unit gives no more than a guess.
	return meaning.Direction, report.Likely
}
