package tare

import (
	"context"
	"errors"

	"github.com/tare-bench/tare/explain"
	explanation "github.com/tare-bench/tare/internal/explain"
)

// ExplainOptions are the settings of Explain. Bench may select up to three cases, and
// Budget defaults to 20 seconds for each, or up to a minute if rounds are slow.
// Tags, Counters, Policy and the settings for JARs have no effect.
type ExplainOptions struct {
	Options
	// Base, Head and Versus are as in ABOptions.
	Base, Head Side
	Versus     []string
	// Last is as in ABOptions, but the working tree is not remembered. So after an AB with Last, it
	// explains that comparison.
	Last bool
	// Profiles is a folder for files that go tool pprof reads. Without it none are written.
	Profiles string
}

// Explain profiles a Go benchmark on two sides, which are chosen as in AB.
func Explain(ctx context.Context, opts ExplainOptions) (*explain.Explanation, error) {
	if opts.Base.Jar != "" || opts.Head.Jar != "" {
		return nil, errors.New("only Go benchmarks can be explained")
	}
	ab := ABOptions{Options: opts.Options, Base: opts.Base, Head: opts.Head, Versus: opts.Versus, Last: opts.Last}
	return explanation.Explain(ctx, ab.settings(), ab.goOptions(), opts.Profiles)
}
