package format

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// hyperfineConsole reads what hyperfine prints.
type hyperfineConsole struct {
	runList
	// current is the command that has begun, on the line since.
	current *report.Case
	since   int
	// mean and deviation wait for the number of runs, which is on the next line.
	mean, deviation figure
}

const hyperfineTime = `(` + decimal + `) (\S*s)`

var (
	hyperfineStart = regexp.MustCompile(`(?:^|\s)Benchmark #?(\d+): (.*\S)`)
	// The signs are "± σ" and "≡", unless a console has garbled them.
	hyperfineMean = regexp.MustCompile(`Time \((?:mean \S+ \S+|abs \S+)\):\s+` + hyperfineTime +
		`(?:\s+[^\s\d]+\s+` + hyperfineTime + `)?(?:\s+\[User: ` + hyperfineTime + `, System: ` + hyperfineTime + `\])?\s*$`)
	hyperfineRuns  = regexp.MustCompile(`Range \(min .*\s(\d+) runs`)
	hyperfineError = regexp.MustCompile(`Error: ((?:Command terminated|The process has been terminated|` +
		`The \w+ command terminated|Failed to run command)[^.]*)`)
)

func (r *hyperfineConsole) line(number int, text []byte) {
	if bytes.Contains(text, []byte("Benchmark ")) && r.begin(number, string(text)) || r.current == nil {
		return
	}
	switch c := r.current; {
	case bytes.Contains(text, []byte("Time (mean ")) || bytes.Contains(text, []byte("Time (abs ")):
		r.times(number, string(text))
	case bytes.Contains(text, []byte("Range (min ")) && len(c.Metrics) > 0:
		if match := hyperfineRuns.FindSubmatch(text); match != nil {
			runs, _ := strconv.Atoi(string(match[1]))
			c.Metrics[0].Summary = r.mean.asMean(meanOf(nil, new(r.deviation.value), runs))
		}
	case bytes.Contains(text, []byte("Warning: Ignoring non-zero exit code")):
		c.Status, c.Message = report.Failed, "a run ended with a status other than 0, which only --export-json tells"
	case bytes.Contains(text, []byte("Error: ")) && len(c.Metrics) == 0:
		if match := hyperfineError.FindSubmatch(text); match != nil {
			c.Status, c.Message = report.Failed, string(match[1])
		}
	}
}

func (r *hyperfineConsole) begin(number int, text string) bool {
	match := hyperfineStart.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	r.finish()
	if match[1] == "1" {
		r.endRun()
	}
	r.current, r.since = &report.Case{Identity: report.Identity{Name: match[2]}}, number
	return true
}

func (r *hyperfineConsole) times(number int, text string) {
	match := hyperfineMean.FindStringSubmatch(text)
	if match == nil || len(r.current.Metrics) > 0 {
		r.fail(report.ErrSyntax, number, "hyperfine's line is not the one time of a command: %.100q", text)
		return
	}
	unit := plainTimeUnit(match[2]) + "/op"
	time := func(i int) figure {
		if match[i] == "" {
			return figure{}
		}
		return r.convert(number, parseFigure(match[i]), match[i+1], unit)
	}
	r.mean, r.deviation = time(1), time(3)
	m := primary(unit)
	m.Summary = hyperfineSummary(r.mean, r.deviation, 0)
	r.current.Metrics = []report.Metric{m}
	if match[5] != "" {
		user, system := aside("time_user", unit, new(time(5).value)), aside("time_system", unit, new(time(7).value))
		r.current.Metrics = append(r.current.Metrics, user, system)
	}
}

func (r *hyperfineConsole) finish() {
	c := r.current
	r.current = nil
	switch {
	case c == nil:
	case len(c.Metrics) > 0 || c.Status != "":
		r.keep(r.since, *c)
	case len(r.cases) > 0: // Alone, "Benchmark 1: x" could be any program's line.
		c.Status, c.Message = report.Failed, noOutcome
		r.keep(r.since, *c)
	}
}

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

// hyperfineCSV is what --export-csv writes.
var hyperfineCSV = csvDialect{
	key:     "stddev",
	headers: [][]string{{"command", "mean", "stddev", "user", "system", "min", "max"}},
	read:    readHyperfineCSV,
}

func readHyperfineCSV(t *harnessCSV) {
	for row := range t.rows(t.Comma == ';', "mean", "stddev", "median", "user", "system", "min", "max") {
		c := report.Case{Identity: report.Identity{Name: row.text("command")}}
		for _, title := range t.Titles {
			if key, ok := strings.CutPrefix(title, "parameter_"); ok {
				c.Params = with(c.Params, key, row.text(title))
			}
		}
		mean, deviation, least, most := row.number("mean"), row.number("stddev"), row.number("min"), row.number("max")
		if slices.Contains([]*float64{mean, deviation, least, most}, nil) {
			t.fail(report.ErrSyntax, row.line, "%.100q lacks its mean, stddev, min or max", c.Name)
			return
		}
		m := primary("s/op")
		m.Summary = hyperfineSummary(figure{value: *mean}, figure{value: *deviation}, *most-*least)
		m.Summary.Median = row.number("median")
		user, system := aside("time_user", m.Unit, row.number("user")), aside("time_system", m.Unit, row.number("system"))
		c.Metrics = []report.Metric{m, user, system}
		t.keep(row.line, c)
	}
}

// hyperfineMarkdown reads what --export-markdown writes.
type hyperfineMarkdown struct {
	runList
	// unit is empty outside a table.
	unit string
}

var (
	hyperfineTitles = regexp.MustCompile(`^\s*\|\s*Command\s*\|\s*Mean \[(\S+)\]\s*\|\s*Min \[\S+\s*\|\s*Max \[`)
	hyperfineRow    = regexp.MustCompile("^\\s*\\|\\s*`?(.*?)`?\\s*\\|\\s*(" + decimal + `)(?: [^\s\d|]+ (` + decimal + `))?` +
		`\s*\|\s*(` + decimal + `)\s*\|\s*(` + decimal + `)\s*\|[^|]*\|\s*$`)
)

func (r *hyperfineMarkdown) line(number int, text []byte) {
	if bytes.Contains(text, []byte("Mean [")) {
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
			r.fail(report.ErrSyntax, number, "the row of hyperfine's table is not a command and its times: %.100q", text)
		}
		r.unit = ""
		return
	}
	var deviation figure
	if match[3] != "" {
		deviation = parseFigure(match[3])
	}
	m := primary(r.unit)
	m.Summary = hyperfineSummary(parseFigure(match[2]), deviation, parseFigure(match[5]).value-parseFigure(match[4]).value)
	name := strings.ReplaceAll(match[1], `\|`, "|")
	r.keep(number, report.Case{Identity: report.Identity{Name: name}, Metrics: []report.Metric{m}})
}

func (r *hyperfineMarkdown) finish() {}
