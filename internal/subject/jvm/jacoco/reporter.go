package jacoco

import (
	"bufio"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/sys/proc"
)

const reporterFile = "Reporter.java"

//go:embed Reporter.java
var reporterSource string

// A reporter runs JaCoCo's command line, in one JVM for all reports. That JVM must compile
// Reporter.java; where it cannot, as in a JRE or before Java 11, each report starts its own.
type reporter struct {
	dir  string
	java func(args ...string) *exec.Cmd

	mu sync.Mutex
	// shared is nil if it did not start.
	shared  *proc.Child
	input   io.Writer
	answers *bufio.Scanner
}

func startReporter(ctx context.Context, dir string, java func(args ...string) *exec.Cmd) *reporter {
	r := &reporter{dir: dir, java: java}
	cmd := java("-cp", cliFile, reporterFile)
	cmd.Dir = dir
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if inputErr == nil && outputErr == nil {
		r.input, r.answers = input, bufio.NewScanner(output)
		r.shared, _ = proc.Start(ctx, cmd)
	}
	return r
}

func (r *reporter) stop() {
	if r.shared != nil {
		r.shared.Kill()
		_ = r.shared.Wait()
	}
}

// run takes arguments without spaces. Paths are relative to dir.
func (r *reporter) run(ctx context.Context, args ...string) error {
	if r.ask(args) {
		return nil
	}
	cmd := r.java(append([]string{"-jar", cliFile}, args...)...)
	cmd.Dir = r.dir
	if _, err := proc.Output(ctx, cmd); err != nil {
		return fmt.Errorf("JaCoCo's report failed: %s", cause(err.Error(), err))
	}
	return nil
}

func (r *reporter) ask(args []string) (done bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shared == nil {
		return false
	}
	if _, err := fmt.Fprintln(r.input, strings.Join(args, " ")); err != nil {
		return false
	}
	// The JVM itself may print too.
	for r.answers.Scan() {
		if status, ok := strings.CutPrefix(r.answers.Text(), "status "); ok {
			return status == "0"
		}
	}
	return false
}
