package tare

import (
	"context"
	"errors"
	"slices"

	"github.com/tare-bench/tare/bisect"
	bisection "github.com/tare-bench/tare/internal/bisect"
)

// DefaultBisectBudget is the default of BisectOptions.Budget.
const DefaultBisectBudget = bisection.DefaultBudget

// BisectOptions are the settings of Bisect. Budget is for the whole search, builds included.
type BisectOptions struct {
	Options
	// Good and Bad are revisions. Bad defaults to HEAD.
	Good, Bad string
	// Metric is the name or unit of the metric to follow. By default it is one that got worse.
	Metric string
	// All, Lanes and Commands are as in ABOptions.
	All      bool
	Lanes    int
	Commands []Command
	// Jar is the path, from the repository's root, of the JMH JAR that Prepare builds at each commit.
	Jar string
}

// Bisect finds the commit at which a benchmark got worse, in private copies of
// the repository. Once the search has begun, it returns what is known even with
// an error, such as ctx's. A spent budget is no error.
func Bisect(ctx context.Context, opts BisectOptions) (*bisect.Result, error) {
	if slices.ContainsFunc(opts.Commands, func(c Command) bool { return c.BaseLine != "" }) {
		return nil, errors.New("a bisection runs the same command at every commit, so it takes no BaseLine")
	}
	if opts.Policy.Precision != 0 {
		return nil, errors.New("a bisection stops as soon as it knows which way to go, so it takes no precision")
	}
	ab := ABOptions{
		Options: opts.Options, All: opts.All, Lanes: opts.Lanes, Commands: opts.Commands, Head: Side{Jar: opts.Jar},
	}
	subject, err := ab.subject()
	if err != nil {
		return nil, err
	}
	search := bisection.Options{Good: opts.Good, Bad: opts.Bad, Metric: opts.Metric}
	return bisection.Bisect(ctx, ab.settings(), subject, search)
}
