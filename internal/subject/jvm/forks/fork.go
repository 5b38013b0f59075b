package forks

import (
	"bufio"
	"cmp"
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
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/jvm/jmhflag"
	"github.com/tare-bench/tare/report"
)

// A fork is how one went. Its case has a value of each metric for each measured iteration.
type fork struct {
	report.Case
	usage
	// err is an *engine.Failure if the benchmark is at fault.
	err error
}

// A launcher runs forks. Tests have one with made-up timings.
type launcher interface {
	// fork runs one by itself.
	fork(ctx context.Context, c Case, side int, s shape) fork
	// together measures a fork of each side on one CPU. Where that cannot be done, an error is errApart.
	together(ctx context.Context, c Case, call engine.Call, s shape) [2]fork
}

// A Side is what a side's forks start with.
type Side struct {
	Java, ClassPath, Dir string
	Env                  []string
	// Broken is why it has no JAR, if it has none.
	Broken string
	// Version is the JVM's, once a fork has reported it.
	Version string
}

// A JVM is the launcher of real forks.
type JVM struct {
	Sides [2]Side
	// Flags are the user's own for JMH. The benchmarks' settings must have them applied.
	Flags jmhflag.Flags
	// Timeout bounds how much longer than its iterations a fork may take.
	Timeout time.Duration
	// TempDir holds each fork's temporary folder.
	TempDir string
}

func (j *JVM) fork(ctx context.Context, c Case, side int, s shape) fork {
	if broken := j.Sides[side].Broken; broken != "" {
		return fork{err: &engine.Failure{Message: broken}}
	}
	w := newWatcher(c)
	result, err := j.start(ctx, c, side, s, s.length(c.Mode), w)
	// A JVM without a JIT compiler has none to watch.
	if err != nil && s.watchJIT && strings.Contains(err.Error(), "CompilerProfiler") {
		s.watchJIT = false
		return j.fork(ctx, c, side, s)
	}
	return fork{result, w.usage(0, s.measurement.Count-1), err}
}

// start runs JMH for one fork, which should take about length.
func (j *JVM) start(
	ctx context.Context, c Case, side int, s shape, length time.Duration, w *watcher,
) (report.Case, error) {
	// A temporary folder of its own keeps JMH's lock, and what a killed fork leaves, from all other runs.
	dir, err := os.MkdirTemp(j.TempDir, "")
	if err != nil {
		return report.Case{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	place, file := &j.Sides[side], filepath.Join(dir, "result.json")
	cmd := exec.Command(place.Java, slices.Concat(
		[]string{"-Djava.io.tmpdir=" + dir, "-cp", place.ClassPath, "org.openjdk.jmh.Main"},
		c.Sides[side].Args(c.Combination), j.arguments(c.Mode, s), []string{"-rf", "json", "-rff", file})...)
	cmd.Dir, cmd.Env = place.Dir, place.Env
	limited, cancel := context.WithTimeout(ctx, length+j.Timeout)
	defer cancel()
	version, complaint, err := w.run(limited, cmd)
	place.Version = cmp.Or(version, place.Version)
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return report.Case{}, ctx.Err()
	case err != nil && limited.Err() != nil:
		message := fmt.Sprintf("the fork did not end within %v of when it should have (--timeout)", j.Timeout)
		return report.Case{}, &engine.Failure{Kind: engine.Timeout, Lost: length + j.Timeout, Message: message}
	case exited:
		return report.Case{}, &engine.Failure{Message: complaint}
	case err != nil:
		return report.Case{}, err
	}
	if results, err := format.Read(format.ReadOptions{KeepSecrets: true}, file); err == nil {
		for _, result := range results.Cases {
			if result.ID() == c.ID() && result.Status == report.Measured {
				return result, nil
			}
		}
	}
	return report.Case{}, &engine.Failure{Message: "JMH gave no result for it:\n" + complaint}
}

func (j *JVM) arguments(mode string, s shape) []string {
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
	if s.watchJIT {
		return slices.Concat(args, j.Flags.Without(append(resolved, "prof")...), []string{"-prof", "comp"})
	}
	return append(args, j.Flags.Without(resolved...)...)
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
			lines = nil
			marked = true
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
