use criterion::{criterion_group, criterion_main, BenchmarkId, Criterion};

fn count(c: &mut Criterion) {
    for size in [100, 10_000] {
        let text: String = (0..size).map(|i| format!("word{} ", i * i % 997)).collect();
        c.bench_with_input(BenchmarkId::new("count_words", size), &text, |b, text| {
            b.iter(|| words::count_words(text))
        });
    }
}

criterion_group!(benches, count);
criterion_main!(benches);
