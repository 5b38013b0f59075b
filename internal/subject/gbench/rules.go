package gbench

// How a Google Benchmark suite is measured. docs/guides/languages.md sends its readers here, and
// ../harness/rules.go has what all harnesses share.
//
// tare looks for C++ files with a BENCHMARK(…) below a CMakeLists.txt. A suite is named after its CMake target, and
// runs in the project's folder. --env CMAKE_PREFIX_PATH=… finds a harness that is installed elsewhere.
//
// Each sample is a process, and a long sample is the harness's plain run of half a second. A benchmark's own settings
// have these effects:
//
//   - With Iterations(n), every sample has so many.
//   - With MinTime(t), a long sample lasts so long. Before version 1.8, every sample does.
//   - With Repetitions(n), a sample is the mean of so many.
//   - With Threads(n) or UseManualTime(), its real_time counts, and the sides take turns.
//   - After SkipWithError, it has failed.
//
// The path of an --exe is from the repository's root, where it also runs. While --prepare builds it, stand-ins for GCC
// and Clang come first on PATH, and are in CC and CXX. They add -ffunction-sections, and note each link. tare repeats
// the link, checks that this gives the same program, and only then varies its layout. The layout stays fixed if the
// build names its compiler by an absolute path, strips the program, deletes its objects, or runs in a sandbox.
