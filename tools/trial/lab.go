package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/tare-bench/tare/tools/trial/fixture"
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
		if _, err := fixture.Command(ctx, ".", "go", "build", "-o", l.dir, importPath); err != nil {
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
