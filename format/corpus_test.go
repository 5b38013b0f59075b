package format_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/report"
)

type entry struct {
	File     string
	Expected struct {
		Cases  int
		Failed *int
		Values []struct {
			Name, Unit string
			Direction  report.Direction
			N          int
			Median     float64
		}
	}
}

const fixtures = "testdata/real"

func entries(t testing.TB, dir string) (all []entry) {
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err := errors.Join(err, json.Unmarshal(data, &all)); err != nil || len(all) == 0 {
		t.Fatal(err)
	}
	for i := range all {
		all[i].File = filepath.Join(dir, all[i].File)
	}
	return all
}

func eachFile(t *testing.T, check func(*testing.T, entry, *report.Report)) {
	for _, name := range []string{"fixtures", "corpus"} {
		t.Run(name, func(t *testing.T) {
			dir := fixtures
			if name == "corpus" {
				dir = testutil.Corpus(t, "results")
			}
			for _, e := range entries(t, dir) {
				t.Run(e.File[len(dir)+1:], func(t *testing.T) {
					r, err := format.Read(format.ReadOptions{}, e.File)
					if err != nil {
						t.Fatal(err)
					}
					check(t, e, r)
				})
			}
		})
	}
}

func withStatus(r *report.Report, status report.Status) []report.Case {
	return slices.DeleteFunc(slices.Clone(r.Cases), func(c report.Case) bool { return c.Status != status })
}

func TestRealFiles(t *testing.T) {
	eachFile(t, func(t *testing.T, e entry, r *report.Report) {
		cases, failed := withStatus(r, report.Measured), len(withStatus(r, report.Failed))
		if len(cases) != e.Expected.Cases || e.Expected.Failed != nil && failed != *e.Expected.Failed {
			t.Fatalf("%d cases and %d failed; want %d cases", len(cases), failed, e.Expected.Cases)
		}
		for i, want := range e.Expected.Values {
			m := cases[i].Metrics[0]
			s := m.Describe()
			if cases[i].Source != want.Name || m.Unit != want.Unit || m.Direction != want.Direction || s.N != want.N || math.Abs(s.Median-want.Median) > 1e-9*want.Median {
				t.Errorf("%s: %d samples, %v %s, %s; want %+v", cases[i].Source, s.N, s.Median, m.Unit, m.Direction, want)
			}
		}
	})
}

func TestRealFilesSurviveOurOwnFormat(t *testing.T) {
	eachFile(t, func(t *testing.T, _ entry, r *report.Report) {
		back := mustParse(t, written(t, r, format.WriteOptions{}))
		// A file keeps a note's words, and not its kind.
		for i := range r.Notes {
			r.Notes[i].Kind = report.FromFile
		}
		if back.Context.Inputs = r.Context.Inputs; !reflect.DeepEqual(back, r) {
			t.Error("the report changed")
		}
	})
}

func eachLine(prefix, suffix string) func(string) string {
	return func(text string) string {
		return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", suffix+"\n"+prefix) + suffix + "\n"
	}
}

var waysToSave = map[string]func(string) string{
	"BOM":        func(text string) string { return "\ufeff" + text },
	"CRLF":       eachLine("", "\r"),
	"colours":    eachLine("\x1b[32m", "\x1b[0m"),
	"timestamps": eachLine("2026-03-04T05:06:07.1234567Z ", ""),
	"a log": func(text string) string {
		return "[INFO] Building {\n{\"level\":\"info\",\"msg\":\"start\"}\n[1/3] run: 2 jobs\n" + text + "\nDone in 3.2s\n"
	},
	"UTF-16": func(text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(eachLine("", "\r")(text))
		return wide
	},
	"gzip": func(text string) string {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
		return packed.String()
	},
}

func TestRealFilesAsPeopleSaveThem(t *testing.T) {
	eachFile(t, func(t *testing.T, e entry, r *report.Report) {
		data, err := os.ReadFile(e.File)
		if err != nil || data[0] >= 0xfe {
			return // a folder, or UTF-16 already
		}
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		for way, save := range waysToSave {
			if got, err := parse(save(text)); err != nil || !reflect.DeepEqual(got.Cases, r.Cases) {
				t.Errorf("%s: other cases, or %v", way, err)
			}
		}
	})
}

func TestJSONThatBreaksOffIsRefused(t *testing.T) {
	eachFile(t, func(t *testing.T, e entry, _ *report.Report) {
		data, _ := os.ReadFile(e.File)
		if text := strings.TrimSpace(string(data)); json.Valid(data) || strings.HasSuffix(e.File, ".xml") {
			for _, end := range []int{len(text) / 3, len(text) - 1} {
				if _, err := parse(text[:end]); !errors.Is(err, report.ErrSyntax) {
					t.Errorf("cut at %d: %v", end, err)
				}
			}
		}
	})
}
