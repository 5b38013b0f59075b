//go:build linux

package proc

import (
	"context"
	"runtime"
	"testing"
	"time"
)

func use(ctx context.Context, t *testing.T, text string) (Usage, error) {
	h, err := Hold(ctx, Line{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	h.Release()
	return h.Wait()
}

func TestPeakIsTheCommandsOwn(t *testing.T) {
	ballast := make([]byte, 128<<20)
	for i := 0; i < len(ballast); i += 4096 {
		ballast[i] = 1
	}
	small, err := use(t.Context(), t, "true")
	large, otherErr := use(t.Context(), t, "dd if=/dev/zero of=/dev/null bs=64M count=1; true")
	if runtime.KeepAlive(ballast); err != nil || otherErr != nil || small.Peak > 16<<20 || large.Peak < 60<<20 || large.Peak > 100<<20 {
		t.Errorf("peaks of %d and %d: %v, %v", small.Peak, large.Peak, err, otherErr)
	}
}

func TestHeldEndings(t *testing.T) {
	for text, want := range map[string]string{
		"exit 3": "exit status 3", "kill -9 $$": "signal: killed", "no-such-command x": "exit status 127", "if": "exit status 2",
		"true && false": "exit status 1", "true # c\nfalse": "exit status 1", `A=1 sh -c 'exit $A'`: "exit status 1", `true "a\"" ; exit 4 ; "b"`: "exit status 4",
	} {
		if _, err := use(t.Context(), t, text); err == nil || err.Error() != want {
			t.Errorf("%q: %v", text, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	h, err := Hold(ctx, Line{Text: "sleep 1000; true"})
	if cancel(); err != nil {
		t.Fatal(err)
	}
	if h.Release(); func() error { _, err := h.Wait(); return err }() == nil {
		t.Error("a command outlived its context")
	}
	if used, err := use(t.Context(), t, "sleep 0.05"); err != nil || used.Wall < 50*time.Millisecond || used.CPU > used.Wall/2 {
		t.Errorf("sleep took %+v: %v", used, err)
	}
}
