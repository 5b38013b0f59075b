package job

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// judged judges cases that are written as base's status and head's. "-" is a side that lacks the case.
func judged(t *testing.T, pairing, cases string) *compare.Analysis {
	t.Helper()
	reports := [2]*report.Report{report.New(report.Context{Pairing: pairing}), report.New(report.Context{Pairing: pairing})}
	for i, pair := range strings.Fields(cases) {
		for side, status := range strings.Split(pair, "/") {
			c := report.Case{Identity: report.Identity{Name: strconv.Itoa(i)}, Status: report.Status(status)}
			if c.Status == report.Measured {
				m := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower}
				m.Samples.Add(report.Sample{Value: 1})
				c.Metrics = []report.Metric{m}
			}
			if status != "-" {
				reports[side].Cases = append(reports[side].Cases, c)
			}
		}
	}
	comparison, err := compare.Compare(reports[0], reports[1], compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(comparison)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestOneRuleForNothingCompared(t *testing.T) {
	for cases, want := range map[string]int{
		"unaffected/unaffected":                       0,
		"unaffected/unaffected skipped/skipped":       0,
		"unaffected/unaffected -/measured":            0,
		"unaffected/unaffected measured/- -/measured": 0,
		"failed/measured":                             0,
		"measured/skipped":                            1,
		"measured/failed":                             1,
		"unaffected/unaffected failed/failed":         2,
		"measured/- -/measured":                       2,
		"unmeasured/unmeasured":                       2,
	} {
		for _, pairing := range []string{"together", ""} {
			a, status := judged(t, pairing, cases), 0
			if err := refuseEmptyPass(a, ""); errors.Is(err, ErrNothingMeasured) && !a.Gate.Passed {
				status = 2
			} else if !a.Gate.Passed {
				status = 1
			}
			if status != want {
				t.Errorf("%s, with the design %s: status %d, want %d", cases, a.Design, status, want)
			}
		}
	}
}
