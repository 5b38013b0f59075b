package format

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// gobench writes Go's benchmark text. A new process is marked as go test marks
// it, by a header, which benchstat takes for the same configuration.
func (w *writer) gobench() error {
	context := w.report.Context
	for _, entry := range [][2]string{{"commit", goWord(context.Provenance.Commit())}, {"goos", goWord(context.Provenance.Get(report.OSKey))},
		{"goarch", goWord(context.Provenance.Get(report.ArchKey))}, {"cpu", strings.Join(strings.Fields(context.CPU), " ")}} {
		if entry[1] != "" {
			_, _ = fmt.Fprintf(w.out, "%s: %s\n", entry[0], entry[1])
		}
	}
	g := &goWriter{writer: w, declared: map[string]bool{}, qualified: map[string]string{}, taken: map[string]int{}}
	for _, c := range w.report.Cases {
		g.write(c)
	}
	return nil
}

type goWriter struct {
	*writer
	group    string
	declared map[string]bool
	// qualified has the words of each unit's last Direction line.
	qualified map[string]string
	taken     map[string]int
	line      []byte
}

// goWord makes text one word, as package testing does with a name.
func goWord(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsPrint(r) {
			return '_'
		}
		return r
	}, text)
}

func (g *goWriter) name(c report.Case) (name, suffix string) {
	params := maps.Clone(c.Params)
	if _, procs := cutProcs("-" + params["cpu"]); procs != "" && procs == params["cpu"] {
		if delete(params, "cpu"); procs != "1" {
			suffix = "-" + procs
		}
	}
	name = "Benchmark" + goWord(c.Name+paramPath(params))
	key := goWord(c.Group) + " " + name + suffix
	if g.taken[key]++; g.taken[key] > 1 || name == "Benchmarking" {
		name += "#" + strconv.Itoa(g.taken[key])
	}
	// "sha-256" must not be read as having run on 256 CPUs.
	if _, procs := cutProcs(name); procs != "" && suffix == "" && !strings.Contains(name, "/") {
		suffix = "-1"
	}
	return name, suffix
}

// unit names a metric as Go does, by its unit alone.
func (g *goWriter) unit(c report.Case, i int, taken map[string]bool) string {
	m := c.Metrics[i]
	unit := cmp.Or(m.Unit, m.Name, "value")
	if i > 0 && m.Unit != "" && (taken[unit] || m.Name != units.Name(m.Unit) && m.Name != "throughput" && !strings.HasPrefix(m.Unit, m.Name)) {
		unit = m.Name + "-" + m.Unit
	}
	if unit = goWord(unit); taken[unit] || isDigits([]byte(unit)) {
		unit = "#" + strconv.Itoa(i) + "-" + unit
	}
	taken[unit] = true
	g.qualify(unit, m, i == 0)
	known := m.Direction != report.None && m.Guess == ""
	if !g.declared[unit] && (known || m.Exact) {
		g.declared[unit] = true
		if known && unit != units.Time && unit != units.Bytes && unit != units.Allocs && unit != units.Throughput {
			_, _ = fmt.Fprintf(g.out, "Unit %s better=%s\n", unit, m.Direction)
		}
		if m.Exact {
			_, _ = fmt.Fprintf(g.out, "Unit %s assume=exact\n", unit)
		}
	}
	return unit
}

// qualify writes what a Unit line cannot say: that a direction is a guess, or that there is none.
// Other tools pass over the line.
func (g *goWriter) qualify(unit string, m report.Metric, primary bool) {
	plain := m.Direction != report.None || !primary && !g.declared[unit] && units.Direction(unit) == report.None
	before, qualified := g.qualified[unit]
	words := strings.TrimSpace(string(m.Direction) + " " + string(m.Guess))
	if plain && m.Guess == "" && !qualified || words == before {
		return
	}
	g.qualified[unit] = words
	_, _ = fmt.Fprintf(g.out, "Direction %s %s\n", unit, words)
}

func (g *goWriter) header(group string) {
	g.group = group
	_, _ = fmt.Fprintln(g.out, strings.TrimSpace("pkg: "+goWord(group)))
}

func (g *goWriter) write(c report.Case) {
	if c.Group != g.group {
		g.header(c.Group)
	}
	stem, suffix := g.name(c)
	name := stem + suffix
	if word := map[report.Status]string{report.Failed: "FAIL", report.Skipped: "SKIP"}[c.Status]; word != "" {
		_, _ = fmt.Fprintf(g.out, "--- %s: %s\n%s", word, name, benchtext.Lines(c, stem, nil))
		return
	} else if c.Status != report.Measured || len(c.Metrics) == 0 {
		g.leaveOut("cases without a result", c)
		return
	}
	columns, names, taken, rows := make([]report.Samples, len(c.Metrics)), make([]string, len(c.Metrics)), map[string]bool{}, 0
	for i, m := range c.Metrics {
		columns[i], names[i] = g.flatten(c, m), g.unit(c, i, taken)
		rows = max(rows, columns[i].Len())
	}
	_, _ = g.out.WriteString(benchtext.Lines(c, stem, names))
	var last report.Sample
	for row := range rows {
		s := last
		if row < columns[0].Len() {
			s = columns[0].At(row)
		}
		if s.Batch = 0; row > 0 && origin(s) != origin(last) {
			g.header(c.Group)
		}
		g.line = strconv.AppendInt(append(append(g.line[:0], name...), '\t'), int64(max(1, s.Iterations)), 10)
		for i, column := range columns {
			if row < column.Len() {
				g.line = append(append(appendNumber(append(g.line, '\t'), column.Value[row]), ' '), names[i]...)
			}
		}
		_, _ = g.out.Write(append(g.line, '\n'))
		last = s
	}
}
