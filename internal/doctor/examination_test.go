package doctor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A made is a made-up case. With only a name, it is quick and steady.
type made struct {
	group, name string
	sd          float64
	rounds      int
	round       time.Duration
	iterations  int
	method      report.MethodName
	failure     string
	began       bool
}

func steady(count int) (cases []made) {
	for i := range count {
		cases = append(cases, made{name: fmt.Sprint("Steady", i)})
	}
	return cases
}

// A project is made-up cases on a machine with so much noise.
type project struct {
	cases   []made
	machine float64
	whole   bool
	// narrowed is as in examination.
	narrowed bool
	// file is its tare.toml.
	file settings.File
}

func draw(random *rand.Rand, count int, sd float64) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = sd * random.NormFloat64()
	}
	return values
}

func orElse[T comparable](value *T, usual T) {
	if *value == *new(T) {
		*value = usual
	}
}

// reading is what a survey would make of a case under the project's settings.
func (p project) reading(m made, random *rand.Rand) engine.Reading {
	orElse(&m.sd, 0.005)
	orElse(&m.rounds, 20)
	orElse(&m.round, 100*time.Millisecond)
	orElse(&m.method, report.SameCPU)
	outcome := &compare.Outcome{Status: report.Measured}
	r := engine.Reading{Round: m.round, Whole: p.whole, Iterations: m.iterations, Methods: pairings, Began: m.began}
	r.Case = compare.Case{ID: m.group + " " + m.name, Group: m.group, Name: m.name, Base: outcome, Head: outcome}
	r.Method.Name = m.method
	if m.failure != "" {
		outcome.Status, outcome.Message = report.Failed, m.failure
		return r
	}
	series := &compare.Series{Samples: &report.Samples{}}
	r.Metrics = []compare.Metric{{Name: "time", Unit: units.Time, Direction: report.Lower, Base: series, Head: series}}
	r.Case, _ = p.file.Policy.Assess(r.Case)
	r.Changes = draw(random, m.rounds, m.sd)
	return r
}

func (p project) examine(seed uint64) *examination {
	random := rand.New(rand.NewPCG(seed, 0))
	var rules job.Rules
	for _, b := range p.file.Benchmarks {
		rules = append(rules, job.Rule(b))
	}
	same := func(text string) string { return text }
	blank := strings.NewReplacer("hunter2", "…").Replace
	opts := Options{Settings: job.Settings{Budget: DefaultBudget}, WholeRuns: p.whole}
	e := &examination{limits: newLimits(opts), shorten: same, blank: blank, narrowed: p.narrowed}
	f := engine.Findings{Lanes: 2, MachineChanges: draw(random, 30, p.machine)}
	for _, m := range p.cases {
		orElse(&m.group, "example.org/m")
		if rules.For(m.group).Of(m.name).Exclude {
			continue
		}
		if last := len(f.Suites) - 1; last < 0 || f.Suites[last].Group != m.group {
			f.Suites = append(f.Suites, engine.SuiteFindings{Group: m.group, Link: 500 * time.Millisecond, Whole: p.whole})
		}
		suite, top := &f.Suites[len(f.Suites)-1], engine.KeyOf(m.group, m.name).Name
		if last := len(suite.Benchmarks) - 1; last < 0 || suite.Benchmarks[last].Name != top {
			suite.Benchmarks = append(suite.Benchmarks, engine.BenchmarkFindings{Name: top, Listed: true})
			e.benchmarks++
		}
		b := &suite.Benchmarks[len(suite.Benchmarks)-1]
		b.Cases = append(b.Cases, p.reading(m, random))
	}
	e.take(f)
	return e
}

// mended returns the project with the advice in its tare.toml.
func (p project) mended(t *testing.T, r *doctor.Result) project {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tare.toml")
	err := os.WriteFile(path, []byte(r.Settings()), 0o600)
	if err == nil {
		p.file, err = settings.Load(path, nil)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, r.Settings())
	}
	return p
}

// sections has each problem's kind and keys, on one line.
func sections(r *doctor.Result) (all []string) {
	for _, p := range r.Problems {
		_, keys, _ := strings.Cut(p.Settings, "[[benchmark]]\n")
		all = append(all, string(p.Kind)+": "+strings.Join(strings.Split(strings.TrimSpace(keys), "\n"), "; "))
	}
	return all
}

func TestNoiseIsBlamedOnlyOnEvidence(t *testing.T) {
	wild := made{name: "Wild", sd: 0.15, method: report.Alternating}
	brief := wild
	brief.rounds = 8
	for _, c := range []struct {
		name string
		project
		want doctor.Noise
	}{
		{"among steady ones on a noisy machine",
			project{cases: append([]made{{name: "Wild", sd: 0.15}}, steady(5)...), machine: 0.3}, doctor.OwnNoise},
		{"beside one steady one on a noisy machine",
			project{cases: append([]made{{name: "Wild", sd: 0.15}}, steady(1)...), machine: 0.5}, doctor.OwnNoise},
		{"alone on a quiet machine", project{cases: []made{wild}, machine: 0.01}, doctor.OwnNoise},
		{"as noisy as the machine", project{cases: append([]made{wild}, steady(5)...), machine: 0.15}, doctor.MachineNoise},
		{"after few rounds", project{cases: append([]made{brief}, steady(5)...), machine: 0.01}, doctor.UnprovedNoise},
		{"steady", project{cases: steady(5), machine: 0.15}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			right := 0
			for seed := range uint64(100) {
				r := c.examine(seed).result()
				if r.Cases[0].Noise == c.want {
					right++
				}
				if len(r.Problems) > 0 && c.want != doctor.OwnNoise {
					t.Fatalf("seed %d: %s", seed, r.Settings())
				}
			}
			if right < 90 {
				t.Errorf("%d of 100 are %q", right, c.want)
			}
		})
	}
}

func TestCasesJustWithinTheToleranceAreSeldomCalledNoisy(t *testing.T) {
	p := project{cases: steady(200)}
	e := p.examine(1)
	// In logarithms, the resolution is in proportion to the spread.
	edge := math.Log1p(compare.DefaultTolerance) / math.Log1p(e.resolution(e.cases[0], 1))
	for i := range p.cases {
		p.cases[i].sd = edge
	}
	if r := p.examine(2).result(); len(r.Problems) > 6 {
		t.Errorf("%d of 200 are called noisy", len(r.Problems))
	}
}

func TestAnAdvisedThresholdHoldsInLaterRuns(t *testing.T) {
	p := project{cases: append(steady(5), made{name: "Wild", sd: 0.16})}
	advised := 0
	for seed := range uint64(50) {
		first := p.examine(seed).result()
		if len(first.Problems) == 0 {
			continue
		}
		advised++
		if got := sections(first)[0]; !strings.Contains(got, `name = "Wild"; metric = "time"; threshold = `) {
			t.Fatal(got)
		}
		if second := p.mended(t, first).examine(1000 + seed).result(); len(second.Problems) > 0 {
			t.Errorf("after\n%s\nit still says\n%s", first.Settings(), second.Settings())
		}
	}
	if advised < 45 {
		t.Errorf("only %d of 50 gave the advice", advised)
	}
}

// The test of the verdicts is the judge of what the resolution promises.
func TestTheResolutionIsProvedFourTimesInFive(t *testing.T) {
	const sd, runs = 0.02, 1000
	e := project{cases: steady(30)}.examine(1)
	c := e.cases[0]
	change, random := math.Log1p(e.resolution(c, sd)), rand.New(rand.NewPCG(1, 1))
	proved := 0
	for range runs {
		// Noise less a change is, but for its sign, a change plus noise.
		if stats.NewShift(draw(random, c.RoundsIfSuspect(c.link), sd)).P(change) <= primaryWeight*engine.ErrorShare(30, 1) {
			proved++
		}
	}
	if proved < 0.6*runs || proved > 0.9*runs {
		t.Errorf("%d of %d are proved", proved, runs)
	}
}

func TestSectionsAreFewAndKeepWhatWorks(t *testing.T) {
	const hung = "timed out after 6s; raise --timeout if it is only slow"
	p := project{cases: []made{
		{name: "Fine"},
		{name: "Some/good"}, {name: "Some/bad/1", failure: "panic"}, {name: "Some/bad/2", failure: "panic"},
		{name: "Hangs", failure: hung},
		{name: "Fixed", round: 40 * time.Second, iterations: 2000},
		{name: "Costly", round: 13 * time.Second},
		{name: "Affordable", round: 10 * time.Second},
		{group: "example.org/m/gone", name: "A", failure: "does not build"},
		{group: "example.org/m/gone", name: "B", failure: "does not build"},
	}}
	want := []string{
		`broken: package = "example.org/m"; name = "Some/bad"; exclude = true`,
		`broken: package = "example.org/m/gone"; exclude = true`,
		`slow: package = "example.org/m"; name = "Hangs"; exclude = true`,
		`slow: package = "example.org/m"; name = "Fixed"; iterations = 10`,
		`slow: package = "example.org/m"; name = "Costly"; exclude = true`,
	}
	if got := sections(p.examine(1).result()); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestAnyNameCanBePasted(t *testing.T) {
	for _, name := range []string{
		`say "hi"`, `C:\dir\new`, "two\nlines", "tab\tand\x1b[31m\x7f", "it's", "a*b", "*", "test[1-2].x", "BenchmarkTwice",
		"日本語", "turns\u202e", "tag\U000e0001", "bytes\xff", "token=hunter2/x", "#00", "a/",
	} {
		p := project{cases: []made{{name: name, failure: "it broke\n[[benchmark]]\x00 hunter2"}, {group: "other", name: "Fine"}}}
		first := p.examine(1).result()
		if text := first.Settings(); len(first.Problems) != 1 || strings.Contains(text, "hunter2") {
			t.Fatalf("%q: %s", name, text)
		}
		if second := p.mended(t, first).examine(2).result(); len(second.Problems) > 0 || len(second.Cases) != 1 {
			t.Errorf("%q: after\n%s\nthere are %+v", name, first.Settings(), second.Cases)
		}
	}
}

func TestASectionNamesWhatElseItMatches(t *testing.T) {
	p := project{cases: []made{
		{name: "a*b", failure: "no"}, {name: "a+b"}, {name: "sum", failure: "no"}, {name: "sum/big"}, {name: "summary"},
	}}
	r := p.examine(1).result()
	if after := p.mended(t, r).examine(2).result(); len(after.Cases) != len(p.cases) {
		t.Errorf("a sound case is excluded by\n%s", r.Settings())
	}
	problems := r.Problems
	for i, want := range []string{"example.org/m a+b", "example.org/m sum/big"} {
		if got := problems[i]; !slices.Equal(got.AlsoMatches, []string{want}) || !strings.Contains(got.Settings, want) {
			t.Errorf("%+v", got)
		}
	}
}

func TestAShortWaitProvesNothingOfACommandOrASlowStart(t *testing.T) {
	hung := shell.TimedOut(15 * time.Second)
	for _, p := range []project{
		{cases: []made{{name: "make", failure: hung}}, whole: true},
		{cases: []made{{name: "A", failure: hung}, {name: "B", failure: hung}}},
		{cases: []made{{name: "Only", failure: hung}}},
	} {
		e := p.examine(1)
		r := e.result()
		waitsLonger := r.WholeBudgetSeconds > DefaultBudget.Seconds()
		if len(r.Problems) > 0 || len(r.Unseen) != len(p.cases) || !r.Unseen[0].Begun || !waitsLonger {
			t.Errorf("%+v", r)
		}
		if err := e.nothingMeasured(); !strings.Contains(fmt.Sprint(err), "--budget") {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestATimeOutAfterAQuickFirstCallIsNoFinding(t *testing.T) {
	late := made{name: "Late", failure: shell.TimedOut(6 * time.Second), began: true}
	r := project{cases: append(steady(2), late)}.examine(1).result()
	if len(r.Problems) > 0 || r.Cases[2].Status != report.Unmeasured || r.WholeBudgetSeconds == 0 {
		t.Errorf("%+v", r)
	}
	if err := (project{cases: []made{late}}).examine(1).nothingMeasured(); err != nil {
		t.Errorf("by itself: %v", err)
	}
}

func TestATimeOutOfTheUsersOwnIsAFailure(t *testing.T) {
	limits := newLimits(Options{Settings: job.Settings{Budget: DefaultBudget, Timeout: time.Second}})
	if limits.timeout != time.Second || limits.cutShort(shell.TimedOut(time.Second)) {
		t.Errorf("%+v", limits)
	}
}

func TestForecastFollowsTheImportsAndTheCommits(t *testing.T) {
	var p project
	for group, count := range map[string]int{"m/core": 100, "m/user": 300, "m/leaf": 50} {
		for _, c := range steady(count) {
			c.group, c.round = group, time.Second/2
			p.cases = append(p.cases, c)
		}
	}
	history := changes{packages: map[string]*goPackage{
		"m/core": {dir: "core", uses: map[string]bool{"core": true}},
		"m/user": {dir: "user", uses: map[string]bool{"core": true, "user": true}},
		"m/leaf": {dir: "leaf", uses: map[string]bool{"leaf": true}},
	}}
	// Each case takes eight rounds on one of two lanes, and each package as many links.
	const each, links = 2, 2
	want := doctor.Forecast{
		EverythingSeconds: 450*each + 3*links, Shards: 2, TypicalSeconds: 300*each + links, Basis: doctor.OnePackage, Changes: 3,
	}
	e := p.examine(1)
	if got := e.forecast(history); *got != want {
		t.Errorf("without commits: %+v", got)
	}
	history.commits = []change{{"README.md"}, {"leaf/a.go"}, {"core/a_test.go", "go.sum"}, {"core/a.s"}}
	want.TypicalSeconds, want.Basis = 100*each+links, doctor.RecentCommits
	if got := e.forecast(history); *got != want {
		t.Errorf("with commits: %+v", got)
	}
}

func TestANarrowedRunAdvisesOnlyOnWhatItHasSeen(t *testing.T) {
	p := project{cases: []made{{name: "Bad/1", failure: "no"}, {name: "Bad/2", failure: "no"}}, narrowed: true}
	r := p.examine(1).result()
	p.cases = append(p.cases, made{name: "Bad/3"}, made{name: "Fine"})
	if after := p.mended(t, r).examine(2).result(); len(after.Cases) != 2 || len(after.Problems) > 0 {
		t.Errorf("after\n%s\nthere are %+v", r.Settings(), after.Cases)
	}
}

func TestACaseDoesNotGetTheThresholdOfAFarNoisierOne(t *testing.T) {
	family := []made{{name: "Sort/mild", sd: 0.15, rounds: 200}, {name: "Sort/wild", sd: 0.3, rounds: 200}}
	got := sections(project{cases: append(family, steady(5)...)}.examine(1).result())
	if len(got) != 2 || !strings.Contains(got[0], `"Sort/mild"`) {
		t.Errorf("got %q", got)
	}
}

func TestASecretIsBlankedBeforeAReasonIsCut(t *testing.T) {
	e := project{cases: steady(1)}.examine(1)
	c := e.cases[0]
	c.CrowdedOut, c.Method.Reason = true, strings.Repeat("x", longestDetail-6)+"hunter2"
	if got := e.diagnose(c); got.kind != doctor.Crowded || strings.Contains(got.detail, "hunter") {
		t.Errorf("%+v", got)
	}
}
