package testutil

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Missing ends a test that lacks a tool. The test is skipped, unless TARE_TEST_REQUIRE_TOOLS
// is set: .ci/run installs every tool and sets it, so that no test is left out unnoticed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("TARE_TEST_REQUIRE_TOOLS") != "" {
		t.Fatalf("this test needs %s, and TARE_TEST_REQUIRE_TOOLS is set", what)
	}
	t.Skipf("this test needs %s", what)
}

// Need returns the path of a program that goes by any of the names. Without one it calls [Missing].
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	Missing(t, strings.Join(names, " or "))
	return ""
}

// NeedCgo calls [Missing] unless the go command can build packages that use C.
func NeedCgo(t testing.TB) {
	t.Helper()
	if goEnv(t, "CGO_ENABLED") != "1" {
		Missing(t, "cgo, which takes a C compiler and CGO_ENABLED=1")
	}
	compiler, _, _ := strings.Cut(goEnv(t, "CC"), " ")
	Need(t, compiler)
}

func goEnv(t testing.TB, name string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "env", name).Output()
	if err != nil {
		t.Fatalf("go env %s: %v", name, err)
	}
	return strings.TrimSpace(string(out))
}
