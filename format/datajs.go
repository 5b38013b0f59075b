package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// dataJSStart is how github-action-benchmark begins its data.js. Its external JSON file is the same without it.
var dataJSStart = regexp.MustCompile(`^\s*(window\.BENCHMARK_DATA\s*=\s*|\{\s*"(lastUpdate|repoUrl)"\s*:)`)

func isDataJS(in *textin.Scanner) bool {
	start := in.Peek(256)
	return dataJSStart.Match(start[:min(len(start), 256)])
}

// readDataJS gives a report for each entry that has results.
func (f *file) readDataJS(in *textin.Scanner) (runs []*report.Report) {
	in.Skip(max(0, bytes.IndexByte(in.Peek(256), '{')))
	v, err := jsontree.NewParser(in, f.options.tally).Value()
	if err != nil {
		f.fail(report.ErrSyntax, in.Line(), "%w", err)
	}
	empty := 0
	told := map[string]bool{}
	for suite := range v.Get("entries").Members() {
		for entry := range f.newResultSet("").objects(v.Get("entries"), suite) {
			s := f.newResultSet("github-action-benchmark")
			s.context.Suite = suite
			s.record(report.RepositoryKey, v.Get("repoUrl").Text())
			s.readEntry(entry, told)
			s.hold(entry.Line(), resultSetSize)
			s.holdContext(entry.Line())
			if len(s.cases) == 0 {
				empty++
			} else {
				runs = append(runs, s.report())
			}
		}
	}
	if len(runs) == 0 {
		f.fail(ErrUnknown, 0, "it is a history of github-action-benchmark, but holds no results")
	} else if empty > 0 {
		f.warn(report.LeftOut, 0, "%d of its entries hold no results", empty)
	}
	return runs
}

// entryCases gathers the values that one entry has for a case: a name may repeat, and each metric may be an item.
type entryCases struct {
	*resultSet
	order []*report.Case
	index map[string]*report.Case
	// repeats counts the benchmarks of each name and unit, and latest is that of the last item.
	repeats map[[2]string]int
	latest  [2]string
	// repeatsOnEnd says that the harness lists a benchmark's samples one after the other.
	repeatsOnEnd bool
	// variants has the names whose repeats the items' "extra" tells apart.
	variants map[itemKey]bool
	// told has the names in the whole file that have had a note.
	told map[string]bool
	// metrics counts those of all cases.
	metrics int
}

func (s *resultSet) readEntry(entry jsontree.Value, told map[string]bool) {
	commit, tool := entry.Get("commit"), entry.Get("tool").Text()
	subject, _, _ := strings.Cut(commit.Get("message").Text(), "\n")
	s.record(report.CommitSubjectKey, subject)
	s.record(report.CommitTimeKey, commit.Get("timestamp").Text())
	if s.record(report.CommitKey, commit.Get("id").Text()); s.context.Provenance.Commit() == "" {
		s.fail(report.ErrStructure, entry.Line(), "an entry has no commit with an id")
	}
	if date := entry.Get("date").Float(); date != nil && *date > 0 && *date < 1e14 {
		s.context.Time = time.UnixMilli(int64(*date)).UTC()
	}
	e := entryCases{resultSet: s, index: map[string]*report.Case{}, repeats: map[[2]string]int{}, told: told}
	e.repeatsOnEnd = tool == "go" || tool == "googlecpp"
	e.variants = findVariants(s.objects(entry, "benches"), tool)
	var packed []string
	for item := range s.objects(entry, "benches") {
		if value := s.number(item.Line(), item.Get("value")); value == nil {
			s.warn(report.LeftOut, item.Line(), "%q has no value, and was left out", item.Get("name").Text())
		} else if tool == "go" {
			packed = e.goItem(item, *value, packed)
		} else {
			e.item(item, *value, tool)
		}
	}
	for _, c := range e.order {
		s.keep(entry.Line(), *c)
	}
}

var (
	goItemName  = regexp.MustCompile(`^(\S+)(?: \((\S+)\))?(?: - (\S+))?$`)
	goItemProcs = regexp.MustCompile(`(\d+) procs`)
	jmhItemName = regexp.MustCompile(`^(\S+)(?: \( (\{.*\}) \))?$`)
)

// goItem joins the action's two spellings. Early releases pack all of a line's figures into the unit. Later ones give
// each an item, after a packed one. packed has the items that the latest packed one has already given.
func (e *entryCases) goItem(item jsontree.Value, value float64, packed []string) []string {
	name, unit := item.Get("name").Text(), item.Get("unit").Text()
	if !e.within(item.Line(), limit.Row, len(unit)) {
		return nil
	}
	fields := strings.Fields(unit)
	match := goItemName.FindStringSubmatch(name)
	if match == nil || len(fields)%2 == 0 {
		e.item(item, value, "")
		return nil
	} else if slices.Contains(packed, name) {
		return slices.DeleteFunc(packed, func(given string) bool { return given == name })
	}
	procs := "1"
	if found := goItemProcs.FindStringSubmatch(item.Get("extra").Text()); found != nil {
		procs = found[1]
	}
	id := report.Identity{Group: match[2], Name: cmp.Or(strings.TrimPrefix(match[1], "Benchmark"), match[1]), Params: map[string]string{"cpu": procs}}
	id = e.numbered(item.Line(), id, "")
	packed = nil
	for i := 0; i < len(fields); i += 2 {
		if i > 0 {
			var err error
			if value, err = strconv.ParseFloat(fields[i-1], 64); err != nil || notFinite(value) {
				e.fail(report.ErrStructure, item.Line(), "%.40q in the unit of %s is not a number", fields[i-1], name)
			}
		}
		m := report.Metric{Name: units.Name(fields[i]), Unit: fields[i], Direction: units.Direction(fields[i])}
		if m.Unit == "MB/s" {
			m.ViewOf = "time"
		}
		if e.sample(id, m, value); len(fields) > 1 {
			packed = append(packed, name+" - "+fields[i])
		}
	}
	return packed
}

func (e *entryCases) item(item jsontree.Value, value float64, tool string) {
	id, unit := report.Identity{Name: item.Get("name").Text()}, item.Get("unit").Text()
	m := primary(unit)
	switch match := jmhItemName.FindStringSubmatch(id.Name); {
	case tool == "customBiggerIsBetter":
		m.Direction = report.Higher
	case tool == "customSmallerIsBetter":
		m.Direction = report.Lower
	case tool == "jmh" && match != nil:
		// The action drops the mode, and calls a higher throughput worse.
		var params map[string]string
		if match[2] == "" || json.Unmarshal([]byte(match[2]), &params) == nil {
			id = jmhCase(match[1], map[bool]string{true: "thrpt", false: "avgt"}[m.Direction == report.Higher], params).Identity
		}
	default:
		m = e.guess(unit)
	}
	if e.variants[keyOfItem(item)] {
		param, setting := variantOf(item, tool)
		id.Params = with(id.Params, param, setting)
	}
	m.Summary = actionSummary(item, unit, &value)
	e.sample(e.numbered(item.Line(), id, unit), m, value)
}

// numbered tells apart the benchmarks that an entry lists under one name, as the action does
// with BenchmarkDotNet's jobs and with those of different packages or files.
func (e *entryCases) numbered(line int, id report.Identity, unit string) report.Identity {
	canonical, _ := units.Canonical(unit)
	key := [2]string{id.ID(), canonical}
	if !e.repeatsOnEnd || key != e.latest {
		e.repeats[key]++
	}
	e.latest = key
	n := e.repeats[key]
	if n == 1 {
		return id
	}
	name := id.Name
	id.Name += "#" + strconv.Itoa(n)
	if !e.told[id.Name] {
		e.told[id.Name] = true
		e.warn(report.Assumed, line, "the name %q is repeated, and is %q here; repeats are matched by their order",
			name, id.Name)
	}
	return id
}

// sample keeps a metric's summary only while it has one value.
func (e *entryCases) sample(id report.Identity, m report.Metric, value float64) {
	c := e.index[id.ID()]
	if c == nil {
		e.within(0, limit.Cases, len(e.order)+1)
		c = &report.Case{Identity: id}
		e.index[id.ID()], e.order = c, append(e.order, c)
	}
	at := slices.IndexFunc(c.Metrics, func(known report.Metric) bool { return known.Unit == m.Unit })
	if at < 0 {
		e.metrics++
		if !e.within(0, limit.CaseWidth, len(c.Metrics)+1) || !e.within(0, limit.Metrics, e.metrics) {
			return
		}
		m.Summary = cmp.Or(m.Summary, &report.Summary{Mean: &value})
		c.Metrics = append(c.Metrics, m)
		return
	}
	known := &c.Metrics[at]
	e.doubtPooling(id.Name, *known.Summary.Mean, value)
	if known.Samples.Len() == 0 {
		known.Samples.Add(report.Sample{Value: *known.Summary.Mean})
	}
	known.Samples.Add(report.Sample{Value: value})
}

// doubtPooling tells of samples that are so far apart that they may be different benchmarks.
// Early releases of the action list those of two Go packages just as they list the samples of one.
func (e *entryCases) doubtPooling(name string, first, value float64) {
	const mostRatio = 1.25
	if max(first, value) > mostRatio*min(first, value) && !e.told[name] {
		e.told[name] = true
		e.warn(report.Assumed, 0, "the name %q is repeated with the values %g and %g, which were taken for samples "+
			"of one benchmark; if they are two, give them different names", name, first, value)
	}
}

var errManyRuns = errors.New("it is a history of github-action-benchmark, with many runs; `tare history add` takes it")
