package tare_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/history"
)

// A benchmark gets slower in its 21st build. That fails the gate until the step is acknowledged.
func ExampleLoadHistory() {
	ctx := context.Background()
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "history")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()

	results := filepath.Join(dir, "results.txt")
	for build := 1; build <= 35; build++ {
		nanoseconds := 1000 + build%3
		if build > 20 {
			nanoseconds += 200
		}
		check(os.WriteFile(results, fmt.Appendf(nil, "BenchmarkDecode 100 %d ns/op\n", nanoseconds), 0o666))
		commit := fmt.Sprint("build-", build)
		_, err := tare.AddHistory(ctx, tare.AddHistoryOptions{Dir: dir, Files: []string{results}, Commit: commit})
		check(err)
	}
	gate := func(store string) (passed bool, reasons []string) {
		h, err := tare.LoadHistory(ctx, tare.HistoryOptions{Dir: dir, Store: store})
		check(err)
		changes, err := history.Find(h, history.Options{FailOn: []string{"worse"}})
		check(err)
		return changes.Gate.Passed, changes.Gate.Reasons
	}
	fmt.Println(gate(""))

	_, err = tare.Acknowledge(ctx, tare.AcknowledgeOptions{Dir: dir, Commit: "build-21", Reason: "checks bounds now"})
	check(err)
	_, err = tare.CopyHistory(ctx, tare.CopyHistoryOptions{Dir: dir, To: "backup/"})
	check(err)
	fmt.Println(gate("backup/"))
	// Output:
	// false [Decode got worse at build-21]
	// true []
}

func ExampleLoadTable() {
	h, notes, err := tare.LoadTable("history/testdata/timings.csv", "Decode")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(h.Series[0].Name, h.Series[0].Values, notes)
	// Output: Decode (ms) [10.2 10.4] []
}
