package criterion

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestArgumentsFor(t *testing.T) {
	members := []crate{{Name: "fast", Features: map[string][]string{"simd": nil}}, {Name: "plain"}}
	for _, c := range []struct{ given, forFast, forPlain string }{
		{"--features simd --locked --offline", "--features=simd --offline", "--offline"},
		{"-F fast/simd", "--features=fast/simd", ""},
		{"--features=simd,typo", "--features=simd --features=typo", "--features=typo"},
	} {
		for i, want := range []string{c.forFast, c.forPlain} {
			if got := strings.Join(argumentsFor(strings.Fields(c.given), members[i], members), " "); got != want {
				t.Errorf("%s for %s: %q, want %q", c.given, members[i].Name, got, want)
			}
		}
	}
}

func TestConfiguredEnv(t *testing.T) {
	root := t.TempDir()
	file := filepath.Join(root, "config.toml")
	text := "\ufeff" + `[env]
DATA = { value = "data", relative = true }
FORCED = { value = "1", force = true }
PLAIN = "2"
SET = "3"`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	entries, sources := configuredEnv([]string{file, file + ".absent"}, []string{"FORCED=0", "SET=0"})
	want := []string{"DATA=" + filepath.Join(filepath.Dir(root), "data"), "FORCED=1", "PLAIN=2"}
	if !slices.Equal(entries, want) || !slices.Equal(sources, []string{file}) {
		t.Errorf("%q from %q, want %q", entries, sources, want)
	}
}
