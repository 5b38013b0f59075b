package testutil

import (
	"os"
	"strings"
	"testing"
)

// GitEnv returns the variables that give git an author, and none of the user's settings.
func GitEnv() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_PARAMETERS=", "GIT_CONFIG_COUNT=4",
		"GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always",
		"GIT_CONFIG_KEY_1=init.defaultBranch", "GIT_CONFIG_VALUE_1=main",
		// git reads these two from the user's folder even if no setting names them.
		"GIT_CONFIG_KEY_2=core.excludesFile", "GIT_CONFIG_VALUE_2=" + os.DevNull,
		"GIT_CONFIG_KEY_3=core.attributesFile", "GIT_CONFIG_VALUE_3=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.org",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.org",
	}
}

// IsolateGit sets GitEnv for the rest of a test.
func IsolateGit(t testing.TB) {
	for _, entry := range GitEnv() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

// GoEnv returns the variables for a go command that builds a test's own module.
//
// GOFLAGS replaces the user's, which an empty value would not do for those from "go env -w".
// Leaving out debug information and collecting garbage less often saves a third of the time.
func GoEnv() []string {
	return []string{"GOFLAGS=-ldflags=-w", "GOGC=400"}
}
