package forks

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/report"
)

// A result has a value of each metric for each measured iteration.
type result struct {
	report.Case
	usage
}

// A machine runs forks.
type machine interface {
	// fork runs one by itself. A benchmark's own fault is a *engine.Failure.
	fork(ctx context.Context, c Case, side int, s shape) (result, error)
	// together measures a fork of each side on one CPU, or returns errApart.
	together(ctx context.Context, c Case, order []int, s shape) ([2]result, error)
	// elapsed leaves out the waits for forks that hung.
	elapsed() time.Duration
}

// A jvm is the real machine.
type jvm struct {
	Options
	dir *scratch.Dir

	mu    sync.Mutex
	began time.Time
}

func newJVM(opts Options) (*jvm, error) {
	dir, err := scratch.New("", "tare-forks")
	return &jvm{Options: opts, began: time.Now(), dir: dir}, err
}

func (j *jvm) close()                 { j.dir.Remove() }
func (j *jvm) elapsed() time.Duration { return time.Since(j.began) }

func (j *jvm) fork(ctx context.Context, c Case, side int, s shape) (result, error) {
	w := newWatcher(c)
	k, err := j.start(ctx, c, side, s, s.length(c.Mode), w)
	// A JVM without a JIT compiler has none to watch.
	if failure, ok := errors.AsType[*engine.Failure](err); ok && s.watchJIT && strings.Contains(failure.Message, "CompilerProfiler") {
		s.watchJIT = false
		return j.fork(ctx, c, side, s)
	}
	return result{k, w.usage(0, s.measurement.Count-1)}, err
}

// start runs JMH for one fork, which should take about length.
func (j *jvm) start(ctx context.Context, c Case, side int, s shape, length time.Duration, w *watcher) (report.Case, error) {
	// A temporary folder of its own keeps JMH's lock, and what a killed fork leaves, from all other runs.
	dir, err := os.MkdirTemp(j.dir.Path, "")
	if err != nil {
		return report.Case{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// The output is skimmed as it comes, since a benchmark may print without end.
	printed, output := io.Pipe()
	var version, complaint string
	var skimming sync.WaitGroup
	skimming.Go(func() {
		version, complaint = skim(printed)
		_, _ = io.Copy(io.Discard, printed)
	})
	place, file := j.Sides[side], filepath.Join(dir, "result.json")
	cmd := exec.Command(place.Java, slices.Concat(
		[]string{"-Djava.io.tmpdir=" + dir, "-cp", place.ClassPath, "org.openjdk.jmh.Main"},
		c.Sides[side].Args(c.Combination), j.arguments(c.Mode, s), []string{"-rf", "json", "-rff", file})...)
	both := io.MultiWriter(w, output)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = place.Dir, place.Env, both, both
	limited, cancel := context.WithTimeout(ctx, length+j.Timeout)
	defer cancel()
	w.mu.Lock()
	host, err := proc.Start(limited, cmd)
	if err == nil {
		w.host = host.PID()
	}
	if w.mu.Unlock(); err == nil {
		err = host.Wait()
	}
	_ = output.Close()
	skimming.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	if version != "" {
		j.SawJVM(side, version)
	}
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return report.Case{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		j.began = j.began.Add(length + j.Timeout)
		return report.Case{}, &engine.Failure{Message: fmt.Sprintf("the fork did not end within %v of when it should have (--timeout)", j.Timeout)}
	case exited:
		return report.Case{}, &engine.Failure{Message: complaint}
	case err != nil:
		return report.Case{}, err
	}
	if r, err := format.Read(format.ReadOptions{KeepSecrets: true}, file); err == nil {
		for _, k := range r.Cases {
			if k.ID() == c.ID() && k.Status == report.Measured {
				return k, nil
			}
		}
	}
	return report.Case{}, &engine.Failure{Message: "JMH gave no result for it:\n" + complaint}
}

func (j *jvm) arguments(mode string, s shape) []string {
	args := []string{
		"-f", "1", "-wf", "0", "-foe", "true", "-bm", mode,
		"-wi", strconv.Itoa(s.warmup.Count), "-wbs", strconv.Itoa(max(1, s.warmup.Batch)),
		"-i", strconv.Itoa(s.measurement.Count), "-bs", strconv.Itoa(max(1, s.measurement.Batch)),
	}
	if mode != singleShot {
		args = append(args, "-w", jmhTime(s.warmup.Time), "-r", jmhTime(s.measurement.Time))
	}
	if s.threads < 0 {
		args = append(args, "-t", "max")
	} else if s.threads > 0 {
		args = append(args, "-t", strconv.Itoa(s.threads))
	}
	own := j.Flags.without(resolved...)
	if s.watchJIT {
		own = append(own.without("prof"), []string{"-prof", "comp"})
	}
	return append(args, slices.Concat(own...)...)
}

// jmhTime keeps the number small, since some releases read it as an int.
func jmhTime(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%dus", d.Microseconds())
	}
	return fmt.Sprintf("%dms", d.Milliseconds())
}

// skim finds the JVM's version in JMH's output, and the lines that best explain a failure:
// the first after JMH's mark for one, or else the last.
func skim(output io.Reader) (version, complaint string) {
	const mostLines, longestLine = 6, 2000
	var lines []string
	marked := false
	for r := bufio.NewReaderSize(output, longestLine); !marked || len(lines) < mostLines; {
		text, cut, err := r.ReadLine()
		if err != nil {
			break
		}
		line := strings.TrimRight(string(text), " \t")
		if cut {
			// A secret that has been cut could no longer be found and blanked.
			line = line[:strings.LastIndexByte(line, ' ')+1] + "…"
		}
		for cut {
			_, cut, _ = r.ReadLine()
		}
		// Older releases show all that a JVM prints, so the version may follow its notice of JAVA_TOOL_OPTIONS.
		if rest := strings.TrimPrefix(line, "# VM version: "); version == "" && strings.HasPrefix(rest, "JDK ") {
			version = rest
		}
		switch {
		case !marked && strings.HasSuffix(line, "<failure>"):
			lines, marked = nil, true
		case !marked && strings.Contains(line, "<forked VM failed"):
			// The JVM's own complaint comes before it.
			lines = append(lines[max(0, len(lines)-mostLines+1):], line)
			return version, strings.Join(lines, "\n")
		case marked && strings.Contains(line, "_jmhTest."):
			// The rest of the stack is JMH's.
			return version, strings.Join(lines, "\n")
		case line != "" && !strings.HasPrefix(line, "# ") && (marked || !strings.HasPrefix(line, "\tat ")):
			lines = append(lines[max(0, len(lines)-mostLines+1):], line)
		}
	}
	if len(lines) == 0 {
		return version, "the JVM ended without a word"
	}
	return version, strings.Join(lines, "\n")
}
