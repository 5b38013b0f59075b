package format

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/report"
)

// tinybenchConsole reads console.table(bench.table()), as Node, Deno and Bun print it.
type tinybenchConsole struct {
	headedBlocks
	// titles are those of the table that is open, and bar is what stands between its cells.
	titles []string
	bar    string
	rows   int
}

func openTinybench(s *resultSet) lineReader {
	return &tinybenchConsole{headedBlocks: headedBlocks{resultSet: s}}
}

var (
	// The titles of the mean, from version 3.1 on, in 3.0 and in 2.
	tinybenchMeans = []string{"Latency avg (ns)", "Latency average (ns)", "Average Time (ns)"}
	// The bar is taken from the header, since a Windows console changes it.
	tinybenchHeader = regexp.MustCompile(`(\S+) +Task [nN]ame `)
	tinybenchFigure = regexp.MustCompile(`^(\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?: |$)`)
	tinybenchMargin = regexp.MustCompile(`(\d+(?:\.\d+)?)%$`)
)

func (r *tinybenchConsole) line(number int, raw []byte) {
	if r.titles == nil && (!bytes.Contains(raw, []byte("Task")) || !bytes.Contains(raw, []byte("ame"))) {
		r.other(raw)
		return
	}
	text := strings.TrimSpace(plainSpaces(raw))
	if match := tinybenchHeader.FindStringSubmatch(text); match != nil && r.header(match[1], text) {
		return
	}
	if r.titles != nil && strings.Contains(text, r.bar+" ") {
		r.row(number, text)
		return
	}
	// A rule, which has no spaces, stands between the header and the rows. Any other line ends them.
	if text != "" && (r.rows > 0 || strings.Contains(text, " ")) {
		r.titles = nil
	}
	r.other(raw)
}

// header opens a table, if these are tinybench's titles.
func (r *tinybenchConsole) header(bar, text string) bool {
	titles := strings.Split(text, bar)
	row := map[string]string{}
	for i := range titles {
		titles[i] = strings.TrimSpace(titles[i])
		row[titles[i]] = ""
	}
	if !isTinybenchRow(row) {
		return false
	}
	r.bar, r.titles, r.rows = bar, titles, 0
	return true
}

func (r *tinybenchConsole) row(number int, text string) {
	cells := strings.Split(text, r.bar)
	if isRule(text) {
		return
	}
	if len(cells) < len(r.titles) {
		r.fail(report.ErrSyntax, number, "a row of tinybench's table breaks off: %.100q", text)
		return
	}
	// Cells beyond the titles are parts of a name that has the bar in it.
	name := slices.IndexFunc(r.titles, func(title string) bool { return strings.EqualFold(title, "Task name") })
	end := name + 1 + len(cells) - len(r.titles)
	cells = slices.Replace(cells, name, end, strings.Join(cells[name:end], r.bar))
	row := map[string]string{}
	for i, title := range r.titles {
		row[title] = unquoteCell(strings.TrimSpace(cells[i]))
	}
	r.rows++
	r.result(number, r.tinybenchRow(number, row))
}

// unquoteCell takes off the quotes that Node and Deno give to a string.
func unquoteCell(cell string) string {
	if len(cell) < 2 || cell[0] != cell[len(cell)-1] || !strings.Contains("'\"`", cell[:1]) {
		return cell
	}
	return strings.NewReplacer(`\\`, `\`, `\`+cell[:1], cell[:1]).Replace(cell[1 : len(cell)-1])
}

func isTinybenchRow(row map[string]string) bool {
	has := func(title string) bool {
		_, ok := row[title]
		return ok
	}
	threw := has("Error") && has("Stack")
	return (has("Task name") || has("Task Name")) && (slices.ContainsFunc(tinybenchMeans, has) || threw)
}

func (s *resultSet) tinybenchRow(line int, row map[string]string) report.Case {
	c := report.Case{Identity: report.Identity{Name: cmp.Or(row["Task name"], row["Task Name"])}}
	var cell string
	for _, title := range tinybenchMeans {
		cell = cmp.Or(cell, row[title])
	}
	mean := tinybenchFigure.FindStringSubmatch(cell)
	switch {
	case row["Error"] != "" || row["Stack"] != "":
		c.Status, c.Message = report.Failed, cmp.Or(row["Error"], "it threw")
	case cell == "NaN":
		c.Status, c.Message = report.Failed, "it threw"
	case cell == "" || cell == "N/A":
		c.Status, c.Message = report.Skipped, cmp.Or(row["Remarks"], "it did not run")
	case mean == nil:
		s.fail(report.ErrSyntax, line, "%.40q is not a time as tinybench writes it", cell)
	default:
		m := primary("ns/op")
		var percent string
		if margin := tinybenchMargin.FindStringSubmatch(cmp.Or(row["Margin"], cell)); margin != nil {
			percent = margin[1]
		}
		count, _ := strconv.Atoi(row["Samples"])
		m.Summary = meanWithMargin(mean[1], percent, count)
		median := tinybenchFigure.FindStringSubmatch(cmp.Or(row["Latency med (ns)"], row["Latency median (ns)"]))
		if median != nil {
			m.Summary.Median = new(parseFigure(median[1]).value)
		}
		c.Metrics = []report.Metric{m}
	}
	return c
}
