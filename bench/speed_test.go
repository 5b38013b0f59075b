package bench_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/tare-bench/tare/bench"
)

// These give the figures in docs/evidence/languages.md. Each has the same work in b.Loop and in Time.

func library(b *testing.B, f func()) {
	bench.Run(b, func(s *bench.Suite) { s.Bench("library", func(b *bench.B) { b.Time(f) }) })
}

func BenchmarkEmpty(b *testing.B) {
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
		}
	})
	library(b, func() {})
}

func BenchmarkAdd(b *testing.B) {
	sum := 0
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			sum++
		}
	})
	library(b, func() { sum++ })
}

func BenchmarkHash(b *testing.B) {
	data := make([]byte, 256)
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			sha256.Sum256(data)
		}
	})
	library(b, func() { bench.Keep(sha256.Sum256(data)) })
}

func BenchmarkFormat(b *testing.B) {
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			_ = fmt.Sprintf("%s: %d g", "flour", 500)
		}
	})
	library(b, func() { bench.Keep(fmt.Sprintf("%s: %d g", "flour", 500)) })
}

func BenchmarkSort(b *testing.B) {
	numbers := make([]int, 1000)
	for i := range numbers {
		numbers[i] = i * 7919 % 1009
	}
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			slices.Sort(slices.Clone(numbers))
		}
	})
	library(b, func() { slices.Sort(slices.Clone(numbers)) })
}
