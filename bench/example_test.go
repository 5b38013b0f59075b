package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tare-bench/tare/bench"
)

// try measures one body with testing.Benchmark, and returns whether it passed.
// A test file would call bench.Run from a Test and a Benchmark function instead.
func try(body func(*bench.B), options ...bench.Option) (passed bool) {
	testing.Benchmark(func(b *testing.B) {
		bench.Run(b, func(s *bench.Suite) { s.Bench("example", body, options...) }, bench.MaxTime(time.Millisecond))
		passed = !b.Failed()
	})
	return passed
}

func Example() {
	fields := func(s *bench.Suite) {
		for _, words := range []int{2, 200} {
			s.Bench("split", func(b *bench.B) {
				text := strings.Repeat("word ", words)
				b.Throughput(float64(len(text)), "B")
				b.Time(func() {
					if got := len(strings.Fields(text)); got != words {
						b.Fatalf("%d words", got)
					}
				})
				fmt.Println("measured", words, "words")
			}, bench.Param("words", words), bench.MaxTime(time.Millisecond))
		}
	}
	// In a test file:
	//	func TestFields(t *testing.T)      { bench.Run(t, fields) }
	//	func BenchmarkFields(b *testing.B) { bench.Run(b, fields) }
	testing.Benchmark(func(b *testing.B) { bench.Run(b, fields) })
	// Output:
	// measured 2 words
	// measured 200 words
}

func ExampleB_Calls() {
	fmt.Println(try(func(b *bench.B) {
		for range b.Calls() {
			numbers := []int{5, 2, 8, 1, 9, 3} // untimed
			b.Start()
			slices.Sort(numbers)
			b.Stop()
			if !slices.IsSorted(numbers) {
				b.Fatal(numbers)
			}
		}
	}))
	// Output: true
}

func ExampleB_Memory() {
	fmt.Println(try(func(b *bench.B) {
		for heap := range b.Memory() {
			rows := strings.Fields("a b c")
			heap.Before(rows) // keeps them alive, or they would be subtracted
			cache := map[string]int{}
			for i, row := range rows {
				cache[row] = i
			}
			heap.While(cache)
			heap.After() // optional; the cache is no longer in use
		}
	}))
	// Output: true
}

func ExampleMaxLeak() {
	var forgotten [][]byte
	tidy := func(b *bench.B) { b.Retained(func() any { return make([]byte, 4096) }) }
	leaky := func(b *bench.B) {
		b.Retained(func() any {
			forgotten = append(forgotten, make([]byte, 4096))
			return nil
		})
	}
	fmt.Println(try(tidy, bench.MaxLeak(1024)), try(leaky, bench.MaxLeak(1024)))
	// Output: true false
}

func ExampleB_ReportPrimary() {
	fmt.Println(try(func(b *bench.B) {
		encoded := fmt.Sprint([]int{1, 20, 300})
		b.ReportPrimary(float64(len(encoded)), "encoded-B", bench.Lower)
		b.Report(float64(strings.Count(encoded, " ")), "separators", bench.None)
	}))
	// Output: true
}

func ExampleB_Windows() {
	fmt.Println(try(func(b *bench.B) {
		for window := range b.Windows() {
			var mu sync.Mutex
			total := 0
			window.Role("adders", 2, func(w *bench.Worker) {
				for w.Next() {
					mu.Lock()
					total++
					mu.Unlock()
				}
			})
			if window.Run(); total == 0 {
				b.Error("nothing was added")
			}
		}
	}))
	// Output: true
}
