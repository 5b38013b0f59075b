package gbench

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/tare-bench/tare/internal/sys/workspace"
)

const listsFile = "CMakeLists.txt"

var (
	registers = regexp.MustCompile(`(?m)^\s*BENCHMARK\w*\s*\(|\bRegisterBenchmark\s*\(`)
	// usesHarness tells it from Catch2 and Folly, which have a macro of the same name.
	usesHarness = regexp.MustCompile(`benchmark::State|benchmark/benchmark\.h`)
	// benchmarkOption matches a project's switch for its benchmarks, such as FOO_BUILD_BENCHMARKS.
	benchmarkOption = regexp.MustCompile(`(?i)option\s*\(\s*(\w*bench(?:mark)?(?:s|es|ing)?)\b`)
	negativeOption  = regexp.MustCompile(`(?i)(^|_)(no|skip|disable|without|system|external)_`)
)

func isCMakeFile(name string) bool { return name == listsFile || path.Ext(name) == ".cmake" }

func isSource(name string) bool {
	return slices.Contains([]string{".cc", ".cpp", ".cxx", ".c++", ".cu"}, path.Ext(name))
}

// findSources returns the files that register benchmarks, in a CMake project.
func findSources(tree *workspace.Tree) []string {
	mentionsHarness := func(file string) bool { return bytes.Contains(tree.Read(file), []byte("benchmark")) }
	if !slices.ContainsFunc(tree.Sources(isCMakeFile), mentionsHarness) {
		return nil
	}
	return slices.DeleteFunc(tree.Sources(isSource), func(file string) bool {
		text := tree.Read(file)
		if !usesHarness.Match(text) || !registers.Match(text) || len(tree.FoldersAbove(file, listsFile)) == 0 {
			return true
		}
		// A copy of the harness comes with benchmarks of its own.
		copies := tree.FoldersAbove(file, "include/benchmark/benchmark.h")
		return len(copies) > 0 && copies[0] != "."
	})
}

// switchesOn returns the arguments that turn a tree's benchmarks on.
func switchesOn(tree *workspace.Tree) (arguments []string) {
	for _, file := range tree.Sources(isCMakeFile) {
		for _, match := range benchmarkOption.FindAllSubmatch(tree.Read(file), -1) {
			if name := match[1]; !negativeOption.Match(name) {
				arguments = append(arguments, "-D"+string(name)+"=ON")
			}
		}
	}
	return arguments
}
