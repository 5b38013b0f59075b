package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// A track is a series while it is being built.
type track struct {
	history.Series
	benchmark int
	// line has its first figure, which is in unit.
	line int
	unit string
	// pool has the figures of the latest point, which may have several.
	pool         []float64
	hasIntervals bool
}

// A trackKey tells the series apart. Numbered samples share the column 0.
type trackKey struct {
	benchmark, column int
}

// series makes a series of each benchmark and column of values, in the order of the file.
func (r *reader) series(split []*columns.Column) []history.Series {
	l := r.layout
	values := l.All(columns.Value)
	slices.SortStableFunc(r.rows, func(a, b row) int { return a.point - b.point })
	tracks := map[trackKey]*track{}
	var keys []trackKey
	// recent has each column's latest track, which spares a wide table a look-up for each cell.
	recent := make([]*track, len(l.Columns))
	for _, row := range r.rows {
		for _, c := range values {
			if c.Index >= len(row.cells) {
				break
			}
			f, ok := r.figure(c, row)
			if !ok {
				continue
			}
			if t := recent[c.Index]; t != nil && t.benchmark == row.benchmark {
				r.add(t, row, f)
				continue
			}
			key := trackKey{row.benchmark, c.Index + 1}
			if c.IsNumberedSample() {
				key.column = 0
			}
			t := tracks[key]
			if t == nil {
				t = r.newTrack(c, row, f.Unit, split)
				tracks[key] = t
				keys = append(keys, key)
				r.checkSize(row.line, len(keys))
			}
			if r.err != nil {
				return nil
			}
			recent[c.Index] = t
			r.add(t, row, f)
		}
	}
	slices.SortStableFunc(keys, func(a, b trackKey) int { return cmp.Or(a.benchmark-b.benchmark, a.column-b.column) })
	all := make([]history.Series, len(keys))
	for i, key := range keys {
		tracks[key].closePoint()
		all[i] = tracks[key].Series
	}
	if len(all) == 0 {
		r.fail(format.ErrUnknown, r.headerLine(), "none of its rows has a value")
	}
	r.completeNames(all, len(split) > 0)
	keepOwnUnits(all)
	return all
}

func (r *reader) checkSize(line, series int) {
	if err := r.Tally.Check(limit.Metrics, series); err != nil {
		r.fail(report.ErrStructure, line, "%w", err)
	}
}

// figure reads a cell of values. It reports false for a gap, and fails the table for anything else that is no number.
func (r *reader) figure(c *columns.Column, row row) (columns.Figure, bool) {
	text := c.Cell(row.cells)
	if columns.IsGap(text) || r.layout.Failed(row.cells) || r.err != nil {
		return columns.Figure{}, false
	}
	if !columns.IsFigure(text) {
		r.checkText(row.line, text)
		r.fail(report.ErrSyntax, row.line,
			"%.40q in the column %q is not a number; leave the cell blank for a gap", text, c.Title)
	}
	return r.layout.Figure(c, row.line, row.cells)
}

func (r *reader) newTrack(c *columns.Column, row row, unit string, split []*columns.Column) *track {
	l := r.layout
	id := report.Identity{Group: l.First(columns.Group).Text(row.cells), Name: l.First(columns.Name).Text(row.cells)}
	words := []string{strings.Trim(id.Group+"."+id.Name, ".")}
	for _, param := range split {
		value := param.Text(row.cells)
		r.checkText(row.line, value)
		if param.Role == columns.Param && value != "" {
			if id.Params == nil {
				id.Params = map[string]string{}
			}
			id.Params[param.ParamName()] = value
			words = append(words, param.ParamName()+"="+value)
		}
	}
	r.checkText(row.line, unit)
	title := l.MetricTitle(c, row.cells)
	meaning := l.Meaning(c, row.cells, id.Name, unit)
	if meaning.Name == id.Name && unit == "" {
		title = id.Name
	}
	id.Name = cmp.Or(id.Name, meaning.Name)
	t := &track{benchmark: row.benchmark, line: row.line, unit: unit}
	t.Name = strings.TrimSpace(strings.Join(words, " "))
	t.Key = history.Key{Benchmark: id, Metric: title, Unit: meaning.Unit}
	t.MachineParams = r.machines
	t.Direction, t.Guess = meaning.Direction, meaning.Guess
	return t
}

// add takes a figure. Those of one point make their median, with an interval that spans all of theirs.
func (r *reader) add(t *track, row row, f columns.Figure) {
	// A number without a unit is in that of the numbers above it.
	factor := r.layout.Scale(row.line, t.Metric, cmp.Or(f.Unit, t.unit), t.line, t.unit)
	value, radius := f.Value*factor, 0.0
	if f.Error != nil {
		radius = 1.96 * *f.Error * factor
	}
	if math.IsInf(value+radius, 0) || math.IsInf(value-radius, 0) {
		r.fail(report.ErrStructure, row.line, "the value of %s is too large", t.Metric)
	}
	end := len(t.At) - 1
	isRepeat := end >= 0 && int(t.At[end]) == row.point
	if !t.hasIntervals && (isRepeat || radius > 0) {
		t.hasIntervals = true
		t.Low, t.High = slices.Clone(t.Values), slices.Clone(t.Values)
	}
	if isRepeat {
		t.pool = append(t.pool, value)
		t.Low[end], t.High[end] = min(t.Low[end], value-radius), max(t.High[end], value+radius)
		return
	}
	t.closePoint()
	t.pool = append(t.pool[:0], value)
	t.At = append(t.At, int32(row.point))
	t.Values = append(t.Values, value)
	if t.hasIntervals {
		t.Low, t.High = append(t.Low, value-radius), append(t.High, value+radius)
	}
}

func (t *track) closePoint() {
	if len(t.pool) > 1 {
		t.Values[len(t.Values)-1] = stats.Median(t.pool)
	}
}

// completeNames adds to each name, which so far has only the benchmark, what tells it from the others.
func (r *reader) completeNames(all []history.Series, byRow bool) {
	lengthen := func(part func(*history.Series) string) {
		counts := map[string]int{}
		for _, s := range all {
			counts[s.Name]++
		}
		for i, s := range all {
			if counts[s.Name] > 1 || s.Name == "" {
				all[i].Name = strings.TrimSpace(s.Name + " " + part(&s))
			}
		}
	}
	if byRow && r.layout.First(columns.Name) == nil {
		for i, s := range all {
			all[i].Name = strings.TrimSpace(s.Metric + " " + s.Name)
		}
	} else {
		lengthen(func(s *history.Series) string { return s.Metric })
	}
	if r.layout.First(columns.Unit) != nil {
		lengthen(func(s *history.Series) string { return s.Unit })
	}
	repeats := map[string]int{}
	for i, s := range all {
		for repeats[all[i].Name] > 0 {
			repeats[s.Name]++
			all[i].Name = s.Name + "#" + strconv.Itoa(repeats[s.Name])
		}
		repeats[all[i].Name] = 1
		if all[i].Name != s.Name {
			r.warn(r.headerLine(), "the title %q is repeated, and the later series is %q", s.Name, all[i].Name)
		}
	}
}
