// Package glob matches the benchmark and package patterns of tare.toml. Only
// "*" and "..." are special, so names full of brackets need no escaping.
// Jobs, subjects and package compare use it to find the settings that apply to a case.
package glob

import (
	"strings"

	"github.com/ryanuber/go-glob"
)

// Name reports whether pattern matches a benchmark or one of its parents.
// The "Benchmark" prefix may be written or not. An empty pattern matches all.
func Name(pattern, name string) bool {
	if pattern == "" {
		return true
	}
	for _, p := range []string{pattern, strings.TrimPrefix(pattern, "Benchmark")} {
		if glob.Glob(p, name) || glob.Glob(p+"/*", name) {
			return true
		}
	}
	return false
}

// Group reports whether pattern matches an import path or its last elements,
// so that "codec" and "./codec/..." both match "example.org/m/codec".
// An empty pattern matches all.
func Group(pattern, group string) bool {
	pattern = strings.TrimPrefix(pattern, "./")
	return pattern == "" || Path(pattern, group) || Path("*/"+pattern, group)
}

// Path matches a whole path as the go command does: "a/..." includes "a".
func Path(pattern, path string) bool {
	stem, open := strings.CutSuffix(pattern, "/...")
	return open && Path(stem, path) || glob.Glob(strings.ReplaceAll(pattern, "...", "*"), path)
}

// Below reports whether pattern could match a sub-benchmark of name.
func Below(pattern, name string) bool {
	literal, _, wild := strings.Cut(strings.TrimPrefix(pattern, "Benchmark"), "*")
	return strings.HasPrefix(literal, name+"/") || wild && strings.HasPrefix(name+"/", literal)
}
