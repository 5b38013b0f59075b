package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/report"
)

const (
	// loudFrom is how many bytes of standard error make a command too loud to
	// listen to while it is timed. Up to there, the pipe never makes it wait.
	loudFrom = 256 << 10
	// shownBytes of a command's output are about a screenful.
	shownBytes = 2000
)

// A Shell runs the commands of one job, one call at a time. A command's own fault is an *engine.Failure.
type Shell struct {
	timeout time.Duration
	note    func(report.Note)
	scratch *scratch.Dir
	// owners has the command that gives each parsed case.
	owners map[string]*Command
	// loud says that a command has written more than loudFrom to standard error.
	loud bool
	// metronome is made when first needed.
	metronome *proc.Metronome
}

// New returns a Shell, which must be closed. timeout bounds one run of a command,
// and note is told what a reader of results had to assume or leave out.
func New(timeout time.Duration, note func(report.Note)) (*Shell, error) {
	dir, err := scratch.New("", "tare-output")
	if err != nil {
		return nil, err
	}
	return &Shell{timeout: timeout, note: note, scratch: dir, owners: map[string]*Command{}}, nil
}

// Close removes the shell's files.
func (s *Shell) Close() {
	s.scratch.Remove()
	if s.metronome != nil {
		s.metronome.Close()
	}
}

// An ending is how a run went. It has the ends of the outputs that were listened to.
type ending struct {
	proc.Usage
	stdout, stderr string
	err            error
}

// explained returns the run's error. A failure gets what the command said.
func (e ending) explained() error {
	if failure, failed := errors.AsType[*engine.Failure](e.err); failed {
		failure.Message += e.stdout + e.stderr
	}
	return e.err
}

// timed runs a command as undisturbed as can be. A loud one that fails is run once more, to hear why.
func (s *Shell) timed(ctx context.Context, side Side) ending {
	if !s.loud {
		return s.runTo(ctx, side, nil)
	}
	used, err := s.execute(ctx, side, nil, nil)
	if failure, failed := errors.AsType[*engine.Failure](err); failed && failure.Kind != engine.Timeout {
		if again := s.heard(ctx, side); again.err != nil {
			return again
		}
	}
	return ending{Usage: used, err: err}
}

// heard runs a command, and keeps the ends of both its outputs.
func (s *Shell) heard(ctx context.Context, side Side) ending {
	stdout, err := proc.NewTail()
	if err != nil {
		return ending{err: err}
	}
	ended := s.runTo(ctx, side, stdout.File)
	end, _ := stdout.Close()
	ended.stdout = shown(end)
	return ended
}

// runTo keeps the end of standard error. Standard output is discarded if stdout is nil.
func (s *Shell) runTo(ctx context.Context, side Side, stdout *os.File) ending {
	stderr, err := proc.NewTail()
	if err != nil {
		return ending{err: err}
	}
	used, err := s.execute(ctx, side, stdout, stderr.File)
	end, total := stderr.Close()
	s.loud = s.loud || total > loudFrom
	return ending{Usage: used, stderr: shown(end), err: err}
}

func (s *Shell) execute(ctx context.Context, side Side, stdout, stderr *os.File) (proc.Usage, error) {
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	line := proc.Line{Text: side.Line, Dir: side.Dir, Env: side.Env, Stdout: stdout, Stderr: stderr}
	held, err := proc.Hold(limited, line)
	if err != nil {
		return proc.Usage{}, err
	}
	held.Release()
	used, err := held.Wait()
	return used, cmp.Or(ctx.Err(), s.blame(limited, err))
}

// blame turns the error with which a command ended into its failure.
func (s *Shell) blame(limited context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case limited.Err() != nil:
		return &engine.Failure{Kind: engine.Timeout, Lost: s.timeout, Message: TimedOut(s.timeout)}
	}
	return &engine.Failure{Message: "the command failed: " + err.Error()}
}

// TimedOut is the message for a command that has hung.
func TimedOut(timeout time.Duration) string {
	return fmt.Sprintf("the command failed: it did not end within %v (--timeout)", timeout)
}

// shown is the end of a command's output, on lines of its own.
func shown(output []byte) string {
	text := string(bytes.TrimSpace(output[max(0, len(output)-shownBytes):]))
	switch {
	case text == "":
		return ""
	case len(output) > shownBytes:
		// A secret that has been cut could no longer be found and blanked.
		return "\n…" + strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	}
	return "\n" + text
}

// together runs both sides at once on a CPU. If they cannot be pinned, both errors are errors.ErrUnsupported.
func (s *Shell) together(ctx context.Context, sides [2]Side, order []int, cpu int) (used [2]proc.Usage, errs [2]error) {
	// Each has only half of the CPU.
	limited, cancel := context.WithTimeout(ctx, 2*s.timeout)
	defer cancel()
	var held [2]*proc.Held
	var err error
	for _, i := range order {
		if err == nil {
			held[i], err = proc.Hold(limited, proc.Line{Text: sides[i].Line, Dir: sides[i].Dir, Env: sides[i].Env})
		}
		if err == nil && proc.Pin(held[i].PID(), cpu) != nil {
			err = errors.ErrUnsupported
		}
	}
	if s.metronome == nil {
		s.metronome = proc.NewMetronome(cpu)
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
	var running sync.WaitGroup
	for i, h := range held {
		if h != nil {
			running.Go(func() { used[i], errs[i] = h.Wait() })
		}
	}
	running.Wait()
	for i := range errs {
		errs[i] = cmp.Or(ctx.Err(), err, s.blame(limited, errs[i]))
	}
	return used, errs
}
