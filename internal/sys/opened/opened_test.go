package opened

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/sys/proc"
)

func TestRunSeesDescendants(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"read", "linked", "unread"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	setUp := proc.Shell(`mkdir sub; ln -s linked link; cp /bin/sh shell`)
	setUp.Dir = dir
	if err := setUp.Run(); err != nil {
		t.Skip("needs a Unix shell")
	}
	cmd := proc.Shell(`cd sub; ../shell -c 'cat ../read ../link; test -e ../unread; exit 3'`)
	cmd.Dir = dir
	record, err := Run(t.Context(), cmd)
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	if err == nil || err.Error() != "exit status 3" {
		t.Errorf("error: %v", err)
	}
	var got []string
	for _, file := range record.Files {
		if name, ok := strings.CutPrefix(file, dir+"/"); ok {
			got = append(got, name)
		}
	}
	if want := []string{"linked", "read", "shell"}; !slices.Equal(got, want) {
		t.Errorf("saw %q, want %q", got, want)
	}
}
