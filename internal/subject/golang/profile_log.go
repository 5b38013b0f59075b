package golang

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

// Ran says which of the user's code a case's profiles hold.
type Ran struct {
	// Roots has the copy of the code that each side was built in.
	Roots [2]string
	// Dirs are the packages' folders, from the repository's root.
	Dirs []string
}

// CompilerLogs compiles the packages that ran once more on each side, to learn what the compiler decided.
// The binaries that were measured are left as they are.
func (s *Subject) CompilerLogs(
	ctx context.Context, p Profiled, suite *profiling.Suite, ran Ran,
) (logs [2]*compilerlog.Log, err error) {
	b := p.builds[suite]
	s.Progress(job.Progress{Stage: job.Building, Total: 1, Current: b.group})
	err = job.OnBothSides(func(side int) (err error) {
		t, tree := b.targets[side], s.Sides[side].Tree
		g := t.goCommand
		if s.blend != nil && ran.Roots[side] == filepath.ToSlash(s.blend.Root) {
			tree = s.blend
			if g, err = s.goCommand(ctx, s.Sides[side], tree, t.Module, s.Variants[b.variant]); err != nil {
				return err
			}
		}
		var dirs []string
		for _, dir := range slices.Concat(ran.Dirs, []string{t.Dir}) {
			dirs = append(dirs, filepath.Join(tree.Root, dir))
		}
		if logs[side], err = compilerlog.Compile(ctx, g, filepath.Join(tree.Root, t.Dir), dirs); err != nil {
			return fmt.Errorf("%s: %w", s.Sides[side].Name, err)
		}
		return nil
	})
	return logs, err
}
