// Package testutil has what the tests of several packages need.
package testutil

import (
	"os"
	"path/filepath"
	"testing"
)

// Corpus returns the path of a file or folder in the corpus of public data, which is no part of the
// repository. TARE_TEST_CORPUS names the corpus. Without that variable the test is skipped, and with
// it a missing file is a failure.
func Corpus(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("TARE_TEST_CORPUS")
	if dir == "" {
		t.Skip("needs the corpus of public data, and TARE_TEST_CORPUS names no folder")
	}
	if !filepath.IsAbs(dir) {
		t.Fatalf("TARE_TEST_CORPUS is %s; give an absolute path, since each package's tests run in its own folder", dir)
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		t.Fatal(err)
	}
	return path
}
