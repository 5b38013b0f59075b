package format_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/tare-bench/tare/format"
)

func ExampleRead() {
	output := "pkg: example.org/codec\nBenchmarkDecode-8 1000 812 ns/op\nBenchmarkDecode-8 1000 820 ns/op\n"
	results, err := format.Read(format.ReadOptions{Stdin: strings.NewReader(output)}, "-")
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range results.Cases {
		fmt.Println(c.ID(), c.Metrics[0].Samples.Value, c.Metrics[0].Unit)
	}
	// Output: example.org/codec Decode cpu=8 [812 820] ns/op
}

func ExampleRead_unknownFormat() {
	_, err := format.Read(format.ReadOptions{Stdin: strings.NewReader("only a log\n")}, "-")
	fmt.Println(errors.Is(err, format.ErrUnknown))
	// Output: true
}

func ExampleWrite() {
	results, err := format.Read(format.ReadOptions{Stdin: strings.NewReader("name,value\nparse,12.5 ms\n")}, "-")
	if err != nil {
		log.Fatal(err)
	}
	if _, err := format.Write(os.Stdout, results, format.WriteOptions{Format: "bmf"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {
	//  "parse": {
	//   "latency": {
	//    "value": 12500000
	//   }
	//  }
	// }
}
