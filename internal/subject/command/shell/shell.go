package shell

import (
	"cmp"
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
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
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
	// dir is the path of scratch.
	dir     string
	scratch *scratch.Dir
	// loud says that a command has written more than loudFrom to standard error.
	loud bool
	// metronome is nil without a CPU to pin to.
	metronome *proc.Metronome
}

// loudFrom is how many bytes of standard error make a command too loud to
// listen to while it is timed. Up to there, the pipe never makes it wait.
const loudFrom = 256 << 10

func newShell(opts Options) (*shell, error) {
	dir, err := scratch.New("", "tare-output")
	if err != nil {
		return nil, err
	}
	s := &shell{Options: opts, began: time.Now(), dir: dir.Path, scratch: dir}
	if len(opts.Cores) > 0 {
		s.metronome = proc.NewMetronome(s.cpu())
	}
	return s, nil
}

// cpu is the last one, since the first gets most interrupts.
func (s *shell) cpu() int { return s.Cores[len(s.Cores)-1] }

func (s *shell) close() {
	s.scratch.Remove()
	if s.metronome != nil {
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
	if s.loud {
		return s.aloneUnheard(ctx, side)
	}
	err = s.withOutput(func(_, stderr *os.File) (err error) {
		used, err = s.run(ctx, side, nil, stderr, true)
		return err
	})
	return used, err
}

// aloneUnheard discards all output. A command that fails is run once more, to hear why.
func (s *shell) aloneUnheard(ctx context.Context, side Side) (proc.Usage, error) {
	used, failure, err := s.execute(ctx, side, nil, nil)
	if err != nil || failure == nil {
		return used, err
	}
	if !errors.Is(failure, errTimeout) {
		if _, _, err := s.warmUp(ctx, side); err != nil {
			return used, err
		}
	}
	return used, failed(failure, nil, nil)
}

func (s *shell) warmUp(ctx context.Context, side Side) (used proc.Usage, complaint string, err error) {
	err = s.withOutput(func(stdout, stderr *os.File) (err error) {
		used, err = s.run(ctx, side, stdout, stderr, false)
		complaint = tail(stderr)
		return err
	})
	return used, complaint, err
}

// run stores only the end of standard error, and of standard output too unless whole is set.
// A whole standard output is discarded if stdout is nil.
func (s *shell) run(ctx context.Context, side Side, stdout, stderr *os.File, whole bool) (proc.Usage, error) {
	errorTail, err := proc.NewTail()
	if err != nil {
		return proc.Usage{}, err
	}
	var outputTail *proc.Tail
	output := stdout
	if !whole {
		if outputTail, err = proc.NewTail(); err != nil {
			errorTail.Close()
			return proc.Usage{}, err
		}
		output = outputTail.File
	}
	used, failure, err := s.execute(ctx, side, output, errorTail.File)
	end, total := errorTail.Close()
	s.loud = s.loud || total > loudFrom
	_, writeErr := stderr.Write(end)
	err = cmp.Or(err, writeErr)
	if outputTail != nil {
		end, _ = outputTail.Close()
		_, writeErr = stdout.Write(end)
		err = cmp.Or(err, writeErr)
	}
	if err != nil || failure == nil {
		return used, err
	}
	return used, failed(failure, stdout, stderr)
}

var errTimeout = errors.New("--timeout")

// execute runs a command. failure is the command's own fault, and err is not.
func (s *shell) execute(ctx context.Context, side Side, stdout, stderr *os.File) (used proc.Usage, failure, err error) {
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	held, err := proc.Hold(limited, proc.Line{Text: side.Line, Dir: side.Dir, Env: side.Env, Stdout: stdout, Stderr: stderr})
	if err != nil {
		return used, nil, err
	}
	held.Release()
	used, failure = held.Wait()
	if failure != nil && ctx.Err() == nil && limited.Err() != nil {
		s.began = s.began.Add(s.Timeout)
		failure = fmt.Errorf("it did not end within %v (%w)", s.Timeout, errTimeout)
	}
	return used, failure, ctx.Err()
}

// failed describes a command's fault, with the ends of the files that are not nil.
func failed(cause error, stdout, stderr *os.File) error {
	return &engine.Failure{Message: "the command failed: " + cause.Error() + tail(stdout) + tail(stderr)}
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
	if failure := errors.Join(failures[:]...); err == nil && failure != nil && ctx.Err() == nil {
		if limited.Err() != nil {
			s.began = s.began.Add(2 * s.Timeout)
		}
		return used, &engine.Failure{Message: failure.Error()}
	}
	return used, errors.Join(err, ctx.Err())
}
