package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/proc"
	"github.com/tare-bench/tare/report"
)

// A machine runs commands. A command's own fault is a *engine.Failure.
type machine interface {
	// alone runs a command by itself.
	alone(ctx context.Context, s Side) (proc.Usage, error)
	// warmUp is alone with the output kept. It returns the end of standard error.
	warmUp(ctx context.Context, s Side) (proc.Usage, string, error)
	// together runs both on one CPU, or returns errors.ErrUnsupported.
	together(ctx context.Context, sides [2]Side, order [2]int) ([2]proc.Usage, error)
	// read runs a command, and reads its standard output or its result.
	read(ctx context.Context, s Side, result string) (*report.Report, error)
	// elapsed leaves out the waits for commands that hung.
	elapsed() time.Duration
}

// A shell is the real machine.
type shell struct {
	Options
	began time.Time
	dir   string
	// metronome is nil without a CPU to pin to.
	metronome *proc.Metronome
}

func newShell(opts Options) (*shell, error) {
	dir, err := os.MkdirTemp("", "tare-output")
	s := &shell{Options: opts, began: time.Now(), dir: dir}
	if err == nil && len(opts.Cores) > 0 {
		s.metronome = proc.NewMetronome(s.cpu())
	}
	return s, err
}

// cpu is the last one, since the first gets most interrupts.
func (s *shell) cpu() int { return s.Cores[len(s.Cores)-1] }

func (s *shell) close() {
	if _ = os.RemoveAll(s.dir); s.metronome != nil {
		s.metronome.Close()
	}
}

func (s *shell) elapsed() time.Duration { return time.Since(s.began) }

// withOutput lends empty files for a command's output.
func (s *shell) withOutput(use func(stdout, stderr *os.File) error) error {
	stdout, err := os.Create(filepath.Join(s.dir, "output"))
	if err != nil {
		return err
	}
	defer func() { _ = stdout.Close() }()
	stderr, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer func() { _ = stderr.Close() }()
	return use(stdout, stderr)
}

func (s *shell) alone(ctx context.Context, side Side) (used proc.Usage, err error) {
	err = s.withOutput(func(_, stderr *os.File) (err error) {
		used, err = s.run(ctx, side, nil, stderr)
		return err
	})
	return used, err
}

func (s *shell) warmUp(ctx context.Context, side Side) (used proc.Usage, complaint string, err error) {
	err = s.withOutput(func(stdout, stderr *os.File) (err error) {
		used, err = s.run(ctx, side, stdout, stderr)
		complaint = tail(stderr)
		return err
	})
	return used, complaint, err
}

func (s *shell) run(ctx context.Context, side Side, stdout, stderr *os.File) (proc.Usage, error) {
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	held, err := proc.Hold(limited, proc.Line{Text: side.Line, Dir: side.Dir, Env: side.Env, Stdout: stdout, Stderr: stderr})
	if err != nil {
		return proc.Usage{}, err
	}
	held.Release()
	used, err := held.Wait()
	switch {
	case err == nil || ctx.Err() != nil:
		return used, ctx.Err()
	case limited.Err() != nil:
		s.began, err = s.began.Add(s.Timeout), fmt.Errorf("it did not end within %v (--timeout)", s.Timeout)
	}
	return used, &engine.Failure{Message: "the command failed: " + err.Error() + tail(stdout) + tail(stderr)}
}

// tail is the end of a command's output, on lines of its own.
func tail(f *os.File) string {
	const limit = 2000
	info, err := f.Stat()
	if err != nil {
		return ""
	}
	var log proc.Log
	_, _ = io.Copy(&log, io.NewSectionReader(f, max(0, info.Size()-limit), limit))
	switch text := log.String(); {
	case text == "":
		return ""
	case info.Size() > limit:
		// A secret that has been cut could no longer be found and blanked.
		return "\n…" + strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	default:
		return "\n" + text
	}
}

func (s *shell) together(ctx context.Context, sides [2]Side, order [2]int) (used [2]proc.Usage, err error) {
	if s.metronome == nil {
		return used, errors.ErrUnsupported
	}
	limited, cancel := context.WithTimeout(ctx, 2*s.Timeout)
	defer cancel()
	var held [2]*proc.Held
	for _, i := range order {
		if err == nil {
			held[i], err = proc.Hold(limited, proc.Line{Text: sides[i].Line, Dir: sides[i].Dir, Env: sides[i].Env})
		}
		if err == nil && proc.Pin(held[i].PID(), s.cpu()) != nil {
			err = errors.ErrUnsupported
		}
	}
	if err != nil {
		cancel()
	} else {
		s.metronome.Start()
		defer s.metronome.Stop()
		s.metronome.Do(func() {
			held[order[0]].Release()
			held[order[1]].Release()
		})
	}
	var failures [2]error
	var wg sync.WaitGroup
	for i, h := range held {
		if h != nil {
			wg.Go(func() { used[i], failures[i] = h.Wait() })
		}
	}
	wg.Wait()
	if failed := errors.Join(failures[:]...); err == nil && failed != nil && ctx.Err() == nil {
		if limited.Err() != nil {
			s.began = s.began.Add(2 * s.Timeout)
		}
		return used, &engine.Failure{Message: failed.Error()}
	}
	return used, errors.Join(err, ctx.Err())
}
