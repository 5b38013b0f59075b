// Package wall holds the trial's workloads that same-CPU pairing gets wrong.
// Each comes as it was and, if changed is set, after its change.
package wall

import (
	"hash/fnv"
	"math/rand"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// B is the part of testing.B that the workloads need.
type B interface {
	StartTimer()
	StopTimer()
	TempDir() string
	Cleanup(func())
}

var data = make([]byte, 1<<20)

var sink atomic.Uint64

func hash(n int) {
	h := fnv.New64a()
	_, _ = h.Write(data[:n])
	sink.Add(h.Sum64())
}

func twice(f func(i int)) {
	var wg sync.WaitGroup
	wg.Go(func() { f(0) })
	f(1)
	wg.Wait()
}

func TwoGoroutines(B) func() {
	if changed {
		return func() { twice(func(int) { hash(1 << 20) }) }
	}
	return func() { hash(1 << 20); hash(1 << 20) }
}

func FalseSharing(B) func() {
	counters, gap := new([64]atomic.Uint64), 32
	if changed {
		gap = 1
	}
	return func() {
		twice(func(i int) {
			for range 100_000 {
				counters[i*gap].Add(1)
			}
		})
	}
}

func Sleep(B) func() {
	return func() {
		if hash(1 << 20); changed {
			time.Sleep(time.Millisecond)
		}
	}
}

func Fsync(b B) func() {
	f, err := os.CreateTemp(b.TempDir(), "")
	if err != nil {
		panic(err)
	}
	b.Cleanup(func() { _ = f.Close() })
	return func() {
		hash(1 << 19)
		if _, _ = f.WriteAt(data[:4096], 0); changed {
			_ = f.Sync()
		}
	}
}

func PingPong(b B) func() {
	ping, pong := make(chan int), make(chan int)
	go func() {
		for v := range ping {
			pong <- v
		}
	}()
	b.Cleanup(func() { close(ping) })
	return func() {
		ping <- 1
		if <-pong; changed {
			ping <- 2
			<-pong
		}
	}
}

// Both versions hold 16 MB, so the size of the heap does not give the change away.
var ring = sync.OnceValue(func() []int32 {
	next, size := make([]int32, 4<<20), 1<<20
	if changed {
		size = len(next)
	}
	const line = 16
	order := rand.New(rand.NewSource(1)).Perm(size / line)
	for i, at := range order {
		next[at*line] = int32(order[(i+1)%len(order)] * line)
	}
	return next
})

func WorkingSet(B) func() {
	next, at := ring(), int32(0)
	return func() {
		for range 1000 {
			at = next[at]
		}
	}
}

func StopTimer(b B) func() {
	return func() {
		b.StopTimer()
		hash(100)
		b.StartTimer()
		if hash(4000); changed {
			hash(4000)
		}
	}
}

type node struct {
	next    *node
	payload [7]int
}

var garbage *node

func heapOf(megabytes int) (list []*node) {
	list = make([]*node, megabytes<<20/72)
	for i := range list {
		list[i] = new(node)
	}
	return list
}

func allocate(n int) {
	for range n {
		garbage = new(node)
	}
}

var live []*node

func MoreAllocations(B) func() {
	if live == nil || len(live) < 1<<19 {
		live = heapOf(64)
	}
	return func() {
		if hash(400); changed {
			allocate(12)
		}
		allocate(4)
	}
}

func LargerHeap(B) func() {
	size := 2
	if changed {
		size = 64
	}
	if len(live) != size<<20/72 {
		live = heapOf(size)
	}
	return func() { hash(400); allocate(8) }
}
