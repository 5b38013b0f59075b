package plan_test

import (
	"fmt"
	"log"

	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Encode covers more than Hash, but adds nothing once RoundTrip has run.
func ExampleOrder() {
	covers := func(name string, units ...int32) plan.Benchmark {
		return plan.Benchmark{Identity: report.Identity{Group: "codec", Name: name}, Reach: plan.Reach{Units: units}}
	}
	coverage := &plan.Coverage{
		Kind: plan.CoverageKind, SchemaVersion: plan.SchemaVersion,
		Units:      []plan.Unit{{Name: "encode"}, {Name: "write"}, {Name: "decode"}, {Name: "hash"}},
		Benchmarks: []plan.Benchmark{covers("Encode", 0, 1), covers("RoundTrip", 0, 1, 2), covers("Hash", 3)},
	}
	p, err := plan.Order(coverage, plan.Options{Strategy: plan.Additional})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range p.Benchmarks {
		fmt.Println(e.Rank, e.Name)
	}
	// Output:
	// 1 RoundTrip
	// 2 Hash
	// 3 Encode
}
