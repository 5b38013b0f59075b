package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

// A Strategy is a way to order benchmarks. Most go by a benchmark's value: the sum, over the units
// that it covers, of each one's weight times its probability.
//
//   - Total sorts by value.
//   - Additional always takes the benchmark that adds the most value, and starts afresh once none adds any.
//   - History sorts by Options.PastChange alone.
//   - MultiObjective wants value and past changes early, and overlap with other benchmarks late. It finds the
//     best order for each of 45 weightings of the three, and picks the one nearest to the best of each.
//   - Default keeps the order of declaration, and Random shuffles by Options.Seed.
type Strategy string

// The strategies.
const (
	Default        Strategy = "default"
	Random         Strategy = "random"
	Total          Strategy = "total"
	Additional     Strategy = "additional"
	MultiObjective Strategy = "multi"
	History        Strategy = "history"
)

// usualSeconds is about what tare ab spends on one case.
const usualSeconds = 4

// Options are the settings of Order. The maps are keyed by an identity's ID. A
// benchmark that one lacks gets what its sub-benchmarks have.
type Options struct {
	// Strategy defaults to Total.
	Strategy Strategy
	Seed     uint64
	// Subs makes each sub-benchmark an entry. Reverse lists each benchmark's backwards, which decides ties.
	Subs, Reverse bool
	// Weight defaults to 1 for every unit.
	Weight func(Unit) float64
	// PastChange is how much a benchmark has changed on average, in any one unit.
	PastChange map[string]float64
	// Change, if set, puts the affected benchmarks first, and keeps the others out of the budget.
	// All lets those run too, after the affected ones.
	Change *Change
	All    bool
	// Budget, if above 0, leaves out what does not fit. Seconds has the recorded durations.
	Budget  time.Duration
	Seconds map[string]float64
}

// A Change says what differs between two versions.
type Change struct {
	// Reasons is keyed by a top-level benchmark's ID, and has "" for one that is
	// unaffected. One that it lacks counts as affected.
	Reasons map[string]string
	// First has the IDs of the entries that go before the other affected ones.
	First map[string]bool
	// Only, if set, has the only functions and lines whose coverage counts.
	Only map[Unit]bool
}

// A Plan is benchmarks in running order.
type Plan struct {
	Kind          string   `json:"kind"`
	SchemaVersion int      `json:"schema_version"`
	Strategy      Strategy `json:"strategy"`
	Seed          uint64   `json:"seed,omitempty"`
	BudgetSeconds float64  `json:"budget_seconds,omitempty"`
	// All says that the unaffected benchmarks are to run too.
	All bool `json:"all,omitempty"`
	// Notes say what is incomplete, or had no effect.
	Notes report.Notes `json:"notes,omitempty"`
	// Front holds the orders that MultiObjective chose from.
	Front []Solution `json:"front,omitempty"`
	// LeftOut did not fit the budget. Its entries keep their ranks.
	LeftOut    []Entry `json:"left_out,omitempty"`
	Benchmarks []Entry `json:"benchmarks"`
}

// An Entry is a benchmark's place in a plan.
type Entry struct {
	report.Identity
	Declaration *Declaration `json:"declaration,omitempty"`
	// Values are those of a whole benchmark's parameters.
	Values map[string][]string `json:"values,omitempty"`
	// Rank counts from 1. Neighbours with equal priorities share one.
	Rank     int     `json:"rank"`
	Priority float64 `json:"priority"`
	Affected bool    `json:"affected"`
	Reason   string  `json:"reason"`
	// Seconds is how long it will take. Estimated says that no duration was recorded.
	Seconds   float64 `json:"seconds"`
	Estimated bool    `json:"estimated,omitempty"`
	// Command runs it, if it is in a JAR.
	Command []string `json:"command,omitempty"`
}

// An item is an entry with what the strategies go by.
type item struct {
	Entry
	reach *Reach
	past  float64
	// lateness overrides every strategy.
	lateness int
}

// Order ranks the benchmarks of a coverage.
func Order(c *Coverage, opts Options) (*Plan, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	weights, err := opts.weights(c.Units)
	if err != nil {
		return nil, err
	}
	p := &Plan{Kind: Kind, SchemaVersion: SchemaVersion, Strategy: cmp.Or(opts.Strategy, Total), BudgetSeconds: opts.Budget.Seconds(), All: opts.All, Benchmarks: []Entry{}}
	items := opts.items(c)
	switch p.Strategy {
	case Default:
		countDown(items)
	case Random:
		p.Seed = opts.Seed
		rand.New(rand.NewPCG(opts.Seed, 0)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		countDown(items)
	case Total:
		sortBy(items, func(it *item) float64 { return value(it.reach, weights) })
	case History:
		sortBy(items, func(it *item) float64 { return it.past })
	case Additional:
		items = additional(items, weights)
	case MultiObjective:
		items, p.Front = multiObjective(items, weights, p.leftOut)
		countDown(items)
	default:
		return nil, fmt.Errorf("unknown strategy %q", p.Strategy)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return a.lateness - b.lateness })
	out := p.leftOut(items)
	for i, it := range items {
		if it.Rank = i + 1; i > 0 && it.Priority == items[i-1].Priority && it.lateness == items[i-1].lateness {
			it.Rank = items[i-1].Rank
		}
		if len(out) > 0 && out[0] == i {
			p.LeftOut, out = append(p.LeftOut, it.Entry), out[1:]
		} else {
			p.Benchmarks = append(p.Benchmarks, it.Entry)
		}
	}
	return p, nil
}

// Runs reports whether one of the plan's Benchmarks is to be run.
func (p *Plan) Runs(e Entry) bool { return e.Affected || p.All }

// leftOut returns the places of the items that do not fit the budget.
func (p *Plan) leftOut(items []*item) (places []int) {
	left := p.BudgetSeconds
	for i, it := range items {
		// A later, shorter benchmark may still fit. Rounding must not refuse an exact fit.
		if p.BudgetSeconds <= 0 || !p.Runs(it.Entry) {
			continue
		} else if it.Seconds > left+1e-9 {
			places = append(places, i)
		} else {
			left -= it.Seconds
		}
	}
	return places
}

func (o Options) weights(units []Unit) ([]float64, error) {
	for _, values := range []map[string]float64{o.PastChange, o.Seconds} {
		for _, id := range slices.Sorted(maps.Keys(values)) {
			if !usable(values[id]) {
				return nil, fmt.Errorf("%s has a past change or duration of %v", id, values[id])
			}
		}
	}
	weights := slices.Repeat([]float64{1}, len(units))
	for i := 0; o.Weight != nil && i < len(units); i++ {
		if weights[i] = o.Weight(units[i]); !usable(weights[i]) {
			return nil, fmt.Errorf("%s.%s has a weight of %v", units[i].Group, units[i].Name, weights[i])
		}
	}
	for i := 0; o.Change != nil && o.Change.Only != nil && i < len(units); i++ {
		if u := units[i]; !o.Change.Only[u] && !o.Change.Only[u.function()] {
			weights[i] = 0
		}
	}
	return weights, nil
}

// items lists the entries in their default order.
func (o Options) items(c *Coverage) (items []*item) {
	for i := range c.Benchmarks {
		b := &c.Benchmarks[i]
		whole := o.newItem(b, b.Identity, &b.Reach)
		var subs []*item
		var seconds, past float64
		estimated := false
		for _, s := range b.Subs {
			sub := o.newItem(b, report.Identity{Group: b.Group, Name: s.Name, Params: s.Params}, cmp.Or(s.Reach, &b.Reach))
			if _, known := o.PastChange[sub.ID()]; !known {
				sub.past = whole.past
			}
			if sub.Estimated && !whole.Estimated {
				sub.Seconds = whole.Seconds / float64(len(b.Subs))
			}
			subs, seconds, past, estimated = append(subs, sub), seconds+sub.Seconds, max(past, sub.past), estimated || sub.Estimated
		}
		if o.Subs && len(subs) > 0 {
			if o.Reverse {
				slices.Reverse(subs)
			}
			items = append(items, subs...)
			continue
		}
		if whole.past = max(whole.past, past); whole.Estimated && len(subs) > 0 {
			whole.Seconds, whole.Estimated = seconds, estimated
		}
		whole.Values = b.Values()
		items = append(items, whole)
	}
	return items
}

func (o Options) newItem(b *Benchmark, id report.Identity, reach *Reach) *item {
	it := &item{Entry: Entry{Identity: id, Declaration: b.Declaration, Affected: true, Reason: "no change was analysed"}, reach: reach, past: o.PastChange[id.ID()]}
	if o.Change != nil {
		reason, known := o.Change.Reasons[b.ID()]
		if it.Affected, it.Reason = reason != "" || !known, cmp.Or(reason, report.Unreachable); !known {
			it.Reason = "the analysis of the change does not know it"
		}
		if !it.Affected {
			it.lateness = 2
		} else if !o.Change.First[id.ID()] {
			it.lateness = 1
		}
	} else if b.Error != "" {
		it.Reason = "its coverage is unknown: " + b.Error
	}
	seconds, recorded := o.Seconds[id.ID()]
	if it.Seconds, it.Estimated = seconds, !recorded; !recorded {
		it.Seconds = usualSeconds
	}
	return it
}

func value(r *Reach, weights []float64) (sum float64) {
	for i, u := range r.Units {
		sum += weights[u] * r.probability(i)
	}
	return sum
}

func countDown(items []*item) {
	for i, it := range items {
		it.Priority = float64(len(items) - i)
	}
}

func sortBy(items []*item, priority func(*item) float64) {
	for _, it := range items {
		it.Priority = priority(it)
	}
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(b.Priority, a.Priority) })
}
