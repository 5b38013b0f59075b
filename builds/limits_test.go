package builds

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/input/limit"
)

func TestAnIndexCountsEachTestOnce(t *testing.T) {
	dir := t.TempDir()
	for i := range 3 {
		tests := fmt.Sprintf(`<testsuite><testcase name="shared"/><testcase name="own%d"/></testsuite>`, i)
		cube, _, err := Derive(DeriveOptions{BuildID: fmt.Sprint(i), Stdin: strings.NewReader(tests)}, "-")
		if err != nil {
			t.Fatal(err)
		}
		var text bytes.Buffer
		if err := Write(&text, cube); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".cube.json")), text.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := newIndex(dir, IndexOptions{}, limit.NewTally().With(limit.Tests, 4)); err != nil {
		t.Error(err)
	}
	if _, err := newIndex(dir, IndexOptions{}, limit.NewTally().With(limit.Tests, 3)); err == nil || !strings.Contains(err.Error(), "more than 3 tests") {
		t.Errorf("got %v", err)
	}
}

func TestADocumentIsCheckedBeforeItIsDecoded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.cube.json")
	if err := os.WriteFile(path, []byte(strings.Repeat("[", 201)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadCube(path); err == nil || !strings.Contains(err.Error(), "nested more than 200 deep") {
		t.Errorf("got %v", err)
	}
}
