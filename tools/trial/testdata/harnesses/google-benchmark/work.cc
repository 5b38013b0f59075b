// Twelve CPU-bound workloads. The trial writes the percentages, and puts dead code in place of MOVE.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

extern const int planted[12] = {PLANTED};

static std::vector<uint32_t> numbers = [] {
  std::vector<uint32_t> all(2000);
  uint32_t x = 1;
  for (auto& n : all) n = (x = x * 1664525 + 1013904223) >> 8;
  return all;
}();

static std::string text = [] {
  std::string all;
  for (auto n : numbers) all += std::to_string(n % 500) + " ";
  return all;
}();

// MOVE

uint64_t Checksum() {
  uint64_t sum = 0;
  for (char c : text) sum = (sum ^ c) * 1099511628211u;
  return sum;
}

uint64_t Newton() {
  double sum = 0;
  for (auto n : numbers) {
    double x = n + 1;
    for (int i = 0; i < 8; i++) x = (x + n / x) / 2;
    sum += x;
  }
  return sum;
}

uint64_t Levenshtein() {
  const int size = 120;
  std::vector<int> row(size + 1);
  std::iota(row.begin(), row.end(), 0);
  for (int i = 1; i <= size; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= size; j++) {
      int best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (text[i] != text[j + 200])});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[size];
}

uint64_t Sort() {
  auto copy = numbers;
  std::sort(copy.begin(), copy.end());
  return copy[7];
}

// MOVE

uint64_t WordCount() {
  std::unordered_map<std::string, int> counts;
  std::istringstream words(text);
  for (std::string word; words >> word;) counts[word]++;
  return counts.size();
}

static uint64_t fibonacci(uint32_t n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

uint64_t Fibonacci() { return fibonacci(20 + (numbers[0] >> 31)); }

uint64_t Sieve() {
  std::vector<bool> composite(10 * numbers.size());
  uint64_t primes = 0;
  for (size_t i = 2; i < composite.size(); i++) {
    if (composite[i]) continue;
    primes++;
    for (size_t j = 2 * i; j < composite.size(); j += i) composite[j] = true;
  }
  return primes;
}

uint64_t Matrix() {
  const int size = 40;
  uint64_t sum = 0;
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++) {
      uint32_t cell = 0;
      for (int k = 0; k < size; k++) cell += numbers[i * size + k] * numbers[k * size + j];
      sum ^= cell;
    }
  return sum;
}

// MOVE

uint64_t Tree() {
  std::map<uint32_t, int> tree;
  for (int i = 0; i < 500; i++) tree[numbers[i]] = i;
  return tree.begin()->second;
}

uint64_t Format() {
  std::string all;
  for (auto n : numbers) all += std::to_string(n);
  return all.size();
}

uint64_t Parse() {
  uint64_t sum = 0;
  char* at = text.data();
  for (size_t i = 0; i < numbers.size(); i++) sum += std::strtol(at, &at, 10);
  return sum;
}

uint64_t Divisors() {
  uint64_t sum = 0;
  for (int i = 1; i < 500; i++) sum += std::gcd(numbers[i - 1], numbers[i]);
  return sum;
}
