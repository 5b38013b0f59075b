package jmh_test

import (
	"fmt"
	"log"

	"github.com/tare-bench/tare/jmh"
)

// List the runs of a JAR as JMH would do them with two forks and shorter iterations.
func ExampleFind() {
	benchmarks, err := jmh.Find("target/benchmarks.jar")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range benchmarks {
		b, err := b.With([]string{"-f", "2", "-r", "500ms"})
		if err != nil {
			log.Fatal(err)
		}
		each, predictable := b.Duration()
		for _, combination := range b.Combinations() {
			fmt.Println(b.Args(combination), each, predictable)
		}
	}
}

func ExampleFindInSource() {
	benchmarks, err := jmh.FindInSource("1.37", "testdata/example")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range benchmarks {
		each, _ := b.Duration()
		for _, combination := range b.Combinations() {
			fmt.Println(b.Args(combination), each)
		}
	}
	// Output:
	// [^shop\.CartBench\.total$ -p size=10] 1m40s
	// [^shop\.CartBench\.total$ -p size=100] 1m40s
}
