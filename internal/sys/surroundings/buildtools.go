package surroundings

import (
	"fmt"
	"strings"
)

// These are the words of other languages' package managers and build tools.
var (
	toolIsMissing = anyOf(
		`^error: no such (sub)?command`, `linker .* not found`, `toolchain .* is not installed`, `rustup could not choose a version`,
		`no cmake_\w+_compiler could be found`, `is not a full path and was not found in the path`, `cmake_make_program is not set`, `^could not find a package configuration file`,
		`java_home is (not set|not defined|set to an invalid)`, `pyenv: version .* is not installed`, `bad interpreter: no such file`, `cannot execute: required file not found`,
		`cannot execute '\w+': execvp`, `\bspawn \S+ ENOENT`, `was not found in the pkg-config search path`, `no acceptable c compiler found`, `externally-managed-environment`,
	)
	downloadFailed = anyOf(
		`no matching distribution found`, `could not fetch url`, `read timed out`, `failed to (download|fetch)`, `spurious network error`,
		`^curl: \((5|6|7|18|22|28|35|52|56|60)\)`, `wget: unable to resolve`, `^npm (err!|error) (network|code (E40[134]|E5\d\d|ECONNRESET|ENOTCACHED))`,
		`could not resolve (all )?(dependencies|files|artifacts)`, `fatal: unable to access`, `could not read from remote repository`, `each download failed`,
	)
)

// FindInCommand is Find for the output of a user's command, which may run any language's tools.
func FindInCommand(output string) error {
	if fault := Find(output); fault != nil {
		return fault
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		switch {
		case toolIsMissing.MatchString(line):
			return fmt.Errorf("%w: a tool is missing: %s", ErrFault, line)
		case downloadFailed.MatchString(line):
			return fmt.Errorf("%w: %w: %s", ErrFault, ErrNetwork, line)
		}
	}
	return nil
}
