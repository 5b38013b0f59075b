package format

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// siblingFormats are the ways in which a harness can write one run, with the fullest first.
var siblingFormats = [][]string{
	{"jmh", "jmh-text", "jmh-csv"},
	{"google-benchmark", "google-benchmark-csv", "google-benchmark-text"},
	{"hyperfine", "hyperfine-text", "hyperfine-csv", "hyperfine-markdown"},
	{"benchmarkdotnet", "benchmarkdotnet-text", "benchmarkdotnet-markdown", "benchmarkdotnet-csv"},
	{"pytest-benchmark", "pytest-benchmark-text"},
	{"iai-callgrind", "iai-callgrind-text"},
}

// dropRestated keeps a run that is there in several formats from passing for several runs that agree.
// What the fuller format lacks is kept, such as a JMH benchmark that threw.
func dropRestated(parts []*report.Report) []*report.Report {
	for _, formats := range siblingFormats {
		fuller := knownCases{}
		for _, format := range formats {
			inFormat := slices.DeleteFunc(slices.Clone(parts), func(part *report.Report) bool { return sourceOf(part).Format != format })
			fuller.dropFrom(inFormat)
			fuller.add(inFormat)
		}
	}
	return slices.DeleteFunc(parts, func(part *report.Report) bool { return len(part.Cases) == 0 })
}

// sourceOf returns the file and the format that a scanner has found a report in.
func sourceOf(part *report.Report) report.Input {
	if len(part.Context.Inputs) != 1 {
		return report.Input{}
	}
	return part.Context.Inputs[0]
}

// knownCases has cases by their bare names, since the formats of one harness differ in how much else they tell.
type knownCases map[string][]knownCase

type knownCase struct {
	report.Identity
	from *report.Report
}

func (k knownCases) add(parts []*report.Report) {
	for _, part := range parts {
		for i := range part.Cases {
			id := part.Cases[i].Identity
			k[bareName(id.Name)] = append(k[bareName(id.Name)], knownCase{id, part})
		}
	}
}

// dropFrom takes the known cases out of parts. The first such case gives a note, in the report that stays.
func (k knownCases) dropFrom(parts []*report.Report) {
	noted := false
	for _, part := range parts {
		part.Cases = slices.DeleteFunc(part.Cases, func(c report.Case) bool {
			other := k.find(c.Identity)
			if other != nil && !noted {
				dropped, kept := sourceOf(part), sourceOf(other)
				other.Notes.Addf(report.LeftOut, "results in the %s format, as in %s, were left out where the %s format has them too",
					dropped.Format, dropped.Path, kept.Format)
				noted = true
			}
			return other != nil
		})
	}
}

// find returns the report that has a case, or nil.
func (k knownCases) find(id report.Identity) *report.Report {
	// So many cases of one name are a sweep of parameters, and to try them all would take too long.
	const mostTried = 1000
	for i, other := range k[bareName(id.Name)] {
		if i == mostTried || mayBeSame(id, other.Identity) {
			return other.from
		}
	}
	return nil
}

// bareName leaves out the arguments, which BenchmarkDotNet spells differently in each format.
func bareName(name string) string {
	if at := strings.IndexByte(name, '('); at > 0 && strings.HasSuffix(name, ")") {
		return name[:at]
	}
	return name
}

// mayBeSame compares what both identities tell. A job is spelt differently in each format too.
func mayBeSame(a, b report.Identity) bool {
	for key, value := range a.Params {
		if other, ok := b.Params[key]; ok && other != value && key != "job" {
			return false
		}
	}
	class := func(group string) string { return group[strings.LastIndex(group, ".")+1:] }
	return a.Group == "" || b.Group == "" || class(a.Group) == class(b.Group)
}
