package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTestDataIsNoPartOfTheCode(t *testing.T) {
	tree := &Tree{Root: t.TempDir()}
	for name, text := range map[string]string{
		"p/p.go":      "package p\nimport _ \"embed\"\n//go:embed fixtures/seed.sql\nvar seed string\n",
		"p/p_test.go": "package p\nimport _ \"embed\"\nimport _ \"m/p/testdata/generated\"\n//go:embed sample.json\nvar sample string\nvar input = \"data/input.txt\" + \"rules.txt\"\n",
		"q/q.go":      "package q\nimport \"m/q/testlib\"\nvar rules = \"rules.txt\" + \"fixture/\"\n",
	} {
		path := filepath.Join(tree.Root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := map[string]bool{
		"p/testdata/a.txt": true, "testdata/src/input.go": true, "fixtures/big.json": true, "p/test-data/a": true, "p/sample.json": true,
		"p/data/input.txt": true, "internal/testutil/size.go": true, "q/testlib/lib.go": false, "q/fixture/a": false,
		"p/p.go": false, "p/rules.txt": false, "p/fixtures/seed.sql": false, "fixtures/helper.go": false,
		"p/testdata/generated/codec.go": false, "lab/testdata/measured/lab.go": false, "latestdata/a": false,
	}
	got := tree.TestData(slices.Collect(maps.Keys(want)), []string{"p", "lab/testdata/measured"})
	for file := range want {
		if got[file] != want[file] {
			t.Errorf("%s is test data: %v", file, got[file])
		}
	}
}
