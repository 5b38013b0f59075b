package format

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A callgrindCase is a benchmark of iai-callgrind, or of gungraun as it is now called.
type callgrindCase struct {
	report.Case
	line int
}

// callgrindNumbered matches the id that a list of arguments gives to each of them.
var callgrindNumbered = regexp.MustCompile(`_\d+$`)

func newCallgrindCase(line int, path, id, description string) *callgrindCase {
	c := &callgrindCase{line: line}
	c.Name = path
	if at := strings.LastIndex(path, "::"); at >= 0 {
		c.Group, c.Name = path[:at], path[at+2:]
	}
	if id != "" {
		c.Name += "::" + id
	}
	// Such an id is only a place in the list, where another argument may come to stand.
	if callgrindNumbered.MatchString(id) && description != "" {
		if strings.HasPrefix(description, "(") && strings.HasSuffix(description, ")") {
			description = description[1 : len(description)-1]
		}
		c.Params = map[string]string{"args": description}
	}
	return c
}

// callgrindCounts has the metrics with a name of their own, by their keys in the JSON and their labels on the console.
var callgrindCounts = map[string]report.Metric{
	"ir":              {Name: "instructions", Unit: "instructions/op", Direction: report.Lower},
	"instructions":    {Name: "instructions", Unit: "instructions/op", Direction: report.Lower},
	"totalbytes":      {Name: units.Name(units.Bytes), Unit: units.Bytes, Direction: report.Lower},
	"totalblocks":     {Name: units.Name(units.Allocs), Unit: units.Allocs, Direction: report.Lower},
	"estimatedcycles": {Name: "estimated_cycles", Unit: "cycles/op"},
	"l1hits":          {Name: "l1_hits"},
	"l2hits":          {Name: "ll_hits"},
	"llhits":          {Name: "ll_hits"},
	"ramhits":         {Name: "ram_hits"},
	"totalrw":         {Name: "reads_and_writes"},
	"totalread+write": {Name: "reads_and_writes"},
}

var callgrindSpacing = strings.NewReplacer(" ", "", "-", "")

// setCount takes a count of one of Valgrind's tools, in place of any earlier one.
// The caches' counts follow the addresses of a build, so they are only shown.
func (s *resultSet) setCount(c *callgrindCase, tool, label string, value float64) {
	key := strings.ToLower(callgrindSpacing.Replace(label))
	m := callgrindCounts[key]
	m.Name, m.Direction = cmp.Or(m.Name, key), cmp.Or(m.Direction, report.None)
	if tool = strings.ToLower(tool); !slices.Contains([]string{"", "callgrind", "cachegrind", "dhat"}, tool) {
		m.Name = tool + "_" + m.Name
	}
	m.Exact, m.Samples.Value = true, []float64{value}
	switch i := slices.IndexFunc(c.Metrics, func(known report.Metric) bool { return known.Name == m.Name }); {
	case i >= 0:
		c.Metrics[i] = m
	case s.within(c.line, limit.CaseWidth, len(c.Metrics)+1):
		c.Metrics = append(c.Metrics, m)
	}
}

// leaveOutPerf is for gungraun's one tool that does not count exactly.
func (s *resultSet) leaveOutPerf(c *callgrindCase) {
	c.Message = "tare does not read the figures of perf"
	s.warn(report.LeftOut, c.line, "%s: %s", c.Name, c.Message)
}

func (s *resultSet) keepCallgrindCase(c *callgrindCase) {
	// The instructions are the primary metric, or with DHAT alone the bytes.
	for _, name := range []string{units.Name(units.Bytes), "instructions"} {
		if i := slices.IndexFunc(c.Metrics, func(m report.Metric) bool { return m.Name == name }); i > 0 {
			m := c.Metrics[i]
			c.Metrics = slices.Insert(slices.Delete(c.Metrics, i, i+1), 0, m)
		}
	}
	if c.Status == "" && len(c.Metrics) > 0 {
		c.Message = ""
	} else if c.Status == "" && c.Message != "" {
		c.Status = report.Unmeasured
	}
	s.keep(c.line, c.Case)
}

// isValgrindProfile knows the files that lie beside the summaries. Their lines on the caches look like a table.
func isValgrindProfile(start []byte) bool {
	return bytes.HasPrefix(start, []byte("# callgrind format")) || bytes.HasPrefix(start, []byte("desc: I1 cache:"))
}

func isCallgrindSummary(v jsontree.Value) bool { return v.Has("benchmark_exe", "benchmark_file") }

// readCallgrindSummary reads a summary.json, or a line of --output-format=json.
func readCallgrindSummary(s *resultSet, v jsontree.Value) {
	const newest = 7
	if version, _ := strconv.Atoi(v.Get("version").Text()); version > newest {
		s.fail(report.ErrVersion, v.Line(),
			"gungraun's summary version %d is newer than the %d that tare knows", version, newest)
	}
	description := cmp.Or(v.Get("description").Text(), v.Get("details").Text())
	c := newCallgrindCase(v.Line(), v.Get("module_path").Text(), v.Get("id").Text(), description)
	// Two packages of a workspace can have benchmarks of one path.
	if root := v.Get("project_root").Text(); root != "" {
		c.Tag(report.TargetTrait, strings.TrimLeft(strings.TrimPrefix(v.Get("package_dir").Text(), root), `/\`))
	}
	read := func(tool string, counts jsontree.Value) {
		for label, count := range counts.Members() {
			if value := s.number(v.Line(), newCount(count)); value != nil {
				s.setCount(c, tool, label, *value)
			}
		}
	}
	// Up to version 3 Callgrind has a place of its own.
	old := v.Get("callgrind_summary")
	read("", cmp.Or(old.Get("callgrind_run", "total", "summary"), old.Get("summaries").At(0).Get("events")))
	for profile := range v.Get("profiles").Items() {
		tool := profile.Get("tool").Text()
		if strings.EqualFold(tool, "perf") {
			s.leaveOutPerf(c)
			continue
		}
		read(tool, profile.Get("data", "total", "metrics"))
		for _, counts := range profile.Get("summaries", "total", "summary").Members() {
			read(tool, counts)
		}
	}
	s.keepCallgrindCase(c)
}

// newCount returns this run's count, which each version of the summary pairs with the last run's in another way.
func newCount(count jsontree.Value) jsontree.Value {
	pair := count.Get("metrics")
	v := cmp.Or(count.Get("values", "new"), pair.Get("Both").At(0), pair.Get("Left"), count.Get("new"))
	return cmp.Or(v.Get("Int"), v.Get("Float"), v)
}
