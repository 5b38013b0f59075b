package jmhtest

import (
	"embed"
	"io/fs"
	"testing"
)

//go:embed shop
var shop embed.FS

// Shop returns the project that most tests share, in version 1 or 2. In the second, Tax.rate does
// more work, Cart differs in comments and names of locals alone, and there is a new benchmark.
func Shop(t testing.TB, version int, jmh string) Project {
	t.Helper()
	var folders []fs.FS
	for _, name := range []string{"shop/v1", "shop/v2"}[:version] {
		folder, err := fs.Sub(shop, name)
		check(t, err)
		folders = append(folders, folder)
	}
	return Project{Files: Files(t, folders...), JMH: jmh, Dependencies: []string{"com.google.code.gson:gson:2.11.0"}}
}
