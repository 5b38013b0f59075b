package gotool

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tare-bench/tare/internal/sys/proc"
)

func TestParseLink(t *testing.T) {
	tool := "/my go/tool/" + Executable("link")
	l := parseLink(`WORK=/tmp/w
cat >/tmp/w/b001/importcfg.link << 'EOF' # internal
cd .
GOROOT='/my go' wrapper "`+tool+`" -o $WORK/b001/p.test -importcfg $WORK/b001/importcfg.link -X "main.v=a \"b\"" $WORK/b001/_pkg_.a
`, "/pkg", nil)
	want := []string{"-o", "/tmp/w/b001/p.test", "-importcfg", "/tmp/w/b001/importcfg.link", "-X", `main.v=a "b"`, "/tmp/w/b001/_pkg_.a"}
	if l == nil || l.Tool != tool || !slices.Equal(l.args, want) || !slices.Equal(l.env, []string{"GOROOT=/my go"}) {
		t.Errorf("got %+v", l)
	}
	if l := parseLink("WORK=/tmp/w\n", "/pkg", nil); l != nil {
		t.Errorf("found a link in a trace without one: %+v", l)
	}
}

func TestTagsAreJoined(t *testing.T) {
	got := WithTags([]string{"-race", "-tags", "b,c"}, []string{"a"}, "-mod=mod -tags=d")
	if want := []string{"-race", "-tags=a,b,c,d"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheLinkerGetsWhatGoEnvHasWritten(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "env"), []byte("GOEXPERIMENT=fieldtrack\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	g, err := Go{Path: "go", Dir: dir, Env: append(os.Environ(), "GOEXPERIMENT=", "GOENV="+filepath.Join(dir, "env"))}.Resolve(t.Context(), dir)
	if got := proc.Getenv(g.Env, "GOEXPERIMENT"); err != nil || got != "fieldtrack" {
		t.Errorf("GOEXPERIMENT=%s, %v", got, err)
	}
}
