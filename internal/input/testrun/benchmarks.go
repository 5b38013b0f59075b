package testrun

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// readBenchmarks has package format read a stream, and puts its name into what format says.
func (r *run) readBenchmarks(name string, source io.Reader) (*report.Report, error) {
	results, err := format.Read(format.ReadOptions{Stdin: source, KeepSecrets: true}, "-")
	if err != nil {
		return nil, &restated{err, strings.Replace(err.Error(), stdinName, name, 1)}
	}
	for _, note := range results.Notes.Texts() {
		r.warn("%s", strings.Replace(note, stdinName, name, 1))
	}
	return results, nil
}

// addBenchmarks takes a report, up to a limit. failed has the packages whose failure is already known.
func (r *reader) addBenchmarks(results *report.Report, failed map[string]bool) {
	if results.Context.Invalid != "" {
		r.warn("the benchmark results are marked as invalid: %s", results.Context.Invalid)
	}
	for _, c := range results.Cases {
		if c.Name != packageCase || !failed[c.Group] {
			name, a := r.benchmark(c, r.medianAndProcesses)
			r.add(c.Group, name, a)
		}
		if r.meter.check() != nil {
			return
		}
	}
}

func (r *run) benchmark(c report.Case, figures func(*report.Metric) []Figure) (name string, a *Attempt) {
	a = &Attempt{Status: pass}
	switch c.Status {
	case report.Measured:
	case report.Skipped, report.Unaffected:
		a.Status = skip
	case report.Failed:
		a.Status, a.Kind = fail, cmp.Or(crashKind(c.Message), kindFailure)
	default:
		// Its figures, if any, are from sizing it.
		a.Status, a.Kind, c.Metrics = fail, kindIncomplete, nil
	}
	if a.Status != pass {
		a.Message = r.message(c.Message)
	}
	for _, m := range c.Metrics {
		m.Name = cmp.Or(m.Name, "value")
		a.Figures = append(a.Figures, figures(&m)...)
	}
	name, a.cpu = benchmarkName(c)
	return name, a
}

// benchmarkName spells a Go benchmark as its events do, and others so that no two identities meet.
func benchmarkName(c report.Case) (name, cpu string) {
	if cpu = c.Params["cpu"]; len(c.Params) == 0 || len(c.Params) == 1 && cpu != "" {
		if strings.HasPrefix(c.Source, "Benchmark"+c.Name) {
			return "Benchmark" + c.Name, cpu
		} else if top, _, _ := strings.Cut(c.Name, "/"); top == "Benchmark" {
			return c.Name, cpu
		}
	}
	if len(c.Params) == 0 && !strings.ContainsAny(c.Name, `="`) {
		return c.Name, ""
	}
	return strings.TrimPrefix(report.Identity{Name: c.Name, Params: c.Params}.ID(), `"" `), ""
}

func eachValue(m *report.Metric) (figures []Figure) {
	for _, value := range m.Samples.Value {
		figures = append(figures, Figure{Name: m.Name, Unit: m.Unit, Value: value})
	}
	if m.Samples.Len() > 1 {
		figures = append(figures, Figure{Name: m.Name, Unit: m.Unit, Values: m.Samples.Value})
	}
	return figures
}

func (r *reader) medianAndProcesses(m *report.Metric) []Figure {
	stats := m.Describe()
	if stats == nil {
		return nil
	}
	figures := []Figure{{Name: m.Name, Unit: m.Unit, Value: stats.Median}}
	if stats.N < 2 {
		return figures
	}
	var processes [][]weighted
	index := map[[3]uint32]int{}
	for i := range m.Samples.Len() {
		s := m.Samples.At(i)
		key := [3]uint32{s.Instance, s.Trial, s.Process}
		if _, ok := index[key]; !ok {
			index[key], processes = len(processes), append(processes, nil)
		}
		// Each process becomes a figure, and hyperfine has one for each sample.
		if err := r.meter.tally.Check(limit.Facts, len(processes)); err != nil {
			r.meter.err = err
			return nil
		}
		processes[index[key]] = append(processes[index[key]], weighted{s.Value, float64(s.Weight)})
	}
	for _, samples := range processes {
		figures = append(figures, Figure{Name: m.Name, Unit: m.Unit, Values: expand(samples)})
	}
	return figures
}

type weighted struct{ value, weight float64 }

// expand repeats each value by its weight. A histogram that would grow past
// 1,000 values, and past its own rows, gives evenly spaced quantiles instead.
func expand(samples []weighted) []float64 {
	var total float64
	for _, s := range samples {
		total += s.weight
	}
	size := min(total, float64(max(1000, len(samples))))
	if size < total {
		slices.SortFunc(samples, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	}
	values, passed := make([]float64, 0, int(size)), 0.0
	for _, s := range samples {
		for passed += s.weight; (float64(len(values))+0.5)*(total/size) < passed; {
			values = append(values, s.value)
		}
	}
	return values
}
