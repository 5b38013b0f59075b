package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

const experimentCommits = "commits"

var (
	commitsByTare  = part{experimentCommits, toolTare, idle}
	commitsByPlain = part{experimentCommits, toolPlain, idle}
)

// A clone is two scratch checkouts of the user's repository, which itself is only read.
// tare runs in head, and base serves the plain runs.
type clone struct{ name, base, head string }

// runCommits measures commits against their parents, or a slowdown on top of each.
func (l *lab) runCommits(ctx context.Context, repository string, revisions []string) error {
	switch {
	case l.plant != "" && l.patch != "":
		return errors.New("-plant and -patch exclude each other")
	case l.plant != "" && (l.plantBench == "" || !strings.Contains(l.plant, ":")):
		return errors.New("a plant needs -plant FOLDER:FUNC, and -plant-bench NAME to size it by")
	}
	commits, err := listCommits(ctx, repository, revisions, l.last)
	if err != nil {
		return err
	}
	c, err := l.clone(ctx, repository)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if err := l.runCommit(ctx, c, commit); err != nil {
			return fmt.Errorf("%.10s: %w", commit, err)
		}
	}
	return nil
}

// listCommits resolves the revisions, or else lists the last commits before them that change
// Go or assembly files other than tests.
func listCommits(ctx context.Context, repository string, revisions []string, last int) ([]string, error) {
	if len(revisions) == 0 {
		revisions = []string{"HEAD"}
	}
	args := []string{"rev-list", "--no-walk=unsorted"}
	var paths []string
	if last > 0 {
		args = []string{"rev-list", "--min-parents=1", "--max-parents=1", "--max-count=" + strconv.Itoa(last)}
		paths = []string{":/*.go", ":/*.s", ":/!*_test.go", ":/!testdata/*", ":/!*/testdata/*"}
	}
	args = append(append(append(args, "--end-of-options"), revisions...), "--")
	out, err := fixture.Git(ctx, repository, append(args, paths...)...)
	if err == nil && out == "" {
		err = errors.New("no commit changes code")
	}
	return strings.Fields(out), err
}

func (l *lab) clone(ctx context.Context, repository string) (clone, error) {
	source, err := filepath.Abs(repository)
	if err != nil {
		return clone{}, err
	}
	name := filepath.Base(source)
	dir := filepath.Join(l.dir, "clones", name)
	c := clone{name, filepath.Join(dir, "base"), filepath.Join(dir, "head")}
	if err := os.RemoveAll(dir); err != nil {
		return clone{}, err
	}
	if _, err := fixture.Git(ctx, l.dir, "clone", "-q", "--shared", "--no-checkout", source, c.head); err != nil {
		return clone{}, err
	}
	_, err = fixture.Git(ctx, c.head, "worktree", "add", "-q", "--detach", "--no-checkout", c.base)
	return c, err
}

func checkOut(ctx context.Context, dir, revision string) error {
	if _, err := fixture.Git(ctx, dir, "checkout", "-q", "--force", "--detach", revision); err != nil {
		return err
	}
	_, err := fixture.Git(ctx, dir, "clean", "-qffdx")
	return err
}

// runCommit takes the runs and the confirmations that the log lacks for one commit.
func (l *lab) runCommit(ctx context.Context, c clone, commit string) error {
	subject := fmt.Sprintf("%s %.10s", c.name, commit)
	if l.patch != "" {
		subject += " with " + filepath.Base(l.patch)
	} else if l.plant != "" {
		subject += " with 10% in " + l.plant
	}
	missing := orDefault(l.runs, 1) - len(l.log.of(commitsByTare).about(subject))
	if missing <= 0 && len(l.unconfirmed(subject)) == 0 {
		return nil
	}
	if err := l.checkOutChange(ctx, c, commit); err != nil {
		return err
	}
	if missing > 0 && l.warm > 0 {
		if err := l.warmCache(ctx, c.head); err != nil {
			return err
		}
	}
	about := run{part: commitsByTare, Subject: subject, Repository: c.name, Planted: l.patch != "" || l.plant != ""}
	for range missing {
		if err := l.recordAB(ctx, about, c.head, "HEAD^", "HEAD"); err != nil {
			return err
		}
	}
	return l.confirmWorse(ctx, c, subject)
}

// checkOutChange leaves the change as the last commit of head, and its parent in base.
func (l *lab) checkOutChange(ctx context.Context, c clone, commit string) error {
	if l.patch == "" && l.plant == "" {
		return errors.Join(checkOut(ctx, c.head, commit), checkOut(ctx, c.base, commit+"^"))
	}
	err := errors.Join(checkOut(ctx, c.head, commit), checkOut(ctx, c.base, commit))
	if err != nil {
		return err
	}
	if l.patch != "" {
		err = applyPatch(ctx, c.head, l.patch)
	} else {
		err = l.plantSlowdown(ctx, c)
	}
	if err == nil {
		_, err = fixture.Commit(ctx, c.head, nil)
	}
	return err
}

func applyPatch(ctx context.Context, dir, patch string) error {
	patch, err := filepath.Abs(patch)
	if err == nil {
		_, err = fixture.Git(ctx, dir, "apply", patch)
	}
	return err
}

// warmCache has tare fill Go's build cache, since only tare knows the paths and flags that it builds with.
// How that run ends does not matter: the counted one would end so too.
func (l *lab) warmCache(ctx context.Context, dir string) error {
	cmd, err := l.abCommand(ctx, dir, "HEAD^", "HEAD")
	if err != nil {
		return err
	}
	child, err := proc.Start(ctx, cmd)
	if err != nil {
		return err
	}
	limit := time.AfterFunc(l.warm, func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			child.Kill()
		}
	})
	defer limit.Stop()
	_ = child.Wait()
	return ctx.Err()
}
