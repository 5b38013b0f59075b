package format

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

var (
	divanExtra  = regexp.MustCompile(`^[│ ]+([^│]+)│([^│]*)│([^│]*)│[^│]*│\s*│\s*$`)
	divanAmount = regexp.MustCompile(`^` + divanNumber + `(?: ([KMGTP]?)(i?)(B|B/s|char/s|item/s|Hz))?$`)
)

// extra takes a row below the times: a counter's rate, a heading such as "alloc:", or its count or size.
func (r *divan) extra(number int, text []byte) {
	if !bytes.Contains(text, []byte("│")) {
		return
	}
	match := divanExtra.FindStringSubmatch(string(text))
	if match == nil || !r.within(number, limit.CaseWidth, len(r.leaf.Metrics)+1) {
		return
	}
	if heading, ok := strings.CutSuffix(strings.TrimSpace(match[1]), ":"); ok {
		r.heading = heading
		return
	}
	fastest, _ := divanQuantity(match[1])
	slowest, _ := divanQuantity(match[2])
	median, unit := divanQuantity(match[3])
	m := report.Metric{Name: r.heading, Direction: report.None, Summary: &report.Summary{Median: &median.value}}
	switch {
	case unit == "":
		r.warn(report.LeftOut, number, "%.40q is no figure that tare knows of Divan's", strings.TrimSpace(match[3]))
		return
	case unit != units.Bytes && unit != units.Allocs:
		m.Name, m.Unit, m.Direction, m.ViewOf = divanRates[unit][0], divanRates[unit][1], report.Higher, "time"
	case r.heading == "alloc":
		m.Name, m.Unit, m.Direction = units.Name(unit), unit, report.Lower
		if fastest != median || slowest != median {
			m.Summary.Error = new(max(math.Abs(fastest.value-median.value), math.Abs(slowest.value-median.value)))
		}
	case unit == units.Bytes:
		m.Name, m.Unit = r.heading+" size", unit
	default:
		m.Name, m.Unit = r.heading+" count", unit
	}
	r.leaf.Metrics = append(r.leaf.Metrics, m)
}

// divanRates has the name and the unit of each counter.
var divanRates = map[string][2]string{
	"B/s": {"throughput", "B/s"}, "char/s": {"chars", "chars/s"},
	"item/s": {"items", "items/s"}, "Hz": {"cycles", "cycles/s"},
}

// divanQuantity returns no unit for a cell that it cannot read.
func divanQuantity(text string) (f figure, unit string) {
	match := divanAmount.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return figure{}, ""
	}
	base := 1000.0
	if match[3] != "" {
		base = 1024
	}
	f = divanFigure(match[1]).times(math.Pow(base, float64(strings.Index(" KMGTP", match[2]))))
	switch match[4] {
	case "":
		return f, units.Allocs
	case "B":
		return f, units.Bytes
	}
	return f, match[4]
}

// addZeroAllocations makes up for Divan's printing no zeros, in a tree that shows its profiler to be on.
func addZeroAllocations(tree []report.Case) {
	allocates := func(c report.Case) bool {
		return slices.ContainsFunc(c.Metrics, func(m report.Metric) bool { return m.Name == units.Name(units.Allocs) })
	}
	if !slices.ContainsFunc(tree, allocates) {
		return
	}
	for i, c := range tree {
		if c.Status != report.Measured || allocates(c) {
			continue
		}
		for _, unit := range []string{units.Allocs, units.Bytes} {
			zero := report.Metric{Name: units.Name(unit), Unit: unit, Direction: report.Lower}
			zero.Summary = &report.Summary{Median: new(0.0)}
			tree[i].Metrics = append(tree[i].Metrics, zero)
		}
	}
}
