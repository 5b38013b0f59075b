package golang

// How the two sides' benchmarks are paired when a change touches them. docs/guides/measure.md sends its readers here.
//
// # Edits
//
// A benchmark counts as edited if its own code, its helpers in _test.go files, TestMain or its test data differ. Base
// then runs head's version, with base's names for whatever the change has renamed. A new benchmark that needs
// something which base lacks is "added", with the compiler's message. Tests that keep base from compiling are left out
// of its build, and out of head's if they are broken there too.
//
// Test data is:
//
//   - the files in a folder named testdata, and those that only tests embed;
//   - the files in a folder named fixtures, test-data, testfiles, benchdata or the like, and those beside a benchmark
//     whose tests name them, unless the code names them too;
//   - a package such as testutil that only tests import.
//
// Any other file belongs to the code, so each side has its own: to take the code's file for test data would hide a
// slowdown. That also holds for a file that the code embeds, an imported Go package in testdata, a test file that is
// marked as generated, and whatever --prepare writes.
//
// # Renames and moves
//
// Packages pair by import path or by folder, and benchmarks by name. Of the rest, two are one benchmark, which is
// shown under head's name, if all of these hold (see gosrc.Resemblance):
//
//   - At least half of their code, with its helpers, is alike.
//   - Under a new name, head's has all the numbers that base's has, so that Small is not taken for Large.
//   - They call the same functions, or ones that the change has renamed. A function is renamed if its old name is gone
//     or forwards to the new one, and either half of its code is alike or one name holds the other.
//   - In a folder of another name, the benchmark is nearly untouched, or half of the code that they call is alike.
//
// Two sub-benchmarks, such as Copy/block=4096 and Copy/block=64, are one if they differ only in numbers that do not
// come from the test code, and have the same place among their siblings (see gosuite.PairNames). So are two spellings,
// such as 8 and n=8. A changed word pairs only where no sibling could be meant: for an only child, or for the only
// key=value with its key.
//
// Whatever is left is "removed" and "added". --fail-on removed makes that fail the gate.
