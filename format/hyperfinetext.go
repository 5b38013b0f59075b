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

// hyperfineConsole reads what hyperfine prints.
type hyperfineConsole struct {
	runList
	// current is the command that has begun, on the line since.
	current *report.Case
	since   int
	// mean and deviation wait for the number of runs, which is on the next line.
	mean, deviation figure
	// count is the number of runs, which hyperfine 2 puts after the command.
	count int
}

const hyperfineTime = `(` + decimal + `) (\S*s)`

var (
	hyperfineStart = regexp.MustCompile(`(?:^|\s)Benchmark #?(\d+): (.*\S)`)
	// The signs are "± σ" and "≡", unless a console has garbled them.
	hyperfineMean = regexp.MustCompile(`Time \((?:mean \S+ \S+|abs \S+)\):\s+` + hyperfineTime +
		`(?:\s+[^\s\d]+\s+` + hyperfineTime + `)?` +
		`(?:\s+\[User: ` + hyperfineTime + `, System: ` + hyperfineTime + `\])?\s*$`)
	hyperfineRuns  = regexp.MustCompile(`Range \(min .*\s(\d+) runs`)
	hyperfineError = regexp.MustCompile(`Error: ((?:Command terminated|The process has been terminated|` +
		`The \w+ command terminated|Failed to run command)[^.]*)`)

	// hyperfine 2 prints a command once it has run, with a row for each metric.
	hyperfine2Runs = regexp.MustCompile(`^(.*) \((\d+) runs?\)$`)
	hyperfine2Row  = regexp.MustCompile(`^\s*([A-Z]\w+(?: \w+)?)\s+(` + decimal + `)(?: (\S+))?` +
		`(?:\s+[^\s\w]+\s+(` + decimal + `)\s|\s+[+-]?[\d.]+%|\s+N/A|\s*$)`)
	hyperfine2Error = regexp.MustCompile(`Error: Command '(.*)' ((?:was )?terminated .*?)\. Use the '-i'`)
)

func (r *hyperfineConsole) cues() []string { return []string{"Benchmark ", "Error: Command '"} }

func (r *hyperfineConsole) line(number int, text []byte) {
	if bytes.Contains(text, []byte("Error: Command '")) {
		if match := hyperfine2Error.FindStringSubmatch(string(text)); match != nil {
			r.finish()
			id := report.Identity{Name: match[1]}
			r.keep(number, report.Case{Identity: id, Status: report.Failed, Message: match[2]})
		}
	}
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
	case r.count > 0 && len(bytes.TrimSpace(text)) > 0:
		r.row(number, string(text))
	}
}

// hyperfineLabels has the names in the JSON of the metrics that hyperfine 2 prints.
var hyperfineLabels = map[string]string{
	"Wall Time": "time_wall_clock", "CPU time": "time_cpu", "User time": "time_user", "System time": "time_system",
	"Memory": "memory_peak_resident", "CPU cycles": "cpu_cycles", "Instructions": "instructions",
	"Cache references": "cache_references", "Cache misses": "cache_misses", "Branch misses": "branch_misses",
}

func (r *hyperfineConsole) row(number int, text string) {
	match := hyperfine2Row.FindStringSubmatch(text)
	if match == nil || hyperfineLabels[match[1]] == "" || len(r.current.Metrics) == len(hyperfineLabels) {
		return
	}
	m, scale := r.hyperfineMetric(number, hyperfineLabels[match[1]], match[3], len(r.current.Metrics) == 0)
	var deviation *float64
	if match[4] != "" {
		deviation = new(parseFigure(match[4]).value * scale)
	}
	m.Summary = parseFigure(match[2]).times(scale).asMean(meanOf(nil, deviation, r.count))
	if len(r.current.Metrics) == 0 {
		r.current.Name = hyperfine2Runs.FindStringSubmatch(r.current.Name)[1]
	}
	r.current.Metrics = withHyperfineMetric(r.current.Metrics, m)
}

// hyperfineMetric describes a metric of hyperfine 2 as its JSON does, with the factor from a printed unit to its own.
// The chosen metric is the first that it prints.
func (s *resultSet) hyperfineMetric(line int, name, unit string, chosen bool) (m report.Metric, scale float64) {
	m = report.Metric{Name: name, Direction: report.None}
	if hyperfineJudges(name, chosen) {
		m.Direction = report.Lower
	}
	switch {
	case name == "time_wall_clock":
		m = primary("s/op")
	case strings.HasPrefix(name, "time_"):
		m.Unit = "s/op"
	case name == "memory_peak_resident":
		m.Unit = "B"
	default:
		scale = map[string]float64{"count": 1, "k": 1e3, "M": 1e6, "B": 1e9}[cmp.Or(unit, "count")]
		if scale == 0 {
			s.fail(report.ErrSyntax, line, "%.40q is not one of hyperfine's units for a count", unit)
		}
		return m, scale
	}
	if unit == "h" {
		unit = "hr"
	}
	return m, s.convert(line, figure{value: 1}, unit, m.Unit).value
}

// withHyperfineMetric adds a metric. The time comes first, in whatever order they were asked for.
func withHyperfineMetric(metrics []report.Metric, m report.Metric) []report.Metric {
	if m.Name == "time" {
		return slices.Insert(metrics, 0, m)
	}
	return append(metrics, m)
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
	r.count = 0
	if runs := hyperfine2Runs.FindStringSubmatch(match[2]); runs != nil {
		r.count, _ = strconv.Atoi(runs[2])
	}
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
