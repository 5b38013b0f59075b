package format

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsonout"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// bencherHeader heads the CSV that bencher writes and pa reads.
const bencherHeader = "project;commit;benchmark;params;instance;trial;fork;iteration;mode;unit;value_count;value"

func (t *table) readBencher() {
	column := map[string]int{}
	for title := range strings.SplitSeq(bencherHeader, ";") {
		if column[title] = slices.Index(t.header, title); column[title] < 0 {
			t.fail(report.ErrStructure, t.First-1, "the column %q is missing", title)
		}
	}
	mark := t.decimalMark(column["value"])
	var order []*plainCase
	cases, instances, commits := map[[3]string]*plainCase{}, map[string]uint32{}, map[string]bool{}
	for line, cells := range t.rows(true) {
		text := func(title string) string { return textCell(cells, column[title]) }
		count := func(title string) uint32 {
			n, err := strconv.ParseUint(strings.TrimSuffix(cell(cells, column[title]), ".0"), 10, 32)
			if err != nil {
				t.fail(report.ErrSyntax, line, "%s is %.40q, not a whole number", title, text(title))
			}
			return uint32(n)
		}
		key := [3]string{text("benchmark"), text("params"), text("mode")}
		c := cases[key]
		if c == nil {
			if key[1] != "" && !strings.Contains(key[1], "=") {
				t.fail(report.ErrSyntax, line, "the parameters %.40q are not of the form a=1,b=2", key[1])
			}
			c = &plainCase{Case: jmhCase(key[0], key[2], splitParams(key[1])), line: line}
			c.Metrics = []report.Metric{t.guess(text("unit"))}
			// The mode settles what the unit leaves open. Being tare's own guess at times, it makes nothing certain.
			if m := &c.Metrics[0]; m.Guess != "" && key[2] == "thrpt" {
				m.Direction, m.Guess = report.Higher, report.Likely
			}
			cases[key], order = c, append(order, c)
			t.holdRow(c, len(order), cells)
		}
		if _, ok := instances[text("instance")]; !ok {
			instances[text("instance")], t.context.Instances = uint32(len(instances)), append(t.context.Instances, text("instance"))
			t.hold(line, entrySize+listSize(cells))
		}
		if commit := text("commit"); !commits[commit] {
			commits[commit] = true
			t.hold(line, entrySize+listSize(cells))
			t.record(report.ProjectKey, text("project"))
			t.record(report.CommitKey, commit)
		}
		m, factor, ok := &c.Metrics[0], 1.0, true
		if unit := text("unit"); unit != m.Unit {
			t.checkNames(line, unit)
			factor, ok = units.Convert(unit, m.Unit)
		}
		if !ok {
			t.fail(report.ErrStructure, line, "%s is in %q here, and in %q on line %d", key[0], text("unit"), m.Unit, c.line)
		}
		sample := report.Sample{Instance: instances[text("instance")], Trial: count("trial"), Process: count("fork"), Batch: count("iteration"), Weight: count("value_count")}
		if value, _ := t.value(line, text("value"), mark); value == nil {
			t.warn(report.LeftOut, line, "%s has no value here", key[0])
		} else if sample.Value = *value * factor; sample.Weight > 0 {
			m.Samples.Add(sample)
		}
	}
	if len(commits) > 1 {
		markPooled(&t.context, slices.Collect(maps.Keys(commits))...)
		t.warn(report.Confounded, 0, "it holds %d commits, whose samples were pooled", len(commits))
	}
	for _, c := range order {
		t.keep(c.line, c.Case)
	}
}

// splitParams reads "a=1,b=2". A value may hold commas, so only the last before each "=" ends one.
func splitParams(text string) (params map[string]string) {
	key, rest, more := strings.Cut(text, "=")
	for more {
		end := len(rest)
		for from := 0; ; {
			equals := strings.IndexByte(rest[from:], '=')
			if equals < 0 {
				break
			} else if comma := strings.LastIndexByte(rest[from:from+equals], ','); comma >= 0 {
				end = from + comma
				break
			}
			from += equals + 1
		}
		params = with(params, key, rest[:end])
		key, rest, more = strings.Cut(rest[min(end+1, len(rest)):], "=")
	}
	return params
}

// A bencherCase is a case with the cells that its rows share.
type bencherCase struct {
	metric          *report.Metric
	benchmark, mode string
	// params has each name and then its value, in the order of the names.
	params []string
}

var paramName = strings.NewReplacer("=", ":", ",", "_")

func (w *writer) bencherCase(c report.Case) bencherCase {
	b := bencherCase{metric: &c.Metrics[0], benchmark: strings.TrimPrefix(c.Group+"."+c.Name, "."), mode: c.Params["mode"]}
	params := maps.Clone(c.Params)
	if slices.Contains([]string{"thrpt", "avgt", "sample", "ss"}, b.mode) {
		delete(params, "mode")
	} else if b.mode = "avgt"; b.metric.Direction == report.Higher {
		b.mode = "thrpt"
	}
	if own, ok := params[ownMode]; ok {
		params["mode"] = own
		delete(params, ownMode)
	}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		name, value := paramName.Replace(key), strings.ReplaceAll(params[key], "=", ":")
		if b.params = append(b.params, name, value); name != key || value != params[key] {
			w.mention(`parameters with "=" in them, written with ":"`, c)
		}
	}
	unit := b.metric.Unit
	if unit == "" && b.metric.Direction == report.None {
		unit = "score" // which is read as having no direction, where no unit is read as a cost
	}
	if b.mode != "thrpt" || units.Interpret("", unit).Guess == "" {
		w.checkDirection(c, unit)
	}
	samples := b.metric.Samples
	if samples.Len() == 0 {
		samples = w.flatten(c, *b.metric)
	}
	b.metric = &report.Metric{Unit: unit, Samples: samples}
	return b
}

// csv writes the primary metrics in the order that pa needs.
func (w *writer) csv() error {
	var cases []bencherCase
	for c := range w.measured {
		cases = append(cases, w.bencherCase(c))
	}
	order := func(a, b bencherCase) int {
		return cmp.Or(cmp.Compare(a.benchmark, b.benchmark), len(a.params)-len(b.params), slices.Compare(a.params, b.params))
	}
	slices.SortStableFunc(cases, order)
	for i := 1; i < len(cases); i++ {
		if order(cases[i-1], cases[i]) == 0 {
			w.mention("benchmarks in several modes, which pa does not tell apart", report.Case{Identity: report.Identity{Name: cases[i].benchmark}})
		}
	}
	if _, err := io.WriteString(w.out, bencherHeader+"\n"); err != nil {
		return err
	}
	// A case can have millions of rows, so the pieces of work are parts of cases.
	const mostRows = 2000
	type piece struct {
		*bencherCase
		from, iteration int
	}
	var pieces []piece
	for i := range cases {
		samples, iteration := &cases[i].metric.Samples, 0
		for row := range samples.Len() {
			if row%mostRows == 0 {
				pieces = append(pieces, piece{&cases[i], row, iteration})
			}
			iteration = nextIteration(samples, row, iteration)
		}
	}
	return jsonout.InOrder(w.out, len(pieces), func(out []byte, i int) ([]byte, error) {
		p := pieces[i]
		return w.appendRows(out, p.bencherCase, p.from, min(p.from+mostRows, p.metric.Samples.Len()), p.iteration), nil
	})
}

// nextIteration numbers a row within its process, given the number of the row before.
func nextIteration(s *report.Samples, row, before int) int {
	if len(s.Batch) > 0 {
		return max(1, int(s.Batch[row]))
	}
	for _, column := range [...][]uint32{s.Process, s.Trial, s.Instance} {
		if row > 0 && len(column) > 0 && column[row] != column[row-1] {
			return 1
		}
	}
	return before + 1
}

func (w *writer) appendRows(out []byte, b *bencherCase, from, to, iteration int) []byte {
	context := w.report.Context
	var params []string
	for pair := range slices.Chunk(b.params, 2) {
		params = append(params, pair[0]+"="+pair[1])
	}
	start := csvCells(cmp.Or(w.Project, context.Provenance.Get(report.ProjectKey), context.Suite), cmp.Or(w.Commit, context.Provenance.Commit()), b.benchmark, strings.Join(params, ","))
	kind := csvCells(b.mode, b.metric.Unit)
	var instance string
	var trialShift int
	if w.Trial != nil {
		trialShift = *w.Trial - int(b.metric.Samples.At(0).Trial)
	}
	for row, last := from, uint32(0); row < to; row++ {
		s := b.metric.Samples.At(row)
		if row == from || s.Instance != last {
			instance, last = csvCells(cmp.Or(w.Instance, cell(context.Instances, int(s.Instance)), context.Runner)), s.Instance
		}
		// Several trials in one report keep their distance from the first.
		trial := int(s.Trial) + trialShift
		iteration = nextIteration(&b.metric.Samples, row, iteration)
		out = append(append(out, start...), instance...)
		out = appendCount(appendCount(appendCount(out, max(0, trial)), max(1, int(s.Process))), iteration)
		out = appendCount(append(out, kind...), int(s.Weight))
		out = append(appendNumber(out, s.Value), '\n')
	}
	return out
}

func appendCount(out []byte, n int) []byte {
	if n < 10 {
		return append(out, '0'+byte(n), ';')
	}
	return append(strconv.AppendInt(out, int64(n), 10), ';')
}

// csvCells quotes texts, and ends each with the separator.
func csvCells(texts ...string) string {
	var out bytes.Buffer
	for _, text := range texts {
		if text = defuse(text); strings.ContainsAny(text, ";\"\r\n") {
			w := csv.NewWriter(&out)
			w.Comma = ';'
			_ = w.WriteAll([][]string{{text}})
			out.Truncate(out.Len() - 1)
		} else {
			out.WriteString(text)
		}
		out.WriteByte(';')
	}
	return out.String()
}
