package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

var (
	// CTest finds its tags by pattern, anywhere in a test's output: also in a benchmark's name or message.
	ctestDefuser = strings.NewReplacer("<CTest", `\x3cCTest`, "<Dart", `\x3cDart`)
	ctestEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

// CTest writes the text form, and then measurement tags. images has the
// absolute path of a PNG file for each case ID that has one.
func CTest(w io.Writer, a *compare.Analysis, images map[string]string) error {
	out := ctestWriter{bufio.NewWriter(w)}
	// Without this word, CTest keeps 1 KiB of a test that passes.
	out.printf("%s\nCTEST_FULL_OUTPUT\n", ctestDefuser.Replace(string(Text(a, Screen{Full: true}))))
	// CTest drops the whole line that holds this tag.
	out.printf("<CTestDetails>%s</CTestDetails>\n", ctestEscaper.Replace(newDigest(a).headline.plain()))
	if bound := a.Gate.Bound; bound != nil {
		out.tag("CTestMeasurement", "numeric/double", "bound (%)", fmt.Sprintf("%.10g", 100**bound))
	}
	for i, name := range lastingNames(a.Cases, nameWithGroup) {
		c := presented(&a.Cases[i])
		if c.Verdict == compare.Unaffected {
			continue
		}
		out.tag("CTestMeasurement", "text/string", name+": verdict", verdictLabel(c))
		for _, m := range c.Metrics {
			if m.ViewOf == "" {
				out.metric(name, c, m)
			}
		}
		if path := images[c.ID]; path != "" {
			out.tag("CTestMeasurementFile", "image/png", name+": plot", path)
		}
	}
	return out.Flush()
}

// A ctestWriter keeps its first error for Flush.
type ctestWriter struct{ *bufio.Writer }

func (w ctestWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w ctestWriter) tag(element, kind, name, value string) {
	w.printf("<%[1]s type=\"%[2]s\" name=\"%[3]s\">%[4]s</%[1]s>\n", element, kind, ctestEscaper.Replace(name), ctestEscaper.Replace(value))
}

// metric keeps to the metric's own unit, whatever the size, since CDash charts a name's values over time.
func (w ctestWriter) metric(caseName string, c *compare.Case, m compare.Metric) {
	number := func(what, unit string, value float64) {
		name := caseName + ": " + xmlLine(m.Name) + what
		if unit != "" && unit != m.Name {
			name += " (" + xmlLine(unit) + ")"
		}
		w.tag("CTestMeasurement", "numeric/double", name, fmt.Sprintf("%.10g", value))
	}
	// A side that is not measured may have rough figures from sizing it.
	if m.Head != nil && c.Head != nil && c.Head.Status == report.Measured {
		number("", m.Unit, m.Head.Median)
	}
	if m.Base != nil && c.Base != nil && c.Base.Status == report.Measured {
		number(" in base", m.Unit, m.Base.Median)
	}
	if m.Change != nil {
		number(" change", "%", 100**m.Change)
	}
}
