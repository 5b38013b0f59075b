package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// uncheckedLine names the benchmarks that both sides have, and that neither fail the gate nor were compared.
func uncheckedLine(a *compare.Analysis) string {
	if !slices.ContainsFunc(a.Cases, func(c compare.Case) bool { return whyUnchecked(c) != "" }) {
		return "" // without copying and sorting them all
	}
	cases := tabled(a.Cases)
	name := new(table).namer(cases)
	var named []string
	for _, c := range cases {
		if why := whyUnchecked(c); why != "" {
			prefix, params := name(c)
			named = append(named, fmt.Sprintf("%s (%s)", prefix+c.Name+params, why))
		}
	}
	if len(named) == 0 {
		return ""
	}
	return "Not checked: " + firstFew(named, ", ") + "."
}

func whyUnchecked(c compare.Case) string {
	switch {
	case c.Base == nil || c.Head == nil:
		return ""
	case c.BrokenOnBothSides():
		return "broken on both sides"
	case c.Base.Status == report.Skipped && c.Head.Status == report.Skipped:
		return "skips itself on both sides"
	case c.Head.Status == report.Failed:
		return ""
	case c.Base.Status == report.Failed:
		return "broken in base"
	case c.Base.Status == report.Skipped:
		return "skips itself in base"
	}
	return ""
}

// faultLines say what has kept the run from doing its job.
func faultLines(a *compare.Analysis) (lines []string) {
	for i := 0; a.Run != nil && i < min(len(a.Run.Faults), mostNamed); i++ {
		first, _, _ := strings.Cut(a.Run.Faults[i], "\n")
		lines = append(lines, "No verdict: "+first)
	}
	return lines
}
