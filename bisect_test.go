package tare_test

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/testutil"
)

func TestInterruptedBisectionGivesItsRange(t *testing.T) {
	testutil.IsolateGit(t)
	dir := t.TempDir()
	setUp := exec.Command("sh", "-ec", `git init -q
		for ns in 100 100 100 110 110; do
			echo "BenchmarkGet 1 $ns ns/op" >time
			git add . && git commit -q --allow-empty -m "$ns"
		done
		git rev-list HEAD`)
	setUp.Dir = dir
	out, err := setUp.Output()
	if err != nil {
		t.Fatal(err)
	}
	newestFirst := strings.Fields(string(out))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	afterFirstStep := func(p tare.Progress) {
		if strings.HasPrefix(p.Warning, newestFirst[2][:7]) {
			stop()
		}
	}
	r, err := tare.Bisect(ctx, tare.BisectOptions{
		Options: tare.Options{Dir: dir, CacheDir: t.TempDir(), Progress: afterFirstStep}, Good: "HEAD~4", Commands: []tare.Command{{Line: "cat time", Parse: true}},
	})
	if !errors.Is(err, context.Canceled) || !r.Interrupted || r.Confirmed || r.Range == nil {
		t.Fatalf("%+v, %v", r, err)
	}
	if got := *r.Range; got.From != newestFirst[2] || got.To != newestFirst[0] || got.Commits != 2 {
		t.Errorf("the range is %+v", got)
	}
}
