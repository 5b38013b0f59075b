// Package bisect holds the answer of tare.Bisect: the commit that made a benchmark worse, and
// the measurements that led to it. It is data alone, and its JSON is what tare bisect writes.
// docs/guides/bisect.md shows how to use it.
//
// # The search
//
// First the bad commit is measured against the good one, for up to half of the budget. The search then
// follows one metric of one case that got worse. It prefers a primary metric, and then the largest
// change. A note lists the others.
//
// Each step measures a commit against the good one for 4 to 24 rounds, until it is clear which end it
// is nearer to. A commit whose changes from either end cannot reach the benchmark needs no measuring.
//
// The last commit left is measured against its parent, with new samples and layouts. If that does not
// confirm it, both are measured against the good commit again, and the search goes on from there. So
// one wrong step does not lead to a wrong answer.
//
// To be confirmed, a commit's change must be real, and reach both the threshold and a fifth of the whole
// change. If the whole is barely above the threshold, three quarters of the whole will do. The
// interval must also rule out half of the size that is asked for. All attempts of a search share an
// error rate of 0.1%. Steps of less than a fifth of the whole are not looked for one by one.
//
// # Awkward histories
//
//   - A commit is stepped over, and listed, if it does not build, if the prepare command fails, or if the
//     benchmark fails, skips itself or is missing.
//   - The search follows first parents. If it ends at a merge, it goes on in the merged branch. The merge
//     itself is the suspect only once two measurements have cleared that branch.
//   - If the good commit is on another branch, the merge base is measured first.
//   - If a shallow clone lacks some of the commits, tare prints the git fetch command that gets them.
//   - A Go benchmark is followed even if its name holds a constant that differs between the two ends, as in
//     Copy/block=64. Its siblings at that level are then run too.
package bisect
