package format

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tare-bench/tare/report"
)

// mitataConsole reads the tables that mitata prints, plain or in Markdown.
type mitataConsole struct {
	*resultSet
	// begun says that a table's header has come.
	begun bool
	// group is that of the rows, and announced one whose rule is still to come.
	group, announced string
	// column is where version 1 starts the text after a name.
	column int
	// last is the latest row. In version 1 its minimum and p99 are on the line after it.
	last mitataRow
}

type mitataRow struct {
	report.Case
	line int
	// times are in ns, in the order in which they are printed. The first is the mean.
	times    []float64
	rounding float64
	// minimum is the place of that among the times, or 0.
	minimum, p75 int
}

func openMitata(s *resultSet) lineReader { return &mitataConsole{resultSet: s} }

// Versions before 1 group digits, and a Windows console turns µ into all sorts of things.
const mitataTimePattern = `(\d+(?:[,'’]\d{3})*(?:\.\d+)?) ([pnum]?s|[^\x00-\x7f]+s|\?+s|m|h)\b`

var (
	mitataTime   = regexp.MustCompile(mitataTimePattern)
	mitataResult = regexp.MustCompile(`^(?:\| )?(.*?\S)\s+(?:\| ` + "`" + `\s*)?(` + mitataTimePattern + `/iter(.*))$`)
	mitataThrown = regexp.MustCompile(`^(?:\| )?(\S.*?)( +(?:\| )?)error: (.*?)(?: \|)?$`)
	mitataHeader = regexp.MustCompile(`^benchmark +(time \(avg\)|avg \(min )`)
	// In Markdown each group has a header, which starts with its name.
	mitataMarkdown  = regexp.MustCompile(`^\| (?:benchmark|\S+ (.*?)|) *\| +avg \| +min \| +p75 \|`)
	mitataGroup     = regexp.MustCompile(`^[^\x00-\x3e\x40-\x7f]+ (.+)$`)
	mitataUngrouped = strings.NewReplacer(",", "", "'", "", "’", "")
	mitataUnits     = map[string]float64{"ps": 1e-3, "ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9, "m": 60e9, "h": 3600e9}
)

func (r *mitataConsole) line(number int, raw []byte) {
	raw = bytes.TrimSpace(raw)
	mayBegin := bytes.HasPrefix(raw, []byte("benchmark")) || bytes.HasPrefix(raw, []byte("|"))
	if len(raw) == 0 || !r.begun && (!mayBegin || !bytes.Contains(raw, []byte("avg"))) {
		return
	}
	text := plainSpaces(raw)
	announced := r.announced
	r.announced = ""
	// The line of heap sizes has the same shape, but no times.
	if r.last.minimum == 0 && len(r.last.times) == 2 && text[0] == '(' && !strings.Contains(text, "/iter") {
		r.last.times = append(r.last.times, mitataTimes(text)...)
		if len(r.last.times) > 2 {
			r.last.minimum = 2
		}
	}
	r.finish()
	switch {
	case mitataHeader.MatchString(text):
		r.begun, r.group = true, ""
	case mitataMarkdown.MatchString(text):
		r.begun, r.group = true, mitataMarkdown.FindStringSubmatch(text)[1]
	case !r.begun:
	case strings.HasPrefix(text, "----------") && strings.Trim(text, "- ") == "":
		rule, _, _ := strings.Cut(text, " ")
		r.group, r.column = announced, len(rule)-14
	case strings.Contains(text, "/iter"):
		r.measured(number, text)
	case strings.Contains(text, " error: "):
		r.thrown(number, text)
	default:
		if match := mitataGroup.FindStringSubmatch(text); match != nil {
			r.announced = match[1]
		}
	}
}

func (r *mitataConsole) measured(number int, text string) {
	match := mitataResult.FindStringSubmatch(text)
	if match == nil && strings.Contains(text, "s/iter") {
		r.warn(report.LeftOut, number, "it is not quite a row of mitata's, and was left out: %.100q", text)
	}
	// libtest's results are in ns/iter too.
	if match == nil || strings.HasSuffix(match[1], " bench:") {
		return
	}
	row := mitataRow{line: number, times: mitataTimes(match[2]), p75: 1}
	row.Identity = report.Identity{Group: r.group, Name: match[1]}
	row.rounding = rounding(match[3]) * mitataUnit(match[4])
	switch rest := strings.TrimSpace(match[5]); {
	case strings.HasPrefix(rest, "("): // before version 1: min, max, p75, p99
		row.minimum, row.p75 = 1, 3
	case strings.HasPrefix(rest, "`"): // Markdown: min, p75, p99, max
		row.minimum, row.p75 = 1, 2
	}
	if strings.HasSuffix(text, " !") {
		row.Notes.Addf(report.Suspect, "mitata says that its work was likely optimised out")
	}
	r.last = row
}

// thrown tells a row with an error from a line of a log by its alignment.
func (r *mitataConsole) thrown(number int, text string) {
	match := mitataThrown.FindStringSubmatch(text)
	if match != nil && (len(match[2]) > 1 || utf8.RuneCountInString(match[1])+1 == r.column) {
		id := report.Identity{Group: r.group, Name: match[1]}
		r.keep(number, report.Case{Identity: id, Status: report.Failed, Message: match[3]})
	}
}

func mitataTimes(text string) (times []float64) {
	const most = 5
	for _, match := range mitataTime.FindAllStringSubmatch(text, most) {
		times = append(times, parseFigure(mitataUngrouped.Replace(match[1])).value*mitataUnit(match[2]))
	}
	return times
}

func mitataUnit(unit string) float64 { return mitataUnits[plainTimeUnit(unit)] }

// finish keeps the latest row.
func (r *mitataConsole) finish() {
	row := r.last
	r.last = mitataRow{}
	if len(row.times) == 0 {
		return
	}
	m := primary("ns/op")
	m.Summary = &report.Summary{Mean: &row.times[0]}
	if row.minimum > 0 && len(row.times) > max(row.minimum, row.p75) {
		m.Summary.Error = new(max(mitataError(row.times[0], row.times[row.minimum], row.times[row.p75]), row.rounding))
	} else if len(row.times) > 2 { // a compact row has only p75 and p99
		m.Summary.Error = new(max(mitataError(row.times...), row.rounding))
	}
	row.Metrics = []report.Metric{m}
	r.keep(row.line, row.Case)
}
