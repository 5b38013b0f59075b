package cli_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tare-bench/tare/internal/cli"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/testutil"
)

func TestMain(m *testing.M) {
	tare := func() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
	testscript.Main(suite{m}, map[string]func(){"tare": tare})
}

// cacheDir is tare's cache for all tests, so that its linker is built once.
var cacheDir string

// A suite sets up what the tests share. It does not run when the test binary is called as tare.
type suite struct{ *testing.M }

func (s suite) Run() int {
	var err error
	cacheDir, err = os.MkdirTemp("", "tare-test")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cacheDir) }()

	// Some scripts mostly wait, and should not keep a core idle. The command line overrides this.
	const waiting = 2
	err = flag.Set("test.parallel", strconv.Itoa(runtime.GOMAXPROCS(0)+waiting))
	if err != nil {
		panic(err)
	}
	// The user's settings for tare are not for these runs of it.
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TARE_") && !strings.HasPrefix(name, "TARE_TEST_") {
			_ = os.Unsetenv(name)
		}
	}
	return s.M.Run()
}

var goCaches = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
})

// environment lets the tests share Go's caches, and nothing of the user's settings.
// The budget is so large that no verdict depends on the machine's speed.
func environment(t *testing.T) []string {
	out, err := goCaches()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(strings.TrimSpace(string(out)), "\n")
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(testutil.GitEnv(), testutil.GoEnv(), []string{
		"GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOPROXY=off", "GOTOOLCHAIN=local", "GOMAXPROCS=2",
		"ROOT=" + root, "TARE_CACHE_DIR=" + cacheDir, "TARE_BUDGET=1h",
	})
}

// scriptEnvironment is the environment for benchmarks that report made-up times. No code layout can change
// those, and linking one for each round would be a third of the work. So their cache has [linkOnce] for a linker.
func scriptEnvironment(t *testing.T) []string {
	if runtime.GOOS == "windows" {
		return environment(t)
	}
	dir, err := linkOnceCache()
	if err != nil {
		t.Fatal(err)
	}
	return append(environment(t), "TARE_CACHE_DIR="+dir)
}

// linkOnce has tare's linker make the first layout of a build, and repeats that one for the others.
const linkOnce = `#!/bin/sh
for arg; do
	[ "$previous" = -o ] && out=$arg
	previous=$arg
done
first=${out%%/*}/first-layout
[ -e "$first" ] && exec ln "$first" "$out"
'%s' "$@" || exit
ln "$out" "$first" 2>/dev/null || true # another lane may have been quicker
`

var linkOnceCache = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	goCommand, err := gotool.Go{Path: "go", Dir: ".", Env: os.Environ()}.Resolve(ctx, cacheDir)
	if err != nil {
		return "", err
	}
	linker, err := goCommand.TwinLinker(ctx, cacheDir, cacheDir)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cacheDir, "link-once")
	script := filepath.Join(dir, strings.TrimPrefix(linker, cacheDir))
	err = os.MkdirAll(filepath.Dir(script), 0o777)
	return dir, errors.Join(err, os.WriteFile(script, fmt.Appendf(nil, linkOnce, linker), 0o777))
})
