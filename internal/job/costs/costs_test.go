package costs

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
)

func save(t *testing.T, root, name string, cost time.Duration) {
	t.Helper()
	if err := Save(root, map[engine.Key]time.Duration{{Group: "m", Name: name}: cost}); err != nil {
		t.Fatal(err)
	}
}

// rootWith returns a repository whose file of costs has the given text.
func rootWith(t *testing.T, text string) string {
	t.Helper()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Dir(path(root)), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path(root), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestRunsAddUp(t *testing.T) {
	root := t.TempDir()
	if table := Load(root); len(table) > 0 {
		t.Errorf("a new repository has the costs %v", table)
	}
	save(t, root, "Kept", 1500*time.Millisecond)
	save(t, root, "Replaced", time.Minute)
	save(t, root, "Replaced", time.Second)
	table := Load(root)
	for name, want := range map[string]time.Duration{"Kept": 1500 * time.Millisecond, "Replaced": time.Second, "New": 0} {
		if got := table.Of("m", name); got != want {
			t.Errorf("%s costs %v, want %v", name, got, want)
		}
	}
}

// opening is a file of the first version, up to its table.
const opening = `{"kind": "tare.costs", "schema_version": 1, "seconds": `

func TestFiguresAreBounded(t *testing.T) {
	table := Load(rootWith(t, opening+`{"m": {"Usual": 2, "Negative": -1, "Huge": 1e300}}}`))
	for name, want := range map[string]time.Duration{"Usual": 2 * time.Second, "Negative": 0, "Huge": 24 * time.Hour} {
		if got := table.Of("m", name); got != want {
			t.Errorf("%s costs %v, want %v", name, got, want)
		}
	}
}

func TestDamagedFileCountsAsEmpty(t *testing.T) {
	for name, text := range map[string]string{
		"empty":         "",
		"cut short":     opening + `{"m": {"Old": 2`,
		"wrong type":    opening + `{"m": {"Old": 2, "Other": "slow"}}}`,
		"no table":      opening + `null}`,
		"no group":      opening + `{"m": null}}`,
		"another kind":  `{"kind": "tare.plan", "schema_version": 1, "seconds": {"m": {"Old": 2}}}`,
		"later version": `{"kind": "tare.costs", "schema_version": 2, "seconds": {"m": {"Old": 2}}}`,
	} {
		root := rootWith(t, text)
		if cost := Load(root).Of("m", "Old"); cost != 0 {
			t.Errorf("%s: it gave the cost %v", name, cost)
		}
		save(t, root, "New", time.Second)
		if table := Load(root); table.Of("m", "New") != time.Second {
			t.Errorf("%s: after saving, it holds %v", name, table)
		}
	}
}
