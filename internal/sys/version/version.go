// Package version says which build of tare is running, and where it came from.
package version

import "runtime/debug"

// repository is set by the linker in a release build.
var repository string

// Number returns the version, such as "v1.2.0".
func Number() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Repository returns the web address of the repository whose release this build is, or "" for any other build.
func Repository() string { return repository }
