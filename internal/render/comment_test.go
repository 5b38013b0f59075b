package render

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func TestCommentGolden(t *testing.T) {
	const path = "testdata/comment.md"
	got := Comment(sample(t), 65536)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("%s (%v) differs from:\n%s", path, err, got)
	}
}

func TestCommentShowsWhatFailsTheGate(t *testing.T) {
	a, err := sample(t).WithFailOn([]compare.Verdict{compare.Unsure})
	if err != nil {
		t.Fatal(err)
	}
	open, folded, _ := strings.Cut(Comment(a, 65536), "<details>")
	if !strings.Contains(open, "store.Flush") || !strings.Contains(open, "codec.Decode") || folded != "" {
		t.Errorf("open:\n%s\nfolded:\n%s", open, folded)
	}
}

var droppedRows = regexp.MustCompile(`\*\*(\d+) benchmarks? did not fit`)

var firstRow = regexp.MustCompile("^\\| [a-z*() ]+ \\| `.* \\|\n$")

// accountedFor counts the benchmarks that are shown whole, and those said to be dropped.
func accountedFor(text string) (rows int) {
	for line := range strings.Lines(text) {
		if firstRow.MatchString(line) {
			rows++
		}
	}
	if match := droppedRows.FindStringSubmatch(text); match != nil {
		dropped, _ := strconv.Atoi(match[1])
		rows += dropped
	}
	return rows
}

func TestCommentKeepsToEveryLimit(t *testing.T) {
	a := sample(t)
	whole := Comment(a, 65536)
	for limit := -1; limit <= len(whole); limit++ {
		got := Comment(a, limit)
		if got == "" && limit < 900 {
			continue
		}
		if len(got) > limit || accountedFor(got) != accountedFor(whole) || strings.Count(got, "<details>") != strings.Count(got, "</details>") {
			t.Fatalf("at a limit of %d, %d bytes:\n%s", limit, len(got), got)
		}
	}
}

func TestCommentFindsTheRegressionAmongThousands(t *testing.T) {
	a := sample(t)
	same, worse := a.Cases[0], a.Cases[1]
	same.Metrics, a.Cases = same.Metrics[:1], nil
	for i := range 3000 {
		same.Name = fmt.Sprint(strings.Repeat("長い名前", 10), i)
		a.Cases = append(a.Cases, same)
		a.Notes = append(a.Notes, report.Note{Text: strings.Repeat("é", 2001)})
	}
	worse.Name = strings.Repeat("長", 70000) + "/TheEnd"
	a.Cases = append(a.Cases, worse)
	got := Comment(a, 65536)
	if open, _, _ := strings.Cut(got, "more benchmarks"); !strings.Contains(open, "/TheEnd` | time") || !strings.Contains(open, "2998 more notes") {
		t.Errorf("the top is:\n%s", open)
	}
	if len(got) > 65536 || len(got) < 65000 || accountedFor(got) != 3001 || !utf8.ValidString(got) {
		t.Errorf("%d bytes account for %d rows", len(got), accountedFor(got))
	}
}

// forge sets each string within v, in turn, and calls try.
func forge(v reflect.Value, text string, try func()) {
	switch v.Kind() {
	case reflect.String:
		if old := v.String(); v.CanSet() {
			v.SetString(text)
			try()
			v.SetString(old)
		}
	case reflect.Pointer:
		forge(v.Elem(), text, try)
	case reflect.Struct:
		for _, field := range v.Fields() {
			forge(field, text, try)
		}
	case reflect.Slice:
		for i := range v.Len() {
			forge(v.Index(i), text, try)
		}
	}
}

// outsideCode is the text that GitHub would take for Markdown.
func outsideCode(text string) string {
	var out strings.Builder
	runs := regexp.MustCompile("`+").FindAllStringIndex(text, -1)
	from := 0
	for i := 0; i < len(runs); i++ {
		length := runs[i][1] - runs[i][0]
		for j := i + 1; j < len(runs) && length <= 80; j++ {
			if runs[j][1]-runs[j][0] == length {
				out.WriteString(text[from:runs[i][0]])
				from, i = runs[j][1], j
				break
			}
		}
	}
	return out.String() + text[from:]
}

func TestNoStringOfAFileBecomesMarkdown(t *testing.T) {
	a := sample(t)
	a.Cases[0].Findings, a.Cases[0].Tags = []compare.Finding{{Kind: "high_cv", Side: "base", Value: 0.2}}, []string{"tag"}
	for _, text := range []string{"@evil", "` | @evil", "x\n\n```\n@evil", strings.Repeat("`", 300) + " @evil"} {
		shown := 0
		forge(reflect.ValueOf(a), text, func() {
			for _, got := range []string{Comment(a, 65536), string(Markdown(a, true))} {
				shown += strings.Count(got, "@evil")
				if strings.Contains(outsideCode(got), "@evil") {
					t.Fatalf("%q got out:\n%s", text, got)
				}
				checkTables(t, got)
			}
		})
		if shown == 0 {
			t.Errorf("%q was never shown", text)
		}
	}
}

func TestNoStringOfAFileBecomesAReferenceOnGitLab(t *testing.T) {
	a := sample(t)
	references := []string{
		"!17", "#17", "~bug", "%17", "%time", "&17", "$17", "$x$", "@all", "1234567", "[[wiki]]", "/merge",
	}
	for _, text := range references {
		shown := 0
		forge(reflect.ValueOf(a), text, func() {
			got := Comment(a, 65536)
			shown += strings.Count(got, text)
			if strings.Contains(outsideCode(got), text) {
				t.Fatalf("%q got out:\n%s", text, got)
			}
		})
		if shown == 0 {
			t.Errorf("%q was never shown", text)
		}
	}
}

// checkTables fails if a row of a table has other cells than its heading.
func checkTables(t *testing.T, text string) {
	t.Helper()
	columns := 0
	for line := range strings.Lines(text) {
		bars := strings.Count(line, "|") - strings.Count(line, `\|`)
		switch {
		case !strings.HasPrefix(line, "|"):
			columns = 0
		case columns == 0:
			columns = bars
		case bars != columns:
			t.Fatalf("this row is broken: %s", line)
		}
	}
}
