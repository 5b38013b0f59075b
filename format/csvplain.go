package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A plainTable is a table of results that no one harness wrote. See docs/reference/tables.md.
type plainTable struct {
	*table
	layout *columns.Layout
	// identity has the columns that tell cases apart, and params those of them that are parameters.
	identity, params []*columns.Column
	// values has the primary column first.
	values []*columns.Column
}

// A plainCase gathers the rows of one name.
type plainCase struct {
	report.Case
	line int
	// tracks has an entry for each metric.
	tracks []plainTrack
	runs   map[string]uint32
}

// A plainTrack says which of a table's figures a metric takes.
type plainTrack struct {
	title, dimension string
	// line has the first of them, which is in unit.
	line int
	unit string
	// isPrimary says that they are from the primary column.
	isPrimary bool
}

// holdRow counts the nth case of a table, which keeps its first row until the table ends.
func (t *table) holdRow(c *plainCase, n int, cells []string) {
	t.within(c.line, limit.Cases, n)
	t.within(c.line, limit.CaseWidth, len(c.Params))
	t.hold(c.line, caseSize+entrySize*len(c.Params)+listSize(cells))
}

// readPlain takes the rows of one name as its samples.
func (t *table) readPlain() {
	t.checkNames(t.First-1, t.Titles...)
	p := &plainTable{table: t, layout: columns.Describe(&t.Table, columns.Results)}
	if !p.chooseColumns() {
		return
	}
	var order []*plainCase
	cases := map[string]*plainCase{}
	commits, branches := map[string]bool{}, map[string]bool{}
	samples := 0
	for line, cells := range p.layout.Rows(p.warnLeftOut) {
		if t.header == nil && (len(cells) > 3 || csvtable.LooksNumeric(cell(cells, 2))) {
			t.fail(report.ErrSyntax, line,
				"the row is more than a name, a value and a unit; a table with other columns needs a header")
		}
		key := columns.Key(p.identity, cells)
		c := cases[key]
		if c == nil {
			c = p.newCase(line, cells)
			cases[key] = c
			order = append(order, c)
			t.holdRow(c, len(order), cells)
			commits[p.layout.First(columns.Commit).Text(cells)] = true
			branches[p.layout.First(columns.Branch).Text(cells)] = true
		}
		samples += len(p.values)
		t.within(line, limit.Samples, samples)
		p.addRow(c, line, cells)
	}
	p.recordOrigin(commits, branches)
	for _, c := range order {
		c.putPrimaryFirst()
		t.keep(c.line, c.Case)
	}
}

// putPrimaryFirst keeps a gap in the primary column from making another metric the primary one.
func (c *plainCase) putPrimaryFirst() {
	at := slices.IndexFunc(c.tracks, func(track plainTrack) bool { return track.isPrimary })
	if at < 0 {
		c.Metrics = nil
		return
	}
	first := c.Metrics[at]
	c.Metrics = slices.Insert(slices.Delete(c.Metrics, at, at+1), 0, first)
}

func (p *plainTable) warnLeftOut(line int, format string, args ...any) {
	p.warn(report.LeftOut, line, format, args...)
}

func (p *plainTable) newCase(line int, cells []string) *plainCase {
	c := &plainCase{line: line}
	c.Group = p.layout.First(columns.Group).Text(cells)
	c.Name = cmp.Or(p.layout.First(columns.Name), p.layout.First(columns.Metric)).Text(cells)
	for _, column := range p.params {
		if value := column.Text(cells); value != "" {
			c.Params = with(c.Params, paramKey(column), value)
		}
	}
	return c
}

func paramKey(c *columns.Column) string {
	if isMode(c) {
		return "mode"
	}
	return c.ParamName()
}

func isMode(c *columns.Column) bool { return strings.EqualFold(c.Title, "mode") }

func (p *plainTable) addRow(c *plainCase, line int, cells []string) {
	for i, column := range p.values {
		p.checkNames(line, column.Cell(cells))
		figure, ok := p.layout.Figure(column, line, cells)
		if ok {
			p.addFigure(c, line, column, cells, figure)
		} else if i == 0 && !p.layout.Failed(cells) {
			p.warn(report.LeftOut, line, "%s has no value here", c.Name)
		}
	}
}

func (p *plainTable) addFigure(c *plainCase, line int, column *columns.Column, cells []string, f columns.Figure) {
	track := plainTrack{
		title: p.layout.MetricTitle(column, cells), dimension: p.layout.Dimension(f.Unit),
		line: line, unit: f.Unit, isPrimary: column == p.values[0] || column.IsNumberedSample(),
	}
	// A figure without a unit is no metric of its own beside one that has a unit.
	at := slices.IndexFunc(c.tracks, func(old plainTrack) bool {
		return old.title == track.title && (old.dimension == track.dimension || old.unit == "" || track.unit == "")
	})
	isFirst := at < 0
	if isFirst {
		at = len(c.tracks)
		c.tracks = append(c.tracks, track)
		c.Metrics = append(c.Metrics, p.newMetric(c.Name, column, cells, track))
		p.within(line, limit.CaseWidth, len(c.Metrics))
		p.hold(line, entrySize+len(track.title))
	}
	m, first := &c.Metrics[at], c.tracks[at]
	process := p.process(c, line, cells)
	if isFirst && f.Error != nil {
		m.Summary = &report.Summary{Mean: &f.Value, SD: f.SD, Error: f.Error, Count: f.Count}
		return
	}
	// Several rows with a spread are as many runs, and how far those agree says more than the spread of each.
	if m.Summary != nil {
		m.Samples.Add(report.Sample{Value: *m.Summary.Mean, Process: min(1, uint32(len(c.runs)))})
		m.Summary = nil
	}
	factor := p.layout.Scale(line, c.Name, f.Unit, first.line, first.unit)
	m.Samples.Add(report.Sample{Value: f.Value * factor, Process: process})
}

// process numbers the runs of a case from 1, if the table has a column for them.
func (p *plainTable) process(c *plainCase, line int, cells []string) uint32 {
	run := p.layout.First(columns.Process).Cell(cells)
	if run != "" && c.runs[run] == 0 {
		if c.runs == nil {
			c.runs = map[string]uint32{}
		}
		c.runs[strings.Clone(run)] = uint32(len(c.runs) + 1)
		p.hold(line, entrySize+len(run))
	}
	return c.runs[run]
}

// newMetric names a metric by its title. Where that is only "value" or the like, the unit names it.
func (p *plainTable) newMetric(
	benchmark string, column *columns.Column, cells []string, track plainTrack,
) report.Metric {
	p.checkNames(track.line, track.title, track.unit)
	meaning := p.layout.Meaning(column, cells, benchmark, track.unit)
	m := primary(meaning.Unit)
	m.Direction, m.Guess = meaning.Direction, meaning.Guess
	isPlain := column == p.values[0] && column.IsPlain() || column.IsNumberedSample() || column.IsOnlyUnit()
	if !isPlain || p.layout.First(columns.Metric) != nil || meaning.Name == benchmark && track.unit == "" {
		m.Name = meaning.Name
	}
	// Like the primary metric's, any time in a benchmark's row is that of one operation.
	if unit, _ := units.Canonical(m.Unit); unit == units.Time && !p.options.KeepUnits && !strings.Contains(m.Unit, "/") {
		m.Unit += "/op"
	}
	return m
}

// recordOrigin takes the commit and the branch that the table names.
func (p *plainTable) recordOrigin(commits, branches map[string]bool) {
	for key, found := range map[report.Key]map[string]bool{report.CommitKey: commits, report.BranchKey: branches} {
		delete(found, "")
		if len(found) == 1 {
			p.record(key, slices.Collect(maps.Keys(found))[0])
		}
	}
	if len(commits) > 1 {
		markPooled(&p.context, slices.Collect(maps.Keys(commits))...)
		p.warn(report.Confounded, 0, "its benchmarks are of %d different commits", len(commits))
	}
}
