package format

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/report"
)

// benchmarkJS reads the lines that benchmark.js makes of its benchmarks.
type benchmarkJS struct {
	headedBlocks
	// thrown are the lines just read, if they look like benchmarks that threw. Logs look like that too,
	// so they count only next to a result.
	thrown []headedCase
	// afterResult says that only such lines have come since a result.
	afterResult bool
}

func openBenchmarkJS(s *resultSet) lineReader {
	return &benchmarkJS{headedBlocks: headedBlocks{resultSet: s}}
}

var (
	// Reporters align the columns, or leave out the x. A Windows console turns ± into all sorts of things.
	benchmarkJSResult = regexp.MustCompile(`^\s*(.*?\S)(?:\s+x)?\s+((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ops/sec\s+` +
		`[^\d\s]*\s*(\d+(?:\.\d+)?)%\s+\(\s*(\d+) runs? sampled\)`)
	// After the name come the error's own members. A plain Error has none.
	benchmarkJSThrown = regexp.MustCompile(`^(\S.*?): +` +
		`((?:\w*Error\b|(?:errno|code|name|message|generatedMessage): ).*)?$`)
)

func (r *benchmarkJS) line(number int, text []byte) {
	switch {
	case bytes.IndexByte(text, '%') > 0 && bytes.Contains(text, []byte("sampled)")) &&
		bytes.Contains(text, []byte("ops/sec")):
		r.keepThrown()
		r.measured(number, plainSpaces(text))
		r.afterResult = true
	case bytes.HasPrefix(text, []byte("Fastest is ")) || bytes.HasPrefix(text, []byte("Slowest is ")):
		r.endSuite()
	case r.noteThrown(number, text):
	default:
		r.endSuite()
		r.other(text)
	}
}

func (r *benchmarkJS) measured(number int, text string) {
	match := benchmarkJSResult.FindStringSubmatch(text)
	if match == nil {
		r.warn(report.LeftOut, number, "it is not quite a line of benchmark.js, and was left out: %.100q", text)
		return
	}
	c := report.Case{Identity: report.Identity{Name: match[1]}}
	if count, _ := strconv.Atoi(match[4]); count == 0 {
		c.Status, c.Message = report.Failed, "it was aborted before its first sample"
	} else {
		m := primary("ops/s")
		m.Summary = meanWithMargin(strings.ReplaceAll(match[2], ",", ""), match[3], count)
		c.Metrics = []report.Metric{m}
	}
	r.result(number, c)
}

func (r *benchmarkJS) noteThrown(number int, text []byte) bool {
	// Most lines are logs, and are spared the pattern.
	const longest, most = 1000, 100
	if len(text) > longest || !r.afterResult && (len(r.thrown) >= most || !mayHaveThrown(text)) {
		return false
	}
	match := benchmarkJSThrown.FindSubmatch(text)
	if match == nil {
		return false
	}
	c := report.Case{Status: report.Failed, Message: cmp.Or(strings.TrimSpace(string(match[2])), "it threw")}
	c.Name = string(match[1])
	r.thrown = append(r.thrown, headedCase{Case: c, line: number})
	if r.afterResult {
		r.keepThrown()
	}
	return true
}

func mayHaveThrown(text []byte) bool {
	_, rest, found := bytes.Cut(text, []byte(": "))
	if !found {
		return false
	}
	word, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte(":"))
	return len(word) == 0 || bytes.HasSuffix(word, []byte("Error")) || string(word) == "errno" || string(word) == "code"
}

func (r *benchmarkJS) keepThrown() {
	for _, c := range r.thrown {
		r.result(c.line, c.Case)
	}
	r.thrown = nil
}

func (r *benchmarkJS) endSuite() {
	r.thrown, r.afterResult = nil, false
}
