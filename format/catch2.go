package format

import (
	"bytes"
	"encoding/xml"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// catchRoot finds the root element of Catch2's XML, version 3 or 2, in a line.
func catchRoot(line []byte) int {
	at := bytes.Index(line, []byte("<Catch"))
	if at < 0 {
		return -1
	}
	if rest := bytes.TrimPrefix(line[at+len("<Catch"):], []byte("2TestRun")); len(rest) > 0 && rest[0] != ' ' && rest[0] != '>' {
		return -1
	}
	return at
}

// A catchReader walks the elements. path has the name of each open test case or section, and "" for others.
type catchReader struct {
	*resultSet
	path    []string
	current *report.Case
	summary report.Summary
	line    int
	// blamed says that a benchmark of the open test case has failed.
	blamed bool
	// settings has the open test case's tags. Two test cases may share a name if these differ.
	settings map[string]string
}

func readCatch(s *resultSet, in *textin.Scanner) {
	r, decoder := &catchReader{resultSet: s}, s.options.tally.NewXMLDecoder(in)
	for s.err == nil {
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(strings.Replace(syntax.Msg, "unexpected EOF", "the XML breaks off before its end; was the run interrupted?", 1))
		}
		if err != nil {
			s.fail(report.ErrSyntax, in.Line(), "%w", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			r.start(t, in.Line())
		case xml.EndElement:
			if r.end(t); len(r.path) == 0 {
				return
			}
		}
	}
}

func (r *catchReader) start(t xml.StartElement, line int) {
	attribute := func(name string) string {
		if i := slices.IndexFunc(t.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return t.Attr[i].Value
		}
		return ""
	}
	value := func() *float64 {
		x, err := strconv.ParseFloat(attribute("value"), 64)
		if err != nil && attribute("value") != "-nan" {
			r.fail(report.ErrStructure, line, "%q is not a number", attribute("value"))
		}
		if err != nil || notFinite(x) {
			return nil
		}
		return &x
	}
	r.path = append(r.path, "")
	switch t.Name.Local {
	case "Catch2TestRun":
		r.record(report.HarnessVersionKey, attribute("catch2-version"))
		r.record(report.ExecutableKey, attribute("name"))
	case "Catch":
		r.record(report.ExecutableKey, attribute("name"))
	case "TestCase", "Section":
		r.path[len(r.path)-1], r.blamed = attribute("name"), r.blamed && t.Name.Local == "Section"
		if t.Name.Local == "TestCase" {
			r.settings = map[string]string{"tags": attribute("tags")}
		}
	case "OverallResult":
		// Otherwise the benchmarks that an exception kept from running would pass as removed.
		if attribute("success") == "false" && !r.blamed {
			r.keep(line, report.Case{Identity: report.Identity{Group: r.group(), Name: "(test case)"}, Status: report.Failed, Message: "the test case failed"})
		}
	case "BenchmarkResults":
		r.current, r.summary, r.line = &report.Case{Identity: report.Identity{Group: r.group(), Name: attribute("name")}}, report.Summary{}, line
		r.summary.Count, _ = strconv.Atoi(attribute("samples"))
	case "mean":
		r.summary.Mean = value()
	case "standardDeviation":
		r.summary.SD = value()
	case "failed":
		if r.current != nil {
			r.current.Status, r.current.Message, r.blamed = report.Failed, attribute("message"), true
		}
	}
}

func (r *catchReader) group() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.path), func(name string) bool { return name == "" }), " / ")
}

func (r *catchReader) end(t xml.EndElement) {
	if r.path = r.path[:len(r.path)-1]; t.Name.Local == "BenchmarkResults" && r.current != nil {
		m := primary(units.Time)
		// --benchmark-no-analysis writes a deviation of 0.
		m.Summary = meanOf(r.summary.Mean, nonZero(r.summary.SD), max(0, r.summary.Count))
		r.current.Metrics = []report.Metric{m}
		r.keepWithSettings(r.line, *r.current, r.settings)
		r.current = nil
	}
}
