package workspace

// What a side's copy holds. docs/guides/measure.md sends its readers here.
//
// # Where it lies
//
// The copies lie in the user's cache folder, or in --cache-dir. They have the same paths in each run, so that Go's
// build cache is reused. They are removed when the run ends, or after kill -9 by the next run of any checkout.
//
// # Git
//
// Each copy is a git checkout of its own revision, and so is each of its submodules. A build can run git describe,
// log or status there, and what it commits, tags or configures stays in the copy. HEAD is the side's commit, on a
// branch of the same name as the user's. The other branches, tags, remotes and settings are the user's too. In head,
// the working tree's edits are uncommitted, and staged if the user has staged them.
//
// A copy borrows the repository's objects, so a long history costs nothing. In a partial clone, git fetches the files
// of base that it lacks into the user's repository, as it would for git show. A repository that git cannot read, as
// with "dubious ownership", ends the run with git's message. So does a shallow clone that lacks the merge base, with
// the git fetch that gets it.
//
// A file that git holds to be unchanged has the working tree's bytes on both sides, whatever core.autocrlf or a filter
// would make of it now. The exception is a file below a .gitattributes that the change edits. chmod +x is a change.
//
// # Git LFS
//
// An LFS file is data on both sides, or a pointer on both:
//
//   - Data that is in .git/lfs or in the working tree is used, even without git-lfs.
//   - Other data is downloaded into the copy, if the checkout has data for that file. If the download fails, the run
//     ends and names the git lfs fetch to run.
//   - If the checkout has only a pointer too, both sides keep pointers, and a note says so.
//
// # Go modules, and paths that lead to the checkout
//
// "./..." goes on into nested modules. Both sides get a go.work, even one that git ignores or that lies above the
// repository, and a module that it does not list is built alone. A replace, a use or a symbolic link leads into the
// side's own copy, or to the same place as before if that is outside the repository. A variable that names a part of
// the checkout, cgo's flags included, names the side's own version if the copy has one.
//
// # Shared paths
//
// --share copies a file or a folder from the checkout to both sides, ignored or not. It counts as older than the
// side's sources, so that make or Cargo builds again. In a shared virtual environment, build folder or node_modules,
// the paths and links lead to the side's own code.
//
// # What outlasts a run
//
// The cache folder keeps these, and any of them can be deleted between runs:
//
//   - For --last, trees/ has the last two working trees of each checkout, if they are under 2 GiB each. They stay for
//     30 days for the ten checkouts that were used last, and for an hour for any other.
//   - layouts/ has up to 32 linked layouts of each Go test binary: 1 GiB in all, for 7 days.
//   - The build folders of C++ and Rust stay until their checkout has not been measured for 30 days.
//
// With --last, base has the files of the earlier working tree, and today's HEAD and index. It is built where it was
// built before, which may be a folder named head; TARE_SIDE always names the side.
//
// A working tree counts as unedited if only tare.toml and saved reports differ. Those are untracked files outside
// testdata, with names such as *.json, *.txt and *.html. Nothing is remembered of a run that was interrupted or broke
// a benchmark, of a shard, of several candidates, or of tare run --no-save.
