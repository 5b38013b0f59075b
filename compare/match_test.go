package compare

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

// matchSide makes a report of cases such as "get#2 size=1 +target=json 4threads". A "+" marks a tag.
func matchSide(format string, first float64, texts string) *report.Report {
	r := report.New(report.Context{Inputs: []report.Input{{Path: texts, Format: format}}})
	for text := range strings.SplitSeq(texts, ", ") {
		words := strings.Fields(text)
		source, _, _ := strings.Cut(words[0], "#")
		c := report.Case{Identity: report.Identity{Name: words[0], Params: map[string]string{}}, Source: source}
		c.Status = report.Measured
		c.Metrics = []report.Metric{{Name: "time", Unit: "ns/op", Samples: report.Samples{Value: []float64{first, 9}}}}
		for _, word := range words[1:] {
			if count, ok := strings.CutSuffix(word, "threads"); ok {
				c.Method.Name = report.MethodName(count + " threads")
			} else if tag, ok := strings.CutPrefix(word, "+"); ok {
				c.Tags = append(c.Tags, tag)
			} else {
				key, value, _ := strings.Cut(word, "=")
				c.Params[key] = value
			}
		}
		r.Cases = append(r.Cases, c)
	}
	return r
}

// matchOutline gives each match as the places of its cases, from 1. "-" is none, and "!" a failure.
func matchOutline(base, head *report.Report, matches [][2]*report.Case) string {
	var words []string
	for _, pair := range matches {
		word := ""
		for side, r := range []*report.Report{base, head} {
			place := "-"
			if pair[side] != nil && pair[side].Status == report.Failed {
				place = "!"
			}
			for i := range r.Cases {
				if &r.Cases[i] == pair[side] {
					place = fmt.Sprint(i + 1)
				}
			}
			word += place
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestMatch(t *testing.T) {
	const (
		targets = "a target=csv +target=csv, a target=json +target=json"
		grid    = "a mode=avgt x=1 y=1, a mode=avgt x=1 y=2, a mode=avgt x=2 y=1"
	)
	for name, c := range map[string]struct{ format, base, head, override, want, note string }{
		"a collision in head alone": {base: "a +target=json", head: targets, want: "-1 12"},
		"a collision in base alone": {base: targets, head: "a +target=json", want: "21 1-"},
		"stored repeats with threads": {
			base: "a 4threads, a#2 2threads", head: "a threads=2 2threads, a threads=4 4threads", want: "21 12",
		},
		"a stored repeat alone in head":  {base: "a 4threads, a#2 2threads", head: "a 2threads", want: "21 1-"},
		"stored repeats without targets": {base: "a, a#2", head: targets, want: "11 22", note: "by their order"},
		"one more repeat":                {base: "a, a#2", head: "a, a#2, a#3", want: "-1 -2 -3 1- 2-", note: "which is which"},
		"an unknown target":              {base: "a", head: targets, want: "-1 -2 1-", note: "not compared"},
		"a log without its targets":      {base: "a", head: "a +target=json", want: "11"},
		"another target":                 {base: "a +target=csv", head: "a +target=json", want: "-1 1-", note: "override"},
		"other threads, overridden":      {base: "a 2threads", head: "a 4threads", override: "x", want: "11", note: "anyway: x"},
		"a renamed executable":           {base: "a +executable=old", head: "a +executable=new", want: "11"},
		"other GOMAXPROCS":               {base: "BenchmarkA cpu=8", head: "BenchmarkA cpu=4", want: "-1 1-", note: "override"},
		"other GOMAXPROCS, overridden": {
			base: "BenchmarkA cpu=8", head: "BenchmarkA cpu=4", override: "x", want: "11", note: "8 in base and 4 in head",
		},
		"several GOMAXPROCS": {
			base: "BenchmarkA cpu=1, BenchmarkA cpu=8", head: "BenchmarkA cpu=1, BenchmarkA cpu=4", override: "x", want: "11 -2 2-",
		},
		"the same exit status": {base: "a exit_status=1", head: "a exit_status=1", want: "11"},
		"a new exit status":    {base: "a", head: "a exit_status=1", want: "1!"},
		"a mended command":     {base: "a exit_status=1", head: "a", want: "-1 1-", note: "status 1 in base"},
		"missing from JMH's JSON": {
			format: "jmh", base: "a mode=avgt, b mode=avgt", head: "a mode=avgt", want: "11 2-", note: "may have thrown",
		},
		"missing from JMH's log":     {format: "jmh, jmh-text", base: "a mode=avgt, b mode=avgt", head: "a mode=avgt", want: "11 2-"},
		"a hole in JMH's parameters": {format: "jmh", base: grid + ", a mode=avgt x=2 y=2", head: grid, want: "11 22 33 4!"},
	} {
		base, head := matchSide(c.format, 1, c.base), matchSide(c.format, 2, c.head)
		matches, notes := match(base, head, Options{Override: c.override})
		got, said := matchOutline(base, head, matches), strings.Join(notes.Texts(), "\n")
		if got != c.want || !strings.Contains(said, c.note) || c.note == "" && said != "" {
			t.Errorf("%s: %s, with the notes %q", name, got, said)
		}
	}
}

func TestAFailureInPytestsLogFindsItsModule(t *testing.T) {
	base, head := matchSide("pytest-benchmark", 1, "test_a"), matchSide("pytest-benchmark-text", 2, "test_a")
	base.Cases[0].Group = "test_x.py"
	head.Cases[0].Status = report.Failed
	if matches, _ := match(base, head, Options{}); matchOutline(base, head, matches) != "1!" {
		t.Error(matchOutline(base, head, matches))
	}
}

func TestCriterionResultsOfBaseAreNotHeads(t *testing.T) {
	base, head := matchSide("criterion-dir", 1, "a, b"), matchSide("criterion-dir", 1, "a, b, c")
	head.Cases[0].Metrics[0].Samples.Value[0] = 2
	matches, notes := match(base, head, Options{})
	if got := matchOutline(base, head, matches); got != "11 -3 2-" || !strings.Contains(fmt.Sprint(notes), "its own for b,") {
		t.Error(got, notes)
	}
	// A log has said that it panicked.
	head.Cases[1].Status = report.Failed
	matches, _ = match(base, head, Options{})
	if got := matchOutline(base, head, matches); got != "11 22 -3" {
		t.Error(got)
	}
}
