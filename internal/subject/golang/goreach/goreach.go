// Package goreach finds the code that Go benchmarks reach: from a call graph, or by running them.
package goreach

import "github.com/tare-bench/tare/internal/subject/golang/gotool"

// A Target is a package whose benchmarks are wanted.
type Target struct {
	Go  gotool.Go
	Dir string
	// Benchmarks are the names of their functions.
	Benchmarks []string
	// Include says whether a package's code is listed.
	Include func(importPath string) bool
}
