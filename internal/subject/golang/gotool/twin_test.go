package gotool

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// The linker is cached under a name that has none of these settings.
func TestTheJobsSettingsDoNotReachTheLinkersBuild(t *testing.T) {
	if testing.Short() {
		t.Skip("this test compiles the linker")
	}
	dir := t.TempDir()
	written := filepath.Join(dir, "env")
	if err := os.WriteFile(written, []byte("GOEXPERIMENT=fieldtrack\nGOARM64=v9.0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOENV", written)
	t.Setenv("GOAMD64", "v4")
	t.Setenv("GOOS", "freebsd")
	g, err := Go{Path: "go", Dir: dir, Env: os.Environ()}.Resolve(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	linker, err := g.TwinLinker(t.Context(), dir, dir)
	if err != nil {
		t.Fatal(err)
	}
	info, err := buildinfo.ReadFile(linker)
	if err != nil {
		t.Fatal(err)
	}
	settings := info.String()
	if !strings.Contains(settings, "GOOS="+runtime.GOOS) {
		t.Errorf("the linker is not for this system:\n%s", settings)
	}
	for _, leak := range []string{"fieldtrack", "GOAMD64=v4", "GOARM64=v9.0"} {
		if strings.Contains(settings, leak) {
			t.Errorf("the linker was built with %s:\n%s", leak, settings)
		}
	}
}
