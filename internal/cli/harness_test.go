package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tare-bench/tare/internal/testutil"
)

// TestHarnesses runs tare on the real harnesses, as .ci/harnesses installs them. A script that is named
// after its harness runs on each version, and the others on the newest. Their changes are tenfold
// and their threshold is 50%, so that no verdict depends on the machine.
func TestHarnesses(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("TARE_TEST_HARNESSES")
	if dir == "" {
		testutil.Missing(t, "the harnesses that .ci/harnesses installs, in TARE_TEST_HARNESSES")
	}
	if testing.Short() {
		t.Skip("it builds and measures")
	}
	onPath := func(folder string) string { return "PATH=" + filepath.Join(dir, folder, "bin") + ":$PATH" }
	for _, c := range []struct {
		name, scripts string
		env           []string
	}{
		{"google-benchmark-1.7", "gbench", []string{older}},
		{"google-benchmark-1.9", "gbench*", []string{"CMAKE_PREFIX_PATH=" + filepath.Join(dir, "benchmark-1.9")}},
		{"criterion-0.7", "criterion", []string{older, "VERSION=0.7", onPath("rust")}},
		{"criterion-0.8", "criterion", []string{"VERSION=0.8", onPath("rust")}},
		{"pytest-4", "pytest", []string{older, onPath("pytest-4")}},
		{"pytest-5", "pytest*", []string{onPath("pytest-5")}},
		{"vitest-4", "vitest4*", []string{"MODULES=" + filepath.Join(dir, "vitest-4"), onPath("node")}},
		{"vitest-5", "vitest5*", []string{"MODULES=" + filepath.Join(dir, "vitest-5"), onPath("node")}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			files, _ := filepath.Glob("testdata/harness/" + c.scripts + ".txtar")
			runHarnessScripts(t, files, c.env)
		})
	}
}

// older marks a version that only runs a script's first, short check.
const older = "OLDER=1"

func runHarnessScripts(t *testing.T, files, own []string) {
	env := scriptEnvironment(t)
	testscript.Run(t, testscript.Params{
		Files:     files,
		Condition: func(name string) (bool, error) { return name == "older" && slices.Contains(own, older), nil },
		Setup: func(e *testscript.Env) error {
			// The package managers need their own settings and caches.
			e.Vars = slices.Concat(os.Environ(), e.Vars, env, []string{"HOME=" + os.Getenv("HOME")})
			e.Vars = append(e.Vars, "TARE_THRESHOLD=50%", "TARE_TIMEOUT=10m")
			for _, entry := range own {
				e.Vars = append(e.Vars, os.Expand(entry, e.Getenv))
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"ab": judged("ab"), "run": judged("run"), "merge": judged("merge"), "bisect": judged("bisect"),
			"outcome": bisectOutcome, "commit": commit, "replace": replace, "outcomes": outcomes,
		},
	})
}

// outcomes NAME:VERDICT[:METHOD]... checks that the last analysis has just these cases.
func outcomes(ts *testscript.TestScript, _ bool, want []string) {
	path := filepath.Join(ts.Getenv("WORK"), "last.json")
	ts.Check(validate([]byte(ts.ReadFile(path))))
	var got []string
	for _, c := range readAnalysis(ts, path).Cases {
		outcome := c.Name + ":" + string(c.Verdict)
		if !slices.Contains(want, outcome) {
			outcome += ":" + string(c.Method.Name)
		}
		got = append(got, outcome)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("outcomes:\n%s", strings.Join(got, "\n"))
	}
}
