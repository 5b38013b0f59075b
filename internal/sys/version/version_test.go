package version

import (
	"runtime/debug"
	"testing"
)

// tools/release checks real builds: a release, a clone, and a clone with edits.
func TestBuildsWithoutACommit(t *testing.T) {
	const noData = "(devel) from an unknown commit, since it was built without git's data"
	for _, test := range []struct{ name, module, number, text string }{
		{"go run, or -buildvcs=false", "(devel)", "(devel)", noData},
		{"no build information", "", "(devel)", noData},
		{"go install of a module's version", "v1.4.0", "v1.4.0", "v1.4.0"},
	} {
		b := buildOf(&debug.BuildInfo{Main: debug.Module{Version: test.module}}, "")
		if b.number != test.number || b.String() != test.text {
			t.Errorf("%s: got %q and %q, want %q and %q", test.name, b.number, b, test.number, test.text)
		}
	}
}

func TestReleaseNumberComesFirst(t *testing.T) {
	// The go command does not take a tag of v2 or more for the version of a module whose path lacks it.
	info := &debug.BuildInfo{
		Main:     debug.Module{Version: "v1.9.1-0.20270101000000-0123456789ab"},
		Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}},
	}
	if got, want := buildOf(info, "v2.0.0").String(), "v2.0.0 from commit 0123456789ab"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
