package render_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/report"
)

func largeDoctorResult(name string) *doctor.Result {
	r := &doctor.Result{
		Benchmarks: 300, WholeBudgetSeconds: 600, Resolution: &doctor.Resolution{WorstCase: name},
		Forecast: &doctor.Forecast{EverythingSeconds: 1500, Shards: 3, Basis: doctor.OnePackage},
	}
	for i := range 300 {
		r.Cases = append(r.Cases, doctor.Case{Name: fmt.Sprint(name, i), Status: report.Measured})
		r.Unseen = append(r.Unseen, doctor.Unseen{Name: fmt.Sprint(name, i), Begun: i%2 == 0})
		r.Notes.Addf(report.LeftOut, "note %d", i)
		section := fmt.Sprintf("# broken\n[[benchmark]]\nname = \"B%d\"\nexclude = true\n", i)
		r.Problems = append(r.Problems, doctor.Problem{Kind: doctor.Broken, Cases: []string{name}, Settings: section})
	}
	return r
}

func TestDoctorTextFitsAScreenAndCutsNoSection(t *testing.T) {
	r := largeDoctorResult("Decode")
	text := string(render.DoctorText(r, render.Screen{Lines: 40, Saved: ".tare/doctor.toml"}))
	shown := strings.Count(text, "[[benchmark]]")
	rest := fmt.Sprintf("exclude = true\n\n# Not shown: %d more sections. All are in .tare/doctor.toml.\n", 300-shown)
	if strings.Count(text, "\n") > 40 || shown < 2 || !strings.HasSuffix(text, rest) {
		t.Error(text)
	}
	full := string(render.DoctorText(r, render.Screen{Full: true}))
	if !strings.HasSuffix(full, r.Settings()) || !strings.Contains(full, "Decode299") || !strings.Contains(full, "note 299") {
		t.Error("--full leaves something out")
	}
}

func TestDoctorKeepsNamesText(t *testing.T) {
	r := largeDoctorResult("@team\x1b[2J")
	if text := string(render.DoctorText(r, render.Screen{})); strings.Contains(text, "\x1b") {
		t.Error(text)
	}
	if text := string(render.DoctorMarkdown(r, false)); strings.Count(text, "@team") != strings.Count(text, "`@team") {
		t.Error(text)
	}
}

func TestDoctorSaysNoProblemsOnlyAfterLookingAtAll(t *testing.T) {
	for _, c := range []struct {
		want   string
		change func(*doctor.Result)
	}{
		{"NO PROBLEMS FOUND.", func(*doctor.Result) {}},
		{"PARTLY CHECKED: no problem so far, after calling 1 of 2 benchmarks", func(r *doctor.Result) {
			r.Unseen, r.WholeBudgetSeconds = []doctor.Unseen{{Name: "B"}}, 120
		}},
		{"PARTLY CHECKED", func(r *doctor.Result) { r.Cases[1].Status = report.Unmeasured }},
		{"PARTLY CHECKED", func(r *doctor.Result) { r.Notes.Addf(report.LeftOut, "some did not start") }},
		{"UNSURE: 1 case may be too noisy.", func(r *doctor.Result) { r.Cases[1].Noise = doctor.UnprovedNoise }},
	} {
		steady := doctor.Case{Name: "A", Status: report.Measured, Spread: new(0.01)}
		r := &doctor.Result{Benchmarks: 2, Cases: []doctor.Case{steady, steady}, Resolution: &doctor.Resolution{Cases: 2}}
		c.change(r)
		if text := string(render.DoctorText(r, render.Screen{})); !strings.Contains(text, c.want) {
			t.Errorf("no %q in\n%s", c.want, text)
		}
	}
}
