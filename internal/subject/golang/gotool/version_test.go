package gotool

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRequired(t *testing.T) {
	for text, want := range map[string]string{
		"module m\ngo 1.25\ntoolchain go1.26.1\n": "go1.25.0",
		"module m\ngo 1.25.3\nfuture thing\n":     "go1.25.3",
		"go 1.27rc1\nuse (\n\t./a\n)\n":           "go1.27rc1",
		"module m\ngo 1.18\n":                     "go1.18",
		"module m\n":                              "",
		"go (":                                    "",
	} {
		file := filepath.Join(t.TempDir(), "go.mod")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := Required(file); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
