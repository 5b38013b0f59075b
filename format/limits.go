package format

import (
	"cmp"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// What the readers count against limit.Memory, in bytes, apart from text and samples.
// Each is the size of the struct, with its share of the slices and maps that hold it.
const (
	caseSize   = 500
	metricSize = 400
	// entrySize is for an entry of a map, or another small record.
	entrySize = 100
	// resultSetSize is for a result set with its context and report, or for a package's stream.
	resultSetSize = 1500
)

// allow fails the file with a limit's refusal, if there is one, and reports whether reading may go on.
func (f *file) allow(line int, refusal error) bool {
	if refusal != nil {
		f.fail(report.ErrStructure, line, "%w", refusal)
	}
	return f.err == nil
}

// within reports whether n more of a kind would be within the limit.
func (f *file) within(line int, kind limit.Kind, n int) bool {
	return f.allow(line, f.options.tally.Check(kind, n))
}

// hold counts memory that stays in use until all files are read, or until it is given back as a negative amount.
func (f *file) hold(line, bytes int) bool {
	return f.allow(line, f.options.tally.Add(limit.Memory, bytes))
}

// keep adds a case to the result set, if the input has room for it.
func (s *resultSet) keep(line int, c report.Case) {
	if s.count(line, &c) {
		s.add(line, c)
	}
}

// count takes a case into the tally, and reports whether it fits and its names are text.
func (s *resultSet) count(line int, c *report.Case) bool {
	s.checkCase(line, c)
	samples, plain := 0, 0
	for i := range c.Metrics {
		samples += c.Metrics[i].Samples.Len()
		plain += len(c.Metrics[i].Plain)
	}
	entries := len(c.Params) + len(c.Notes) + len(c.Tags) + len(c.Suites)
	// The text is there twice: in the case, and in its ID.
	memory := caseSize + metricSize*len(c.Metrics) + entrySize*entries + 2*textSize(c)
	return s.within(line, limit.Cases, len(s.cases)+1) &&
		s.within(line, limit.CaseWidth, max(len(c.Metrics), len(c.Params))) &&
		s.allow(line, s.options.tally.Add(limit.Samples, samples+plain)) &&
		s.hold(line, memory)
}

// holdContext counts what a document says beside its cases.
func (s *resultSet) holdContext(line int) {
	c := &s.context
	memory := len(c.Suite) + len(c.Runner) + len(c.CPU) + len(c.Label) + len(c.Invalid)
	memory += entrySize * (len(c.Environment) + len(c.Provenance) + len(c.Instances) + len(c.Inputs) + len(s.kept))
	memory += mapSize(c.Environment) + mapSize(c.Provenance) + listSize(c.Instances) + listSize(s.kept.Texts())
	s.hold(line, memory)
}

func textSize(c *report.Case) int {
	size := len(c.Group) + max(len(c.Name), len(c.Source)) + len(c.Message) + len(c.Reach) + len(c.Method.Name)
	size += mapSize(c.Params) + listSize(c.Notes.Texts()) + listSize(c.Tags) + listSize(c.Suites)
	for i := range c.Metrics {
		size += len(c.Metrics[i].Name) + len(c.Metrics[i].Unit)
	}
	return size
}

func mapSize(texts map[string]string) (size int) {
	for key, value := range texts {
		size += len(key) + len(value)
	}
	return size
}

func listSize(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// checkPooled applies the limits that count a case once, however many runs
// have it. They bound the work that comes after reading.
func checkPooled(r *report.Report, tally *limit.Tally) error {
	widest, metrics, text := 0, 0, 0
	for i := range r.Cases {
		c := &r.Cases[i]
		widest = max(widest, len(c.Metrics))
		metrics += len(c.Metrics)
		text += textSize(c)
	}
	return cmp.Or(
		tally.Check(limit.Cases, len(r.Cases)), tally.Check(limit.CaseWidth, widest),
		tally.Check(limit.Metrics, metrics), tally.Check(limit.Names, text),
	)
}
