package format

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A figure is a number that a harness printed, with the standard error that it has from being rounded.
type figure struct{ value, rounding float64 }

// decimal is the pattern of a number with a decimal point or comma, and no thousands separators.
const decimal = `\d+(?:[.,]\d+)?`

// parseFigure reads a number that matches decimal. One that is too large is infinite, which no report accepts.
func parseFigure(text string) figure {
	text = strings.Replace(text, ",", ".", 1)
	value, _ := strconv.ParseFloat(text, 64)
	return figure{value, rounding(text)}
}

func (f figure) times(factor float64) figure { return figure{f.value * factor, f.rounding * factor} }

// step is the distance to the next number that could have been printed.
func (f figure) step() float64 { return f.rounding * math.Sqrt(12) }

// asMean makes the figure the mean of a summary, whose error is then at least that of the rounding.
// An unknown error stays so, since the rounding says nothing of the noise.
func (f figure) asMean(s *report.Summary) *report.Summary {
	s.Mean = &f.value
	if s.Error != nil {
		s.Error = new(max(*s.Error, f.rounding))
	}
	return s
}

// garbledMicro matches "µs", and what a console of another encoding makes of it.
var garbledMicro = regexp.MustCompile(`^(?:[^\x00-\x7f]+|\?+)s$`)

// plainTimeUnit spells microseconds as "us".
func plainTimeUnit(unit string) string { return garbledMicro.ReplaceAllString(unit, "us") }

// convert returns a figure that was printed in one unit in another.
func (s *resultSet) convert(line int, f figure, from, to string) figure {
	if from == to {
		return f
	}
	factor, ok := units.Convert(plainTimeUnit(from), to)
	if !ok {
		s.fail(report.ErrStructure, line, "a figure in %.40q cannot be read as one in %q", from, to)
	}
	return f.times(factor)
}

// A printedMetric gathers samples that were rounded for print.
type printedMetric struct {
	report.Metric
	// coarsest is the sample with the fewest digits.
	coarsest figure
}

// addSample adds a figure as the value of a sample.
func (s *resultSet) addSample(line int, m *printedMetric, f figure, sample report.Sample) {
	if !s.within(line, limit.Samples, m.Samples.Len()+1) {
		return
	}
	sample.Value = f.value
	m.Samples.Add(sample)
	if f.rounding > m.coarsest.rounding {
		m.coarsest = f
	}
}

// settle returns the metric. Samples whose spread the rounding hides would pass
// for precise, so they become a summary that has the rounding as its error.
func (m *printedMetric) settle() report.Metric {
	// Every comparison allows for this much.
	const negligible = 0.001
	count, step := m.Samples.Len(), m.coarsest.step()
	if count < 2 {
		return m.Metric
	}
	mean := stats.MeanOf(m.Samples.Value, 0)
	deviation := math.Sqrt(mean.Variance * float64(count))
	if deviation >= step || step <= negligible*mean.Value {
		return m.Metric
	}
	settled := m.Metric
	settled.Samples = report.Samples{}
	settled.Summary = figure{mean.Value, m.coarsest.rounding}.asMean(meanOf(nil, &deviation, count))
	return settled
}

// A runList is the result set of a harness that one log may show several runs of.
// They stay apart, as two JSON documents would, and so are trials and not repeated names.
type runList struct {
	*resultSet
	ended []*resultSet
}

func runsOf(s *resultSet) runList { return runList{resultSet: s} }

// endRun begins a new result set, with the context of the last.
func (r *runList) endRun() {
	if len(r.cases) == 0 || !r.hold(0, resultSetSize) {
		return
	}
	next := r.newResultSet(r.format)
	next.context.CPU = r.context.CPU
	for key, value := range r.context.Provenance {
		next.record(report.Key(key), value)
	}
	r.ended = append(r.ended, r.resultSet)
	r.resultSet = next
}

func (r *runList) runs() []*resultSet { return append(r.ended, r.resultSet) }

// A margin is what a build tool puts before each line of a program's output, such as sbt's "[info]".
type margin string

func marginOf(before string) margin { return margin(strings.TrimSpace(before)) }

// strip returns a line without the margin, and without the spaces around it.
func (m margin) strip(line []byte) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(string(line)), string(m)))
}

// markdownCells splits a row of a Markdown table, which need not have the outer bars.
func markdownCells(row string) []string {
	row = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(row), "|"), "|")
	// No text that is read has a carriage return, so that can stand in for an escaped bar.
	cells := strings.Split(strings.ReplaceAll(row, `\|`, "\r"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), "\r", "|")
	}
	return cells
}

// isRule reports a line, or a row of a table, that only divides others.
func isRule(line string) bool { return strings.Trim(line, "|-: \t") == "" }
