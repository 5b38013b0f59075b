package criterion

// How a Criterion suite is measured. docs/guides/languages.md sends its readers here, and ../harness/rules.go has what
// all harnesses share.
//
// tare looks for a Cargo.toml that names criterion, and has a [[bench]] with harness = false. A suite is named
// PACKAGE/TARGET, and runs in its package's folder with the [env] of Cargo's settings. A feature in --cargo-args goes
// to the packages that have it. --locked and --frozen are not passed on, since patching the hook in rewrites the
// copy's lock file.
//
// Each side has a target folder of its own in tare's cache, whatever CARGO_TARGET_DIR says. Head's starts as a copy of
// base's, so the dependencies are built once.
//
// A benchmark's own settings have these effects:
//
//   - sample_size, measurement_time and warm_up_time have none. The warm-up is 5 ms and at least one call, and a long
//     sample is a second, in batches of 50 ms.
//   - With iter_batched and its like, only what Criterion times counts.
//   - With iter_custom or a Measurement of its own, its own figures count, and the sides take turns.
//   - If the setup outside its closure is slow, the suite's benchmarks share their processes, so that the setup runs
//     once a round.
