package builds_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tare-bench/tare/builds"
)

func ExampleDerive() {
	derive := func(id, junit string) *builds.Cube {
		cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: id, Stdin: strings.NewReader(junit)}, "-")
		if err != nil {
			log.Fatal(err)
		}
		return cube
	}
	before := derive("41", `<testsuite name="codec"><testcase name="decode"/></testsuite>`)
	after := derive("42", `<testsuite name="codec"><testcase name="decode"><failure/></testcase></testsuite>`)
	comparison, err := builds.Compare(before, after)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(comparison.Measures.PassToFail, "test began to fail")
	// Output: 1 test began to fail
}
