package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

// withPasswords returns a report with a case for each, which has the password as its reach too.
func withPasswords(passwords ...string) *report.Report {
	r := report.New(report.Context{})
	for _, word := range passwords {
		r.Cases = append(r.Cases, report.Case{Identity: report.Identity{Name: "DB/pg://me:" + word + "@h"}, Status: report.Measured, Reach: word})
	}
	return r
}

// pairs lists the cases of two reports that have the same identity, by their passwords.
func pairs(t *testing.T, base, head *report.Report) (found []string) {
	t.Helper()
	for _, r := range []*report.Report{base, head} {
		if err := r.Validate(); err != nil {
			t.Error(err)
		}
	}
	for _, b := range base.Cases {
		for _, h := range head.Cases {
			if b.ID() == h.ID() {
				found = append(found, b.Reach+h.Reach)
			}
		}
	}
	return found
}

func TestTwinsStayApartAndPair(t *testing.T) {
	for _, c := range []struct{ base, head, together, apart string }{
		{"a", "b", "ab", "ab"},
		{"a b", "b a", "aa bb", "aa bb"},
		{"a b", "b", "bb", ""},
		{"a b", "c a d", "aa", "aa"},
		{"a b", "c d", "ac bd", ""},
		{"… a", "a …", "…… aa", "…… aa"},
	} {
		b := New(nil)
		base, head := withPasswords(strings.Fields(c.base)...), withPasswords(strings.Fields(c.head)...)
		b.Reports(base, head)
		if got := pairs(t, base, head); !slices.Equal(got, strings.Fields(c.together)) {
			t.Errorf("%s and %s, blanked together, pair as %q", c.base, c.head, got)
		}
		// Reports that were blanked apart may miss a pair, but must make no wrong one.
		base, head = withPasswords(strings.Fields(c.base)...), withPasswords(strings.Fields(c.head)...)
		b.Reports(base)
		b.Reports(head)
		if got := pairs(t, base, head); !slices.Equal(got, strings.Fields(c.apart)) {
			t.Errorf("%s and %s, blanked apart, pair as %q", c.base, c.head, got)
		}
	}
}

func TestASavedReportPairsWithAFreshOne(t *testing.T) {
	b, saved, fresh := New(nil), withPasswords("a", "b"), withPasswords("b")
	b.Reports(saved)
	b.Reports(saved, fresh)
	if got := pairs(t, saved, fresh); !slices.Equal(got, []string{"bb"}) {
		t.Errorf("they pair as %q", got)
	}
}

func TestBecomes(t *testing.T) {
	b, raw, blanked := New(nil), withPasswords("a", "b"), withPasswords("a", "b")
	b.Reports(blanked)
	for i, c := range slices.Concat(raw.Cases, blanked.Cases) {
		for k, want := range blanked.Cases {
			if got := b.Becomes(c.Identity, want.Identity); got != (i%2 == k) {
				t.Errorf("%s becomes %s: %v", c.Name, want.Name, got)
			}
		}
	}
}

func TestManyTwins(t *testing.T) {
	var passwords []string
	for i := range 5000 {
		passwords = append(passwords, fmt.Sprint("pw", i))
	}
	r := withPasswords(passwords...)
	New(nil).Reports(r)
	if err := r.Validate(); err != nil {
		t.Error(err)
	}
}

func TestReportsBlanksAllTextAndNothingShared(t *testing.T) {
	const commit, url = "0f1e2d3c4b5a69788796a5b4c3d2e1f001122334", "pg://me:Hidden77@h"
	params, notes := map[string]string{"db": url, "password": "Hidden77", "token": "ident"}, report.Notes{{Text: "fine"}, {Text: url}}
	context := report.Context{
		Label: url, Inputs: []report.Input{{Path: url}}, Environment: map[string]string{"db": url},
		Provenance: map[string]string{"commit": commit, "api_key": "Hidden"},
	}
	r := report.New(context, report.Case{
		Identity: report.Identity{Group: url, Name: url, Params: params}, Source: url, Suites: []string{url}, Status: report.Failed,
		Message: url, Notes: notes, Method: report.Method{Name: url, Reason: url},
		Metrics: []report.Metric{{Name: url, Direction: report.Lower}, {Name: "pg://me:Hidden78@h", Direction: report.Lower}},
	})
	New([]string{"BUILD_KEY=" + commit}).Reports(r)
	if text := fmt.Sprint(*r); strings.Contains(text, "Hidden") || !strings.Contains(text, commit) || !strings.Contains(text, "token:ident") {
		t.Error(text)
	}
	if err := r.Validate(); err != nil {
		t.Error(err)
	}
	if params["db"] != url || notes[1].Text != url || context.Environment["db"] != url {
		t.Error("what the report shares with its maker was changed")
	}
}

func BenchmarkReports(b *testing.B) {
	blanker := New(testEnv)
	for what, pattern := range map[string]string{"plain": "Decode%d/size=1024", "lexer": "Lex/token=ident%d", "twins": "DB/pg://me:pw%d@h"} {
		cases := make([]report.Case, 10_000)
		for i := range cases {
			name := fmt.Sprintf(pattern, i)
			cases[i] = report.Case{
				Identity: report.Identity{Group: "example.org/m/codec", Name: name, Params: map[string]string{"cpu": "8"}},
				Source:   "Benchmark" + name + "-8", Metrics: []report.Metric{{Name: "time", Unit: "ns/op"}},
			}
		}
		b.Run(what, func(b *testing.B) {
			for b.Loop() {
				blanker.Reports(report.New(report.Context{}, cases...))
			}
		})
	}
}

func TestNotesAreBlankedAsText(t *testing.T) {
	const text = "it ran with password=short"
	b := New(nil)
	if b.Name(text) != text {
		t.Fatal("the example does not tell text from a name")
	}
	notes := report.Notes{report.Assumed.Notef(text)}
	b.Document(&notes)
	if notes[0].Kind != report.Assumed || notes[0].Text != b.Text(text) || strings.Contains(notes[0].Text, "short") {
		t.Errorf("got %#v", notes[0])
	}
}
