package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// An htmlFact is a name, and then its value or a value for each side.
type htmlFact []string

// keepFacts leaves out those without a value.
func keepFacts(facts ...htmlFact) (kept []htmlFact) {
	for _, f := range facts {
		if strings.Join(f[1:], "") != "" {
			kept = append(kept, plainAll(f))
		}
	}
	return kept
}

func sideFacts(a *compare.Analysis) []htmlFact {
	var facts []htmlFact
	add := func(name string, of func(report.Context) string) {
		facts = append(facts, htmlFact{name, of(a.Base), of(a.Head)})
	}
	addEach := func(base, head map[string]string) {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(base)), maps.Keys(head))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			facts = append(facts, htmlFact{key, base[key], head[key]})
		}
	}
	add("label", func(c report.Context) string { return c.Label })
	add("time", func(c report.Context) string { return htmlTime(c.Time) })
	add("suite", func(c report.Context) string { return c.Suite })
	add("runner", func(c report.Context) string { return c.Runner })
	add("CPU", func(c report.Context) string { return c.CPU })
	add("method", func(c report.Context) string { return string(c.Method) })
	add("selection", func(c report.Context) string { return c.Selection })
	add("machines", func(c report.Context) string { return strings.Join(c.Instances, "\n") })
	addEach(a.Base.Environment, a.Head.Environment)
	addEach(a.Base.Provenance, a.Head.Provenance)
	add("files", func(c report.Context) string {
		var files []string
		for _, in := range c.Inputs {
			files = append(files, fmt.Sprintf("%s (%s, SHA-256 %.12s)", in.Path, in.Format, in.SHA256))
		}
		return strings.Join(files, "\n")
	})
	return keepFacts(facts...)
}

func runFacts(a *compare.Analysis) []htmlFact {
	gate := "nothing"
	if len(a.Policy.FailOn) > 0 {
		gate = strings.ReplaceAll(strings.Trim(fmt.Sprint(a.Policy.FailOn), "[]"), " ", ", ")
	}
	facts := []htmlFact{
		{"design", strings.ReplaceAll(string(a.Design), "_", " ")},
		{"threshold", settingPercent(a.Policy.Threshold)},
		{"fails on", gate},
	}
	if a.Design == compare.Paired && a.Policy.Tolerance > 0 {
		facts = append(facts, htmlFact{"tolerance", settingPercent(a.Policy.Tolerance)})
	}
	if a.Gate.Bound != nil {
		facts = append(facts, htmlFact{"bound", upperPercent(*a.Gate.Bound)})
	}
	if e := a.Environment; e != nil {
		facts = append(facts, htmlFact{"differences", strings.Join(e.Mismatches, "\n")}, htmlFact{"allowed because", e.Override})
	}
	if r := a.Run; r != nil {
		took := Duration(seconds(r.Seconds))
		if r.BudgetSeconds > 0 {
			took += " of a budget of " + Duration(seconds(r.BudgetSeconds))
		}
		facts = append(facts, htmlFact{"started", htmlTime(r.Started)}, htmlFact{"took", took}, htmlFact{"seed", fmt.Sprint(r.Seed)})
	}
	return keepFacts(facts...)
}

func htmlTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateTime) + " UTC"
}
