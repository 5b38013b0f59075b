package tare_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
)

func ExampleAB() {
	analysis, err := tare.AB(context.Background(), tare.ABOptions{Base: tare.Side{Revision: "v1.4.0"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range analysis.Cases {
		if c.Verdict == compare.Worse {
			fmt.Println(c.Group, c.Name, "got worse")
		}
	}
	if !analysis.Gate.Passed {
		os.Exit(1)
	}
}

func ExampleAB_command() {
	opts := tare.ABOptions{Commands: []tare.Command{{Line: "./app input.txt"}}}
	opts.Prepare = "make"
	analysis, err := tare.AB(context.Background(), opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(analysis.Cases[0].Verdict)
}

func ExampleMerge() {
	// Each shard was measured with ABOptions.Shard and Shards, and saved as JSON in this folder.
	analysis, err := tare.Merge(tare.MergeOptions{Files: []string{"shards"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(analysis.Gate.Passed)
}

func ExampleRun() {
	result, err := tare.Run(context.Background(), tare.RunOptions{Baseline: "main.json"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Saved, result.Analysis.Gate.Passed)
}

func ExampleCompare() {
	dir, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	write := func(name, line string) string {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(strings.Repeat(line, 10)), 0o666); err != nil {
			log.Fatal(err)
		}
		return path
	}

	result, err := tare.Compare(tare.CompareOptions{
		Base: write("old.txt", "BenchmarkFill-2 1000 12000 ns/op 1 allocs/op\n"),
		Head: write("new.txt", "BenchmarkFill-2 1000 12000 ns/op 3 allocs/op\n"),
	})
	if err != nil {
		log.Fatal(err)
	}
	c := result.Analysis.Cases[0]
	fmt.Println(c.Name, c.Verdict)
	// Output: Fill worse
}
