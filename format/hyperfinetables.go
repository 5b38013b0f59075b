package format

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// hyperfineSummary does without the number of runs, by taking the fewest that the figures allow:
// n values have a range of at most √(2(n-1)) standard deviations.
func hyperfineSummary(mean, deviation figure, width float64) *report.Summary {
	if deviation == (figure{}) {
		return mean.asMean(&report.Summary{})
	}
	ratio := max(0, width-mean.step()) / (deviation.value + deviation.step()/2)
	runs := min(max(2, math.Floor(1+ratio*ratio/2)), 1000)
	// A summary without a count is taken to be of many runs, so its error must allow for few.
	widening := stats.StudentQuantile(0.05, runs-1) / z95
	return mean.asMean(&report.Summary{SD: &deviation.value, Error: new(widening * deviation.value / math.Sqrt(runs))})
}

// hyperfineCSV is what --export-csv writes, in hyperfine 1 and 2.
var hyperfineCSV = csvDialect{
	key: "stddev",
	headers: [][]string{
		{"command", "mean", "stddev", "user", "system", "min", "max"},
		{"command", "time_wall_clock_unit", "time_wall_clock_mean", "time_wall_clock_stddev"},
	},
	read: readHyperfineCSV,
}

func readHyperfineCSV(t *harnessCSV) {
	figures := slices.DeleteFunc(slices.Clone(t.Titles), func(title string) bool {
		return !slices.Contains([]string{"mean", "stddev", "min", "max"}, strings.TrimPrefix(title, "time_wall_clock_"))
	})
	for row := range t.rows(t.Comma == ';', figures...) {
		c := report.Case{Identity: report.Identity{Name: row.text("command")}}
		for _, title := range t.Titles {
			if key, ok := strings.CutPrefix(title, "parameter_"); ok {
				c.Params = with(c.Params, key, row.text(title))
			} else if name, ok := strings.CutSuffix(title, "_unit"); ok {
				m, scale := t.hyperfineMetric(row.line, name, row.text(title), len(c.Metrics) == 0)
				m.Summary = hyperfineColumns(row, name+"_")
				c.Metrics = withHyperfineMetric(c.Metrics, units.Scaled(m, scale))
			} else if title == "mean" {
				m := primary("s/op")
				m.Summary = hyperfineColumns(row, "")
				c.Metrics = withHyperfineMetric(c.Metrics, m)
			} else if title == "user" || title == "system" {
				c.Metrics = append(c.Metrics, aside("time_"+title, "s/op", row.number(title)))
			}
		}
		if c.Metrics[0].Summary == nil {
			t.fail(report.ErrSyntax, row.line, "%.100q lacks its mean, min or max", c.Name)
		}
		t.keep(row.line, c)
	}
}

// hyperfineColumns returns nil if the row has no figures in the columns with this prefix.
func hyperfineColumns(row csvRow, prefix string) *report.Summary {
	mean, least, most := row.number(prefix+"mean"), row.number(prefix+"min"), row.number(prefix+"max")
	if mean == nil || least == nil || most == nil {
		return nil
	}
	deviation := cmp.Or(row.number(prefix+"stddev"), new(0.0))
	summary := hyperfineSummary(figure{value: *mean}, figure{value: *deviation}, *most-*least)
	summary.Median = row.number(prefix + "median")
	return summary
}

// hyperfineMarkdown reads what --export-markdown writes.
type hyperfineMarkdown struct {
	runList
	// unit is empty outside a table.
	unit string
}

var (
	hyperfineTitles = regexp.MustCompile(`^\s*\|\s*Command\s*\|\s*Mean (?:Wall Time )?\[(\S+)\]` +
		`\s*(\|\s*(Min \[|Change)|\|\s*$)`)
	hyperfineRow = regexp.MustCompile("^\\s*\\|\\s*`?(.*?)`?\\s*\\|\\s*(" + decimal + `)` +
		`(?: [^\s\d|]+ (` + decimal + `))?` +
		`\s*\|(?:\s*(` + decimal + `)\s*\|\s*(` + decimal + `)\s*\|(?:[^|]*\|)?|[^|]*\|[^|]*\|)?\s*$`)
)

func (r *hyperfineMarkdown) cues() []string { return []string{"| Command"} }

func (r *hyperfineMarkdown) line(number int, text []byte) {
	if bytes.Contains(text, []byte("| Command")) {
		if match := hyperfineTitles.FindSubmatch(text); match != nil {
			r.endRun()
			r.unit = plainTimeUnit(string(match[1])) + "/op"
			return
		}
	}
	if r.unit == "" || isRule(string(text)) {
		return
	}
	match := hyperfineRow.FindStringSubmatch(string(text))
	if match == nil {
		if bytes.HasPrefix(text, []byte("| `")) {
			r.fail(report.ErrSyntax, number,
				"the row of hyperfine's table is not a command and its times: %.100q", text)
		}
		r.unit = ""
		return
	}
	var deviation figure
	if match[3] != "" {
		deviation = parseFigure(match[3])
	}
	m := primary(r.unit)
	width := parseFigure(match[5]).value - parseFigure(match[4]).value // 0 in hyperfine 2, which leaves them out
	m.Summary = hyperfineSummary(parseFigure(match[2]), deviation, width)
	name := strings.ReplaceAll(match[1], `\|`, "|")
	r.keep(number, report.Case{Identity: report.Identity{Name: name}, Metrics: []report.Metric{m}})
}

func (r *hyperfineMarkdown) finish() {}
