package tare_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil"
)

// A resultsRepo is a repository whose "benchmark" prints the files in its folder results.
type resultsRepo struct {
	*testing.T
	dir string
}

func newResultsRepo(t *testing.T) (resultsRepo, tare.ABOptions) {
	testutil.Need(t, "sh")
	r := resultsRepo{t, t.TempDir()}
	r.git("init", "-qb", "main")
	r.write("a", "100")
	r.write("b", "100")
	r.commit()
	r.git("checkout", "-qb", "fast")
	r.write("a", "70")
	r.commit()
	r.git("checkout", "-q", "main")
	opts := tare.ABOptions{Options: tare.Options{Dir: r.dir, CacheDir: t.TempDir(), Budget: time.Hour}}
	opts.Base.Revision = "main"
	opts.Commands = []tare.Command{{Line: "cat results/*", Parse: true}}
	return r, opts
}

func (r resultsRepo) git(args ...string) {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), testutil.GitEnv()...)
	if out, err := cmd.CombinedOutput(); err != nil {
		r.Errorf("%v: %s", err, out)
	}
}

func (r resultsRepo) commit() {
	r.git("add", ".")
	r.git("commit", "-qm", "change")
}

func (r resultsRepo) write(name, nanoseconds string) {
	folder := filepath.Join(r.dir, "results")
	line := "Benchmark" + strings.ToUpper(name) + " 1000 " + nanoseconds + " ns/op\n"
	err := errors.Join(os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, name), []byte(line), 0o666))
	if err != nil {
		r.Error(err)
	}
}

// atSecondCandidate returns a Progress that calls do between the first candidate and the second.
func atSecondCandidate(do func()) func(tare.Progress) {
	return func(p tare.Progress) {
		if strings.HasPrefix(p.Notice, "candidate 2 ") {
			do()
		}
	}
}

var fastAndWorkingTree = []tare.Candidate{{Side: tare.Side{Revision: "fast"}}, {}}

func TestCandidatesAreFixedAtTheStart(t *testing.T) {
	r, opts := newResultsRepo(t)
	r.write("a", "90")
	opts.Progress = atSecondCandidate(func() {
		r.write("a", "500")
		r.write("c", "1")
		r.git("rm", "-q", "results/b")
		r.commit()
	})
	set, err := tare.ABCandidates(t.Context(), opts, fastAndWorkingTree...)
	if err != nil {
		t.Fatal(err)
	}
	last := set.Candidates[1].Analysis
	var got []string
	for _, c := range last.Cases {
		got = append(got, c.Name+" "+string(c.Verdict))
	}
	m := last.Cases[0].Metrics[0]
	if strings.Join(got, ", ") != "A better, B same" || m.Base.Median != 100 || m.Head.Median != 90 {
		t.Errorf("the working tree has %q, from %v to %v", got, m.Base.Median, m.Head.Median)
	}

	var rate float64
	for _, c := range set.Candidates {
		for _, k := range c.Analysis.Cases {
			rate += k.Method.ErrorShare
		}
	}
	if rate == 0 || rate > compare.FalseAlarmRate*1.0001 {
		t.Errorf("the cases' error rates add up to %v", rate)
	}
	first := set.Candidates[0].Analysis.Run
	spent := first.Seconds + last.Run.BudgetSeconds
	if first.BudgetSeconds != 1800 || spent > 3600 || spent < 3598 {
		t.Errorf("of an hour, the first had %v s and took %v, and the second had %v",
			first.BudgetSeconds, first.Seconds, last.Run.BudgetSeconds)
	}
}

func TestStoppedCandidatesKeepWhatIsKnown(t *testing.T) {
	r, opts := newResultsRepo(t)
	r.write("a", "90")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	opts.Progress = atSecondCandidate(stop)
	set, err := tare.ABCandidates(ctx, opts, fastAndWorkingTree...)
	if set == nil || !errors.Is(err, context.Canceled) || set.Gate.Passed {
		t.Fatalf("%+v, %v", set, err)
	}
	first, second := set.Candidates[0], set.Candidates[1]
	kept := first.Status == compare.CandidatePassed && first.Analysis.Cases[0].Verdict == compare.Better
	if !kept || second.Status != compare.CandidateStopped {
		t.Errorf("%+v", set.Candidates)
	}
}
