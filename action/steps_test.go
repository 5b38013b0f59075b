//go:build unix

package action_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/cli/github/githubtest"
	"github.com/tare-bench/tare/internal/render"
)

func TestArgumentsAreNotShellCode(t *testing.T) {
	j := newJob(t)
	echo := j.script(filepath.Join(j.temp, "echo"), `printf '<%s>' "$@"`)
	shards := filepath.Join(j.temp, "the shards")
	one, two := j.write(shards+"/1/tare.json", ""), j.write(shards+"/2/tare.json", "")
	for _, c := range []struct {
		set    []string
		status int
		want   string
	}{
		{[]string{"INPUT_ARGS=--cmd 'a  b'\n--bench $(id)* -- \"\""}, 0, "tare.html><--cmd><a  b><--bench><$(id)*><--><>"},
		{[]string{"INPUT_ARGS=--cmd 'a"}, 2, "not closed"},
		{[]string{"INPUT_SHARD=2/4"}, 0, "tare.json><--shard><2/4><--fail-on><none>"},
		{[]string{"ACCEPTING_LABEL=$(id)"}, 0, `<--accept><the pull request has the label "$(id)">`},
		{[]string{"INPUT_COMMAND=merge", "INPUT_FILES=" + shards}, 0, "<merge><" + one + "><" + two + "><--out>"},
		{[]string{"INPUT_COMMAND=merge", "INPUT_FILES=missing"}, 2, "no shard"},
		{[]string{"INPUT_COMMAND=marge"}, 2, "command must be"},
		{[]string{"INPUT_KEY=../x"}, 2, "key must be"},
	} {
		r := j.run("measure.sh", append([]string{"PROGRAM=" + echo, "INPUT_COMMAND=ab", "INPUT_KEY=tare", "BASE_COMMIT=abc"}, c.set...)...)
		if r.status != c.status || !strings.Contains(r.log, c.want) || r.outputs["analysis"] != "" {
			t.Errorf("%q: %+v", c.set, r)
		}
	}
}

// benchmark reports a made-up time, so that its verdict is certain.
const benchmark = `package m

import "testing"

func BenchmarkWork(b *testing.B) { b.ReportMetric(cost, "ns/op") }
`

func TestAPullRequestFromBaseToComment(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tare")
	}
	j, server := newJob(t), githubtest.New(t)
	must := func(status int, log string, r result) map[string]string {
		t.Helper()
		if r.status != status || !strings.Contains(r.log, log) {
			t.Fatalf("want status %d and %q, got %+v", status, log, r)
		}
		return r.outputs
	}
	j.commit("go.mod", "module m\n\ngo 1.24\n")
	j.commit("tare.toml", "[[benchmark]]\nname = \"*\"\niterations = 20\nmethod = \"alternating\"\n")
	j.commit("m_test.go", benchmark)
	base := j.commit("m.go", "package m\n\nconst cost = 100\n")
	head := j.commit("m.go", "package m\n\nconst cost = 150\n")
	j.checkOut(head, true)
	summary := filepath.Join(j.temp, "summary")
	j.env = append(j.env, "TARE_CACHE_DIR="+t.TempDir(), "TARE_BUDGET=1h", "GITHUB_EVENT_NAME=pull_request", "GITHUB_REF=refs/pull/7/merge",
		"GITHUB_API_URL="+server.URL, "GITHUB_REPOSITORY="+githubtest.Repository, "GITHUB_STEP_SUMMARY="+summary)

	program := "PROGRAM=" + j.buildTare()
	picked := must(0, "", j.run("base.sh", "PULL_BASE="+base, "PULL_HEAD="+head))["base"]
	measure := func(set ...string) result {
		return j.run("measure.sh", append([]string{program, "INPUT_COMMAND=ab", "INPUT_KEY=tare", "BASE_COMMIT=" + picked}, set...)...)
	}
	comment := func(set ...string) result {
		return j.run("comment.sh", append([]string{program, "INPUT_COMMAND=ab", "INPUT_KEY=tare", "GITHUB_TOKEN=" + githubtest.Token}, set...)...)
	}
	posted := func(text string) {
		t.Helper()
		if held := server.Held(); len(held) != 1 || !strings.Contains(held[0].Body, text) {
			t.Fatalf("want one comment with %q, got %+v", text, held)
		}
	}

	must(1, " broke.", measure(`INPUT_ARGS=--prepare true --cmd 'grep -q 100 m.go'`))
	analysis := must(1, " got worse (", measure())["analysis"]
	// What the caches name must be where tare has written, and nothing else of its folder.
	cached := must(0, "", j.run("caches.sh"))
	if cached["linker-key"] == "" || filepath.Base(cached["linker-path"]) != "linker" || cached["costs-key"] == "" {
		t.Errorf("after a failed gate, the caches are %v", cached)
	}
	must(0, "::warning", comment("ANALYSIS="+analysis, "GITHUB_TOKEN=wrong"))
	must(0, "the comment is at", comment("ANALYSIS="+analysis))
	posted("### FAILED")
	if text, err := os.ReadFile(summary); !strings.Contains(string(text), "### FAILED") {
		t.Errorf("the summary is %q (%v)", text, err)
	}

	// One of the two shards is empty. Neither gates, and the label counts when they are merged.
	// Only the first has remembered costs, as when a cache is saved or dropped between their starts.
	shards := t.TempDir()
	for _, shard := range []string{"1", "2"} {
		if err := os.Rename(must(0, "", measure("INPUT_SHARD="+shard+"/2"))["analysis"], filepath.Join(shards, shard+".json")); err != nil {
			t.Fatal(err)
		}
		j.check(os.RemoveAll(cached["costs-path"]))
	}
	must(1, " got worse (", measure("INPUT_COMMAND=merge", "INPUT_FILES="+shards))
	must(0, "as accepted", measure("INPUT_COMMAND=merge", "INPUT_FILES="+shards, "ACCEPTING_LABEL=slowdown accepted"))

	// The second workflow does nothing but post, so there a failure counts.
	artifact := filepath.Join(j.temp, "from-fork")
	second := func() result { return comment("INPUT_COMMAND=comment", "INPUT_FILES="+artifact) }
	must(0, "no analysis", second())
	j.write(artifact+"/tare.json", "forged")
	must(2, "::stop-commands::", second())
	if err := os.Rename(analysis, artifact+"/tare.json"); err != nil {
		t.Fatal(err)
	}
	must(0, "the comment is at", second())
	posted(`the label "slowdown accepted"`)
	j.write(artifact+"/more.json", "{}")
	must(2, "one JSON file", second())
}

func TestOutcomeAndBound(t *testing.T) {
	j := newJob(t)
	for _, c := range []struct {
		gate           compare.Gate
		status         int
		outcome, bound string
	}{
		{compare.Gate{Passed: true, Bound: new(0.063)}, 0, "passed", "0.063"},
		{compare.Gate{Inconclusive: true, Reasons: []string{"unmeasured: m A"}}, 1, "inconclusive", ""},
		{compare.Gate{Bound: new(1e-7)}, 1, "failed", "1e-7"},
		{compare.Gate{}, 2, "error", ""},
	} {
		var text strings.Builder
		if err := render.AnalysisJSON(&text, &compare.Analysis{Gate: c.gate}); err != nil {
			t.Fatal(err)
		}
		saved := j.write(filepath.Join(j.temp, "saved"), text.String())
		program := j.script(filepath.Join(j.temp, "program"), fmt.Sprintf(`cp '%s' "$5"; exit %d`, saved, c.status))
		r := j.run("measure.sh", "PROGRAM="+program, "INPUT_COMMAND=ab", "INPUT_KEY=tare", "BASE_COMMIT=abc")
		if r.status != c.status || r.outputs["outcome"] != c.outcome || r.outputs["bound"] != c.bound {
			t.Errorf("want %s and %q, got %+v", c.outcome, c.bound, r)
		}
	}
}
