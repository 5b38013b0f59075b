// Package benchtext reads and writes what package bench says about a benchmark
// beside its result lines. Package bench describes the text. Package format reads it
// from files and the Go subject from running benchmarks, and both apply it to a report's cases.
package benchtext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Declaration is all that was said of one benchmark. An ordinary one has the zero value.
type Declaration struct {
	// Suites are the full names of those that hold it, the outermost first.
	Suites []string
	Tags   []string
	// Filtered says that its tags left it out.
	Filtered bool
	// Domain is empty for the CPU.
	Domain string

	// Isolate asks for a process of its own, and Counters and Diagnose for a diagnostic call.
	Isolate, Counters, Diagnose bool
	// Untimed has no duration, Unsized ignores b.N, and Uncounted has no stretch that counters could cover.
	Untimed, Unsized, Uncounted bool

	MinBatchTime, MaxTime time.Duration
	MinBatches            int

	// Primary is the unit that decides, if that is not the time.
	Primary string
	// Rate is a unit per second, of which an operation handles Amount.
	Rate    string
	Amount  float64
	Figures []Figure
}

// A Figure is a metric that the benchmark reports itself.
type Figure struct {
	Unit      string
	Direction report.Direction
}

// A Book gathers the lines of one package. The zero Book is empty.
type Book struct {
	suites map[string]bool
	metas  map[string]*Declaration
}

// Read takes a line. ours says that it was one of this text, and note is what a Note line says.
func (b *Book) Read(line string) (note string, ours bool) {
	words := strings.Fields(line)
	if len(words) < 2 || !strings.HasPrefix(words[1], "Benchmark") {
		return "", false
	}
	if b.suites == nil {
		b.suites, b.metas = map[string]bool{}, map[string]*Declaration{}
	}
	switch name := words[1]; {
	case words[0] == "Suite" && len(words) == 2:
		b.suites[name] = true
	case words[0] == "Meta":
		if b.metas[name] == nil {
			b.metas[name] = &Declaration{}
		}
		for _, word := range words[2:] {
			b.metas[name].take(word)
		}
	case words[0] == "Note":
		return strings.Join(words[2:], " "), true
	default:
		return "", false
	}
	return "", true
}

// mostEntries bounds the tags and the figures of a benchmark, which are searched one by one.
const mostEntries = 1000

// take passes over a word that it does not know, which may be a newer library's.
func (d *Declaration) take(word string) {
	key, value, _ := strings.Cut(word, "=")
	flags := map[string]*bool{
		"filtered": &d.Filtered, "isolate": &d.Isolate, "counters": &d.Counters, "diagnose": &d.Diagnose,
		"untimed": &d.Untimed, "unsized": &d.Unsized, "uncounted": &d.Uncounted,
	}
	if flag := flags[word]; flag != nil {
		*flag = true
	}
	switch key {
	case "tag":
		if value != "" && !slices.Contains(d.Tags, value) && len(d.Tags) < mostEntries {
			d.Tags = append(d.Tags, value)
		}
	case "lower", "higher", "none":
		if d.figure(value) < 0 && len(d.Figures) < mostEntries {
			d.Figures = append(d.Figures, Figure{value, report.Direction(key)})
		}
	case "domain":
		d.Domain = value
	case "primary":
		d.Primary = value
	case "rate":
		d.Rate = value
	case "amount":
		d.Amount, _ = strconv.ParseFloat(value, 64)
	case "min-batches":
		d.MinBatches, _ = strconv.Atoi(value)
	case "min-batch-time":
		d.MinBatchTime, _ = time.ParseDuration(value)
	case "max-time":
		d.MaxTime, _ = time.ParseDuration(value)
	}
}

func (d *Declaration) figure(unit string) int {
	return slices.IndexFunc(d.Figures, func(f Figure) bool { return f.Unit == unit })
}

// Describes reports whether there is a Meta line for exactly this name.
func (b *Book) Describes(name string) bool { return b != nil && b.metas[name] != nil }

// Of returns what has been said of a benchmark, by its full name without a GOMAXPROCS suffix.
func (b *Book) Of(name string) (d Declaration) {
	if b == nil || b.suites == nil {
		return d
	}
	if meta := b.metas[name]; meta != nil {
		d = *meta
	}
	for i := range name {
		if name[i] == '/' && b.suites[name[:i]] {
			d.Suites = append(d.Suites, name[:i])
		}
	}
	return d
}

// Apply gives a case its tags and suites, and its metrics their directions, roles and order.
// A case fails if it lacks a figure that could gate.
func (d Declaration) Apply(c *report.Case) {
	c.Tags = d.Tags
	outer := "Benchmark"
	for _, suite := range d.Suites {
		c.Suites, outer = append(c.Suites, strings.TrimPrefix(suite, outer)), suite+"/"
	}
	for _, f := range d.Figures {
		lost := !slices.ContainsFunc(c.Metrics, func(m report.Metric) bool { return m.Unit == f.Unit && m.Samples.Len() > 0 })
		if lost && f.Direction != report.None && len(c.Metrics) > 0 {
			c.Status, c.Message = report.Failed, f.Unit+" was never a finite number"
		}
	}
	if d.Untimed {
		c.Metrics = slices.DeleteFunc(c.Metrics, func(m report.Metric) bool {
			return m.Unit == units.Time || m.Unit == units.Bytes || m.Unit == units.Allocs
		})
	}
	ranks := map[string]int{}
	for i := range c.Metrics {
		m := &c.Metrics[i]
		switch k := d.figure(m.Unit); {
		case k >= 0:
			m.Name, m.Direction, m.Role, ranks[m.Unit] = units.Name(m.Unit), d.Figures[k].Direction, report.Secondary, k-mostEntries
			if m.Direction == report.None {
				m.Role = report.Diagnostic
			}
		case m.Unit == d.Rate:
			m.Name, m.ViewOf, m.Role, ranks[m.Unit] = units.Name(units.Throughput), units.Name(units.Time), report.Secondary, -1-mostEntries
		case m.Unit == units.Time && d.Primary != "":
			m.Role = report.Secondary
		}
		if m.Unit == d.Primary {
			m.Role = ""
		}
	}
	if len(ranks) > 0 {
		ranks[units.Time] = -2 - mostEntries
		ranks[d.Primary] = -3 - mostEntries
		slices.SortStableFunc(c.Metrics, func(a, b report.Metric) int { return cmp.Compare(ranks[a.Unit], ranks[b.Unit]) })
	}
}

// Lines is the text that brings back what Apply gave a case. name is the
// case's in that text, and written has each metric's unit there.
func Lines(c report.Case, name string, written []string) string {
	var lines, words []string
	for i := range c.Suites {
		if suite := "Benchmark" + strings.Join(c.Suites[:i+1], "/"); strings.HasPrefix(name, suite+"/") {
			lines = append(lines, "Suite "+suite+"\n")
		}
	}
	for _, tag := range c.Tags {
		words = append(words, "tag="+strings.Join(strings.Fields(tag), "_"))
	}
	for i, unit := range written {
		switch m := c.Metrics[i]; {
		case len(c.Suites) == 0 || unit == units.Time:
		case i == 0:
			words = append(words, "primary="+unit, string(m.Direction)+"="+unit)
		case m.Role != "" && m.ViewOf != "":
			words = append(words, "rate="+unit)
		case m.Role != "":
			words = append(words, string(m.Direction)+"="+unit)
		}
	}
	if len(words) > 0 {
		lines = append(lines, "Meta "+name+" "+strings.Join(words, " ")+"\n")
	}
	return strings.Join(lines, "")
}

// Selects applies a filter such as {"measurement", "!slow"} to a benchmark's tags.
func Selects(filter, tags []string) bool {
	has := func(tag string) bool { return slices.Contains(tags, tag) || tag == "measurement" && report.Gates(tags) }
	wanted := slices.DeleteFunc(slices.Clone(filter), func(entry string) bool { return strings.HasPrefix(entry, "!") })
	refused := slices.ContainsFunc(filter, func(entry string) bool { return strings.HasPrefix(entry, "!") && has(entry[1:]) })
	return !refused && (len(wanted) == 0 || slices.ContainsFunc(wanted, has))
}
