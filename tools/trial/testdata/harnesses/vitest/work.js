// Twelve CPU-bound workloads. The trial writes the percentages, and puts dead code in place of MOVE.
export const more = [PLANTED];

let seed = 1;
const numbers = Array.from({ length: 1000 }, () => (seed = (seed * 48271) % 2147483647) >> 7);
const text = numbers.map((n) => n % 500).join(" ");

// MOVE

function checksum() {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 16777619);
  return sum;
}

function newton() {
  let sum = 0;
  for (const n of numbers) {
    let x = n + 1;
    for (let i = 0; i < 8; i++) x = (x + n / x) / 2;
    sum += x;
  }
  return sum;
}

function levenshtein() {
  const row = Array.from({ length: 81 }, (_, i) => i);
  for (let i = 1; i <= 80; i++) {
    let diagonal = row[0]++;
    for (let j = 1; j <= 80; j++) {
      const best = Math.min(row[j] + 1, row[j - 1] + 1, diagonal + (text[i] === text[j + 200] ? 0 : 1));
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[80];
}

const sort = () => numbers.slice(0, 400).sort((a, b) => a - b);

// MOVE

function wordCount() {
  const counts = new Map();
  for (const word of text.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts.size;
}

const fibonacci = (n = 19) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

function sieve() {
  const composite = new Uint8Array(10000);
  let primes = 0;
  for (let i = 2; i < composite.length; i++) {
    if (composite[i]) continue;
    primes++;
    for (let j = 2 * i; j < composite.length; j += i) composite[j] = 1;
  }
  return primes;
}

const roundTrip = () => JSON.parse(JSON.stringify(numbers));

// MOVE

const objects = () => numbers.map((n, i) => ({ n, i })).filter((o) => o.n % 3).length;

const format = () => numbers.map((n) => n.toString(36)).join(",");

const search = () => text.match(/\b\d*[05]\b/g);

function divisors() {
  const greatest = (a, b) => (b ? greatest(b, a % b) : a);
  let sum = 0;
  for (let i = 1; i < 500; i++) sum += greatest(numbers[i - 1], numbers[i]);
  return sum;
}

export const workloads = [checksum, newton, levenshtein, sort, wordCount, fibonacci, sieve, roundTrip, objects, format, search, divisors];
