package format_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func parse(text string) (*report.Report, error) {
	return format.Read(format.ReadOptions{Stdin: strings.NewReader(text)}, "-")
}

type fataler interface {
	Helper()
	Fatal(...any)
}

func mustParse(t fataler, text string) *report.Report {
	t.Helper()
	r, err := parse(text)
	if err != nil {
		t.Fatal(err, "\nin\n", text)
	}
	return r
}

func written(t fataler, r *report.Report, opts format.WriteOptions) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := format.Write(&out, r, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// outline has a line for each case: its identity, and its status or its metrics.
func outline(r *report.Report) string {
	var lines []string
	for _, c := range r.Cases {
		line := strings.TrimPrefix(c.ID(), `"" `) + ":"
		if c.Status != report.Measured {
			lines = append(lines, line+" "+string(c.Status))
			continue
		}
		for _, m := range c.Metrics {
			if m.Samples.Len() > 0 {
				line += fmt.Sprintf(" %.10g", m.Samples.Value)
			} else if line += fmt.Sprintf(" %.10g", m.Describe().Median); m.Summary.Error != nil {
				line += fmt.Sprintf("±%.3g", *m.Summary.Error)
			}
			line += " " + m.Unit + map[report.Direction]string{report.Higher: "↑", report.None: "~"}[m.Direction]
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

// A reading is a text with the outline that it gives, and a part of its notes if it has any.
type reading struct{ text, want, note string }

func checkReadings(t *testing.T, readings map[string]reading) {
	t.Helper()
	for name, c := range readings {
		r, err := parse(c.text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got, notes := outline(r), strings.Join(r.Notes.Texts(), "\n"); got != c.want || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s:\n%s\nnotes: %s\nwant:\n%s", name, got, notes, c.want)
		}
	}
}

// folder makes files from their names and contents.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
