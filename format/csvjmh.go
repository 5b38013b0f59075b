package format

import (
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// jmhMargin is the title by which JMH's CSV is known. It has the decimal mark of the JVM's locale.
var jmhMargin = []string{"score error (99.9%)", "score error (99,9%)"}

// readJMH reads what `-rf csv` and `-rf scsv` write: a row for each result, and below it one for each further metric.
func (t *table) readJMH() {
	column := func(title string) int { return t.find([]string{title}) }
	name, mode, threads, samples := column("benchmark"), column("mode"), column("threads"), column("samples")
	score, margin, unit := column("score"), t.find(jmhMargin), column("unit")
	mark := t.decimalMark(score)
	var order []*plainCase
	// latest has the last result of each benchmark, mode, number of threads and parameters.
	latest := map[[2]string]*plainCase{}
	for line, cells := range t.rows(true) {
		if mode >= 0 && cell(cells, mode) == "" {
			t.warn(report.LeftOut, line, "the row %q has no mode, and was passed over", cell(cells, name))
			continue
		}
		benchmark, metric, isFurther := strings.Cut(textCell(cells, name), ":")
		c := &plainCase{Case: jmhCase(benchmark, cell(cells, mode), t.jmhParams(cells)), line: line}
		key := [2]string{c.ID(), cell(cells, threads)}
		m := t.guess(cell(cells, unit))
		if isFurther && latest[key] == nil {
			t.warn(report.LeftOut, line, "%s has no result above its %s, which was passed over", benchmark, metric)
			continue
		}
		if isFurther {
			c = latest[key]
			m = jmhPrintedMetric(c.Name, metric, m.Unit)
		} else {
			c.Method.Name = threadsMethod(countCell(cells, threads))
			latest[key] = c
			order = append(order, c)
			t.holdRow(c, len(order), cells)
		}
		value, _ := t.value(line, cell(cells, score), mark)
		if value == nil {
			t.warn(report.LeftOut, line, "%s has no value here", textCell(cells, name))
		}
		half, _ := t.value(line, cell(cells, margin), mark)
		m.Summary = jmhSummary(value, half, countCell(cells, samples))
		c.Metrics = append(c.Metrics, m)
		t.within(line, limit.CaseWidth, len(c.Metrics))
		t.hold(line, entrySize)
	}
	for _, c := range order {
		t.keep(c.line, c.Case)
	}
}

// countCell returns 0 for a cell that is no count.
func countCell(cells []string, column int) int {
	count, _ := strconv.ParseUint(strings.TrimSuffix(cell(cells, column), ".0"), 10, 31)
	return int(count)
}

func (t *table) jmhParams(cells []string) (params map[string]string) {
	for i, title := range t.header {
		if value := textCell(cells, i); strings.HasPrefix(title, "param:") && value != "" {
			params = with(params, strings.TrimSpace(t.Titles[i][len("param:"):]), value)
		}
	}
	return params
}
