#include <benchmark/benchmark.h>

#include "words.h"

static void BM_CountWords(benchmark::State& state) {
  std::string text;
  for (int i = 0; i < state.range(0); i++) text += "word" + std::to_string(i * i % 997) + " ";
  for (auto _ : state) benchmark::DoNotOptimize(CountWords(text));
}
BENCHMARK(BM_CountWords)->Arg(100)->Arg(10000);
