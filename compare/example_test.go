package compare_test

import (
	"fmt"
	"log"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// Compare states what changed, and a Policy gives the verdicts. The reports could also come from format.Read.
func Example() {
	decode := func(times ...float64) *report.Report {
		metric := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower, Samples: report.Samples{Value: times}}
		return report.New(report.Context{Suite: "codec"}, report.Case{
			Identity: report.Identity{Name: "Decode"}, Status: report.Measured, Metrics: []report.Metric{metric},
		})
	}
	base := decode(100, 101, 99, 100, 102, 98, 100, 101, 99, 100)
	head := decode(200, 202, 198, 200, 204, 196, 200, 202, 198, 200)
	comparison, err := compare.Compare(base, head, compare.Options{})
	if err != nil {
		log.Fatal(err)
	}
	analysis, err := compare.Policy{}.Apply(comparison)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(analysis.Cases[0].Name, analysis.Cases[0].Verdict)
	// Output: Decode worse
}
