package job

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// PrepareSides prepares the copies, and finds the changes between them. baseWorks is as for PrepareBase.
// Of a job's several subjects, the first does that for all.
func (j *Job) PrepareSides(ctx context.Context, baseWorks func() bool) error {
	if j.prepared {
		return nil
	}
	j.prepared = true
	head := j.Sides[Head]
	if j.Other(head) != nil {
		if err := j.PrepareBase(ctx, baseWorks); err != nil {
			return err
		}
	}
	if err := j.PrepareSide(ctx, head); err != nil {
		return err
	}
	return j.FindChanges()
}

// PrepareSide runs the prepare command in a side's copy. Its error is a
// *workspace.PrepareError only if the side's code is to blame.
func (j *Job) PrepareSide(ctx context.Context, s *Side) error {
	if j.Prepare == "" {
		return nil
	}
	return j.blame(s, j.runPrepare(ctx, s, j.Prepare))
}

// runPrepare runs a command line in a side's copy, and refuses one that uses the other side's files or the checkout's.
func (j *Job) runPrepare(ctx context.Context, s *Side, line string) error {
	if err := s.Tree.Renew(); err != nil {
		return err
	}
	env := j.Environment(s, Build{})
	if j.PrepareEnv != nil {
		further, err := j.PrepareEnv(s)
		if err != nil {
			return err
		}
		env = append(env, further...)
	}
	guard := j.Guard(s, line)
	// Watching would keep a prepare command from using sudo, so it needs a cause.
	if guard.Other == nil || !guard.NamesCheckout() {
		return s.Tree.Prepare(ctx, line, env, proc.Run)
	}
	var objection error
	err := s.Tree.Prepare(ctx, line, env, func(ctx context.Context, cmd *exec.Cmd) error {
		record, err := opened.Run(ctx, cmd)
		if errors.Is(err, errors.ErrUnsupported) {
			objection = guard.CheckLine(ctx)
			return proc.Run(ctx, cmd)
		}
		objection = guard.CheckSources(record.Files)
		return err
	})
	if objection != nil {
		return fmt.Errorf("the prepare command: %w", objection)
	}
	return err
}

// blame turns a prepare command's failure into a fault of the surroundings, if it is one.
func (j *Job) blame(s *Side, err error) error {
	if _, failed := errors.AsType[*workspace.PrepareError](err); !failed {
		return err
	}
	if fault := j.FaultIn(s, err.Error()); fault != nil {
		// The side is not to be taken for broken, so its error is not wrapped.
		return fmt.Errorf("%w\n%s", fault, err.Error())
	}
	return err
}

// PrepareBase is PrepareSide for a base that may be older than the prepare command.
// Such a base is prepared as it was in its time: by its own tare.toml, or not at
// all. If works denies that this is enough, it borrows the files that it lacks.
func (j *Job) PrepareBase(ctx context.Context, works func() bool) error {
	base, head := j.Sides[Base], j.Sides[Head]
	err := j.PrepareSide(ctx, base)
	if _, failed := errors.AsType[*workspace.PrepareError](err); !failed || ctx.Err() != nil {
		return err
	}
	own := configuredPrepare(base.Tree)
	lacking := j.AddedFilesIn(j.Prepare + "\n" + err.Error())
	newSetting := own != j.Prepare && configuredPrepare(head.Tree) == j.Prepare
	if len(lacking) == 0 && !newSetting && !j.BringsTask(j.Prepare, err.Error()) {
		return err
	}
	if own != "" && own != j.Prepare {
		j.Note(report.HowMeasured, "the change brings a new prepare command, so base ran the one in its own tare.toml")
		return j.blame(base, j.runPrepare(ctx, base, own))
	}
	if works() {
		j.Note(report.HowMeasured,
			"the prepare command needs something that the change brings, so base is measured without it")
		return ctx.Err()
	}
	// One script may call another, which the next failure then names.
	for len(lacking) > 0 {
		err = base.Tree.Borrow(head.Tree, lacking, func() error { return j.PrepareSide(ctx, base) })
		if err == nil {
			j.Note(report.HowMeasured, "base has no %s, so it was prepared with head's", lacking[0])
			return nil
		}
		if _, failed := errors.AsType[*workspace.PrepareError](err); !failed {
			return err
		}
		lacking = j.AddedFilesIn(err.Error())
	}
	return &UnpreparedError{err}
}

// An UnpreparedError is a prepare command's failure in a base that lacks what the command needs.
type UnpreparedError struct{ error }

func (e *UnpreparedError) Unwrap() error { return e.error }

// configuredPrepare is the prepare command in a tree's tare.toml, or "".
func configuredPrepare(tree *workspace.Tree) string {
	// The keys are for the command line to judge.
	file, _ := settings.Load(filepath.Join(tree.Root, "tare.toml"), nil)
	for _, flag := range file.Flags {
		if flag.Name == "prepare" && len(flag.Values) == 1 {
			return flag.Values[0]
		}
	}
	return ""
}

// Guard is the judge of what a command uses in a side's copy.
func (j *Job) Guard(s *Side, line string) workspace.Guard {
	g := workspace.Guard{Own: s.Tree, Changed: j.ChangedSources(), Env: j.Environment(s, Build{})}
	g.Line = s.Tree.Follow(line, g.Env)
	if other := j.Other(s); other != nil {
		g.Other = other.Tree
	}
	return g
}
