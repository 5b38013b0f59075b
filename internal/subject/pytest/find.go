package pytest

// This file finds the test files that have benchmarks, without running any.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/workspace"
)

const conftestFile = "conftest.py"

// takesFixture follows a function's name. The fixture may be the harness's, or the usual wrapper of that for asyncio.
const takesFixture = `\((?:[^)]*[\s,])?(?:aio_)?benchmark\s*[,:)]`

var (
	// BenchmarkTest matches the start of a test that is a benchmark.
	BenchmarkTest = regexp.MustCompile(`def (?:test|bench)\w*` + takesFixture)
	// wrappingFixture matches one that hands the harness's on, as unittest's classes need, and has its name.
	wrappingFixture = regexp.MustCompile(`@(?:\w+\.)?fixture\b[^@]*?def (\w+)` + takesFixture)
)

func findTests(tree *workspace.Tree) []string {
	files := tree.Sources(func(name string) bool { return path.Ext(name) == ".py" && name != conftestFile })
	wrappers := map[string][]string{}
	for _, conftest := range tree.Sources(func(name string) bool { return name == conftestFile }) {
		for _, match := range wrappingFixture.FindAllSubmatch(tree.Read(conftest), -1) {
			wrappers[path.Dir(conftest)] = append(wrappers[path.Dir(conftest)], string(match[1]))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		if !strings.Contains(file, "test") && !strings.Contains(file, "bench") {
			return true
		}
		var inherited []string
		for _, dir := range tree.FoldersAbove(file, conftestFile) {
			inherited = append(inherited, wrappers[dir]...)
		}
		return !hasBenchmarks(tree.Read(file), inherited)
	})
}

// hasBenchmarks looks at a file's text. wrappers name the fixtures from elsewhere that wrap the harness's.
func hasBenchmarks(text []byte, wrappers []string) bool {
	if BenchmarkTest.Match(text) || wrappingFixture.Match(text) {
		return true
	}
	return len(wrappers) > 0 && regexp.MustCompile(`\b(`+strings.Join(wrappers, "|")+`)\b`).Match(text)
}
