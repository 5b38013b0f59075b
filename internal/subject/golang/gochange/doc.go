// Package gochange finds the Go benchmarks that a change can affect. It errs on one side only: when in
// doubt, or when the code does not load, a benchmark is affected.
//
// Package golang asks it before anything is built, and builds with its Watch to see what really runs.
//
// # Code
//
// Declarations are compared by their syntax, directives and imports, in dependencies too. A renamed local
// variable counts, as does a loop whose module passes Go 1.22, and whatever head has removed. Comments, a
// declaration's place, tests, unused code and files for another platform do not.
//
// A benchmark depends on all that it names, called or not, and on what that names. It also depends on:
//
//   - a method, if it may put the type into an interface and code that it reaches may call the method
//     through one, or look it up by reflection;
//   - a package's embedded files, if it uses one of the embedding variables;
//   - the assembly symbols that it reaches, with their macros and headers, and what those name.
//
// These select all benchmarks of a package:
//
//   - a change within reach of an init, TestMain, a package with cgo, or an initialiser with side effects.
//     A table that is only computed and stored affects just its users;
//   - a change to what start-up leaves on the heap, since that sets the collector's pace;
//   - a package with start-up code that only one side links;
//   - another toolchain or GODEBUG default, and under a PGO profile any change;
//   - a change on either end of a go:linkname, or in a package that another's assembly names;
//   - a changed file that a build flag names;
//   - a changed C source, header or library anywhere, or a file that those include, if the package links C,
//     or assembly with a header that cannot be found.
//
// # Files and processes
//
// Any changed file can be an input. So a benchmark is selected if it, or start-up code, reaches something
// that can open a file of its caller's choice or start a process. C can do both. The exception is a call for
// one file whose name is certain, and is not that of a changed file. The standard library's own files, such
// as time zones, are taken to lie outside the repository, as are a dependency's absolute paths.
//
// # Watching a run
//
// Package gosuite runs the selected benchmarks in a build with marks, whose times no verdict uses. It also
// logs the paths that package os is given. Where C, system calls, os.Root or links may be in use, a seccomp
// filter reports them. That needs Linux 5.7 on amd64 or arm64, and elsewhere such a benchmark is measured.
//
// A case is measured in full if it runs changed code with the timer on, fails, or touches a changed file,
// link or folder or the git repository, even in its setup. So is one that starts a process, unless only
// documents have changed and the process opens none of them. A case that meets changed code only outside
// its loop, or that runs a caller which the compiler may now translate differently, is measured until it is
// bounded. One that the budget leaves no time to clear is unmeasured, never unaffected.
//
// There is no Watch where marks could miss the change: if the benchmark's own function has changed, if C may
// run the changed code, if the marks do not compile, or if the toolchain, a profile, a go:linkname, a build
// flag or a file for C has selected it.
package gochange
