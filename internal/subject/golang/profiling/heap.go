package profiling

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/report"
)

const (
	// heapRounds is enough to tell a steady count from one that flickers.
	heapRounds = 5
	// heapLength is a call's, without the recording. Counts need no long calls.
	heapLength = 20 * time.Millisecond
	// Recording an allocation takes microseconds, so a call has about mostRecords.
	// An operation with over mostExact allocations is sampled.
	mostRecords, mostExact = 30_000, 150_000
	// tinyBlock is the size of the runtime's blocks for tiny objects. So many operations fill whole ones.
	tinyBlock = 16
)

// A counter counts one side's allocations.
type counter struct {
	*Case
	side int
	// n is the operations that a round counts, and rate the bytes from one record to the next.
	n, rate int
	// oneP keeps the benchmark on one thread. A move to another would miss a
	// sync.Pool, and record a stray allocation after a stop of the timer.
	oneP bool
	// unsized says that it does as many operations whatever it is asked for.
	unsized bool

	// result, before and after are the last call's.
	result        gobench.Result
	before, after *profile.Profile
}

// recordHeap counts allocations apart from the CPU profiles, which it would slow. known has a result of each side.
func (c *Case) recordHeap(ctx context.Context, known [2]gobench.Result, method report.MethodName) ([][2]Profile, error) {
	rounds := make([][2]Profile, heapRounds)
	if known[engine.Base].Allocs == 0 && known[engine.Head].Allocs == 0 {
		return rounds, nil
	}
	n, rate := c.sizeHeapCalls(known)
	for side, r := range known {
		stopsTimer := r.Stretches > r.N
		k := counter{Case: c, side: side, n: n, rate: rate, oneP: method != report.AllCPUs || stopsTimer}
		err := k.count(ctx, rounds)
		if f, ok := errors.AsType[*engine.Failure](err); ok {
			err = Failure(side, c.Sides[side].Source, f.Message)
		}
		if err != nil {
			return nil, err
		}
	}
	return rounds, nil
}

func (c *Case) sizeHeapCalls(known [2]gobench.Result) (n, rate int) {
	most := math.Inf(1)
	rate = 1
	for _, r := range known {
		ops := float64(r.N)
		most = min(most, ops, mostRecords*ops/r.Allocs)
		if c.Limits.Iterations == 0 {
			most = min(most, ops*float64(heapLength)/float64(r.Wall))
		}
		if r.Allocs/ops > mostExact {
			rate = max(rate, int(r.Bytes/ops/mostRecords))
		}
	}
	n = max(1, int(most))
	if n > tinyBlock {
		n -= n % tinyBlock
	}
	return n, rate
}

// count takes a call of one operation from a call of n more. That leaves out what
// a call allocates only once, even with the timer on.
func (k *counter) count(ctx context.Context, rounds [][2]Profile) error {
	visit := engine.Visit{Lane: aloneLane, Cases: []*engine.Case{k.Case.Case}, Sides: []int{k.side}}
	visit.Linked = func(time.Duration) {}
	session, err := k.suite.OpenWith(ctx, visit, k.call)
	if err != nil {
		return err
	}
	defer session.Close()
	if _, err := session.Next(ctx, visit.Cases); err != nil {
		return err
	}
	// sample adds a multiple of a call's allocations to sum.
	sample := func(n int, factor float64, sum allocations) error {
		_, err := session.Sample(ctx, engine.Request{Method: report.InTurn, Iterations: [2]int{n, n}})
		if err == nil {
			sum.add(k.after, k.rate, factor)
			sum.add(k.before, k.rate, -factor)
		}
		return err
	}
	// The first call may do work that is done only once.
	if err := sample(1, 0, allocations{}); err != nil {
		return err
	}
	for i := range rounds {
		var short gobench.Result
		sum := allocations{}
		if !k.unsized {
			if err := sample(1, -1, sum); err != nil {
				return err
			}
			short = k.result
		}
		if err := sample(k.n+1, 1, sum); err != nil {
			return err
		}
		rounds[i][k.side] = k.profile(sum, k.result.Operations-short.Operations, k.result.Allocs-short.Allocs)
	}
	return nil
}

// call is the counter's gosuite.Caller.
func (k *counter) call(_ int, p gobench.Process, call gobench.Call) (_ gobench.Result, err error) {
	call.Profile = fileOf(p, k.suite.Shared.Dir)
	call.HeapRate = k.rate
	call.Pinned = k.oneP
	if k.result, err = p.Call(call); err != nil {
		return k.result, err
	}
	k.unsized = p.Declared(k.Sides[k.side].Source).Unsized
	if k.before, err = take(call.Profile + ".before"); err == nil {
		k.after, err = take(call.Profile)
	}
	return k.result, err
}

// profile takes the allocations of so many operations, and their number by the runtime's own count.
func (k *counter) profile(sum allocations, operations int, objects float64) Profile {
	p := Profile{Ops: float64(max(1, operations))}
	const residue = 1e-6 // of subtracting sampled counts
	unrecorded := objects
	for _, key := range slices.Sorted(maps.Keys(sum)) {
		if sample := sum[key]; sample.Objects > residue && sample.Bytes > 0 {
			p.Samples = append(p.Samples, sample)
			unrecorded -= sample.Objects
		}
	}
	// Fewer than one in ten operations may be the runtime's own.
	if k.rate == 1 && unrecorded >= p.Ops/10 {
		p.Samples = append(p.Samples, Sample{Stack: []Frame{{Name: Tiny}}, Objects: unrecorded})
	}
	return p
}
