package format

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A googleRow is a repetition or an aggregate, as Google Benchmark's console and CSV have it.
type googleRow struct {
	line       int
	name, unit string
	iterations int
	status     report.Status
	message    string
	// keys name the figures as the JSON does. The first is real_time.
	keys    []string
	figures []figure
}

func (r *googleRow) add(key string, f figure) {
	r.keys = append(r.keys, key)
	r.figures = append(r.figures, f)
}

// holdGoogleRow counts a row that waits for the end of its table.
func (s *resultSet) holdGoogleRow(row googleRow) bool {
	const rowSize, figureSize = 150, 50
	return s.within(row.line, limit.CaseWidth, len(row.keys)) &&
		s.hold(row.line, rowSize+len(row.name)+len(row.message)+figureSize*len(row.keys))
}

// A googleGroup is the rows of one benchmark.
type googleGroup struct {
	name        string
	repetitions []googleRow
	aggregates  []googleRow
}

// keepGoogleRows makes cases of a table's rows.
func (s *resultSet) keepGoogleRows(rows []googleRow) {
	var order []*googleGroup
	open := map[string]*googleGroup{}
	for len(rows) > 0 {
		name, count := googleAggregates(rows)
		g := open[name]
		// Repetitions have equal counts of iterations, which two benchmarks of one name seldom do.
		if g == nil || count == 0 && rows[0].status == "" && g.repetitions[0].status == "" &&
			g.repetitions[0].iterations != rows[0].iterations {
			g = &googleGroup{name: name}
			open[name] = g
			order = append(order, g)
		}
		if count == 0 {
			g.repetitions = append(g.repetitions, rows[0])
		} else {
			g.aggregates = rows[:count]
			delete(open, name)
		}
		rows = rows[max(1, count):]
	}
	for _, g := range order {
		s.keepGoogleGroup(g)
	}
}

// googleAggregates returns the benchmark of the first row, and how many of the first rows are its aggregates.
// A benchmark's own name may end in "_mean", so one such row is not enough.
func googleAggregates(rows []googleRow) (name string, count int) {
	stem, ok := strings.CutSuffix(rows[0].name, "_mean")
	for ok && count < len(rows) && strings.HasPrefix(rows[count].name, stem+"_") &&
		rows[count].iterations == rows[0].iterations && (count == 0 || !strings.HasSuffix(rows[count].name, "_mean")) {
		count++
	}
	if !slices.ContainsFunc(rows[:count], func(r googleRow) bool { return r.name == stem+"_stddev" }) {
		return rows[0].name, 0
	}
	return stem, count
}

func (s *resultSet) keepGoogleGroup(g *googleGroup) {
	c := report.Case{Identity: report.Identity{Name: g.name}}
	first := slices.Concat(g.repetitions, g.aggregates)[0]
	for _, row := range g.repetitions {
		if row.status != "" && c.Status != report.Failed {
			c.Status, c.Message = row.status, row.message
		}
	}
	if c.Status == "" {
		for _, key := range first.keys {
			c.Metrics = append(c.Metrics, s.googlePrintedMetric(g, key, first.unit+"/op"))
		}
	}
	s.keep(first.line, c)
}

func (s *resultSet) googlePrintedMetric(g *googleGroup, key, timeUnit string) report.Metric {
	m := printedMetric{Metric: googleMetric(key, timeUnit)}
	if key == "real_time" {
		m.Metric = primary(timeUnit)
	}
	figureIn := func(row googleRow) (figure, bool) {
		i := slices.Index(row.keys, key)
		if i < 0 {
			return figure{}, false
		} else if m.Unit != timeUnit {
			return row.figures[i], true
		}
		return s.convert(row.line, row.figures[i], row.unit+"/op", timeUnit), true
	}
	for _, row := range g.repetitions {
		if f, ok := figureIn(row); ok && key == "real_time" {
			s.addSample(row.line, &m, f, report.Sample{Iterations: iterations(row.iterations)})
		} else if ok {
			s.addSample(row.line, &m, f, report.Sample{})
		}
	}
	if len(g.repetitions) > 0 {
		return m.settle()
	}
	aggregates := map[string]*float64{}
	for _, row := range g.aggregates {
		if f, ok := figureIn(row); ok {
			aggregates[strings.TrimPrefix(row.name, g.name)] = &f.value
		}
	}
	// An aggregate has the number of repetitions in place of the iterations.
	mean, _ := figureIn(g.aggregates[0])
	m.Summary = mean.asMean(meanOf(nil, aggregates["_stddev"], g.aggregates[0].iterations))
	m.Summary.Median = aggregates["_median"]
	return m.Metric
}
