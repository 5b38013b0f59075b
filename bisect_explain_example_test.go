package tare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/explain"
)

// Find the commit since a release at which a benchmark got worse.
func ExampleBisect() {
	r, err := tare.Bisect(context.Background(), tare.BisectOptions{Options: tare.Options{Bench: "Decode"}, Good: "v1.4.0"})
	if err != nil {
		log.Fatal(err)
	}
	if !r.Confirmed {
		fmt.Println("no culprit:", r.Outcome)
		return
	}
	fmt.Printf("%.7s %s has %.0f%% of the change\n", r.Culprit.Commit, r.Culprit.Subject, 100*r.Culprit.Share)
}

// Name the functions that account for what the working tree changes in a benchmark.
func ExampleExplain() {
	e, err := tare.Explain(context.Background(), tare.ExplainOptions{Options: tare.Options{Bench: "Decode"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range e.Cases[0].Metrics {
		for _, f := range m.Functions {
			if f.Cause == explain.Own {
				fmt.Printf("%s: %+.0f %s\n", f.Name, f.Own.Delta, m.Unit)
			}
		}
	}
}
