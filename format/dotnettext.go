package format

import (
	"bytes"
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// dotNetConsole reads BenchmarkDotNet's summary table, from its log or its Markdown.
type dotNetConsole struct {
	runList
	table *dotNetTable
	// The rest is what the lines above the table have said of it.
	class    string
	settings map[string]string
	displays []string
	// section is the last heading of the log, and previous the last line below it.
	section, previous string
}

var (
	dotNetSection  = regexp.MustCompile(`// \* (Export|Detailed results|Summary) \*`)
	dotNetBanner   = regexp.MustCompile(`^BenchmarkDotNet[ =]v(\d\S*),`)
	dotNetSetting  = regexp.MustCompile(`^(\w+)=(.+)$`)
	dotNetEmphasis = regexp.MustCompile(`^\*\*?([^*].*?|)\*\*?$`)
	// dotNetTwin matches the files that repeat the table for other sites. In a folder they would pass for more runs.
	dotNetTwin = regexp.MustCompile(`-report(-default\.md|-stackoverflow\.md|\.asciidoc)$`)
	dotNetMean = regexp.MustCompile(`^(NA|[\d.,\s\x{a0}\x{202f}]+(\S?s|\S+s|m))$`)
)

func (r *dotNetConsole) cues() []string { return []string{"Method", "// * ", "BenchmarkDotNet"} }

func (r *dotNetConsole) line(number int, text []byte) {
	if r.table != nil && r.row(number, string(text)) {
		return
	}
	r.finish()
	switch {
	case bytes.IndexByte(text, '|') >= 0 && bytes.Contains(text, []byte("Method")):
		r.header(number, string(text))
	case bytes.Contains(text, []byte("// * ")):
		r.section = ""
		if match := dotNetSection.FindSubmatch(text); match != nil {
			r.section = string(match[1])
		}
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("BenchmarkDotNet")) && dotNetBanner.Match(bytes.TrimSpace(text)):
		r.record(report.HarnessVersionKey, string(dotNetBanner.FindSubmatch(bytes.TrimSpace(text))[1]))
		r.section = "Summary"
	case r.section != "":
		r.preamble(number, strings.TrimSpace(string(text)))
	}
}

// preamble takes what the table leaves out: the type's name, and the job.
func (r *dotNetConsole) preamble(number int, text string) {
	switch r.section {
	case "Export":
		r.class = cmp.Or(dotNetClass(text), r.class)
	case "Detailed results":
		if strings.HasPrefix(text, "Runtime = ") && r.hold(number, entrySize+len(r.previous)) {
			r.displays = append(r.displays, r.previous)
		}
		r.previous = cmp.Or(text, r.previous)
	default:
		for part := range strings.SplitSeq(text, "  ") {
			match := dotNetSetting.FindStringSubmatch(part)
			if match != nil && (match[1] == "Job" || slices.Contains(dotNetSettings, match[1])) {
				r.settings = with(r.settings, match[1], match[2])
			}
		}
	}
}

func (r *dotNetConsole) header(number int, text string) {
	t := &dotNetTable{resultSet: r.resultSet, titles: markdownCells(text), settings: r.settings}
	if strings.Contains(text, "||") || dotNetTwin.MatchString(r.path) {
		return
	}
	if t.column("Method") >= 0 && t.column("Mean") >= 0 && r.within(number, limit.CaseWidth, len(t.titles)) {
		t.class = cmp.Or(r.class, dotNetClass(r.path))
		r.table = t
	}
}

// row reports whether a line belongs to the table.
func (r *dotNetConsole) row(number int, text string) bool {
	t := r.table
	if isRule(text) {
		return true
	}
	cells := markdownCells(text)
	if len(cells) == 1 || slices.Contains(cells, "Method") && slices.Contains(cells, t.titles[t.column("Mean")]) {
		return false
	}
	for i, cell := range cells {
		if emphasis := dotNetEmphasis.FindStringSubmatch(cell); emphasis != nil {
			cell = strings.TrimSpace(emphasis[1])
		}
		cells[i] = html.UnescapeString(cell)
	}
	// Any program may print a table of methods and means.
	known := r.section != "" || t.column("Error") >= 0 && t.column("StdDev") >= 0 || len(t.rows) > 0
	if !known && (len(cells) != len(t.titles) || !dotNetMean.MatchString(cells[t.column("Mean")])) {
		return false
	}
	if len(cells) != len(t.titles) {
		r.fail(report.ErrSyntax, number, "the row has %d cells, and the header of BenchmarkDotNet's table %d",
			len(cells), len(t.titles))
	}
	t.addRow(number, cells)
	return true
}

func (t *dotNetTable) addRow(line int, cells []string) {
	const cellSize = 16
	if t.within(line, limit.Cases, len(t.rows)+1) && t.hold(line, entrySize+cellSize*len(cells)+listSize(cells)) {
		t.rows = append(t.rows, dotNetRow{line: line, cells: cells})
	}
}

func (r *dotNetConsole) finish() {
	t := r.table
	if t == nil {
		return
	}
	if len(t.rows) == 0 {
		r.table = nil
		return
	}
	// The detailed results are in the order of the rows.
	if len(r.displays) == len(t.rows) {
		r.format = "benchmarkdotnet-text"
		for i := range t.rows {
			t.rows[i].display = r.displays[i]
		}
	} else {
		r.format = "benchmarkdotnet-markdown"
	}
	t.read()
	// Tables of unknown types may be of different ones, so they are not runs of one.
	if t.class != "" || len(r.displays) > 0 {
		r.endRun()
	}
	*r = dotNetConsole{runList: r.runList}
}

// dotNetCSV is the summary table with all its columns, which BenchmarkDotNet writes by default.
var dotNetCSV = csvDialect{
	key:     "Method",
	headers: [][]string{{"Method", "Mean", "Error", "StdDev"}, {"Method", "Job", "Runtime"}},
	read:    readDotNetCSV,
}

func readDotNetCSV(csv *harnessCSV) {
	t := &dotNetTable{resultSet: csv.resultSet, titles: csv.Titles, class: dotNetClass(csv.path)}
	if t.column("Mean") < 0 || !t.within(csv.First-1, limit.CaseWidth, len(t.titles)) {
		return
	}
	for row := range csv.rows(false) {
		t.addRow(row.line, slices.Clone(row.cells))
	}
	t.read()
}
