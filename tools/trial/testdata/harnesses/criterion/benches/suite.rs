use criterion::{criterion_group, criterion_main, Criterion};
use std::hint::black_box;

fn workloads(c: &mut Criterion) {
    let input = trial::input();
    black_box(&trial::DEAD);
    for (index, (name, work)) in trial::WORKLOADS.iter().enumerate() {
        // 5% more work is 105 calls for each 100 iterations.
        let (more, mut due) = (black_box(trial::MORE[index]), 0);
        c.bench_function(&format!("{index}_{name}"), |b| {
            b.iter(|| {
                due += 100 + more;
                while due >= 100 {
                    due -= 100;
                    black_box(work(black_box(&input)));
                }
            })
        });
    }
}

criterion_group!(benches, workloads);
criterion_main!(benches);
