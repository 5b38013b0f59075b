package format

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

func isNanobench(v jsontree.Value) bool {
	first := v.Get("results").At(0)
	return first.Has("median(elapsed)") || first.Has("title", "name", "unit", "batch") || first.Get("measurements").At(0).Has("elapsed")
}

var nanobenchMeasures = []string{"elapsed", "instructions", "cpucycles", "branchinstructions", "branchmisses", "pagefaults", "contextswitches"}

func readNanobench(s *resultSet, v jsontree.Value) {
	for result := range s.objects(v, "results") {
		c := report.Case{Identity: report.Identity{Group: result.Get("title").Text(), Name: result.Get("name").Text()}}
		if n := result.Get("complexityN"); n.Float() != nil && *n.Float() >= 0 {
			c.Params = map[string]string{"complexityN": n.Text()}
		}
		batch := *cmp.Or(nonZero(result.Get("batch").Float()), new(1.0))
		for i, measure := range nanobenchMeasures {
			m := report.Metric{Name: measure, Unit: measure + "/op", Direction: report.None}
			if i == 0 {
				m = primary("s/op")
			}
			for epoch := range s.objects(result, "measurements") {
				if x := s.number(epoch.Line(), epoch.Get(measure)); x != nil {
					m.Samples.Add(report.Sample{Value: *x / batch, Iterations: iterations(epoch.Get("iterations").Int())})
				} else if i == 0 {
					s.warn(report.LeftOut, epoch.Line(), "an epoch of %s has no finite time, and was left out", c.Name)
				}
			}
			if median := result.Get("median(" + measure + ")").Float(); median != nil && (i == 0 || *median != 0) {
				m.Summary = &report.Summary{Median: new(*median / batch)}
			}
			// A counter that the machine lacks is printed as 0.
			if i == 0 || m.Summary != nil || slices.ContainsFunc(m.Samples.Value, func(x float64) bool { return x != 0 }) {
				c.Metrics = append(c.Metrics, m)
			}
		}
		s.keepWithSettings(result.Line(), c, map[string]string{
			"batch": result.Get("batch").Text(), "batch_unit": result.Get("unit").Text(),
		})
	}
}
