#include <benchmark/benchmark.h>

#include <cstdint>

extern const int planted[12];

// 5% more work is 105 calls for each 100 iterations.
static void run(benchmark::State& state, int index, uint64_t (*work)()) {
  int due = 0;
  for (auto _ : state)
    for (due += 100 + planted[index]; due >= 100; due -= 100) benchmark::DoNotOptimize(work());
}

#define WORKLOAD(index, name) \
  uint64_t name();            \
  static auto registered##name = benchmark::RegisterBenchmark(#index "_" #name, run, index, name);

WORKLOAD(0, Checksum)
WORKLOAD(1, Newton)
WORKLOAD(2, Levenshtein)
WORKLOAD(3, Sort)
WORKLOAD(4, WordCount)
WORKLOAD(5, Fibonacci)
WORKLOAD(6, Sieve)
WORKLOAD(7, Matrix)
WORKLOAD(8, Tree)
WORKLOAD(9, Format)
WORKLOAD(10, Parse)
WORKLOAD(11, Divisors)
