package profiling

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/subject/golang/gobench"
)

const (
	heapRounds = 5
	// Recording an allocation takes microseconds, so a call has about this many at most.
	mostRecords = 30_000
)

// recordHeap counts allocations apart from the CPU rounds, which it would slow.
func (r *recorder) recordHeap(ctx context.Context) error {
	n, rate, allocates := math.MaxInt, 1, false
	for _, s := range r.shapes {
		allocs, bytes := s.last.Allocs/float64(s.last.N), s.last.Bytes/float64(s.last.N)
		n, allocates = min(n, r.ops(s, rampLength), int(min(mostOps, mostRecords/allocs))), allocates || allocs > 0
		if allocs > 5*mostRecords {
			rate = max(rate, int(bytes/mostRecords))
		}
	}
	if r.Heap = make([][2]Profile, heapRounds); !allocates {
		return nil
	}
	// A multiple of 16 holds whole blocks of the allocator for tiny objects.
	if n = max(1, n); n > 16 {
		n -= n % 16
	}
	for side := range r.shapes {
		if err := r.countAllocations(ctx, side, n, rate); err != nil {
			return failed(side, err)
		}
	}
	return nil
}

// countAllocations takes a call of one operation from a call of n more. That
// leaves out what a call allocates only once, even with the timer on.
func (r *recorder) countAllocations(ctx context.Context, side, n, rate int) error {
	s, procs := r.shapes[side], r.Procs
	if s.stopsTimer || s.solitary() {
		// A move to another thread would miss a sync.Pool, and record a stray allocation after a stop.
		procs = 1
	}
	p, err := r.open(ctx, side, 0, procs)
	if err != nil {
		return err
	}
	defer p.close()
	var before map[string]Sample
	// take returns what one call adds to the process's records.
	take := func(n int, weight float64, sum map[string]Sample) (gobench.Result, error) {
		result, err := p.call(gobench.Call{N: n, Mark: s.mark(), Profile: r.file(side), HeapRate: rate})
		if err != nil {
			return result.Result, err
		}
		after, err := readHeap(r.file(side), rate)
		for key, sample := range after {
			sample.Bytes = sum[key].Bytes + weight*(sample.Bytes-before[key].Bytes)
			sample.Objects = sum[key].Objects + weight*(sample.Objects-before[key].Objects)
			sum[key] = sample
		}
		before = after
		return result.Result, err
	}
	if _, err := take(1, 0, map[string]Sample{}); err != nil {
		return err
	}
	for i := range r.Heap {
		sum, short := map[string]Sample{}, gobench.Result{}
		if !s.unsized {
			if short, err = take(1, -1, sum); err != nil {
				return err
			}
		}
		long, err := take(n+1, 1, sum)
		if err != nil {
			return err
		}
		profile, missed := Profile{Ops: max(1, long.Custom[opsUnit]-short.Custom[opsUnit])}, long.Allocs-short.Allocs
		for _, key := range slices.Sorted(maps.Keys(sum)) {
			if sample := sum[key]; sample.Objects > 0 && sample.Bytes > 0 {
				profile.Samples, missed = append(profile.Samples, sample), missed-sample.Objects
			}
		}
		if rate == 1 && missed >= profile.Ops/10 {
			profile.Samples = append(profile.Samples, Sample{Stack: []Frame{{Name: Tiny}}, Objects: missed})
		}
		r.Heap[i][side] = profile
	}
	return nil
}
