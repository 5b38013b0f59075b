package format_test

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

func TestTemplatesPrintTypedValuesAsText(t *testing.T) {
	r := report.New(report.Context{Method: report.Paired, Provenance: report.Provenance{"commit": "abc"}})
	r.Notes.Addf(report.LeftOut, "a<b")
	for text, want := range map[string]string{
		`{{.Notes}} {{len .Notes}} {{json .Notes}}`:                           `[a<b] 1 ["a\u003cb"]`,
		`{{range .Notes}}{{.}} {{csv .}} {{html .}} {{printf "%q" .}}{{end}}`: `a<b "a<b" a&lt;b "a<b"`,
		`{{with .Context.Provenance}}{{.commit}} {{index . "commit"}}{{end}}`: `abc abc`,
		`{{with .Context.Method}}{{.}} {{csv .}} {{eq . "paired"}}{{end}}`:    `paired "paired" true`,
	} {
		var out strings.Builder
		_, err := format.Write(&out, r, format.WriteOptions{Format: "template", Template: text})
		if err != nil || out.String() != want {
			t.Errorf("%s gave %s (%v), want %s", text, &out, err, want)
		}
	}
}
