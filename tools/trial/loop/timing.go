package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/tools/trial/runlog"
)

// toolLogVariable makes this program the go command's -toolexec, and names the log of the tools' calls.
const toolLogVariable = "TRIAL_TOOL_LOG"

// A timing divides a run's wall time, in seconds. Compiling is the part of Building in
// which the go command had a tool at work: the compiler, the assembler, or a binary's first link.
type timing struct {
	Wall, Copying, Selecting, Building, Measuring float64
	Compiling                                     float64
}

func (t timing) besideCompiling() float64 { return t.Wall - t.Compiling }

// A span is one call of a tool.
type span struct{ From, To time.Time }

// runTool runs a tool for the go command, and returns its exit status.
func runTool(logPath string, args []string) int {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	began := time.Now()
	err := cmd.Run()
	// Asking a tool for its version is no compiling.
	if !slices.Contains(args, "-V=full") {
		err = errors.Join(err, runlog.Append(logPath, span{began, time.Now()}))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

// covered is the time in which any of the spans was under way.
func covered(spans []span) (total time.Duration) {
	slices.SortFunc(spans, func(a, b span) int { return a.From.Compare(b.From) })
	var end time.Time
	for _, s := range spans {
		if s.From.After(end) {
			end = s.From
		}
		if s.To.After(end) {
			total += s.To.Sub(end)
			end = s.To
		}
	}
	return total
}

// A stopwatch takes tare's standard error, and notes when each stage is first named.
type stopwatch struct {
	began   time.Time
	text    bytes.Buffer
	reached map[tare.Stage]float64
}

func newStopwatch() *stopwatch {
	return &stopwatch{began: time.Now(), reached: map[tare.Stage]float64{}}
}

func (s *stopwatch) Write(data []byte) (int, error) {
	s.text.Write(data)
	for _, stage := range []tare.Stage{tare.Analysing, tare.Building, tare.Measuring} {
		if _, known := s.reached[stage]; !known && strings.Contains(s.text.String(), "tare: "+string(stage)) {
			s.reached[stage] = time.Since(s.began).Seconds()
		}
	}
	return len(data), nil
}

func (s *stopwatch) stop(toolLog string) (timing, error) {
	wall := time.Since(s.began).Seconds()
	spans, err := runlog.Read[span](toolLog)
	return timing{
		Wall:      wall,
		Copying:   s.reached[tare.Analysing],
		Selecting: s.reached[tare.Building] - s.reached[tare.Analysing],
		Building:  s.reached[tare.Measuring] - s.reached[tare.Building],
		Measuring: wall - s.reached[tare.Measuring],
		Compiling: covered(spans).Seconds(),
	}, err
}
