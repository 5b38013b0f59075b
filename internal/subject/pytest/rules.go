package pytest

// How a pytest-benchmark suite is measured. docs/guides/languages.md sends its readers here, and ../harness/rules.go
// has what all harnesses share.
//
// A suite is a file with a test that takes the fixture "benchmark". It runs in pytest's root folder, with the first
// of these interpreters that has pytest-benchmark: that of a .venv or venv which --prepare has made, the active
// environment's, that of the checkout's .venv or venv, and the one on PATH.
//
// The side's src/ or root comes first on the import path, before any install of the project. In two cases a side also
// gets an environment of its own, on top of that interpreter's:
//
//   - Its build makes modules, such as compiled ones or a _version.py, and there is no --prepare. tare then installs
//     the project by pip install -e.
//   - The change is to its dependencies, to installed ones of an extra or a group, to a requirements or constraints
//     file, or to the lock file of uv, Poetry, PDM or Pipenv. tare then installs the side's versions.
//
// The project's settings that leave benchmarks out or disable them are overridden, and so are -x, coverage and xdist.
// Each round has another PYTHONHASHSEED, unless the user has set it. A test's own settings have these effects:
//
//   - min_rounds, max_time and their like have none. A sample is the mean of its calls, and a long one lasts a second.
//   - disable_gc and warmup hold.
//   - With a timer of its own, its figures count, and the sides take turns.
//   - With benchmark.pedantic, a sample is just those calls, in a fresh process.
//   - If an assertion fails after one call, the benchmark has failed.
