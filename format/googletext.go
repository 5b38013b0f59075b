package format

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/report"
)

// googleConsole reads the table that Google Benchmark prints.
type googleConsole struct {
	runList
	margin  margin
	inTable bool
	// counters are the columns of --benchmark_counters_tabular.
	counters []string
	rows     []googleRow
	// running is the program of the last "Running" line, which counts once "Run on" follows it.
	running string
}

var (
	googleHeader  = regexp.MustCompile(`^(.*?)Benchmark\s+Time\s+CPU\s+Iterations(.*)$`)
	googleFigures = regexp.MustCompile(`^(\S.*?)\s+(` + googleTime + `)\s+(\w?s)\s+` +
		`(` + googleTime + `)\s+(\w?s)\s+(\d+)(\s.*)?$`)
	googleOutcome = regexp.MustCompile(`^(\S.*?)\s+(ERROR OCCURRED|SKIPPED): '(.*?)'?$`)
	googleBroken  = regexp.MustCompile(`^\S.*\s\d\S* [num]?s\s+\d\S* [num]?s(\s|$)`)
	googleCounter = regexp.MustCompile(`^(-?` + googleTime + `)([kKMGTPEZYmunpfazy]?)(i?)(?:/s|s)?$`)
)

const googleTime = decimal + `(?:e[+-]\d+)?`

func (r *googleConsole) cues() []string { return []string{"Running ", "Run on (", "Iterations"} }

func (r *googleConsole) line(number int, text []byte) {
	switch {
	case bytes.Contains(text, []byte("Run")) && r.program(string(text)):
	case bytes.Contains(text, []byte("Iterations")) && r.header(string(text)):
	case r.inTable && (bytes.Contains(text, []byte("s ")) || bytes.Contains(text, []byte("s\t")) ||
		bytes.Contains(text, []byte(": '"))):
		r.row(number, r.margin.strip(text))
	}
}

func (r *googleConsole) owns(text []byte) bool {
	return r.inTable && bytes.Contains(text, benchmark) && (googleFigures.Match(text) || googleOutcome.Match(text))
}

func (r *googleConsole) program(text string) bool {
	if _, path, ok := strings.Cut(text, "Running "); ok {
		r.running = strings.TrimSpace(path[strings.LastIndexAny(path, `/\`)+1:])
		return false
	}
	if !strings.Contains(text, "Run on (") {
		return false
	}
	r.finish()
	delete(r.context.Provenance, string(report.ExecutableKey))
	r.record(report.ExecutableKey, r.running)
	r.running = ""
	return true
}

func (r *googleConsole) header(text string) bool {
	match := googleHeader.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	r.finish()
	r.margin, r.inTable = marginOf(match[1]), true
	r.counters = strings.Fields(strings.TrimSuffix(strings.TrimSpace(match[2]), "UserCounters..."))
	return true
}

func (r *googleConsole) row(number int, text string) {
	row := googleRow{line: number}
	if match := googleOutcome.FindStringSubmatch(text); match != nil {
		row.name, row.status, row.message = match[1], report.Failed, match[3]
		if match[2] == "SKIPPED" {
			row.status = report.Skipped
		}
	} else if match := googleFigures.FindStringSubmatch(text); match != nil {
		row.name, row.unit = match[1], match[3]
		row.iterations, _ = strconv.Atoi(match[6])
		row.add("real_time", googleFigure(match[2]))
		row.add("cpu_time", r.convert(number, googleFigure(match[4]), match[5], row.unit))
		r.addCounters(&row, strings.Fields(match[7]))
	} else {
		if googleBroken.MatchString(text) {
			r.warn(report.LeftOut, number, "%.100q is no whole row of Google Benchmark's, and was passed over", text)
		}
		return
	}
	if r.holdGoogleRow(row) {
		r.rows = append(r.rows, row)
	}
}

// googleFigure reads a time, which has an exponent if it is too long for its column.
func googleFigure(text string) figure {
	digits, power, _ := strings.Cut(text, "e")
	exponent, _ := strconv.Atoi(power)
	return parseFigure(digits).times(math.Pow10(exponent))
}

// addCounters reads the words after the iterations, up to the label.
func (r *googleConsole) addCounters(row *googleRow, words []string) {
	for i, word := range words {
		key, text, _ := strings.Cut(word, "=")
		if len(r.counters) > 0 {
			key, text = cell(r.counters, i), word
		}
		match := googleCounter.FindStringSubmatch(text)
		if match == nil || key == "" {
			return
		}
		// Before 1.8.3, the prefixes of bytes are powers of 1024 without saying so.
		base := 1000.0
		if match[3] != "" || key == "bytes_per_second" {
			base = 1024
		}
		prefix := cmp.Or(strings.Replace(match[2], "K", "k", 1), " ")
		power := strings.Index("yzafpnum kMGTPEZY", prefix) - len("yzafpnum")
		// A counter has six digits, less any zeros at its end, so its rounding is slight.
		row.add(key, figure{value: googleFigure(match[1]).value * math.Pow(base, float64(power))})
	}
}

func (r *googleConsole) finish() {
	r.keepGoogleRows(r.rows)
	r.rows, r.inTable = nil, false
	r.endRun()
}

// googleCSV is what --benchmark_format=csv writes. Its other columns are counters.
var googleCSV = csvDialect{
	key:     "real_time",
	headers: [][]string{{"name", "iterations", "real_time", "cpu_time", "time_unit"}},
	read:    readGoogleCSV,
}

func readGoogleCSV(t *harnessCSV) {
	keys := []string{"real_time", "cpu_time"}
	for _, title := range t.Titles {
		if title != "" && title != "real_time" && title != "cpu_time" && !slices.Contains(googleKeys, title) {
			keys = append(keys, title)
		}
	}
	var rows []googleRow
	for cells := range t.rows(t.Comma == ';', "real_time", "cpu_time") {
		row := googleRow{line: cells.line, name: cells.text("name"), unit: cells.text("time_unit")}
		row.message = cells.text("error_message")
		switch failed := strings.ToLower(cells.text("error_occurred")); {
		case failed == "true":
			row.status = report.Failed
		case failed == "false" && cells.text("real_time") == "":
			row.status = report.Skipped
		case isGoogleFit(row.name) && cells.text("iterations") == "", row.unit == "" && len(rows) > 0 &&
			cells.count("iterations") == rows[len(rows)-1].iterations:
			continue // a fit to several cases, or an aggregate that is a percentage
		case row.unit == "" || cells.number("real_time") == nil:
			t.fail(report.ErrSyntax, cells.line, "%.100q has no real_time with a time_unit", row.name)
		default:
			row.iterations = cells.count("iterations")
			for _, key := range keys {
				if value := cells.number(key); value != nil {
					row.add(key, figure{value: *value})
				}
			}
		}
		if t.holdGoogleRow(row) {
			rows = append(rows, row)
		}
	}
	t.keepGoogleRows(rows)
}

func isGoogleFit(name string) bool {
	return strings.HasSuffix(name, "_BigO") || strings.HasSuffix(name, "_RMS")
}
