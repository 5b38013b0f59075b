package workspace

import (
	"os"
	"testing"

	"github.com/tare-bench/tare/internal/sys/git"
)

func TestOpenClearsOtherCheckoutsLeftovers(t *testing.T) {
	cache := t.TempDir()
	openFor := func(root string) *Workspace {
		w, err := Open(&git.Repo{Root: root}, cache)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(w.Close)
		return w
	}
	live, killed := openFor("live"), openFor("killed")
	// This is all that the system does for a killed run.
	_ = killed.lock.Close()
	if next := openFor("live"); next.dir == live.dir {
		t.Error("two runs share a workspace")
	}
	if _, err := os.Stat(killed.dir); err == nil {
		t.Error("a killed run's workspace is still there")
	}
	if _, err := os.Stat(live.WorkDir); err != nil {
		t.Error(err)
	}
}
