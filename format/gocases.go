package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unique"

	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// goText gathers what a file's streams of go test output have found.
type goText struct {
	*resultSet
	plain    *goStream
	streams  map[string]*goStream
	packages map[string]map[string]*goCase
	order    []*goCase
	failures []*goFailure
	cpus     []string
	// better and exact hold what the Unit lines say.
	better map[string]report.Direction
	exact  map[string]bool
	// qualified has each unit's Direction lines, in order.
	qualified map[string][]goDirection
	// byUnit has an empty metric for each unit, so that it is parsed only once.
	byUnit map[string]report.Metric
	// books has what package bench says, by package.
	books map[string]*benchtext.Book
	// config has the "key: value" lines. changes counts their changes, and change is the latest.
	config       map[string]string
	changes      int
	change       string
	pooledAcross bool
	// samples and columns count those of all cases, which get into the tally only at the file's end.
	samples, columns int
}

func newGoText(s *resultSet) *goText {
	g := &goText{
		resultSet: s, streams: map[string]*goStream{}, packages: map[string]map[string]*goCase{},
		better: map[string]report.Direction{}, exact: map[string]bool{}, config: map[string]string{},
		books: map[string]*benchtext.Book{}, byUnit: map[string]report.Metric{}, qualified: map[string][]goDirection{},
	}
	g.plain = g.newStream("")
	g.plain.open = false
	return g
}

func (g *goText) newStream(pkg string) *goStream {
	s := &goStream{goText: g}
	s.enter(pkg)
	return s
}

func (g *goText) book(pkg string) *benchtext.Book {
	if g.books[pkg] == nil {
		g.books[pkg] = &benchtext.Book{}
	}
	return g.books[pkg]
}

func (g *goText) metadata(words []string) {
	for i := 1; i < len(words); i++ {
		switch key, value, _ := strings.Cut(words[i], "="); {
		case key == "better" && (value == "lower" || value == "higher"):
			g.better[words[0]] = report.Direction(value)
		case key == "assume":
			g.exact[words[0]] = value == "exact"
		}
	}
}

// A goDirection is a line such as "Direction accuracy higher likely", which tare convert writes.
// It holds for the benchmarks that follow.
type goDirection struct {
	line      int
	direction report.Direction
	guess     report.Guess
}

func (g *goText) qualify(line int, words []string) {
	if len(words) < 2 || len(words) > 3 {
		return
	}
	d := goDirection{line, report.Direction(words[1]), report.Guess(strings.Join(words[2:], ""))}
	directed := d.direction == report.Lower || d.direction == report.Higher
	if directed && (d.guess == "" || d.guess == report.Likely) ||
		d.direction == report.None && (d.guess == "" || d.guess == report.Doubtful) {
		g.hold(line, entrySize+len(words[0]))
		g.qualified[words[0]] = append(g.qualified[words[0]], d)
	}
}

// declaredDirection applies what the file says of a metric's unit to a case that begins at a line.
func (g *goText) declaredDirection(m *report.Metric, line int) {
	lines := g.qualified[m.Unit]
	after, _ := slices.BinarySearchFunc(lines, line, func(d goDirection, line int) int { return d.line - line })
	if after > 0 {
		m.Direction, m.Guess = lines[after-1].direction, lines[after-1].guess
	} else if better := g.better[m.Unit]; better != "" {
		m.Direction, m.Guess = better, ""
	}
}

// A goCase has a row for each result line. There can be millions, so its
// metrics share the rows' columns where they can.
type goCase struct {
	pkg, name  string
	line       int
	iterations []uint32
	// processes stays empty while all rows are from one. last is the stream's number for the latest.
	processes []uint32
	last      int
	// changes is the stream's count at the first row.
	changes int
	columns []goColumn
}

type goColumn struct {
	unit   string
	values []float64
	// rows is set once the unit has missed a row.
	rows []int
}

func (c *goCase) add(s *goStream, line int, count uint32, pairs [][]byte) {
	s.samples += len(s.values)
	if !s.within(line, limit.Samples, s.samples) {
		return
	}
	row := len(c.iterations)
	// Under -count, each case gets as many rows as the one before it.
	// Room is made for no more values than that one has, so a wrong guess at most doubles the memory.
	expected := 0
	if row == 0 && len(s.order) > 1 {
		before := s.order[len(s.order)-2]
		expected = min(len(before.iterations), before.samples()/len(s.values))
		c.iterations, c.columns = make([]uint32, 0, expected), make([]goColumn, 0, len(s.values))
	}
	if row == 0 {
		c.changes = s.changes
	} else if c.changes != s.changes && s.change != "" && !s.pooledAcross {
		s.pooledAcross = true
		s.warn(report.Confounded, line, "%s has results under both %s, which were pooled; "+
			"if these are two configurations, give each its own file", c.name, s.change)
	}
	if row > 0 && s.process != c.last && c.processes == nil {
		c.processes = slices.Repeat([]uint32{1}, row)
	}
	if c.processes != nil {
		if c.processes = append(c.processes, c.processes[row-1]); s.process != c.last {
			c.processes[row]++
		}
	}
	c.iterations, c.last = append(c.iterations, count), s.process
	for i, value := range s.values {
		unit, at := pairs[2*i+1], i
		if at >= len(c.columns) || c.columns[at].unit != string(unit) {
			at = slices.IndexFunc(c.columns, func(column goColumn) bool { return column.unit == string(unit) })
		}
		if at < 0 {
			s.checkNames(line, string(unit))
			s.columns++
			if !s.within(line, limit.CaseWidth, len(c.columns)+1) || !s.within(line, limit.Metrics, s.columns) {
				return
			}
			at = len(c.columns)
			c.columns = append(c.columns, goColumn{unit: unique.Make(string(unit)).Value(), values: make([]float64, 0, expected)})
		}
		column := &c.columns[at]
		if notFinite(value) {
			s.warn(report.LeftOut, line, "%s has %v %s, which was left out", c.name, value, unit)
			continue
		}
		if column.rows == nil && len(column.values) != row {
			column.rows = make([]int, len(column.values), len(column.values)+1)
			for k := range column.rows {
				column.rows[k] = k
			}
		}
		if column.values = append(column.values, value); column.rows != nil {
			column.rows = append(column.rows, row)
		}
	}
}

func (c *goCase) samples() (n int) {
	for _, column := range c.columns {
		n += len(column.values)
	}
	return n
}

func pick[T any](all []T, column goColumn) []T {
	if len(all) == 0 {
		return nil
	} else if column.rows == nil {
		return slices.Clip(all[:len(column.values)])
	}
	picked := make([]T, len(column.rows))
	for i, row := range column.rows {
		picked[i] = all[row]
	}
	return picked
}

func (g *goText) metrics(c *goCase, first string) []report.Metric {
	if i := slices.IndexFunc(c.columns, func(column goColumn) bool { return column.unit == first }); i > 0 {
		c.columns = slices.Concat(c.columns[i:i+1], c.columns[:i], c.columns[i+1:])
	}
	metrics := make([]report.Metric, len(c.columns))
	for i, column := range c.columns {
		unit := column.unit
		m, known := g.byUnit[unit]
		if !known {
			m = secondary("", unit)
			m.Name = units.Name(unit)
			g.byUnit[unit] = m
		}
		if i == 0 {
			m = g.guess(unit)
			m.Samples.Iterations = pick(c.iterations, column)
		} else if unit == units.Throughput && metrics[0].Name == "time" {
			m.ViewOf = "time"
		}
		g.declaredDirection(&m, c.line)
		m.Exact = g.exact[unit]
		m.Truncated = unit == units.Bytes || unit == units.Allocs
		m.Samples.Value, m.Samples.Process = column.values, pick(c.processes, column)
		metrics[i] = m
	}
	return metrics
}

func (g *goText) hasResults() bool {
	return len(g.failures) > 0 || slices.ContainsFunc(g.order, func(c *goCase) bool { return len(c.iterations) > 0 || g.context.Provenance.Get(report.OSKey) != "" })
}

func (g *goText) finish() {
	for _, pkg := range slices.Sorted(maps.Keys(g.streams)) {
		g.streams[pkg].line(0, g.streams[pkg].partial)
		g.streams[pkg].giveUp()
	}
	g.plain.giveUp()
	g.plain.readEarly(g.plain.pkg)
	// Names without any result are a table's first column, or a log's.
	if !g.hasResults() {
		g.order = nil
		g.notes = slices.DeleteFunc(g.notes, func(note report.Note) bool { return note.Kind == report.Lost })
	}
	if slices.Sort(g.cpus); len(g.cpus) > 1 {
		g.warn(report.Confounded, 0, "its results come from different CPUs: %s", strings.Join(g.cpus, ", "))
	}
	g.context.CPU = strings.Join(g.cpus, " + ")
	procs := findProcs(g.order, g.failures, g.books)
	g.cases = slices.Grow(g.cases, len(g.order))
	for _, c := range g.order {
		if g.err != nil {
			return
		}
		next := report.Case{Identity: procs.identify(c.pkg, c.name, g.packages[c.pkg]), Source: c.name}
		var declared benchtext.Declaration
		if book := g.books[c.pkg]; book != nil {
			declared = book.Of("Benchmark" + next.Name)
		}
		next.Metrics = g.metrics(c, cmp.Or(declared.Primary, units.Time))
		declared.Apply(&next)
		declared.DropGuesses(&next)
		if len(c.iterations) == 0 {
			next.Status, next.Message = report.Unmeasured, "its result is lost at "+g.place(c.line)
		}
		g.keep(c.line, next)
		c.columns = nil
	}
	if len(g.failures) > 0 {
		g.addFailures(procs)
	}
}
