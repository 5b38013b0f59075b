package store

import (
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestDirectionsOfRunsThatMarkNoGuesses(t *testing.T) {
	for _, c := range []struct {
		unit         string
		marks        bool
		stored, want report.Direction
		guess        report.Guess
	}{
		{"ops_per_sec", false, report.Lower, report.Higher, report.Likely},
		{"errors/s", false, report.Higher, report.Lower, report.Likely},
		{"points", false, report.Lower, report.None, report.Doubtful},
		{"cycles/op", false, report.Lower, report.Lower, report.Likely},
		{"points", false, report.Higher, report.Higher, ""},
		{"MB/s", false, report.None, report.None, ""},
		{"ns/op", false, report.Lower, report.Lower, ""},
		{"ops_per_sec", true, report.Lower, report.Lower, ""},
	} {
		r := made(1, 1)
		r.Facts.MarksGuesses = c.marks
		r.Benchmarks[0].Metrics[0] = Metric{Name: c.unit, Unit: c.unit, Direction: c.stored}
		if s := Series([]*Run{r}, []int32{0})[0]; s.Direction != c.want || s.Guess != c.guess {
			t.Errorf("%+v gives %s, %q", c, s.Direction, s.Guess)
		}
	}
}
