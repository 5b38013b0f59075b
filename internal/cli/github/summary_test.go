package github

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSummaryIsSharedWithEarlierWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary")
	fill := func(limit int) string { return strings.Repeat("x", max(limit, 0)) }
	for _, text := range []func(int) string{func(int) string { return "first" }, fill} {
		if err := AppendSummary(path, text); err != nil {
			t.Fatal(err)
		}
	}
	if err := AppendSummary(path, fill); err == nil {
		t.Error("a full summary gave no error")
	}
	if data, err := os.ReadFile(path); err != nil || len(data) != 1<<20 || !strings.HasPrefix(string(data), "first\n\nx") {
		t.Errorf("%d bytes, error %v", len(data), err)
	}
}
