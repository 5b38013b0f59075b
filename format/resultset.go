package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// A file is one input being read. It keeps the first error, so that readers can go on without checks.
type file struct {
	path    string
	options ReadOptions
	input   *textin.Input
	formats []string
	// formatOf is the reader's, and gets the format of each report that is made of the file.
	formatOf map[*report.Report]string
	// claim says how surely the file is meant as results.
	claim   claim
	err     error
	notes   report.Notes
	unshown int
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

// checkNames fails the file if a name or a unit had a byte that is no text.
func (f *file) checkNames(line int, names ...string) {
	if err := f.input.CheckNames(names...); err != nil {
		f.fail(report.ErrSyntax, line, "%w", err)
	}
}

func (f *file) checkCase(line int, c *report.Case) {
	f.checkNames(line, c.Group, c.Name)
	for _, key := range slices.Sorted(maps.Keys(c.Params)) {
		f.checkNames(line, key, c.Params[key])
	}
	for i := range c.Metrics {
		f.checkNames(line, c.Metrics[i].Name, c.Metrics[i].Unit)
	}
}

func (f *file) warn(kind report.NoteKind, line int, format string, args ...any) {
	const most = 10
	if len(f.notes) == most {
		f.unshown++
	} else {
		f.notes = append(f.notes, kind.Notef("%s: %s", f.place(line), fmt.Sprintf(format, args...)))
	}
}

func (f *file) warnings() report.Notes {
	if f.unshown > 0 {
		return append(f.notes, report.LeftOut.Notef("%s: %d more warnings are not shown", f.path, f.unshown))
	}
	return f.notes
}

// A resultSet gathers the results of one run of one harness.
type resultSet struct {
	*file
	format  string
	context report.Context
	cases   []report.Case
	// kept are the notes that a report of ours came with.
	kept report.Notes
	// strict makes a repeated identity an error.
	strict bool
	// seen counts the cases of each identity. Repeats get identities of their own when the set becomes a report.
	seen map[string]int
	// findings is by the index of a case, and has only those that are repeats or have settings.
	findings map[int]finding
}

func (f *file) newResultSet(format string) *resultSet {
	return &resultSet{file: f, format: format, seen: map[string]int{}, findings: map[int]finding{}}
}

// record adds to the provenance, unless the value is blank.
func (s *resultSet) record(key report.Key, value string) {
	s.context.Provenance.Set(key, strings.TrimSpace(value))
}

func (s *resultSet) recordTime(text string) {
	if unix, err := strconv.ParseUint(text, 10, 35); err == nil {
		s.context.Time = time.Unix(int64(unix), 0).UTC()
	} else if t, err := time.Parse(time.RFC3339, text); err == nil && t.Year() > 1 && t.Year() < 9999 {
		s.context.Time = t.UTC()
	} else {
		s.record("date", text)
	}
}

// add takes a case that a reader has found at a line.
func (s *resultSet) add(line int, c report.Case) {
	if c.Name == "" {
		s.fail(report.ErrStructure, line, "a result has no name")
	}
	if s.err != nil {
		return
	}
	c.Source = cmp.Or(c.Source, c.Name)
	if c.Status == "" && (len(c.Metrics) == 0 || !hasFigures(c.Metrics[0])) {
		c.Status, c.Message = report.Failed, "it has no value"
	} else if c.Status == "" {
		c.Status = report.Measured
	}
	c.Metrics = slices.DeleteFunc(c.Metrics, func(m report.Metric) bool { return !hasFigures(m) })
	if s.tidyMetrics(c.Metrics, len(c.Suites) > 0); len(c.Metrics) == 0 {
		c.Metrics = nil
	}

	if harness, _ := formOf(s.format); harness == "google-benchmark" {
		spareCPUTime(&c)
	}
	id := c.ID()
	s.seen[id]++
	if s.seen[id] > 1 && s.strict {
		s.fail(report.ErrStructure, line, "%s occurs twice", id)
		return
	} else if s.seen[id] > 1 {
		s.findings[len(s.cases)] = finding{line: line}
	}
	s.cases = append(s.cases, c)
}

func with(params map[string]string, key, value string) map[string]string {
	if params == nil {
		params = map[string]string{}
	}
	params[key] = value
	return params
}

// report returns the result set as a valid report, or nil if it is empty.
func (s *resultSet) report() *report.Report {
	if len(s.cases) == 0 {
		return nil
	}
	if !slices.Contains(s.formats, s.format) {
		s.formats = append(s.formats, s.format)
	}
	if len(s.seen) != len(s.cases) {
		s.tellApart()
	}
	r := report.New(s.context)
	if s.formatOf != nil {
		s.formatOf[r] = s.format
	}
	if r.Cases, r.Notes = s.cases, s.kept; s.err == nil {
		if err := r.Validate(); err != nil {
			s.err = &fault{report.ErrStructure, s.path, err}
		}
	}
	return r
}
