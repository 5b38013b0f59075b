package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A file is one input being read. It keeps the first error, so that readers can go on without checks.
type file struct {
	path    string
	options ReadOptions
	formats []string
	err     error
	notes   []string
	unsaid  int
}

func (f *file) place(line int) string {
	if line == 0 {
		return f.path
	}
	return f.path + ":" + strconv.Itoa(line)
}

func (f *file) fail(kind error, line int, format string, args ...any) {
	if f.err == nil {
		f.err = &fault{kind, f.place(line), fmt.Errorf(format, args...)}
	}
}

func (f *file) warn(line int, format string, args ...any) {
	const most = 10
	if len(f.notes) == most {
		f.unsaid++
	} else {
		f.notes = append(f.notes, f.place(line)+": "+fmt.Sprintf(format, args...))
	}
}

func (f *file) warnings() []string {
	if f.unsaid > 0 {
		return append(f.notes, fmt.Sprintf("%s: %d more warnings are not shown", f.path, f.unsaid))
	}
	return f.notes
}

// A sheet gathers the results of one run of one harness.
type sheet struct {
	*file
	format  string
	context report.Context
	cases   []report.Case
	// kept are the notes that a report of ours came with.
	kept []string
	// strict makes a repeated identity an error.
	strict bool
	seen   map[string]int
}

func (f *file) newSheet(format string) *sheet {
	return &sheet{file: f, format: format, seen: map[string]int{}}
}

// record adds to the provenance, unless the value is blank.
func (s *sheet) record(key, value string) {
	if value = strings.TrimSpace(value); value == "" {
		return
	}
	if s.context.Provenance == nil {
		s.context.Provenance = map[string]string{}
	}
	s.context.Provenance[key] = value
}

func (s *sheet) recordTime(text string) {
	if unix, err := strconv.ParseUint(text, 10, 35); err == nil {
		s.context.Time = time.Unix(int64(unix), 0).UTC()
	} else if t, err := time.Parse(time.RFC3339, text); err == nil && t.Year() > 1 && t.Year() < 9999 {
		s.context.Time = t.UTC()
	} else {
		s.record("date", text)
	}
}

// add takes a case that a reader has found at a line.
func (s *sheet) add(line int, c report.Case) {
	if c.Name == "" {
		s.fail(report.ErrStructure, line, "a result has no name")
	}
	if len(s.cases) >= maxCases {
		s.fail(report.ErrStructure, line, "%w", errTooMany)
	}
	if s.err != nil {
		return
	}
	if c.Source == "" {
		c.Source = c.Name
	}
	if c.Status == "" && (len(c.Metrics) == 0 || !hasFigures(c.Metrics[0])) {
		c.Status, c.Message = report.Failed, "it has no value"
	} else if c.Status == "" {
		c.Status = report.Measured
	}
	c.Metrics = slices.DeleteFunc(c.Metrics, func(m report.Metric) bool { return !hasFigures(m) })
	if s.tidyMetrics(c.Metrics); len(c.Metrics) == 0 {
		c.Metrics = nil
	}

	id, name := c.ID(), c.Name
	for first := id; s.seen[id] > 0; id = c.ID() {
		if s.strict {
			s.fail(report.ErrStructure, line, "%s occurs twice", id)
			return
		}
		s.seen[first]++
		c.Name = name + "#" + strconv.Itoa(s.seen[first])
	}
	if c.Name != name {
		s.warn(line, "the name %q is repeated, and is %q here; repeats are matched by their order", name, c.Name)
	}
	s.seen[id], s.cases = 1, append(s.cases, c)
}

func hasFigures(m report.Metric) bool {
	return m.Samples.Len() > 0 || m.Summary != nil && (m.Summary.Median != nil || m.Summary.Mean != nil)
}

// tidyMetrics converts times and rates, and makes the names unique.
func (s *sheet) tidyMetrics(metrics []report.Metric) {
	taken := map[string]int{}
	for i := range metrics {
		m := &metrics[i]
		if taken[m.Name]++; taken[m.Name] > 1 {
			m.Name += "#" + strconv.Itoa(taken[m.Name])
		}
		if m.Samples.Len() > 0 {
			m.Summary = nil
		}
		// Only a primary metric's bare "ms" is known to be per operation.
		if s.options.KeepUnits || i > 0 && (m.Name == m.Unit || !strings.Contains(m.Unit, "/")) {
			continue
		}
		unit, factor := units.Canonical(m.Unit)
		// The samples are the reader's own, and may be too many to copy.
		samples := m.Samples
		for k := 0; factor != 1 && k < samples.Len(); k++ {
			samples.Value[k] *= factor
		}
		m.Samples = report.Samples{}
		*m = m.Scaled(factor)
		m.Unit, m.Samples = unit, samples
	}
}

// primary describes the main metric of a case by its unit. A result that says
// nothing of its direction is mostly a cost.
func primary(unit string) report.Metric {
	m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
	switch canonical, _ := units.Canonical(unit); {
	case canonical == units.Time:
		m.Name, m.Direction = "time", report.Lower
	case canonical == units.Rate:
		m.Name, m.Direction = "throughput", report.Higher
	case unit == "":
		m.Name = "value"
	}
	if m.Direction == report.None {
		m.Direction = report.Lower
	}
	return m
}

// aside is a figure that is kept and shown, but not judged.
func aside(name, unit string, value *float64) report.Metric {
	return report.Metric{Name: name, Unit: unit, Direction: report.None, Summary: &report.Summary{Mean: value}}
}

// rateOf is a rate that is computed from the case's time.
func rateOf(unit string, value *float64) report.Metric {
	return report.Metric{Name: "throughput", Unit: unit, Direction: report.Higher, ViewOf: "time", Summary: &report.Summary{Mean: value}}
}

// meanOf summarises count samples by their mean and standard deviation.
func meanOf(mean, sd *float64, count int) *report.Summary {
	s := &report.Summary{Mean: mean, Count: count}
	if sd != nil && count > 1 {
		s.SD, s.Error = sd, new(*sd/math.Sqrt(float64(count)))
	}
	return s
}

// values returns the finite numbers of a list of samples, which belong to the object at line.
func (s *sheet) values(line int, list jsontree.Value) []float64 {
	numbers, ok := list.Numbers()
	if ok && !slices.ContainsFunc(numbers, notFinite) {
		return numbers
	}
	if list.Kind != jsontree.Array && list.Kind != jsontree.Null {
		s.fail(report.ErrStructure, line, "expected a list of samples, but found %.40s", list.AppendJSON(nil))
	}
	numbers = nil
	for item := range list.Items() {
		if x := s.number(line, item); x != nil {
			numbers = append(numbers, *x)
		}
	}
	if len(numbers) < list.Len() {
		s.warn(line, "%d of %d samples are not finite, and were left out", list.Len()-len(numbers), list.Len())
	}
	return numbers
}

// number returns nil for a value that is absent or not finite, and fails on one that is no number.
func (s *sheet) number(line int, v jsontree.Value) *float64 {
	if v.Kind == jsontree.Null || v.Kind == jsontree.Number {
		return v.Float()
	}
	// JMH and .NET put NaN and the infinities in quotes, and shell scripts any number.
	x, err := strconv.ParseFloat(strings.TrimSpace(v.Text()), 64)
	if err != nil {
		s.fail(report.ErrStructure, line, "%.40s is not a number", v.AppendJSON(nil))
	}
	if err != nil || notFinite(x) {
		return nil
	}
	return &x
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// texts turns an object into parameters, or returns nil if it has no members.
func texts(object jsontree.Value) (params map[string]string) {
	for key, value := range object.Members() {
		params = with(params, key, value.Text())
	}
	return params
}

func with(params map[string]string, key, value string) map[string]string {
	if params == nil {
		params = map[string]string{}
	}
	params[key] = value
	return params
}

// objects yields a list's items, and fails on one that is no object.
func (s *sheet) objects(parent jsontree.Value, key string) func(func(jsontree.Value) bool) {
	return func(yield func(jsontree.Value) bool) {
		list := parent.Get(key)
		if list.Kind != jsontree.Array && list.Kind != jsontree.Null {
			s.fail(report.ErrStructure, parent.Line(), "%q is not a list", key)
		}
		for item := range list.Items() {
			if item.Kind != jsontree.Object {
				s.fail(report.ErrStructure, parent.Line(), "%q holds %.40s, not an object", key, item.AppendJSON(nil))
			}
			if s.err != nil || !yield(item) {
				return
			}
		}
	}
}

// report returns the sheet as a valid report, or nil if it is empty.
func (s *sheet) report() *report.Report {
	if len(s.cases) == 0 {
		return nil
	}
	if !slices.Contains(s.formats, s.format) {
		s.formats = append(s.formats, s.format)
	}
	r := report.New(s.context)
	if r.Cases, r.Notes = s.cases, s.kept; s.err == nil {
		if err := r.Validate(); err != nil {
			s.err = &fault{report.ErrStructure, s.path, err}
		}
	}
	return r
}

// iterations returns 0, for "unknown", if a count does not fit.
func iterations[T int | float64](count T) uint32 {
	if float64(count) > math.MaxUint32 {
		return 0
	}
	return uint32(count)
}
