package history

import (
	"fmt"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// guess is what is left of a series' guess, once the rules for its metric have had their say.
func (s *Series) guess(rules map[string]compare.MetricRule) report.Guess {
	if rules[s.Metric].Direction != "" || rules[s.Unit].Direction != "" {
		return ""
	}
	return s.Guess
}

// IsUndirected reports whether any of a series' findings would have had a verdict, if its direction were known.
func (f *Findings) IsUndirected() bool {
	for _, step := range f.Changes {
		if step.Undirected {
			return true
		}
	}
	for _, drift := range f.Drifts {
		if drift.Undirected {
			return true
		}
	}
	return false
}

// mostGuesses keeps a table with a metric for each benchmark from burying the other notes.
const mostGuesses = 5

// guessNotes say which directions were assumed, and which are needed. Series with findings come first.
func guessNotes(found []Findings) (notes report.Notes) {
	told := map[string]bool{}
	for _, withFindings := range []bool{true, false} {
		for i := range found {
			f := &found[i]
			hasFindings := len(f.Changes)+len(f.Drifts) > 0
			if hasFindings != withFindings || told[f.Metric] || f.Guess != report.Likely && !f.IsUndirected() {
				continue
			}
			told[f.Metric] = true
			switch {
			case len(told) > mostGuesses:
			case f.Guess == report.Likely:
				notes.Add(units.AssumedNote(f.Metric, f.Direction))
			default:
				notes.Addf(report.Suspect, "%s", whyUndirected(f.Metric, f.Metric+" moved"))
			}
		}
	}
	if len(told) > mostGuesses {
		notes.Addf(report.Assumed, "the directions of %d more metrics were assumed, or are not known", len(told)-mostGuesses)
	}
	return notes
}

func whyUndirected(metric, finding string) string {
	return fmt.Sprintf("%s, but it is not known which way is better; set that in tare.toml: %s",
		finding, units.DirectionSetting(metric))
}
