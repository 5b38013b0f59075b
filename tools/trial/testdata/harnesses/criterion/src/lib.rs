//! Twelve CPU-bound workloads. The trial writes the percentages, and puts dead code in place of MOVE.
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

pub static MORE: [u32; 12] = [PLANTED];

pub struct Input {
    numbers: Vec<u32>,
    text: String,
}

pub fn input() -> Input {
    let next = |x: &u32| Some(x.wrapping_mul(1664525).wrapping_add(1013904223));
    let numbers: Vec<u32> = std::iter::successors(Some(7), next).map(|x| x >> 8).take(2000).collect();
    let text = numbers.iter().map(|n| format!("{} ", n % 500)).collect();
    Input { numbers, text }
}

// MOVE

fn checksum(input: &Input) -> u64 {
    input.text.bytes().fold(0, |sum, c| (sum ^ c as u64).wrapping_mul(1099511628211))
}

fn newton(input: &Input) -> u64 {
    let root = |&n: &u32| (0..8).fold(n as f64 + 1.0, |x, _| (x + n as f64 / x) / 2.0);
    input.numbers.iter().map(root).sum::<f64>() as u64
}

fn levenshtein(input: &Input) -> u64 {
    let (a, b) = (&input.text.as_bytes()[..120], &input.text.as_bytes()[200..320]);
    let mut row: Vec<u64> = (0..=120).collect();
    for x in a {
        let mut diagonal = row[0];
        row[0] += 1;
        for (j, y) in b.iter().enumerate() {
            let best = (row[j + 1] + 1).min(row[j] + 1).min(diagonal + (x != y) as u64);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[120]
}

fn sort(input: &Input) -> u64 {
    let mut copy = input.numbers.clone();
    copy.sort_unstable();
    copy[7] as u64
}

// MOVE

fn word_count(input: &Input) -> u64 {
    let mut counts: HashMap<&str, u32> = HashMap::new();
    for word in input.text.split(' ') {
        *counts.entry(word).or_default() += 1;
    }
    counts.len() as u64
}

fn fibonacci(input: &Input) -> u64 {
    fn of(n: u32) -> u64 {
        if n < 2 { n as u64 } else { of(n - 1) + of(n - 2) }
    }
    of(20 + input.numbers[0])
}

fn sieve(input: &Input) -> u64 {
    let mut composite = vec![false; 10 * input.numbers.len()];
    let mut primes = 0;
    for i in 2..composite.len() {
        if !composite[i] {
            primes += 1;
            (2 * i..composite.len()).step_by(i).for_each(|j| composite[j] = true);
        }
    }
    primes
}

fn matrix(input: &Input) -> u64 {
    let at = |row: usize, column: usize| input.numbers[row * 40 + column];
    let cell = |i: usize| (0..40).fold(0u32, |sum, k| sum.wrapping_add(at(i / 40, k).wrapping_mul(at(k, i % 40))));
    (0..1600).fold(0, |sum, i| sum ^ cell(i) as u64)
}

// MOVE

fn tree(input: &Input) -> u64 {
    let mut tree = BTreeMap::new();
    for (i, n) in input.numbers[..500].iter().enumerate() {
        tree.insert(n, i);
    }
    tree.len() as u64
}

fn format(input: &Input) -> u64 {
    let mut all = String::new();
    input.numbers.iter().for_each(|n| write!(all, "{n}").unwrap());
    all.len() as u64
}

fn parse(input: &Input) -> u64 {
    input.text.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum()
}

fn divisors(input: &Input) -> u64 {
    fn greatest(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { greatest(b, a % b) }
    }
    input.numbers[..500].windows(2).map(|pair| greatest(pair[0], pair[1]) as u64).sum()
}

pub static WORKLOADS: [(&str, fn(&Input) -> u64); 12] = [
    ("checksum", checksum),
    ("newton", newton),
    ("levenshtein", levenshtein),
    ("sort", sort),
    ("word_count", word_count),
    ("fibonacci", fibonacci),
    ("sieve", sieve),
    ("matrix", matrix),
    ("tree", tree),
    ("format", format),
    ("parse", parse),
    ("divisors", divisors),
];
