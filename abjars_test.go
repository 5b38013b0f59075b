package tare_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

// shopOptions compares the shop's two versions, with forks as short as can be.
func shopOptions(t *testing.T, bench, flags string) tare.ABOptions {
	if testing.Short() {
		t.Skip("it runs JVMs")
	}
	opts := tare.ABOptions{Options: tare.Options{Dir: t.TempDir(), Bench: bench, Budget: time.Hour, JMH: strings.Fields("-wi 0 -i 1 -r 10ms " + flags)}}
	opts.Base.Jar = jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH))
	opts.Head.Jar = jmhtest.Build(t, jmhtest.Shop(t, 2, jmhtest.NewJMH))
	return opts
}

// stopAfter runs AB for a number of rounds.
func stopAfter(t *testing.T, rounds int, opts tare.ABOptions, measuring func()) *compare.Analysis {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	opts.Progress = func(p tare.Progress) {
		if p.Stage == "measuring" {
			if measuring(); rounds == 0 {
				stop()
			}
			rounds--
		}
	}
	a, err := tare.AB(ctx, opts)
	if a == nil || !errors.Is(err, context.Canceled) || a.Gate.Passed {
		t.Fatalf("%+v, %v", a, err)
	}
	return a
}

func TestJarsMeasureWhatTheChangeReaches(t *testing.T) {
	opts := shopOptions(t, "TaxBench", "-prof gc")
	data, err := os.ReadFile(opts.Head.Jar)
	opts.Head.Jar = filepath.Join(t.TempDir(), "head.jar")
	if err = errors.Join(err, os.WriteFile(opts.Head.Jar, data, 0o666)); err != nil {
		t.Fatal(err)
	}
	// A build cleans up while tare measures.
	a := stopAfter(t, 1, opts, func() { _ = os.Remove(opts.Head.Jar) })
	// One round gives no interval.
	rate, shared := a.Cases[0], a.Cases[1]
	if rate.ID != "shop.bench.TaxBench rate mode=thrpt" || rate.Verdict != compare.Unmeasured || !strings.Contains(rate.Reach, "Tax.rate") || shared.Verdict != compare.Unaffected {
		t.Fatalf("%+v", a.Cases)
	}
	judged := 0
	for _, m := range rate.Metrics {
		if m.Verdict != "" && m.Rounds == 1 {
			judged++
		}
	}
	if p := a.Head.Provenance; judged != 2 || p["harness_version"] != jmhtest.NewJMH || p["toolchain"] == "" || p["jar_sha256"] == a.Base.Provenance["jar_sha256"] {
		t.Errorf("%d metrics of %+v; %v", judged, rate.Metrics, p)
	}
}

func TestJarsOneSidedAndBroken(t *testing.T) {
	added := shopOptions(t, "FillBench", "-bm sample")
	removed := added
	removed.Base, removed.Head = added.Head, added.Base
	// Without the arguments of its @Fork, the set-up throws.
	broken := shopOptions(t, "cheapest", "-p size=3 -bm ss -jvmArgsAppend -Dother=1")
	broken.Base.Build.Env = []string{"JAVA_TOOL_OPTIONS=-Dshop.open=true"}
	hung := added
	hung.Timeout = time.Millisecond
	for _, c := range []struct {
		opts    tare.ABOptions
		verdict compare.Verdict
		reason  string
	}{
		{added, compare.Added, ""}, {removed, compare.Removed, ""}, {hung, compare.Failed, "--timeout"},
		{broken, compare.Failed, "java.lang.IllegalStateException: the arguments of @Fork were lost\n\tat shop.bench.CartBench.open"},
	} {
		a, err := tare.AB(t.Context(), c.opts)
		if err != nil || len(a.Cases) != 1 {
			t.Fatalf("%+v, %v", a, err)
		}
		if got := a.Cases[0]; got.Verdict != c.verdict || !strings.Contains(got.Reason, c.reason) || a.Gate.Passed != (c.verdict != compare.Failed) {
			t.Errorf("want %s: %+v", c.verdict, got)
		}
	}
}

func TestJarsWithNothingInCommonDoNotPass(t *testing.T) {
	opts := shopOptions(t, "FillBench|Ledger", "-p szie=1")
	opts.Head.Jar = jmhtest.Pack(t, withoutLines(jmhtest.Unpack(t, opts.Head.Jar), "Ledger"))
	a, err := tare.AB(t.Context(), opts)
	if !errors.Is(err, tare.ErrNothingMeasured) || a.Gate.Passed || !strings.Contains(strings.Join(a.Notes.Texts(), "\n"), "has the parameter szie") {
		t.Errorf("%v, %+v", err, a)
	}
}

func withoutLines(entries map[string]string, word string) map[string]string {
	const list = "META-INF/BenchmarkList"
	lines := slices.DeleteFunc(strings.SplitAfter(entries[list], "\n"), func(line string) bool { return strings.Contains(line, word) })
	entries[list] = strings.Join(lines, "")
	return entries
}

func TestJarShardsSplitTheBenchmarks(t *testing.T) {
	opts, owners, rate := shopOptions(t, ".", ""), map[string]int{}, 0.0
	for opts.Shard, opts.Shards = 1, 2; opts.Shard <= opts.Shards; opts.Shard++ {
		a := stopAfter(t, 0, opts, func() {})
		for _, c := range a.Cases {
			owners[c.ID]++
		}
		rate += a.Run.FalseAlarmRate
	}
	for id, count := range owners {
		if count != 1 {
			t.Errorf("%d shards have %s", count, id)
		}
	}
	if len(owners) != 9 || rate > compare.FalseAlarmRate*1.0001 {
		t.Errorf("a rate of %v for %v", rate, owners)
	}
}

func TestIdenticalJars(t *testing.T) {
	opts := shopOptions(t, "rate", "")
	opts.Head.Jar = opts.Base.Jar
	if _, err := tare.AB(t.Context(), opts); !errors.Is(err, tare.ErrIdentical) {
		t.Error(err)
	}
	opts.All = true
	if a := stopAfter(t, 0, opts, func() {}); a.Cases[0].Verdict != compare.Unmeasured {
		t.Errorf("%+v", a.Cases)
	}
}

// shopRepository has a commit for each version of the shop, and between them one that does not build.
// It returns the options by which the JAR of a commit is "built".
func shopRepository(t *testing.T, bench string) tare.Options {
	given := shopOptions(t, bench, "")
	opts := given.Options
	opts.CacheDir = t.TempDir()
	opts.Prepare = `mkdir -p target && cp "$(cat jar)" target/shop.jar`
	testutil.IsolateGit(t)
	setUp := exec.Command("sh", "-ec", `git init -q
		for jar; do
			echo "$jar" >jar
			git add . && git commit -qm "$jar"
		done`, "sh", given.Base.Jar, "missing.jar", given.Head.Jar)
	setUp.Dir = opts.Dir
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Skipf("it needs sh and git: %v: %s", err, out)
	}
	return opts
}

func TestJarsThatPrepareBuilds(t *testing.T) {
	opts := tare.ABOptions{Options: shopRepository(t, "TaxBench"), Head: tare.Side{Jar: "target/shop.jar"}}
	opts.Base.Revision = "HEAD~2"
	a := stopAfter(t, 1, opts, func() {})
	if rate := a.Cases[0]; rate.Metrics[0].Rounds != 1 || a.Cases[1].Verdict != compare.Unaffected {
		t.Errorf("%+v", a.Cases)
	}
	if p := a.Base.Provenance; p["commit"] == "" || p["jar"] != "target/shop.jar" {
		t.Errorf("base's provenance is %v", p)
	}

	opts.Bench = "TaxBench.rate$"
	opts.Head.Revision = "HEAD~1"
	a, err := tare.AB(t.Context(), opts)
	if err != nil || a.Cases[0].Verdict != compare.Failed || !strings.Contains(a.Cases[0].Reason, "prepare command failed") {
		t.Errorf("a head that does not build gave %+v, %v", a, err)
	}
	opts.Base.Revision, opts.Head.Revision = "HEAD~1", "HEAD"
	if a, err = tare.AB(t.Context(), opts); !errors.Is(err, tare.ErrNothingMeasured) || a.Gate.Passed {
		t.Errorf("a base that does not build gave %+v, %v", a, err)
	}
}

func TestRunOfAJar(t *testing.T) {
	opts := tare.RunOptions{Options: shopRepository(t, "TaxBench.rate$"), Jar: "target/shop.jar", Processes: 2}
	built, err := tare.Run(t.Context(), opts)
	if err != nil || built.Report.Cases[0].Metrics[0].Samples.Len() != 2 || built.Analysis.Cases[0].Verdict != compare.Added {
		t.Fatalf("%+v, %v", built, err)
	}
	opts.Prepare, opts.Jar, opts.Processes = "", shopOptions(t, "", "").Base.Jar, 1
	given, err := tare.Run(t.Context(), opts)
	if err != nil || given.Analysis.Cases[0].Metrics[0].Change == nil {
		t.Errorf("it was not compared with the first run: %+v, %v", given, err)
	}
}
