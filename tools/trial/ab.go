package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// errNoAnswer is a run of tare that ended with neither a pass nor a failed gate.
var errNoAnswer = errors.New("tare could not do its job")

// abCommand prepares `tare ab`. Its copies of the code go into the lab.
func (l *lab) abCommand(ctx context.Context, dir string, args ...string) (cmd *exec.Cmd, err error) {
	var binary string
	if l.tare == "" {
		binary, err = l.tool(ctx, "github.com/tare-bench/tare/cmd/tare")
	} else if binary, err = exec.LookPath(l.tare); err == nil {
		binary, err = filepath.Abs(binary)
	}
	if err != nil {
		return nil, err
	}
	cmd = exec.Command(binary, append([]string{"ab", "--format=json"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TARE_CACHE_DIR="+filepath.Join(l.dir, "cache"))
	// Each run is a repository's first: it finds no costs that an earlier one remembered.
	return cmd, os.RemoveAll(filepath.Join(dir, ".tare"))
}

// ab times one run of `tare ab`, with default settings but for the arguments.
func (l *lab) ab(ctx context.Context, p part, dir string, args ...string) (run, error) {
	cmd, err := l.abCommand(ctx, dir, args...)
	if err != nil {
		return run{}, err
	}
	var stdout bytes.Buffer
	stderr := &progress{began: time.Now()}
	cmd.Stdout, cmd.Stderr = &stdout, stderr
	child, err := proc.Start(ctx, cmd)
	if err != nil {
		return run{}, err
	}
	r := run{part: p}
	var stealErr error
	if p.Load == stolen {
		r.Stolen, stealErr = stealFrom(child)
	}
	exit := child.Wait()
	r.Seconds = time.Since(stderr.began).Seconds()
	if err := ctx.Err(); err != nil {
		return run{}, err
	}
	if status := cmd.ProcessState.ExitCode(); status != 0 && status != 1 {
		return r, fmt.Errorf("%w (%w): %s", errNoAnswer, exit, stderr.last(5))
	}
	var a compare.Analysis
	if err := errors.Join(stealErr, json.Unmarshal(stdout.Bytes(), &a)); err != nil {
		return run{}, err
	}
	r.Building = stderr.announced()
	r.Gate = gate{a.Gate.Passed, a.Gate.Inconclusive, a.Gate.Bound}
	for _, c := range a.Cases {
		o := outcomeOf(c)
		o.Shown = stderr.shownWorse(c.Name)
		r.Cases = append(r.Cases, o)
	}
	return r, nil
}

// recordAB logs a run of tare, with the part and subject of about. That tare gives up is a result like any other.
func (l *lab) recordAB(ctx context.Context, about run, dir string, args ...string) error {
	r, err := l.ab(ctx, about.part, dir, args...)
	if errors.Is(err, errNoAnswer) {
		fmt.Fprintln(os.Stderr, err)
		r.Error = err.Error()
	} else if err != nil {
		return err
	}
	r.Subject, r.Repository, r.Planted = about.Subject, about.Repository, about.Planted
	return l.record(r)
}

func outcomeOf(c compare.Case) outcome {
	o := outcome{
		Group: c.Group, Name: c.Name, CPU: c.Params["cpu"], Verdict: c.Verdict, Overall: c.Verdict,
		Method: string(c.Method.Name), Reason: c.Method.Reason,
	}
	// Only the time counts as found: planted work allocates too, which is easy to find.
	if len(c.Metrics) > 0 && c.Metrics[0].Verdict != "" {
		m := c.Metrics[0]
		o.Verdict, o.Change, o.Low, o.High, o.Rounds = m.Verdict, m.Change, m.Low, m.High, m.Rounds
		if m.Base != nil {
			o.Base = m.Base.Median
		}
	}
	for _, m := range c.Metrics {
		if m.Verdict == compare.Worse || m.Verdict == compare.Better {
			o.Moved = append(o.Moved, movement{m.Unit, m.Direction, m.Verdict, m.Change})
		}
	}
	return o
}

// A progress keeps the lines of tare's standard error, each with the time at which it came.
type progress struct {
	began   time.Time
	lines   []string
	seconds []float64
	partial string
}

func (p *progress) Write(data []byte) (int, error) {
	p.partial += string(data)
	for {
		line, rest, whole := strings.Cut(p.partial, "\n")
		if !whole {
			return len(data), nil
		}
		p.lines, p.seconds = append(p.lines, line), append(p.seconds, time.Since(p.began).Seconds())
		p.partial = rest
	}
}

func (p *progress) last(n int) string { return strings.Join(p.lines[max(0, len(p.lines)-n):], "\n") }

// announced returns the time of the first line that names the budget, or 0.
func (p *progress) announced() float64 {
	if i := slices.IndexFunc(p.lines, func(line string) bool { return strings.Contains(line, "the budget is") }); i >= 0 {
		return p.seconds[i]
	}
	return 0
}

// shownWorse returns the time of the first line `tare: found: worse NAME +31.0%`, or nil.
func (p *progress) shownWorse(name string) *float64 {
	// The name may come with its package.
	isName := func(word string) bool { return word == name || strings.HasSuffix(word, "."+name) }
	for i, line := range p.lines {
		finding, found := strings.CutPrefix(line, "tare: found: worse ")
		if found && slices.ContainsFunc(strings.Fields(finding), isName) {
			return &p.seconds[i]
		}
	}
	return nil
}
