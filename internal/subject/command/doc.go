// Package command is the subject for shell commands: those that are timed, and those whose
// output holds a harness's results. It places them in the two sides' copies, and package shell runs them.
//
// A command and --prepare run in the root of a side's copy, through /bin/sh or on Windows cmd.exe, with TARE_SIDE and
// TARE_COMMIT set. With --base-cmd and --head-cmd and no revision, both sides run in the user's folder instead,
// --prepare runs once, and nothing is saved in .tare.
//
// # Each side runs its own version
//
// Many set-ups would run one version on both sides, so each side gets:
//
//   - its own copy's folder first, where PATH, PYTHONPATH, NODE_PATH, LD_LIBRARY_PATH, CLASSPATH or the like leads
//     into the checkout. A variable from --base-env or --head-env is left as it is;
//   - its src/ or root on PYTHONPATH, unless --prepare has installed the project for that side;
//   - a virtual environment of its own, if --prepare runs pip install. That sees the packages of the one on PATH, and
//     leaves it as it is. A pip that is named by an absolute path installs into its own environment, as ever;
//   - a Cargo target folder of its own. The path of the usual one is replaced in --prepare, --cmd and --result.
//
// Each command is then rehearsed: it runs once on each side, unmeasured, while tare watches which files it and its
// children open. After a --prepare, base is rehearsed again once head is ready. A --prepare that names a path in the
// checkout is watched too. The run is refused if a side:
//
//   - uses the checkout's or the other side's version of a file that the change touches;
//   - runs a program that was built in the checkout or by the other side, in the place of its own; or
//   - uses a program, a link or a prepared file outside the copies that the other side has overwritten, or that
//     --prepare found there and so did not build.
//
// Tools, unchanged files and new data may come from anywhere. Watching needs Linux 5.5 on amd64 or arm64; elsewhere
// only the paths that a command names are checked. A side's own --base-cmd or --head-cmd is not checked. A command
// that runs an installed copy of the project measures that on both sides, and gets a note if it opens no file of its
// copy.
//
// # A command that fails
//
// A full disk, a failed download or a missing tool ends the run with an error, on either side. Any other failure in
// head, of --prepare or by --timeout too, is the verdict "failed". A failure in base is:
//
//   - "unmeasured", if the command has worked there before;
//   - "added", if the change brings the command: its script, its program, its make target, or the harness's first
//     benchmarks. A suite that only moves is not new;
//   - an error, if the command is parsed or is a --base-cmd, or if base lacks its program or a library;
//   - otherwise "added", with a note.
//
// If the change brings what --prepare needs, base runs the prepare of its own tare.toml. Without one it goes
// unprepared, and if that does not work it borrows the new files that the command misses. A note says which.
//
// The shell gives a pipeline the status of its last part. So a note says if only one side writes to standard error.
//
// # Timed commands
//
// The wall time gates, and so does a change of at least 1 MiB in peak memory, which is the largest resident size of
// any one process. CPU time includes the processes that the command waited for. It gates only if tare.toml gives it a
// direction, since work that moves to other cores is no harm by itself.
//
// Each side's first run only warms up, and then the sides take turns. If those plain runs show that both compute on
// one CPU without waiting, they go on to share a CPU, and their CPU times are scaled to the level of the plain runs.
// If later plain runs disagree, they take turns again. A wait in fewer than a quarter of the runs can be missed. On a
// busy machine, a command of several processes may be taken to wait.
//
// # Parsed commands
//
// One run of each side is a round. The samples of a run count as one, and up to 100 of them are kept. --bench picks
// the benchmarks that count, but the command runs until all of those are decided. So a slow suite does better as
// several commands, each with a filter of the harness's own. --result takes only the files that the run has just
// written, and refuses one that was added to.
//
// After the first round, the default budget grows to hold ten rounds, if need be up to 2 hours. A --budget that cannot
// hold a verdict is not spent: the suite ends as "unmeasured" after that round, or after two if they take under 30 s
// each, with the budget that would do.
package command
