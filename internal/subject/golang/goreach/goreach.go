// Package goreach finds the code that Go benchmarks reach: from a call graph, or by running them.
// It serves tare cover, through package golang. Selection does not rest on it, but on package gochange.
package goreach

import (
	"context"
	"time"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/plan"
)

// A Target is a package whose benchmarks are wanted.
type Target struct {
	Go  gotool.Go
	Dir string
	// Benchmarks are the names of their functions.
	Benchmarks []string
	// Include says whether a package's code is listed.
	Include func(importPath string) bool

	// Args, Timeout and WorkDir are for running the test binary.
	Args    []string
	Timeout time.Duration
	WorkDir string
}

// Cover returns the coverage of each of a target's benchmarks.
func Cover(ctx context.Context, t Target, opts reach.Options) ([]reach.Found, error) {
	if opts.Source == plan.Dynamic {
		return dynamic(ctx, t, opts)
	}
	return static(ctx, t, opts.Source, opts.Each)
}
