package format

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/report"
)

// dotNetSettings are the columns that describe a job, in the order in which its name lists them.
var dotNetSettings = strings.Fields(`AnalyzeLaunchVariance EvaluateOverhead MaxAbsoluteError MaxRelativeError
	MinInvokeCount MinIterationTime OutlierMode RemoveOutliers Affinity EnvironmentVariables Jit LargeAddressAware
	Platform PowerPlanMode Runtime AllowVeryLargeObjects Concurrent CpuGroups Force HeapAffinitizeMask HeapCount
	NoAffinitize RetainVm Server Arguments BuildConfiguration Clock EngineFactory NuGetReferences Toolchain IsBaseline
	IsMutator InvocationCount IterationCount IterationTime LaunchCount MaxIterationCount MaxWarmupIterationCount
	MemoryRandomization MinIterationCount MinWarmupIterationCount RunStrategy TargetCount UnrollFactor WarmupCount`)

var (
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

// identity is that of dotNetIdentity, as far as a table tells it.
func (t *dotNetTable) identity(row dotNetRow) report.Identity {
	text := func(title string) string { return cell(row.cells, t.column(title)) }
	method := text("Method")
	class, job, displayed := strings.Cut(row.display, "."+method+": ")
	if displayed {
		job, _, _ = strings.Cut(job, " [")
	} else {
		class, job = "", t.job(row)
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
func (t *dotNetTable) job(row dotNetRow) string {
	name := cmp.Or(cell(row.cells, t.column("Job")), t.settings["Job"])
	if name == "DefaultJob" || name == "Default" && len(t.varying) == 0 {
		return "DefaultJob"
	}
	var settings []string
	for _, title := range dotNetSettings {
		if value := cmp.Or(t.settings[title], t.setting(row, title, name)); value != "" {
			settings = append(settings, title+"="+value)
		}
	}
	if len(settings) == 0 {
		return cmp.Or(name, "DefaultJob")
	}
	return cmp.Or(name, "Job") + "(" + strings.Join(settings, ", ") + ")"
}

// dotNetDefaults are what a column shows for a job that does not set it, if that is not "Default".
var dotNetDefaults = map[string]string{
	"AnalyzeLaunchVariance": "False", "EnvironmentVariables": "Empty", "AllowVeryLargeObjects": "False",
	"Concurrent": "True", "CpuGroups": "False", "Force": "True", "NoAffinitize": "False", "RetainVm": "False",
	"Server": "False", "UnrollFactor": "16",
}

// setting returns "" for a column that the row's job does not seem to set.
func (t *dotNetTable) setting(row dotNetRow, title, job string) string {
	value := cell(row.cells, t.column(title))
	switch title {
	case "Affinity", "Jit", "Platform", "PowerPlanMode", "Runtime": // Their defaults are the host's.
		if !slices.Contains(t.varying, title) && value != job {
			return ""
		}
	case "InvocationCount":
		if value == "1" && cell(row.cells, t.column("UnrollFactor")) == dotNetDefaults["UnrollFactor"] {
			return ""
		}
	}
	if value == "Default" || value == dotNetDefaults[title] {
		return ""
	}
	return value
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
