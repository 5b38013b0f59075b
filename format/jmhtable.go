package format

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// jmhTable reads the table that ends JMH's output, which is also all that -rf text writes.
type jmhTable struct {
	margin margin
	// header is the line up to the column of modes, and params has the parameters that it names.
	header string
	params []string
	// known has the keys of the benchmarks whose iterations have been read.
	known map[string]bool
	// row takes the secondary results below it.
	row     *report.Case
	rowLine int
}

var (
	jmhHeader = regexp.MustCompile(`^(.*?)(Benchmark(?:\s+\(\S+\))*)\s+Mode` +
		`\s+(?:Cnt|Samples)\s+(?:Score|Mean)\s.*Units\s*$`)
	// A row has a name, parameters, a mode, a count, a score, an error and a unit.
	jmhRow = regexp.MustCompile(`^(\S+)(\s.*?)??\s+(thrpt|avgt|sample|ss)\s+(?:(\d+)\s+)?` + jmhScore +
		`(?:\s+(?:[^\s\d]+\s*)?(` + decimal + `)|\s+(?:\S+\s+)?NaN|\s+\S+\s+[^\s\w]+ (?:0|10\S*))?\s+([^\s\d]\S*)$`)
	jmhRowStart = regexp.MustCompile(`^[^\s:]+(\s.*)?\s(thrpt|avgt|sample|ss)\s+\d`)
)

// jmhTableHeader returns the margin and the first columns of a header, and nil for any other line.
func jmhTableHeader(text []byte) []string {
	if !bytes.HasSuffix(bytes.TrimSpace(text), []byte("Units")) {
		return nil
	}
	return jmhHeader.FindStringSubmatch(string(text))
}

func (t *jmhTable) begin(header []string) {
	t.margin, t.header = marginOf(header[1]), header[2]
	for _, title := range strings.Fields(t.header)[1:] {
		t.params = append(t.params, strings.Trim(title, "()"))
	}
}

func (t *jmhTable) owns(text []byte) bool {
	return t.header != "" && bytes.Contains(text, benchmark) && jmhRow.Match(bytes.TrimSpace(text))
}

// passOver has the table leave a benchmark out.
func (t *jmhTable) passOver(c report.Case) {
	if t.known == nil {
		t.known = map[string]bool{}
	}
	t.known[jmhRowKey(c)] = true
}

// jmhRowKey leaves out the package, which the table cuts short.
func jmhRowKey(c report.Case) string {
	c.Group = c.Group[strings.LastIndex(c.Group, ".")+1:]
	return c.ID()
}

func (t *jmhTable) line(s *resultSet, number int, text []byte) {
	if t.header == "" {
		return
	}
	row := t.margin.strip(text)
	if !strings.Contains(row, " thrpt ") && !strings.Contains(row, " avgt ") && !strings.Contains(row, " sample ") &&
		!strings.Contains(row, " ss ") && !strings.Contains(row, "\t") {
		return
	}
	match := jmhRow.FindStringSubmatch(row)
	if match == nil {
		if jmhRowStart.MatchString(row) {
			s.fail(report.ErrSyntax, number, "the row of JMH's table does not end in a score and a unit: %.100q", row)
		}
		return
	}
	name, secondary, isSecondary := strings.Cut(match[1], ":")
	if !isSecondary {
		t.endRow(s)
		t.row, t.rowLine = new(jmhCase(name, match[3], t.parameters(s, number, match[1]+match[2]))), number
	}
	if t.row == nil || t.row.Source != name || !s.within(number, limit.CaseWidth, len(t.row.Metrics)+1) {
		s.warn(report.LeftOut, number, "%s is not below its benchmark's own row, and was left out", match[1])
		return
	}
	m := primary(match[7])
	if isSecondary {
		m = jmhPrintedMetric(t.row.Name, secondary, match[7])
	} else if isMagnitude(match[5]) {
		t.row.Status, t.row.Message = report.Unmeasured, jmhTooSmall
	}
	m.Summary = jmhRowSummary(match[4], match[5], match[6])
	t.row.Metrics = append(t.row.Metrics, m)
}

func jmhRowSummary(count, score, halfWidth string) *report.Summary {
	mean, ok := jmhFigure(score)
	if !ok {
		return nil
	}
	samples, _ := strconv.Atoi(count)
	if halfWidth != "" {
		return mean.asMean(jmhSummary(nil, new(parseFigure(halfWidth).value), samples))
	}
	summary := &report.Summary{Count: samples}
	if isMagnitude(score) {
		summary.Error = &mean.rounding
	}
	return mean.asMean(summary)
}

// parameters reads the start of a row. Values that hold spaces are told apart by the columns' right edges.
func (t *jmhTable) parameters(s *resultSet, line int, start string) (params map[string]string) {
	values := strings.Fields(start)[1:]
	if len(values) != len(t.params) && len(t.params) > 0 {
		values = t.cutAtEdges(start)
	}
	if len(values) != len(t.params) {
		s.fail(report.ErrSyntax, line, "the row's parameters do not line up with the header of JMH's table")
		return nil
	}
	for i, value := range values {
		if value != "N/A" {
			params = with(params, t.params[i], value)
		}
	}
	return params
}

func (t *jmhTable) cutAtEdges(start string) (values []string) {
	row, header := []rune(start), []rune(t.header)
	if len(row) > len(header) {
		return nil
	}
	from := len([]rune(strings.Fields(start)[0]))
	for i, c := range header {
		if c == ')' {
			to := max(from, min(i+1, len(row)))
			values = append(values, strings.TrimSpace(string(row[from:to])))
			from = to
		}
	}
	return values
}

func (t *jmhTable) endRow(s *resultSet) {
	if t.row != nil && !t.known[jmhRowKey(*t.row)] {
		if t.row.Status != "" {
			t.row.Metrics = nil
		}
		s.keep(t.rowLine, *t.row)
	}
	t.row = nil
}

// garbledDot matches the dot in a secondary result's name, whatever a console of another encoding made of it.
var garbledDot = regexp.MustCompile(`\?+|Â·|┬╖|\x{fffd}`)

// jmhPrintedMetric describes a secondary result as readJMH does.
func jmhPrintedMetric(method, name, unit string) report.Metric {
	name = garbledDot.ReplaceAllString(name, "·")
	if percentile, ok := strings.CutPrefix(name, method+"·"); ok && isPercentile(percentile) {
		name = percentile
	}
	m := report.Metric{Name: strings.TrimPrefix(name, "·"), Unit: unit, Direction: report.None}
	if m.Name == "gc.alloc.rate.norm" {
		m.Direction = report.Lower
	}
	return m
}
