package render_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/report"
)

// changesOf holds each of a series' levels for 20 commits.
func changesOf(t *testing.T, unit string, failOn []string, levels ...float64) (text, markdown string) {
	t.Helper()
	h := &history.History{}
	key := history.Key{Benchmark: report.Identity{Name: "Decode"}, Unit: unit}
	s := history.Series{Name: "Decode", Key: key, Direction: report.Lower}
	for i := range 20 * len(levels) {
		h.Commits = append(h.Commits, history.Commit{ID: fmt.Sprintf("abc%04d", i)})
		s.At = append(s.At, int32(i))
		s.Values = append(s.Values, levels[i/20])
	}
	h.Series = append(h.Series, s)
	c, err := history.Find(h, history.Options{FailOn: failOn})
	if err != nil {
		t.Fatal(err)
	}
	return string(render.ChangesText(h, c, "", false)), string(render.ChangesMarkdown(h, c, ""))
}

func TestChangesSayWhatIsWorseThanItWas(t *testing.T) {
	text, markdown := changesOf(t, "ms", nil, 100, 200, 180)
	want := regexp.MustCompile(`(?s)1 benchmark is worse than it was.*100 ms.{1,9}180 ms.{1,9}\+80\.0%.*eased.*tare bisect`)
	for _, got := range []string{text, markdown} {
		if !want.MatchString(got) || strings.Contains(got, "better") {
			t.Error(got)
		}
	}
}

func TestAMendedStepNeedsNoSearchButStillGates(t *testing.T) {
	text, _ := changesOf(t, "ms", nil, 100, 200, 100)
	if !strings.HasPrefix(text, "Nothing is worse than it was: 1 recovered") || strings.Contains(text, "tare ") {
		t.Error(text)
	}
	text, _ = changesOf(t, "ms", []string{"worse"}, 100, 200, 100)
	if !strings.Contains(text, "also counts what was mended") || !strings.Contains(text, "tare history ack") {
		t.Error(text)
	}
}

func TestAUsersUnitStaysText(t *testing.T) {
	text, markdown := changesOf(t, "<b>@all\x1b", nil, 100, 200)
	if strings.Contains(text, "\x1b") || !strings.Contains(markdown, "`200 <b>@all") {
		t.Error(text, markdown)
	}
}
