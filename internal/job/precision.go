package job

import (
	"fmt"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func (j *Job) precisionText() string { return fmt.Sprintf("±%g%%", float32(100*j.Policy.Precision)) }

func (j *Job) warnOfPrecision(budget time.Duration) {
	j.Progress(Progress{Warning: fmt.Sprintf("at this noise, %s will not be reached within the budget; "+
		"it would take about --budget %v", j.precisionText(), budget)})
}

// notePrecision says so if the run has ended short of its precision. budget is one that would do, or 0.
func (j *Job) notePrecision(a *compare.Analysis, budget time.Duration) {
	if j.Policy.Precision == 0 {
		return
	}
	var short int
	var widest float64
	var detail string
	for _, c := range a.Cases {
		reached, ok := c.Precision()
		switch {
		case ok && reached > j.Policy.Precision:
			short++
			if reached > widest {
				widest = reached
				detail = fmt.Sprintf("%s got to ±%.3g%%", c.Name, 100*reached)
			}
		case !ok && c.Verdict == compare.Unmeasured:
			short++
			if detail == "" {
				detail = c.Name + " has no interval yet"
			}
		}
	}
	if short == 0 {
		return
	}
	if short > 1 {
		detail = fmt.Sprintf("%d benchmarks fell short, and %s", short, detail)
	}
	if budget > 0 {
		detail += fmt.Sprintf("; --budget %v would probably do", budget)
	}
	j.Note(report.HowMeasured, "the precision of %s was not reached: %s", j.precisionText(), detail)
}
