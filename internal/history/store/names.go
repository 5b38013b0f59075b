package store

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// name gives each series its benchmark's name, and then each part of its key that tells it from those still named alike.
func name(lines []*line) {
	for _, l := range lines {
		l.Name = cmp.Or(l.Benchmark.Name, l.Benchmark.Group)
	}
	refine(lines, prefixGroup)
	refine(lines, func(alike []*line) {
		appendEntries(alike, func(l *line) map[string]string { return l.Benchmark.Params })
	})
	appendPart(lines, func(l *line) string { return l.Metric })
	appendPart(lines, func(l *line) string { return l.Unit })
	for _, l := range lines {
		if l.Ratio {
			l.Name += " ratio"
		}
	}
	appendPart(lines, func(l *line) string { return entry("suite", l.Suite) })
	appendPart(lines, func(l *line) string { return entry("runner", l.Runner) })
	appendPart(lines, func(l *line) string { return entry("method", l.Method) })
	refine(lines, func(alike []*line) { appendEntries(alike, func(l *line) map[string]string { return l.environment }) })
	// A benchmark may itself be named as another's series is.
	taken := map[string]bool{}
	for _, l := range lines {
		for stem, n := l.Name, 2; taken[l.Name]; n++ {
			l.Name = fmt.Sprintf("%s #%d", stem, n)
		}
		taken[l.Name] = true
	}
}

// refine calls rename for each set of series that share a name.
func refine(lines []*line, rename func(alike []*line)) {
	byName := map[string][]*line{}
	for _, l := range lines {
		byName[l.Name] = append(byName[l.Name], l)
	}
	for _, alike := range byName {
		if len(alike) > 1 {
			rename(alike)
		}
	}
}

func distinct(lines []*line, part func(*line) string) int {
	values := map[string]bool{}
	for _, l := range lines {
		values[part(l)] = true
	}
	return len(values)
}

func appendPart(lines []*line, part func(*line) string) {
	refine(lines, func(alike []*line) { appendIfVaried(alike, part) })
}

func appendIfVaried(alike []*line, part func(*line) string) {
	if distinct(alike, part) > 1 {
		for _, l := range alike {
			l.Name = strings.TrimSpace(l.Name + " " + part(l))
		}
	}
}

// appendEntries leaves the CPU for last, since its name is long and the rest often does.
func appendEntries(alike []*line, entries func(*line) map[string]string) {
	keys := map[string]string{}
	for _, l := range alike {
		maps.Copy(keys, entries(l))
	}
	delete(keys, cpuKey)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		appendIfVaried(alike, func(l *line) string { return entry(key, entries(l)[key]) })
	}
	appendPart(alike, func(l *line) string { return entry(cpuKey, entries(l)[cpuKey]) })
}

func entry(key, value string) string {
	if value == "" {
		return ""
	}
	return key + "=" + value
}

// prefixGroup takes the last part of a package's path or a class's name, if that is enough.
func prefixGroup(alike []*line) {
	full := func(l *line) string { return l.Benchmark.Group }
	group := func(l *line) string {
		if strings.Contains(full(l), "/") {
			return path.Base(full(l))
		}
		return full(l)[strings.LastIndex(full(l), ".")+1:]
	}
	if groups := distinct(alike, full); groups == 1 {
		return
	} else if distinct(alike, group) < groups {
		group = full
	}
	for _, l := range alike {
		if group(l) != "" {
			l.Name = group(l) + "." + l.Name
		}
	}
}
