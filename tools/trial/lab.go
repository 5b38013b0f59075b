package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

// A lab is a scratch folder, the tools that were built into it, and the log.
type lab struct {
	options
	dir   string
	log   runLog
	built map[string]bool
	// inputSize is that of the commands' input, once it is known.
	inputSize int
}

func newLab(opts options) (l *lab, err error) {
	l = &lab{options: opts, built: map[string]bool{}}
	if l.log, err = runlog.Read[run](opts.logFile); err != nil {
		return nil, fmt.Errorf("%s: %w", opts.logFile, err)
	}
	if opts.keptDir == "" {
		l.dir, err = os.MkdirTemp("", "tare-trial")
		return l, err
	}
	kept, err := filepath.Abs(opts.keptDir)
	if err != nil {
		return nil, err
	}
	// The lab replaces what it finds in its folder, so it takes one of its own below the user's.
	l.dir = filepath.Join(kept, "tare-trial")
	return l, os.MkdirAll(l.dir, 0o777)
}

func (l *lab) close() error {
	if l.keptDir != "" {
		return nil
	}
	return os.RemoveAll(l.dir)
}

// record adds a finished run to the log.
func (l *lab) record(r run) error {
	fmt.Fprintf(os.Stderr, "%s, %s: %.0f s\n", cmp.Or(r.Subject, r.Experiment+", "+r.Load), r.Tool, r.Seconds)
	l.log = append(l.log, r)
	return runlog.Append(l.logFile, r)
}

// tool builds a command on its first use, and returns its path.
func (l *lab) tool(ctx context.Context, importPath string) (string, error) {
	if !l.built[importPath] {
		if _, err := command(ctx, ".", "go", "build", "-o", l.dir, importPath); err != nil {
			return "", err
		}
		l.built[importPath] = true
	}
	return filepath.Join(l.dir, path.Base(importPath)), nil
}

// sides returns two folders for base and head, which do not exist yet.
func (l *lab) sides() (base, head string, err error) {
	base, head = filepath.Join(l.dir, "base"), filepath.Join(l.dir, "head")
	return base, head, errors.Join(os.RemoveAll(base), os.RemoveAll(head))
}

func command(ctx context.Context, dir, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, err := proc.Output(ctx, cmd)
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Base(name), err)
	}
	return out, err
}

// git returns a git command's output, without the space around it.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	settings := []string{"-c", "user.name=trial", "-c", "user.email=trial@example.org", "-c", "commit.gpgsign=false"}
	out, err := command(ctx, dir, "git", append(settings, args...)...)
	return strings.TrimSpace(string(out)), err
}

// commitAll commits all files of a folder, in a new repository if need be.
func commitAll(ctx context.Context, dir string) error {
	for _, args := range [][]string{{"init", "-q"}, {"add", "--all", "--force"}, {"commit", "-qm", "trial"}} {
		if _, err := git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// writeFiles writes texts, by their paths below dir.
func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
