//go:build unix

package gitlab_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/cli/gitlab/gitlabtest"
)

const single, sharded = "gitlab-ci.yml", "gitlab-shards.yml"

// echo is in tare's place where only its arguments matter.
const echo = "#!/bin/sh\ngit cat-file -e \"$2\" && printf '<%s>' \"$@\" \"token=$GITLAB_TOKEN\"\n"

func detached(base string) variables {
	return variables{"CI_MERGE_REQUEST_EVENT_TYPE": "detached", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
}

func TestInstallFromAPrivateCopy(t *testing.T) {
	g := newInstance(t)
	// A small program is in tare's place, which would take a minute to compile in a new folder.
	program := func(text string) string { return fmt.Sprintf("package main\n\nfunc main() { println(%q) }\n", text) }
	source := g.newRepository("YOUR_GROUP/tare")
	first := source.commit("go.mod", "module tare\n\ngo 1.24\n", "cmd/tare/main.go", program("first"),
		"gitlab/install.sh", g.read("install.sh"), "gitlab/job.sh", g.read("job.sh"),
		"action/install.sh", g.read("../action/install.sh"))
	source.commit("cmd/tare/main.go", program("second"))

	installed := func(p *pipeline, want string) {
		t.Helper()
		bin := p.artifacts["tare-install"] + "/.tare/bin"
		if got := g.run(bin, bin+"/tare"); got != want || g.read(bin+"/job.sh") != g.read("job.sh") {
			t.Errorf("installed the %s version, not the %s", got, want)
		}
	}
	p := g.newPipeline(single, "", variables{"GOEXPERIMENT": "forTheBenchmarks"})
	p.start("tare-install", 0, 0, "building")
	installed(p, "second")

	next := g.newPipeline(sharded, "", nil)
	next.cache = p.cache
	if log := next.start("tare-install", 0, 0, ""); strings.Contains(log, "building") {
		t.Errorf("the cache was not used:\n%s", log)
	}
	next.set["TARE_CI_REF"] = first
	next.start("tare-install", 0, 0, "building")
	installed(next, "first")

	// Another server is not offered the job's token, which this one would take.
	other := newInstance(t)
	other.newRepository("tare").commit()
	next.set["TARE_CI_URL"], next.set["TARE_CI_REF"] = other.url+"/tare.git", "main"
	next.start("tare-install", 0, 128, "could not read Username")
}

func TestEachKindOfPipelineHasItsBase(t *testing.T) {
	g := newInstance(t)
	project := g.newRepository("group/project")
	began := project.commit("a", "1")
	target := project.commit("a", "2")
	project.git("checkout", "--quiet", "-b", "source", began)
	project.commit("b", "1")
	source := project.commit("b", "2")
	project.git("checkout", "--quiet", "-b", "merged", target)
	project.git("merge", "--quiet", "--no-edit", source)
	merged := project.git("rev-parse", "HEAD")
	project.git("checkout", "--quiet", "-b", "train", target)
	carInFront := project.commit("c", "1")
	project.git("cherry-pick", began+".."+source)
	fastForward := project.git("rev-parse", "HEAD")
	unchanged := project.commit()

	for _, c := range []struct {
		event, head, target string
		status              int
		want                string
	}{
		{"detached", source, "", 0, "<ab><" + began + "><HEAD>"},
		{"merged_result", merged, target, 0, "<ab><" + target + "><HEAD>"},
		{"merge_train", fastForward, carInFront, 0, "<ab><" + carInFront + "><HEAD>"},
		{"merge_train", unchanged, fastForward, 0, "Nothing to measure"},
		{"merge_train", fastForward, "", 2, "names no base"},
		{"merged_result", merged, strings.Repeat("1", 40), 2, "cannot fetch the base"},
		{"", source, "", 2, "needs a merge request pipeline"},
	} {
		p := g.newPipeline(single, c.head, detached(began))
		p.set["CI_MERGE_REQUEST_EVENT_TYPE"], p.set["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] = c.event, c.target
		p.install(echo)
		p.start("tare", 0, c.status, c.want)
	}
}

func TestOnlyTheWholeLabelAcceptsAndTheTokenIsKeptBack(t *testing.T) {
	g := newInstance(t)
	project := g.newRepository("group/project")
	base := project.commit("a", "1")
	p := g.newPipeline(single, project.commit("a", "2"), detached(base))
	p.install(echo)
	p.set["GITLAB_TOKEN"] = "unscoped"
	for _, c := range []struct {
		label, labels string
		accepts       bool
	}{
		{"slowdown accepted", "slowdown accepted", true},
		{"slowdown accepted", "bug,slowdown accepted,perf", true},
		{"slowdown accepted", "no slowdown accepted,slowdown accepted?", false},
		{"*", "bug", false},
		{"", "", false},
	} {
		p.set["TARE_CI_LABEL"], p.set["CI_MERGE_REQUEST_LABELS"] = c.label, c.labels
		if log := p.start("tare", 0, 0, "<token=>"); strings.Contains(log, "<--accept>") != c.accepts {
			t.Errorf("%+v: %s", c, log)
		}
	}
}

// benchmark reports a made-up time, so that its verdict is certain.
const benchmark = `package m

import (
	"testing"

	"m/lib"
)

func BenchmarkWork(b *testing.B) { b.ReportMetric(lib.Cost, "ns/op") }
`

func TestAMergeRequestThatMovesASubmodule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tare")
	}
	g, server := newInstance(t), gitlabtest.New(t)
	built := filepath.Join(t.TempDir(), "tare")
	g.run("..", "go", "build", "-buildvcs=false", "-o", built, "./cmd/tare")

	lib, project := g.newRepository("group/lib"), g.newRepository("group/project")
	lib.commit("lib.go", "package lib\n\nconst Cost = 100\n")
	project.git("submodule", "--quiet", "add", "../lib.git", "lib")
	base := project.commit("go.mod", "module m\n\ngo 1.24\n", "m_test.go", benchmark,
		"tare.toml", "[[benchmark]]\nname = \"*\"\niterations = 20\nmethod = \"alternating\"\n")
	lib.commit("lib.go", "package lib\n\nconst Cost = 150\n")
	project.git("submodule", "--quiet", "update", "--remote")
	head := project.commit()
	server.Set(func() { server.Commit = head })

	newPipeline := func(example string) *pipeline {
		p := g.newPipeline(example, head, detached(base))
		p.install("#!/bin/sh\nexec '" + built + "' \"$@\"\n")
		p.scoped = map[string]variables{"tare-note": {"GITLAB_TOKEN": gitlabtest.Token}}
		p.set["CI_API_V4_URL"], p.set["TARE_CACHE_DIR"], p.set["TARE_BUDGET"] = server.URL, t.TempDir(), "1h"
		// An empty build cache would cost minutes.
		p.set["GOCACHE"] = g.run(".", "go", "env", "GOCACHE")
		// What is cached is no part of the project.
		g.write(p.cache+"/.tare/cache/go-mod/cached/go.mod", "module cached\n")
		g.write(p.cache+"/.tare/cache/go-mod/cached/cached_test.go", "func BenchmarkCached(")
		return p
	}
	posted := func(p *pipeline, text string) {
		t.Helper()
		p.start("tare-note", 0, 0, "the note is at")
		if held := server.Held(); len(held) != 1 || !strings.Contains(held[0].Body, text) {
			t.Fatalf("want one note with %q, got %+v", text, held)
		}
	}

	p := newPipeline(single)
	log := p.start("tare", 0, 1, " got worse (")
	if strings.Contains(log, "cached") || strings.Contains(log, "TARE_CI") {
		t.Errorf("the job's own files or variables got in:\n%s", log)
	}
	junit := g.read(filepath.Join(p.artifacts["tare"], p.jobs["tare"].Artifacts.Reports.JUnit))
	if !strings.Contains(junit, "<failure") || !strings.Contains(g.read(p.cache+"/.tare/costs.json"), "Work") {
		t.Errorf("the costs are not cached, or the JUnit report has no failure:\n%s", junit)
	}
	posted(p, "### FAILED")

	p = newPipeline(sharded)
	p.start("tare", 0, 2, "no shard left an analysis")
	p.start("tare-note", 0, 0, "no analysis to post")
	last := p.jobs["tare-shard"].Parallel
	for index := 2; index <= last; index++ {
		p.start("tare-shard", index, 0, "")
	}
	// The first shard has the one benchmark, and the others would pass without it.
	p.failed = []string{"tare-shard"}
	p.start("tare", 0, 2, "missing")
	p.start("tare-shard", 1, 0, "")
	p.start("tare", 0, 1, " got worse (")

	p.failed, p.set["CI_MERGE_REQUEST_LABELS"] = nil, "slowdown accepted"
	p.start("tare", 0, 0, "as accepted")
	posted(p, `the label "slowdown accepted"`)
	p.scoped["tare-note"]["GITLAB_TOKEN"] = "expired"
	p.start("tare-note", 0, 2, "401")
	if slices.Contains(p.failed, "tare-note") {
		t.Error("a note that was not posted fails the pipeline")
	}
}
