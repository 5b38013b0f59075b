package history_test

import (
	"fmt"
	"log"

	"github.com/tare-bench/tare/history"
)

// A history comes from tare.LoadHistory or tare.LoadTable, or is built from values at hand.
func ExampleFind() {
	h := &history.History{}
	decode := history.Series{Name: "Decode"}
	for i := range 40 {
		value := 1000 + float64(i%3)
		if i >= 25 {
			value *= 1.1
		}
		h.Commits = append(h.Commits, history.Commit{ID: fmt.Sprint("build-", i)})
		decode.At = append(decode.At, int32(i))
		decode.Values = append(decode.Values, value)
	}
	h.Series = append(h.Series, decode)

	changes, err := history.Find(h, history.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range changes.Series[0].Changes {
		fmt.Printf("%s by %.0f%% at %s\n", step.Verdict, 100**step.Change, step.To)
	}
	// Output: worse by 10% at build-25
}
