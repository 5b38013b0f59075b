package command

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/command/shell"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// setUpCopies copies and prepares the sides, and gives the commands their places.
func (s *Subject) setUpCopies(ctx context.Context) error {
	if err := s.OpenRepository(ctx); err != nil {
		return err
	}
	if err := s.Snapshot(ctx); err != nil {
		return err
	}
	if s.Alone() {
		var names []string
		for _, c := range s.selected {
			names = append(names, "--cmd "+c.Name)
		}
		s.NameSelection(names...)
		return s.prepareCopy(ctx, engine.Head)
	}
	if !slices.ContainsFunc(s.Commands, Command.twoLines) {
		if err := s.FindChanges(); err != nil {
			return err
		}
	}
	s.keepOwnShard()
	if len(s.selected) == 0 {
		return nil
	}
	return s.prepareApart(ctx)
}

// prepareApart prepares each side, and proves that it runs its own version:
// a rehearsal, which is not measured, shows whose files a command uses.
func (s *Subject) prepareApart(ctx context.Context) error {
	if err := s.prepareCopy(ctx, engine.Base); err != nil {
		return err
	}
	prepared := time.Now()
	usedByBase, err := s.rehearseAll(ctx, engine.Base)
	if err != nil {
		return err
	}
	baseGuard := s.Guard(s.Sides[engine.Base], "")
	outside := baseGuard.Outside(usedByBase, prepared)

	headBegan := time.Now()
	if err := s.prepareCopy(ctx, engine.Head); err != nil {
		return err
	}
	usedByHead, err := s.rehearseAll(ctx, engine.Head)
	if err != nil {
		return err
	}
	if err := s.Guard(s.Sides[engine.Head], s.Prepare).CheckReused(usedByHead, headBegan); err != nil {
		return err
	}

	// Head may have overwritten a program of base's, or pointed a link to it elsewhere.
	// That is harmless only if base's command writes it anew.
	replaced := outside.Replaced()
	if len(replaced) == 0 && s.Prepare == "" {
		return nil
	}
	if usedByBase, err = s.rehearseAll(ctx, engine.Base); err != nil {
		return err
	}
	if len(replaced) > 0 {
		for _, c := range s.selected {
			c.Method = report.Alternating
		}
	}
	return baseGuard.CheckReplaced(replaced, usedByBase)
}

// prepareCopy takes a side whose prepare command fails as one that does not build.
func (s *Subject) prepareCopy(ctx context.Context, index int) (err error) {
	side := s.Sides[index]
	if s.Prepare != "" {
		s.Progress(job.Progress{Stage: job.Building, Done: index, Total: len(s.Sides), Current: side.Name})
	}
	switch {
	case s.Prepare == "":
		err = side.Tree.Renew()
	case index == engine.Head:
		err = s.PrepareSide(ctx, side)
	default:
		fails := func(c *shell.Command) bool { return !s.rehearse(ctx, c.Sides[index], runPlainly).succeeded }
		err = s.PrepareBase(ctx, func() bool {
			s.place(index, "")
			return !slices.ContainsFunc(s.selected, fails)
		})
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	broken := ""
	if _, unprepared := errors.AsType[*job.UnpreparedError](err); unprepared {
		s.unprepared = true
		s.Note(report.HowMeasured,
			"the prepare command needs something that the change brings, so base is measured without it")
	} else if _, failed := errors.AsType[*workspace.PrepareError](err); failed {
		broken = err.Error()
	} else if err != nil {
		return err
	}
	s.place(index, broken)
	return nil
}

// place says where and how the commands run on one side.
func (s *Subject) place(index int, broken string) {
	tree, env := s.Sides[index].Tree, s.Environment(s.Sides[index], job.Build{})
	complete := tree.ImportPath(tree.Environment(env))
	for _, c := range s.selected {
		side := &c.Sides[index]
		side.Dir, side.Env, side.Broken = tree.Root, complete, broken
		side.Line, side.Result = tree.Follow(side.Line, env), tree.Follow(side.Result, env)
	}
}
