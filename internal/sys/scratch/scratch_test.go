package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyLeftoversAreCleared(t *testing.T) {
	parent := t.TempDir()
	live, err := New(parent, "tare-live")
	must(t, err)
	killed, err := New(parent, "tare-killed")
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(killed.Path, "read-only", "inner"), 0o777))
	must(t, os.Chmod(filepath.Join(killed.Path, "read-only"), 0o500))
	// This is all that the system does for a killed run.
	must(t, killed.Lock.Close())
	users := []string{filepath.Join(parent, "tare-notes"), filepath.Join(parent, "tare-notes.lock")}
	for _, path := range users {
		must(t, os.WriteFile(path, nil, 0o666))
	}

	next, err := New(parent, "tare-next")
	must(t, err)
	next.Remove()
	left, _ := filepath.Glob(filepath.Join(parent, "*"))
	if want := append([]string{live.Path, live.Lock.Path()}, users...); !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
	if _, err := Take(live.Path, 0o777); !errors.Is(err, ErrTaken) {
		t.Errorf("took a live run's folder: %v", err)
	}
	live.Remove()
}

func TestRunsAtOnceKeepTheirFolders(t *testing.T) {
	parent := t.TempDir()
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for range 50 {
				d, err := New(parent, "tare-test")
				if err != nil {
					t.Error(err)
					return
				}
				Sweep(parent, temporaryName)
				if _, err := os.Stat(d.Path); err != nil {
					t.Error(err)
				}
				d.Remove()
			}
		})
	}
	runs.Wait()
}
