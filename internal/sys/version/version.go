// Package version says which build of tare is running, and where it came from.
package version

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// .goreleaser.yaml has the linker set these. Any other build leaves them empty.
var number, repository string

// unknown is the go command's word for a build whose version it did not record.
const unknown = "(devel)"

// Number returns the version, such as "v1.2.0". A build from a commit without a tag has one of Go's
// pseudo-versions, with "+dirty" if the tree was edited. A build without git's data has "(devel)".
func Number() string { return running().number }

// Repository returns the web address of the repository whose release this build is, or "" for any other build.
func Repository() string { return repository }

// Describe returns the version, its commit and a release's repository, as `tare --version` prints them.
// The version is a word of its own, with no punctuation after it, since scripts cut it out.
func Describe() string {
	if repository == "" {
		return running().String()
	}
	return running().String() + " of " + repository
}

// A build is what is known of a program's source.
type build struct {
	number, commit string
	edited         bool
}

func running() build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return buildOf(info, number)
}

// buildOf reads what the go command recorded. A release's number, if there is one, takes the place of the module's.
func buildOf(info *debug.BuildInfo, release string) build {
	b := build{number: cmp.Or(release, info.Main.Version, unknown)}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.commit = setting.Value
		case "vcs.modified":
			b.edited = setting.Value == "true"
		}
	}
	return b
}

func (b build) String() string {
	switch {
	case b.commit != "" && b.edited:
		return fmt.Sprintf("%s from commit %.12s with uncommitted changes", b.number, b.commit)
	case b.commit != "":
		return fmt.Sprintf("%s from commit %.12s", b.number, b.commit)
	case b.number == unknown:
		return unknown + " from an unknown commit, since it was built without git's data"
	}
	return b.number
}
