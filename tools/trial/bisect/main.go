// Bisect plants 5% more work in one of 64 commits of real library code, and counts how often tare bisect names it.
// Most of the other commits edit a function that the benchmark reaches, outside its hottest loops, and so move
// the code after it. docs/evidence/history.md has the results.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

// A run is one line of the log. Named is the place of the confirmed culprit, or -1.
type run struct {
	Number, Planted, Named int
	Result                 *bisect.Result
}

func main() {
	path := flag.String("log", "bisect.jsonl", "`file` that keeps the runs, and from which the trial goes on")
	runs := flag.Int("runs", 20, "`number` of runs")
	moveLoops := flag.Bool("hot", false, "let the other commits edit the hottest functions too; use a log of its own")
	flag.Parse()
	edited := cool
	if *moveLoops {
		edited = slices.Concat(cool, hot)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	done, err := runlog.Read[run](*path)
	for err == nil && len(done) < *runs {
		var r run
		if r, err = take(ctx, len(done)+1, edited); err == nil {
			done, err = append(done, r), runlog.Append(*path, r)
			log.Printf("run %d: planted at %d, named %d (%s) in %.0f s", r.Number, r.Planted, r.Named, r.Result.Outcome, r.Result.Seconds)
		}
	}
	if summarise(done); err != nil {
		log.Fatal(err)
	}
}

func take(ctx context.Context, number int, edited []string) (r run, err error) {
	dir, err := os.MkdirTemp("", "tare-bisect-trial")
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	ids, culprit, err := write(ctx, dir, number, edited)
	if err != nil {
		return r, err
	}
	r = run{Number: number, Planted: culprit, Named: -1}
	progress := func(p tare.Progress) {
		if p.Warning != "" {
			log.Print("  ", p.Warning)
		}
	}
	r.Result, err = tare.Bisect(ctx, tare.BisectOptions{Options: tare.Options{Dir: dir, Bench: "Scan", Progress: progress}, Good: ids[0]})
	if err == nil && r.Result.Confirmed {
		r.Named = slices.Index(ids, r.Result.Culprit.Commit)
	}
	return r, err
}

func summarise(runs []run) {
	var found, innocent, measurements int
	var seconds []float64
	for _, r := range runs {
		if r.Named == r.Planted {
			found++
		} else if r.Named >= 0 {
			innocent++
		}
		for _, m := range r.Result.Measurements {
			measurements += min(1, m.Rounds)
		}
		seconds = append(seconds, r.Result.Seconds)
	}
	if slices.Sort(seconds); len(runs) > 0 {
		fmt.Println("| Runs | Found and confirmed | Innocent confirmed | Measurements a run | Median time | Longest |\n|---|---|---|---|---|---|")
		fmt.Printf("| %d | %d | %d | %.1f | %.0f s | %.0f s |\n", len(runs), found, innocent, float64(measurements)/float64(len(runs)), seconds[len(runs)/2], seconds[len(runs)-1])
	}
}
