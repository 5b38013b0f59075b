package format

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A dotNetTable is BenchmarkDotNet's summary, from its Markdown or its CSV.
type dotNetTable struct {
	*resultSet
	titles []string
	rows   []dotNetRow
	// class is the full name of the type, if something outside the table tells it.
	class string
	// settings are those of the job that all rows share.
	settings map[string]string
	numbers  csvtable.Table
	mark     byte
}

type dotNetRow struct {
	line  int
	cells []string
	// display is "Type.Method: job [parameters]", if the log has it.
	display string
}

// dotNetSettings are the columns that describe a job, in the order in which its name lists them.
var dotNetSettings = strings.Fields(`AnalyzeLaunchVariance EvaluateOverhead MaxAbsoluteError MaxRelativeError
	MinInvokeCount MinIterationTime OutlierMode RemoveOutliers Affinity EnvironmentVariables Jit LargeAddressAware Platform
	PowerPlanMode Runtime AllowVeryLargeObjects Concurrent CpuGroups Force HeapAffinitizeMask HeapCount NoAffinitize
	RetainVm Server Arguments BuildConfiguration Clock EngineFactory NuGetReferences Toolchain IsBaseline IsMutator
	InvocationCount IterationCount IterationTime LaunchCount MaxIterationCount MaxWarmupIterationCount
	MemoryRandomization MinIterationCount MinWarmupIterationCount RunStrategy TargetCount UnrollFactor WarmupCount`)

var (
	dotNetStatistics = strings.Fields("Mean Error StdErr StdDev Median Min Max Op/s")
	// dotNetReport matches the name of a file that BenchmarkDotNet wrote for one type.
	dotNetReport = regexp.MustCompile(`(?:^|[^\w.])((?:\w+\.)*[A-Z]\w*)-report(?:-\w+)*\.\w+(?:\.gz)?$`)
	// dotNetBare matches the arguments that a full name does not put in quotes: numbers, truth values, enums and types.
	dotNetBare = regexp.MustCompile(`^(-?\d[\d.]*(E[+-]\d+)?|[A-Z][\w.]*(\[\d*\])?)$`)
)

// dotNetClass returns the type that a report's file is named for, or "".
func dotNetClass(path string) string {
	if match := dotNetReport.FindStringSubmatch(path); match != nil {
		return match[1]
	}
	return ""
}

// dotNetTitle splits a title such as "Mean [ns]".
func dotNetTitle(title string) (name, unit string) {
	name, unit, _ = strings.Cut(strings.TrimSuffix(title, "]"), " [")
	return name, unit
}

func (t *dotNetTable) column(name string) int {
	return slices.IndexFunc(t.titles, func(title string) bool { return title == name || strings.HasPrefix(title, name+" [") })
}

func (t *dotNetTable) read() {
	t.numbers = csvtable.Table{Fail: t.fail}
	t.mark = t.numbers.DecimalMark(func(yield func(int, string) bool) {
		for _, name := range dotNetStatistics {
			column := t.column(name)
			for _, row := range t.rows {
				if !yield(row.line, cell(row.cells, column)) {
					return
				}
			}
		}
	}, false)
	// A setting that is the same in all rows of a CSV may be a default.
	var varying []int
	for i, title := range t.titles {
		differs := func(row dotNetRow) bool { return cell(row.cells, i) != cell(t.rows[0].cells, i) }
		if slices.Contains(dotNetSettings, title) && slices.ContainsFunc(t.rows, differs) {
			varying = append(varying, i)
		}
	}
	for _, row := range t.rows {
		c := report.Case{Identity: t.identity(row, varying)}
		c.Source = strings.TrimPrefix(c.Group+"."+c.Name, ".")
		if c.Metrics = t.metrics(row); c.Metrics == nil {
			c.Status, c.Message = report.Failed, "BenchmarkDotNet has no statistics for it"
		}
		t.keep(row.line, c)
	}
}

func (t *dotNetTable) identity(row dotNetRow, varying []int) report.Identity {
	text := func(title string) string { return cell(row.cells, t.column(title)) }
	method := text("Method")
	class, job, displayed := strings.Cut(row.display, "."+method+": ")
	if displayed {
		job, _, _ = strings.Cut(job, " [")
	} else {
		class, job = "", t.job(row, varying)
	}
	id := report.Identity{Group: cmp.Or(text("Type"), t.class, class), Name: strings.Trim(method, "'")}
	if space := text("Namespace"); space != "" {
		id.Group = space + "." + cmp.Or(text("Type"), class)
	}
	if arguments := t.arguments(row); arguments != "" {
		id.Name += "(" + arguments + ")"
	}
	if job != "DefaultJob" {
		id.Params = map[string]string{"job": generatedJob.ReplaceAllString(job, "Job")}
	}
	return id
}

// job spells a job as BenchmarkDotNet displays it, as far as the table tells.
func (t *dotNetTable) job(row dotNetRow, varying []int) string {
	name := cmp.Or(cell(row.cells, t.column("Job")), t.settings["Job"])
	if name == "DefaultJob" {
		return name
	}
	var settings []string
	for _, title := range dotNetSettings {
		value := t.settings[title]
		if i := slices.IndexFunc(varying, func(i int) bool { return t.titles[i] == title }); i >= 0 {
			value = cell(row.cells, varying[i])
		}
		if value != "" && value != "Default" {
			settings = append(settings, title+"="+value)
		}
	}
	if len(settings) == 0 {
		return cmp.Or(name, "DefaultJob")
	}
	return cmp.Or(name, "Job") + "(" + strings.Join(settings, ", ") + ")"
}

// arguments lists the other columns before the statistics, as the full name in the JSON does.
func (t *dotNetTable) arguments(row dotNetRow) string {
	var arguments, parameters []string
	for i, title := range t.titles {
		if name, _ := dotNetTitle(title); slices.Contains(dotNetStatistics[:5], name) {
			break
		}
		value := cell(row.cells, i)
		// A question mark stands for an argument that only other methods have.
		if title == "" || value == "?" || slices.Contains(dotNetSettings, title) ||
			slices.Contains([]string{"Namespace", "Type", "Method", "Job", "Categories"}, title) {
			continue
		}
		if !dotNetBare.MatchString(value) {
			value = `"` + value + `"`
		}
		// A method's arguments come first, and by custom only they begin in lower case.
		if unicode.IsLower(rune(title[0])) {
			arguments = append(arguments, title+": "+value)
		} else {
			parameters = append(parameters, title+": "+value)
		}
	}
	return strings.Join(append(arguments, parameters...), ", ")
}

// figure reads a cell, and says if it has a number.
func (t *dotNetTable) figure(row dotNetRow, name string) (f figure, unit string, ok bool) {
	column := t.column(name)
	text := cell(row.cells, column)
	if text == "-" {
		return figure{}, "", true
	}
	value, unit := t.numbers.Value(row.line, strings.Trim(text, "?"), t.mark)
	if value == nil {
		return figure{}, "", false
	}
	_, titleUnit := dotNetTitle(t.titles[column])
	number, _, _ := csvtable.Split(text)
	_, decimals, _ := strings.Cut(number, string(t.mark))
	return figure{*value, rounding("." + decimals)}, plainTimeUnit(cmp.Or(unit, titleUnit)), true
}

// metrics returns nil for a benchmark that failed.
func (t *dotNetTable) metrics(row dotNetRow) []report.Metric {
	mean, unit, ok := t.figure(row, "Mean")
	if !ok {
		return nil
	}
	if canonical, _ := units.Canonical(unit); canonical != units.Time {
		t.fail(report.ErrStructure, row.line, "BenchmarkDotNet's mean has no unit of time; let its SummaryStyle print units")
	}
	time := primary(unit + "/op")
	times := map[string]*figure{}
	for _, name := range []string{"Error", "StdErr", "StdDev", "Median"} {
		if f, own, ok := t.figure(row, name); ok {
			times[name] = new(t.convert(row.line, f, cmp.Or(own, unit)+"/op", time.Unit))
		}
	}
	time.Summary = mean.asMean(dotNetSpread(times["Error"], times["StdErr"], times["StdDev"]))
	if median := times["Median"]; median != nil {
		time.Summary.Median = &median.value
	}
	return append([]report.Metric{time}, t.memory(row)...)
}

// dotNetSpread takes the columns that a table has of these three. The margin is half of a 99.9% interval.
func dotNetSpread(margin, standardError, deviation *figure) *report.Summary {
	switch {
	case margin != nil && deviation != nil:
		// Their ratio depends on the number of iterations alone. This is the least that their rounding allows.
		const fewest, most = 3, 1000
		ratio := (margin.value + margin.step()/2) / max(0, deviation.value-deviation.step()/2)
		count := fewest + sort.Search(most-fewest, func(i int) bool {
			n := float64(fewest + i)
			return stats.StudentQuantile(0.001, n-1)/math.Sqrt(n) <= ratio*1.001
		})
		return meanOf(nil, &deviation.value, count)
	case standardError != nil:
		return &report.Summary{Error: &standardError.value}
	case deviation != nil:
		return &report.Summary{SD: &deviation.value, Error: &deviation.value}
	case margin != nil:
		return &report.Summary{Error: new(margin.value / stats.StudentQuantile(0.001, math.MaxInt16))}
	}
	return &report.Summary{}
}

func (t *dotNetTable) memory(row dotNetRow) (metrics []report.Metric) {
	if size, unit, ok := t.figure(row, cmp.Or(cell(t.titles, t.column("Allocated Memory/Op")), "Allocated")); ok {
		m := aside(units.Name(units.Bytes), units.Bytes, &size.value)
		m.Direction = report.Lower
		// Its kilobyte has 1024 bytes.
		if power := slices.Index([]string{"KB", "MB", "GB", "TB"}, unit) + 1; power > 0 {
			size = size.times(math.Pow(1024, float64(power)))
			m.Summary.Error = &size.rounding
		}
		if unit != "" || size.value == 0 {
			metrics = append(metrics, m)
		}
	}
	for _, generation := range []string{"0", "1", "2"} {
		for _, title := range []string{"Gen" + generation, "Gen " + generation} {
			if collections, _, ok := t.figure(row, title); ok {
				metrics = append(metrics, aside("Gen"+generation+"Collects", "Count", &collections.value))
			}
		}
	}
	return metrics
}
