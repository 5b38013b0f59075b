package columns

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	// totals never name a benchmark. The other summaries may: "sum" and "median" are also functions to measure.
	totals    = phrases("total totals grand_total subtotal overall aggregated geomean geo_mean geometric_mean gmean")
	sums      = phrases("sum all total_time gesamt summe totale totaal somme suma итого всего 合计 总计 合計")
	summaries = slices.Concat(totals, sums, phrases("average avg mean median min max stdev stddev summary"))
)

var rowCount = regexp.MustCompile(`^(\d+ (tests|benchmarks|runs|rows|cases|queries)|all)\)$`)

func summaryWord(cell string) string {
	if len(cell) > 32 {
		return ""
	}
	// "Total (12 tests)" counts its rows, where "total (cold)" is a benchmark.
	if word, rest, ok := strings.Cut(cell, " ("); ok && rowCount.MatchString(rest) {
		cell = word
	}
	return strings.ToLower(strings.Trim(cell, " :*[]()<>=_-"))
}

func isSummary(cell string) bool { return slices.Contains(summaries, summaryWord(cell)) }

// A totalFinder finds the rows that sum up the others. It must see each row once, in order.
type totalFinder struct {
	*Layout
	labels []*Column
	// values are those of the rows so far, in the primary column.
	values []float64
	rows   int
}

func (l *Layout) newTotals() *totalFinder {
	labels := l.All(Commit, Build, Version, Date, Process, Repeat, RowNumber)
	if first := l.Columns[0]; first.Role == Other || first.Role == Value {
		labels = append(labels, first)
	}
	return &totalFinder{Layout: l, labels: labels}
}

// word returns the cell that marks a row as a summary, or "" for a row of data.
func (t *totalFinder) word(line int, cells []string) string {
	for _, c := range t.labels {
		cell := c.Cell(cells)
		if !isSummary(cell) {
			continue
		}
		// A first column of text may yet turn out to hold the names, or a setting such as "all".
		isRare := c.summaries == 1 || c.Words > 8*c.summaries
		if c.Role != Other || isRare && summaryWord(cell) != "all" {
			return cell
		}
	}
	c := t.First(Name)
	if c == nil {
		return ""
	}
	name := c.Cell(cells)
	if group := t.First(Group).Cell(cells); name == "" && isSummary(group) {
		return group
	}
	word := summaryWord(name)
	t.rows++
	// A benchmark that is called "total" comes first, or has samples on end as the others do.
	if t.rows == 1 {
		t.benchmarks[word] = true
	}
	if slices.Contains(totals, word) && !t.benchmarks[word] {
		return name
	}
	if c.summaries == 0 || t.rows > censusSize {
		return ""
	}
	f, ok := t.Figure(t.primary, line, cells)
	if ok && isSummary(name) && !t.benchmarks[word] && t.addsUp(word, f.Value) {
		return name
	}
	if ok {
		t.values = append(t.values, f.Value)
	}
	return ""
}

// addsUp reports whether a value is what its name says of the rows above it, but for rounding.
func (t *totalFinder) addsUp(word string, value float64) bool {
	n := len(t.values)
	if n < 2 {
		return false
	}
	sorted := slices.Sorted(slices.Values(t.values))
	var sum float64
	for _, x := range sorted {
		sum += x
	}
	if slices.Contains(sums, word) {
		word = "sum"
	}
	want := map[string]float64{
		"sum": sum, "average": sum / float64(n), "avg": sum / float64(n), "mean": sum / float64(n),
		"median": (sorted[(n-1)/2] + sorted[n/2]) / 2,
	}
	expected, ok := want[word]
	// Rows that are all alike would make any benchmark of that speed their mean.
	near := min(0.005*math.Abs(expected), (sorted[n-1]-sorted[0])/50)
	return ok && math.Abs(value-expected) <= near && (word == "sum" || near > 0)
}
