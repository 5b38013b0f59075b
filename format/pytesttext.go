package format

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/report"
)

// pytestConsole reads the tables that pytest-benchmark prints, and the failed tests below them.
type pytestConsole struct {
	runList
	// titles are those of the figures. They are nil outside a table.
	titles []string
	unit   string
	// index has the place of each case of the run.
	index map[string]int
}

var (
	pytestHeader = regexp.MustCompile(`^\s*Name \(time in (\S+)\)\s+(.*)$`)
	// pytestAside matches the ratio after a figure, and the unit after "OPS".
	pytestAside  = regexp.MustCompile(`\s\((>?[\d.]+|inf|\w?ops/s)\)`)
	pytestFigure = regexp.MustCompile(`^(\d{1,3}(,\d{3})+|\d+)(\.\d+)?$|^\d+;\d+$`)
	// With --benchmark-compare, a name ends in its run.
	pytestRun    = regexp.MustCompile(` \((NOW|\d{4}_\S*)\)$`)
	pytestFailed = regexp.MustCompile(`^(?:FAILED|ERROR) (\S+\.py::[^\s\[]+(?:\[.*?\])?)(?: - (.*))?$`)
)

func (r *pytestConsole) cues() []string { return []string{"Name (time in "} }

func (r *pytestConsole) line(number int, text []byte) {
	if bytes.Contains(text, []byte("Name (time in ")) {
		if match := pytestHeader.FindStringSubmatch(string(text)); match != nil {
			r.unit = plainTimeUnit(match[1]) + "/op"
			r.titles = strings.Fields(pytestAside.ReplaceAllString(match[2], ""))
			return
		}
	}
	switch {
	case r.titles != nil && !isRule(string(text)) && r.row(number, string(text)):
	case len(r.cases) == 0:
	case bytes.Contains(text, []byte("= test session starts =")):
		r.index = nil
		r.endRun()
	case bytes.HasPrefix(text, []byte("FAILED ")) || bytes.HasPrefix(text, []byte("ERROR ")):
		r.failure(number, strings.TrimSpace(string(text)))
	}
}

// row reports whether a line is a row, and ends the table if it is not.
func (r *pytestConsole) row(number int, text string) bool {
	name, figures := r.cut(text)
	if figures == nil {
		if fields := strings.Fields(text); len(fields) > 2 && strings.HasPrefix(fields[0], "test") {
			r.fail(report.ErrSyntax, number, "the row of pytest-benchmark's table lacks figures: %.100q", text)
		}
		r.titles = nil
		return false
	}
	if run := pytestRun.FindStringSubmatch(name); run != nil && run[1] != "NOW" {
		r.warn(report.LeftOut, number, "%s is from a saved run, and was left out", name)
		return true
	}
	c := report.Case{Identity: pytestIdentity(strings.TrimSuffix(name, " (NOW)"))}
	c.Metrics = []report.Metric{primary(r.unit)}
	c.Metrics[0].Summary = r.summary(number, figures)
	// The rows are sorted by their times, so their order cannot pair them.
	if i, repeated := r.index[c.ID()]; repeated {
		r.cases[i].Status, r.cases[i].Metrics = report.Unmeasured, nil
		r.cases[i].Message = "several tests have this name; run pytest with --benchmark-name=long or --benchmark-json"
	} else {
		r.remember(number, c)
	}
	return true
}

// cut takes the figures off the end of a row, since a name may hold spaces.
func (r *pytestConsole) cut(row string) (name string, figures map[string]string) {
	figures = map[string]string{}
	name = strings.TrimSpace(row)
	for _, title := range slices.Backward(r.titles) {
		if at := strings.LastIndex(name, " ("); at >= 0 && pytestAside.FindString(name[at:]) == name[at:] {
			name = strings.TrimSpace(name[:at])
		}
		at := strings.LastIndexAny(name, " \t")
		if at < 0 || !pytestFigure.MatchString(name[at+1:]) {
			return "", nil
		}
		figures[title] = strings.ReplaceAll(name[at+1:], ",", "")
		name = strings.TrimSpace(name[:at])
	}
	return name, figures
}

func (r *pytestConsole) summary(line int, figures map[string]string) *report.Summary {
	number := func(title string) *float64 {
		if value, err := strconv.ParseFloat(figures[title], 64); err == nil {
			return &value
		}
		return nil
	}
	rounds, _ := strconv.Atoi(figures["Rounds"])
	summary := meanOf(number("Mean"), number("StdDev"), rounds)
	summary.Median = number("Median")
	if summary.Mean == nil && summary.Median == nil {
		r.fail(report.ErrStructure, line,
			"pytest-benchmark's table has no median or mean; add one to --benchmark-columns")
	}
	// As in pytestSummary, the quartiles give the error of the median.
	if iqr := nonZero(number("IQR")); iqr != nil && summary.Median != nil && rounds >= 10 {
		summary.Mean, summary.Error = nil, new(1.253**iqr/1.349/math.Sqrt(float64(rounds)))
	}
	if summary.Error != nil {
		summary.Error = new(max(*summary.Error, rounding(".0000")))
	}
	return summary
}

// pytestIdentity splits a name that has its module, as with --benchmark-name=long.
func pytestIdentity(name string) report.Identity {
	test, _, _ := strings.Cut(name, "[")
	if at := strings.LastIndex(test, "::"); at >= 0 {
		return report.Identity{Group: name[:at], Name: name[at+2:]}
	}
	return report.Identity{Name: name}
}

// failure takes a line of pytest's short summary. A benchmark that threw is in no table.
func (r *pytestConsole) failure(number int, text string) {
	match := pytestFailed.FindStringSubmatch(text)
	if match == nil {
		return
	}
	c := report.Case{Identity: pytestIdentity(match[1]), Status: report.Failed, Message: match[2]}
	if r.cases[0].Group == "" {
		c.Group = ""
	}
	if i, ok := r.index[c.ID()]; ok {
		r.cases[i].Status, r.cases[i].Message = c.Status, c.Message
	} else {
		r.remember(number, c)
	}
}

func (r *pytestConsole) remember(line int, c report.Case) {
	if r.index == nil {
		r.index = map[string]int{}
	}
	if r.keep(line, c); r.err == nil {
		r.index[c.ID()] = len(r.cases) - 1
	}
}

func (r *pytestConsole) finish() {}
