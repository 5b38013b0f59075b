package tare

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/opened"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// prepare runs the prepare command in a side's copy. Its error is a
// *workspace.PrepareError only if the side's code is to blame.
func (j *job) prepare(ctx context.Context, s *side) error {
	if j.Prepare == "" {
		return nil
	}
	return j.blame(s, j.runPrepare(ctx, s, j.Prepare))
}

func (j *job) runPrepare(ctx context.Context, s *side, line string) error {
	if err := s.tree.Renew(); err != nil {
		return err
	}
	env := j.environment(s, Build{})
	guard := j.guard(s, line)
	// Watching would keep a prepare command from using sudo, so it needs a cause.
	if guard.Other == nil || !guard.NamesCheckout() {
		return s.tree.Prepare(ctx, line, env, proc.Run)
	}
	var objection error
	err := s.tree.Prepare(ctx, line, env, func(ctx context.Context, cmd *exec.Cmd) error {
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
func (j *job) blame(s *side, err error) error {
	if _, failed := errors.AsType[*workspace.PrepareError](err); !failed {
		return err
	}
	if fault := j.faultIn(s, err.Error()); fault != nil {
		// The side is not to be taken for broken, so its error is not wrapped.
		return fmt.Errorf("%w\n%s", fault, err.Error())
	}
	return err
}

// prepareBase is prepare for a base that may be older than the prepare command.
// Such a base is prepared as it was in its time: by its own tare.toml, or not at
// all. If works denies that this is enough, it borrows the files that it lacks.
func (j *job) prepareBase(ctx context.Context, works func() bool) error {
	base, head := j.sides[engine.Base], j.sides[engine.Head]
	err := j.prepare(ctx, base)
	if _, failed := errors.AsType[*workspace.PrepareError](err); !failed || ctx.Err() != nil {
		return err
	}
	own := configuredPrepare(base.tree)
	lacking := j.addedFilesIn(j.Prepare + "\n" + err.Error())
	newSetting := own != j.Prepare && configuredPrepare(head.tree) == j.Prepare
	if len(lacking) == 0 && !newSetting && !j.bringsTask(j.Prepare, err.Error()) {
		return err
	}
	if own != "" && own != j.Prepare {
		j.note("the change brings a new prepare command, so base ran the one in its own tare.toml")
		return j.blame(base, j.runPrepare(ctx, base, own))
	}
	if works() {
		j.note("the prepare command needs something that the change brings, so base is measured without it")
		return ctx.Err()
	}
	// One script may call another, which the next failure then names.
	for len(lacking) > 0 {
		err = base.tree.Borrow(head.tree, lacking, func() error { return j.prepare(ctx, base) })
		if err == nil {
			j.note(fmt.Sprintf("base has no %s, so it was prepared with head's", lacking[0]))
			return nil
		}
		if _, failed := errors.AsType[*workspace.PrepareError](err); !failed {
			return err
		}
		lacking = j.addedFilesIn(err.Error())
	}
	return &unpreparedError{err}
}

// An unpreparedError is a prepare command's failure in a base that lacks what the command needs.
type unpreparedError struct{ error }

func (e *unpreparedError) Unwrap() error { return e.error }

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

// baseBuilds reports whether base's Go code compiles, as far as one command can tell.
func (j *job) baseBuilds(ctx context.Context) bool {
	base := j.sides[engine.Base]
	packages, _, err := base.tree.Packages(j.Packages)
	if err != nil {
		return false
	}
	dirs := map[string][]string{}
	for _, p := range packages {
		if p.Benchmarks {
			dirs[p.Module] = append(dirs[p.Module], filepath.Join(base.tree.Root, p.Dir))
		}
	}
	for module, some := range dirs {
		g, err := j.goCommand(ctx, base, base.tree, module, Build{})
		if err == nil {
			// Listing the export data compiles the packages and their tests, and links nothing.
			_, err = g.Output(ctx, "list", slices.Concat([]string{"-test", "-export"}, some)...)
		}
		if err != nil {
			return false
		}
	}
	return true
}

// addedFilesIn returns the files that the change adds and base still lacks, and
// that a command or its output names, by themselves or by a folder that is new too.
func (j *job) addedFilesIn(text string) (files []string) {
	base, head := j.sides[engine.Base].tree, j.sides[engine.Head].tree
	named := j.pathsIn(text)
	// Make does not name the file that it misses.
	if strings.Contains(text, "make: ***") {
		named = append(named, "Makefile", "makefile", "GNUmakefile")
	}
	for _, file := range j.changedSources() {
		if base.Has(file) || !head.HasSource(file) {
			continue
		}
		for name := file; name != "." && !base.Has(name); name = path.Dir(name) {
			if slices.Contains(named, name) {
				files = append(files, file)
				break
			}
		}
	}
	return files
}
