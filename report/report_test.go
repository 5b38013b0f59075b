package report_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestDifferentIdentitiesHaveDifferentIDs(t *testing.T) {
	type params = map[string]string
	seen := map[string]report.Identity{}
	for _, id := range []report.Identity{
		{Group: "a", Name: "Get"}, {Group: "b", Name: "Get"}, {Group: "a Get"}, {Name: "a Get"}, {Group: `"a`, Name: `Get"`},
		{Group: "a", Name: "Get cpu=1"}, {Group: "a", Name: "Get", Params: params{"cpu": "1"}},
		{Group: "a", Name: "Get", Params: params{"x": "y=z"}}, {Group: "a", Name: "Get", Params: params{"x=y": "z"}},
		{Group: "a", Name: "Get", Params: params{"x": "1 y=2"}}, {Group: "a", Name: "Get", Params: params{"x": "1", "y": "2"}},
	} {
		if other, ok := seen[id.ID()]; ok {
			t.Errorf("%#v and %#v are both %s", id, other, id.ID())
		}
		seen[id.ID()] = id
	}
	id := report.Identity{Group: "example.org/m", Name: "Decode/größe=1k", Params: params{"variant": "purego", "cpu": "4"}}
	if got, want := id.ID(), "example.org/m Decode/größe=1k cpu=4 variant=purego"; got != want {
		t.Errorf("ID = %s, want %s", got, want)
	}
}

func TestValidate(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*report.Report)
		want  error
	}{
		"sound":        {func(*report.Report) {}, nil},
		"other kind":   {func(r *report.Report) { r.Kind = "tare.plan" }, report.ErrStructure},
		"newer":        {func(r *report.Report) { r.SchemaVersion++ }, report.ErrVersion},
		"case twice":   {func(r *report.Report) { r.Cases = append(r.Cases, r.Cases[0]) }, report.ErrStructure},
		"no status":    {func(r *report.Report) { r.Cases[0].Status = "" }, report.ErrStructure},
		"no direction": {func(r *report.Report) { r.Cases[0].Metrics[0].Direction = "" }, report.ErrStructure},
		"NaN":          {func(r *report.Report) { r.Cases[0].Metrics[0].Samples.Value[0] = math.NaN() }, report.ErrStructure},
		"ragged":       {func(r *report.Report) { r.Cases[0].Metrics[0].Samples.Process = []uint32{1, 2} }, report.ErrStructure},
		"blank value":  {func(r *report.Report) { r.Context.Environment = map[string]string{"gpu": " "} }, report.ErrStructure},
	} {
		r := report.New(report.Context{}, report.Case{
			Identity: report.Identity{Name: "A"}, Status: report.Measured,
			Metrics: []report.Metric{{Name: "time", Unit: "ns/op", Direction: report.Lower, Samples: report.Samples{Value: []float64{1}}}},
		})
		if c.spoil(r); !errors.Is(r.Validate(), c.want) {
			t.Errorf("%s: got %v, want %v", name, r.Validate(), c.want)
		}
	}
}
