package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// merge joins reports of one version of the code.
func merge(parts []*report.Report) *report.Report {
	if len(parts) == 1 {
		return parts[0]
	}
	merged := report.New(parts[0].Context)
	mergeContexts(merged, parts)
	separateParts(parts)

	type run struct {
		*report.Case
		instances []uint32
	}
	var order []string
	runs, numbers := map[string][]run{}, map[string]uint32{}
	for _, part := range parts {
		names := part.Context.Instances
		if len(names) == 0 {
			names = []string{part.Context.Runner}
		}
		instances := make([]uint32, len(names))
		for i, name := range names {
			if _, ok := numbers[name]; !ok {
				numbers[name], merged.Context.Instances = uint32(len(numbers)), append(merged.Context.Instances, name)
			}
			instances[i] = numbers[name]
		}
		for i := range part.Cases {
			id := part.Cases[i].ID()
			if runs[id] = append(runs[id], run{&part.Cases[i], instances}); len(runs[id]) == 1 {
				order = append(order, id)
			}
		}
	}
	if slices.Equal(merged.Context.Instances, []string{merged.Context.Runner}) {
		merged.Context.Instances = nil
	}
	for _, id := range order {
		c := *runs[id][0].Case
		if len(runs[id]) > 1 || len(numbers) > 1 && len(c.Metrics) > 0 && c.Metrics[0].Samples.Len() > 0 {
			p := pool{Case: &c, index: map[string]int{}}
			c.Metrics = nil
			for _, o := range runs[id] {
				p.add(o.Case, o.instances)
			}
		}
		merged.Cases = append(merged.Cases, c)
	}
	return merged
}

func mergeContexts(merged *report.Report, parts []*report.Report) {
	distinct := func(field func(*report.Context) string) []string {
		values := map[string]bool{}
		for _, part := range parts {
			values[field(&part.Context)] = true
		}
		delete(values, "")
		return slices.Sorted(maps.Keys(values))
	}
	// A mixture must not pass for any one of its parts.
	join := func(what string, field func(*report.Context) string) string {
		values := distinct(field)
		if len(values) > 1 {
			merged.Notes.Addf(report.Confounded, "the files of one side differ in their %s: %.200s",
				what, strings.Join(values, ", "))
		}
		return strings.Join(values, " + ")
	}
	c := &merged.Context
	c.Runner = join("runner", func(c *report.Context) string { return c.Runner })
	c.CPU = join("CPU", func(c *report.Context) string { return c.CPU })
	c.Method = report.MethodName(join("method", func(c *report.Context) string { return string(c.Method) }))
	c.Invalid = strings.Join(distinct(func(c *report.Context) string { return c.Invalid }), "; ")
	commit := func(c *report.Context) string { return c.Provenance.Commit() }
	join("commit", commit)
	markPooled(c, distinct(commit)...)
	if len(distinct(func(c *report.Context) string { return c.Suite })) > 1 {
		c.Suite = ""
	}
	c.Label, c.Pairing, c.Selection, c.Instances, c.Environment, c.Provenance = "", "", "", nil, nil, maps.Clone(c.Provenance)
	for _, part := range parts {
		merged.Notes = append(merged.Notes, part.Notes...)
		markPooled(c, part.Context.PooledCommits...)
		for _, key := range slices.Sorted(maps.Keys(part.Context.Environment)) {
			if c.Environment[key] == "" {
				c.Environment = with(c.Environment, key, join(key, func(c *report.Context) string { return c.Environment[key] }))
			}
		}
		maps.DeleteFunc(c.Provenance, func(key, value string) bool { return part.Context.Provenance[key] != value })
		if part.Context.Time.After(c.Time) {
			c.Time = part.Context.Time
		}
	}
}

// A pool is a case that gathers the samples of several runs.
type pool struct {
	*report.Case
	index     map[string]int
	lastTrial uint32
}

func (p *pool) add(c *report.Case, instances []uint32) {
	// One failure stands, and otherwise any measurement does.
	if p.Status != report.Failed && (c.Status == report.Failed || c.Status == report.Measured) {
		p.Status, p.Message = c.Status, c.Message
	}
	before := p.lastTrial
	for _, m := range c.Metrics {
		if _, ok := p.index[m.Name]; !ok {
			p.index[m.Name] = len(p.Metrics)
			p.Metrics = append(p.Metrics, report.Metric{
				Name: m.Name, Unit: m.Unit, Direction: m.Direction, Guess: m.Guess, Role: m.Role,
				ViewOf: m.ViewOf, Exact: m.Exact, Truncated: m.Truncated,
			})
		}
		target := &p.Metrics[p.index[m.Name]]
		factor, ok := units.Convert(m.Unit, target.Unit)
		if !ok {
			p.Notes = append(slices.Clip(p.Notes),
				report.LeftOut.Notef("a run with %s in %q was left out, since another has it in %q",
					m.Name, m.Unit, target.Unit))
			continue
		}
		// Between runs, the spread of their summaries says more than each one's own.
		if m.Samples.Len() == 0 && hasFigures(m) {
			m.Samples.Value = []float64{*cmp.Or(m.Summary.Mean, m.Summary.Median)}
		}
		var first uint32
		if len(m.Samples.Trial) > 0 {
			first = slices.Min(m.Samples.Trial)
		}
		for i := range m.Samples.Len() {
			s := m.Samples.At(i)
			s.Value, s.Round, s.Instance = s.Value*factor, 0, instances[min(int(s.Instance), len(instances)-1)]
			s.Trial += max(before+1, first) - first
			target.Samples.Add(s)
			p.lastTrial = max(p.lastTrial, s.Trial)
		}
	}
}
