package format

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"text/template"

	"github.com/tare-bench/tare/report"
)

var templateFunctions = template.FuncMap{
	"json": func(value any) (string, error) {
		text, err := json.Marshal(value)
		return string(text), err
	},
	// Not all text is a plain string: a method's name and a note are not.
	"csv":    func(text any) string { return `"` + strings.ReplaceAll(defuse(fmt.Sprint(text)), `"`, `""`) + `"` },
	"number": func(x float64) string { return string(appendNumber(nil, x)) },
	"mul":    func(a, b float64) float64 { return a * b },
	"div":    func(a, b float64) float64 { return a / b },
	"last":   func(i int, list any) bool { return i == reflect.ValueOf(list).Len()-1 },
	"metric": func(name string, c report.Case) *report.Metric {
		for i, m := range c.Metrics {
			if m.Name == name || m.Unit == name {
				return &c.Metrics[i]
			}
		}
		return nil
	},
}

func (w *writer) template() error {
	t, err := template.New("").Funcs(templateFunctions).Option("missingkey=zero").Parse(w.Template)
	if err != nil {
		return err
	}
	r := report.New(w.report.Context)
	for _, c := range w.report.Cases {
		r.Cases = append(r.Cases, withStats(c))
	}
	r.Notes = w.report.Notes
	return t.Execute(w.out, r)
}
