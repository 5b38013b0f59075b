package gobench

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
)

// messageLines is as much of a process's output as a message keeps.
const messageLines = 16

func timeoutFailure(name string, timeout time.Duration) *engine.Failure {
	return &engine.Failure{
		Name: name, Kind: engine.Timeout, Gone: true, Lost: timeout,
		Message: fmt.Sprintf("timed out after %v; raise --timeout if it is only slow", timeout),
	}
}

func noRunFailure(output string) *engine.Failure {
	message := "the test binary ended without running a benchmark; does TestMain return early?"
	if output = strings.TrimSpace(strings.TrimSuffix(output, "PASS")); output != "" {
		message += "\n" + crashMessage(output, nil)
	}
	return &engine.Failure{Kind: engine.NoRun, Gone: true, Message: message}
}

// crashMessage picks the cause out of what a process printed before it ended.
func crashMessage(output string, exit error) string {
	if output == "" && exit == nil {
		return "the process exited in the middle of the benchmark"
	} else if output == "" {
		return "the process ended: " + exit.Error()
	}
	lines := strings.Split(output, "\n")
	start := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") ||
			strings.HasPrefix(line, "flag provided but not defined")
	})
	if start < 0 {
		return strings.Join(lines[max(0, len(lines)-messageLines):], "\n")
	}
	var kept []string
	for i := start; i < len(lines) && len(kept) < messageLines && !strings.HasPrefix(lines[i], "Usage of "); i++ {
		switch line := lines[i]; {
		case i > start && isHarnessFrame(line):
			i++ // a frame has two lines
		case line != "" && !strings.HasPrefix(line, "goroutine "):
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// isHarnessFrame reports a stack frame that is not the user's.
func isHarnessFrame(line string) bool {
	line = strings.TrimPrefix(line, "created by ")
	return strings.HasPrefix(line, "testing.") || strings.HasPrefix(line, "runtime/debug.") || strings.HasPrefix(line, "panic(")
}

// dedent removes the indentation that package testing gives to messages.
func dedent(message string) string {
	return strings.TrimSpace(strings.ReplaceAll(message, "\n    ", "\n"))
}
