//go:build unix

package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOutput(t *testing.T) {
	for line, want := range map[string]string{
		"echo out; echo warning >&2":       `"out\n" <nil>`,
		"echo out; echo cause >&2; exit 1": `"out\n" cause`,
		"exit 3":                           `"" exit status 3`,
		// The grandchild holds the pipe open.
		"sleep 1000 & echo out": `"out\n" <nil>`,
	} {
		out, err := Output(t.Context(), Shell(line))
		if got := fmt.Sprintf("%q %v", out, err); got != want {
			t.Errorf("%s gives %s, want %s", line, got, want)
		}
	}
	if _, err := Output(t.Context(), exec.Command("no-such-program")); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gives %v", err)
	}
}

// A cancelWriter ends a context at the first output.
type cancelWriter context.CancelFunc

func (cancel cancelWriter) Write(p []byte) (int, error) {
	cancel()
	return len(p), nil
}

func TestRunReportsTheContextAndNotTheSignal(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	running, late := Shell("echo started; sleep 1000"), Shell("true")
	running.Stdout = cancelWriter(cancel)
	for _, cmd := range []*exec.Cmd{running, late} {
		if err := Run(ctx, cmd); !errors.Is(err, context.Canceled) {
			t.Errorf("%v gives %v", cmd, err)
		}
	}
	if late.Process != nil {
		t.Error("a command was started after its context had ended")
	}
}

func TestLogKeepsTheEnd(t *testing.T) {
	var log Log
	const lines, width = 100_000, 8
	for i := range lines {
		_, _ = fmt.Fprintf(&log, "%07d\n", i)
	}
	header, kept, _ := strings.Cut(log.String(), "\n")
	if header != fmt.Sprintf("[%d bytes left out]", lines*width-len(kept)-1) ||
		len(kept) > 2*logLimit || !strings.HasSuffix(kept, "0099999") {
		t.Errorf("%s, and %d bytes kept", header, len(kept))
	}
}

func TestTailKeepsTheEndAndCountsAll(t *testing.T) {
	for _, size := range []int{1024, 3 * pipeSize} {
		tail, err := NewTail()
		if err != nil {
			t.Fatal(err)
		}
		cmd := Shell(fmt.Sprintf("dd if=/dev/zero bs=1024 count=%d 2>/dev/null; printf end", size/1024))
		cmd.Stdout = tail.File
		err = Run(t.Context(), cmd)
		end, total := tail.Close()
		if err != nil || total != int64(size+3) || len(end) != min(size+3, tailSize) || !bytes.HasSuffix(end, []byte("end")) {
			t.Errorf("of %d bytes, %d were counted and %d kept: %v", size+3, total, len(end), err)
		}
	}
}

func TestTailDoesNotWaitForAStrayProcess(t *testing.T) {
	tail, err := NewTail()
	if err != nil {
		t.Fatal(err)
	}
	cmd := Shell("sleep 1000")
	cmd.Stdout = tail.File
	if _, err := Start(t.Context(), cmd); err != nil {
		t.Fatal(err)
	}
	tail.Close()
}

func TestInherit(t *testing.T) {
	file, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	cmd := Shell(`printf text >&"$FD"`)
	descriptor, err := Inherit(cmd, file)
	cmd.Env = []string{fmt.Sprint("FD=", descriptor)}
	err = errors.Join(err, Run(t.Context(), cmd))
	if text, _ := os.ReadFile(file.Name()); err != nil || string(text) != "text" {
		t.Errorf("the child wrote %q: %v", text, err)
	}
}
