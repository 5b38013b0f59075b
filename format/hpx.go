package format

import (
	"maps"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isHPX(v jsontree.Value) bool {
	first := v.Get("outputs").At(0)
	return first.Has("name", "series") || first.Has("name", "executor") || v.Len() == 1 && first.Has("name")
}

func readHPX(s *resultSet, v jsontree.Value) {
	s.context.Runner = v.Get("environment", "hostname").Text()
	s.recordTime(v.Get("environment", "datetime").Text())
	s.record(report.CommitKey, v.Get("HPX", "commit").Text())
	s.record(report.ToolchainKey, v.Get("environment", "compiler").Text())
	for output := range s.objects(v, "outputs") {
		// "average" covers only the first of the runs that a series may join.
		c := report.Case{Identity: report.Identity{Name: output.Get("name").Text()}, Metrics: []report.Metric{primary("s/op")}}
		c.Metrics[0].Samples.Value = s.values(output.Line(), output.Get("series"))
		if executor := output.Get("executor").Text(); executor != "" {
			c.Params = map[string]string{"executor": executor}
		}
		s.keep(output.Line(), c)
	}
}

type hpxOutput struct {
	Name     string    `json:"name"`
	Executor string    `json:"executor"`
	Series   []float64 `json:"series"`
}

func (w *writer) hpx() error {
	var outputs []hpxOutput
	for c := range w.measured {
		m := c.Metrics[0]
		unit, factor := units.Canonical(m.Unit)
		if unit != units.Time && unit != units.Rate {
			w.leaveOut("cases whose main metric is no time or rate", c)
			continue
		}
		id := c.Identity
		id.Params = maps.Clone(id.Params)
		delete(id.Params, "executor")
		output := hpxOutput{Name: fullName(id), Executor: c.Params["executor"], Series: []float64{}}
		for _, value := range w.flatten(c, m).Value {
			if unit == units.Time {
				output.Series = append(output.Series, value/(1e9/factor))
			} else if value > 0 {
				output.Series = append(output.Series, 1/(value*factor))
			}
		}
		outputs = append(outputs, output)
	}
	head := struct {
		Outputs []hpxOutput `json:"outputs"`
	}{[]hpxOutput{}}
	return w.json(head, len(outputs), func(i int) any { return outputs[i] })
}
