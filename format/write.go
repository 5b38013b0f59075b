package format

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsonout"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// WriteOptions are the settings of Write.
type WriteOptions struct {
	// Format is one of these:
	//
	//   - "tare", the default, loses nothing.
	//   - "gobench" is Go's benchmark text. Parameters become /key=value, and spaces become _. A known direction is a
	//     Unit line, and a guessed one a Direction line, which benchstat passes over. A summary loses its spread.
	//   - "csv" has bencher's twelve columns, sorted as its companion pa needs them, with the primary metric of each
	//     measured case. Several runs are successive trials. An = in a parameter's value becomes :, since pa splits
	//     at it. Text that a spreadsheet would run as a formula gets a leading ', which Read takes off again.
	//   - "hpx" has HPX's outputs: each primary time, or inverted rate, in seconds.
	//   - "bmf" is Bencher Metric Format: each median, between the least and the greatest sample.
	//   - "template" runs Template.
	//
	// Where a format has no summaries, one is written as a single sample. Where it has no weights, a histogram
	// is written in full up to 100,000 samples, and beyond that as the mean of each iteration.
	Format string
	// Template is the text of a text/template. It is given the report.Report, with each metric's Stats filled in.
	// A note prints as its text; give its .Text to eq, len or slice. There are these further functions:
	//
	//	metric NAME CASE   the case's metric of that name or unit, or nil
	//	number X           all of X's digits, without an exponent in the usual range
	//	mul A B, div A B   the product and the quotient
	//	last I LIST        whether I is the list's last index
	//	json V, csv TEXT   the value, quoted for that format
	Template string
	// Project, Commit, Instance and Trial fill those columns of "csv". Each
	// defaults to what the report records.
	Project, Commit, Instance string
	Trial                     *int
}

// Write writes a report. The warnings say what the format could not hold.
func Write(out io.Writer, r *report.Report, opts WriteOptions) (warnings []string, err error) {
	if err := r.Validate(); err != nil {
		return nil, err
	}
	w := &writer{WriteOptions: opts, report: r, out: bufio.NewWriterSize(out, 64<<10), mentioned: map[string]*mention{}}
	write := map[string]func() error{"tare": w.tare, "gobench": w.gobench, "csv": w.csv, "hpx": w.hpx, "bmf": w.bmf, "template": w.template}[cmp.Or(opts.Format, "tare")]
	if write == nil {
		return nil, fmt.Errorf("unknown format %q", opts.Format)
	}
	if err := write(); err != nil {
		return nil, err
	}
	for _, what := range slices.Sorted(maps.Keys(w.mentioned)) {
		m := w.mentioned[what]
		if m.count > 1 {
			m.example += fmt.Sprintf(" and %d more", m.count-1)
		}
		warnings = append(warnings, what+": "+m.example)
	}
	return warnings, w.out.Flush()
}

type writer struct {
	WriteOptions
	report    *report.Report
	out       *bufio.Writer
	mentioned map[string]*mention
}

type mention struct {
	example, last string
	count         int
}

// mention counts a case towards a warning.
func (w *writer) mention(what string, c report.Case) {
	name := fullName(c.Identity)
	if w.mentioned[what] == nil {
		w.mentioned[what] = &mention{example: name}
	}
	if m := w.mentioned[what]; m.last != name {
		m.last, m.count = name, m.count+1
	}
}

func (w *writer) leaveOut(what string, c report.Case) { w.mention("left out, as "+what, c) }

// checkDirection warns if a format that has only units would give a case's primary metric another direction.
func (w *writer) checkDirection(c report.Case, unit string) {
	if units.Interpret("", unit).Direction != c.Metrics[0].Direction {
		w.mention("directions that the format cannot hold, and that tare.toml must set when it is read", c)
	}
}

// measured yields the cases that have figures, for a format that holds no others.
func (w *writer) measured(yield func(report.Case) bool) {
	for _, c := range w.report.Cases {
		if c.Status != report.Measured || len(c.Metrics) == 0 || !hasFigures(c.Metrics[0]) {
			w.leaveOut("cases without a result", c)
		} else if !yield(c) {
			return
		}
	}
}

func (w *writer) json(head any, n int, item func(int) any) error {
	return jsonout.Write(w.out, head, n, item)
}

// flatten gives samples without weights, for a format that has neither weights nor summaries.
func (w *writer) flatten(c report.Case, m report.Metric) (flat report.Samples) {
	const mostRepeats = 100_000
	stats := m.Describe()
	switch {
	case stats == nil:
	case m.Samples.Len() == 0:
		if m.Name == c.Metrics[0].Name {
			w.mention("summaries, written as one sample each", c)
		}
		flat.Value = []float64{stats.Median}
	case len(m.Samples.Weight) == 0:
		flat = m.Samples
	case stats.N <= mostRepeats:
		for i := range m.Samples.Len() {
			s := m.Samples.At(i)
			weight := s.Weight
			for s.Weight = 1; weight > 0; weight-- {
				flat.Add(s)
			}
		}
	default:
		w.mention("large histograms, written as the mean of each iteration", c)
		var sum, count float64
		for i := range m.Samples.Len() {
			s := m.Samples.At(i)
			sum, count = sum+s.Value*float64(s.Weight), count+float64(s.Weight)
			if i+1 == m.Samples.Len() || origin(m.Samples.At(i+1)) != origin(s) {
				s.Value, s.Weight, s.Iterations = sum/count, 1, iterations(count)
				flat.Add(s)
				sum, count = 0, 0
			}
		}
	}
	return flat
}

func origin(s report.Sample) [4]uint32 { return [4]uint32{s.Instance, s.Trial, s.Process, s.Batch} }

// fullName is an identity for a format that has only names.
func fullName(id report.Identity) string {
	name := id.Name
	if id.Group != "" {
		name = id.Group + "." + name
	}
	return name + paramPath(id.Params)
}

func paramPath(params map[string]string) string {
	var path strings.Builder
	for _, key := range slices.Sorted(maps.Keys(params)) {
		path.WriteString("/" + key + "=" + params[key])
	}
	return path.String()
}

// appendNumber writes the fewest digits that give the same number back.
func appendNumber(out []byte, value float64) []byte {
	if size := math.Abs(value); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(out, value, 'e', -1, 64)
	}
	return strconv.AppendFloat(out, value, 'f', -1, 64)
}
