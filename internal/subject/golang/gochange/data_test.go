package gochange_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/golang/gochange"
)

const (
	readme = "README.md | 1 | 2"
	input  = "testdata/in.txt | 1 | 2"
)

// exposure says for how long a benchmark has to be watched, and for what.
func exposure(e gochange.Effect) string {
	switch {
	case e.Reason == "":
		return "no"
	case e.Watch == nil:
		return "blind"
	case e.Unlogged:
		return "system"
	case e.Late:
		return "late"
	}
	return "setup"
}

func TestWhatMayOpenAFile(t *testing.T) {
	m := newModule(t, "data.txtar")
	m.env = append(m.env, "GOOS=linux")
	for _, c := range []struct{ body, edit, want string }{
		{`fmt.Println("README.md")`, readme, "no"},
		{`os.ReadFile(name)`, readme, "setup"},
		{`os.ReadFile(name)`, "other/o.go | 1 | 2", "setup"},
		{`os.ReadDir("testdata")`, readme, "setup"},
		{`exec.Command("true")`, "other/o.go | 1 | 2", "late"},
		{`os.OpenInRoot(".", name)`, readme, "system"},

		// Names that are known.
		{`load("in.txt")`, readme, "no"},
		{`load("in.txt")`, input, "setup"},
		{`load("link")`, readme, "setup"},
		{`load("in.txt")`, "testdata/link | README.md | other", "setup"},
		{`load("in.txt"); load(name)`, readme, "setup"},
		{`load("in.txt"); _ = load`, readme, "late"},
		{`for _, n := range names { os.Open(n) }`, readme, "no"},
		{`os.Open(names[len(names)-1])`, readme, "no"},
		{`names[0] = name; os.Open(names[0])`, readme, "setup"},
		{`copy(names, os.Args); os.Open(names[0])`, readme, "setup"},
		{`os.Open(rows[0].suffix)`, readme, "no"},
		{`os.Open(rows[1].name + rows[1].suffix)`, readme, "setup"},
		{`n := "in.txt"; fmt.Scan(&n); os.Open(n)`, readme, "setup"},
		{`os.Open(fmt.Sprintf("set-%d.json", 1))`, readme, "no"},
		{`os.Open(fmt.Sprintf("set-%d.json", 1))`, "testdata/set-1.json | 1 | 2", "setup"},
		{`os.Open(fmt.Sprintf("README.%s", "md"))`, readme, "setup"},

		// Whether one iteration is enough.
		{`os.ReadFile(name); for b.Loop() {}`, readme, "setup"},
		{`b.Run("", func(b *testing.B) { load(name); for range b.N {} })`, readme, "setup"},
		{`for b.Loop() { load(name) }`, readme, "late"},
		{`n := b.N; if n > 9 { load(name) }`, readme, "late"},
		{`f := func() { load(name) }; for b.Loop() { f() }`, readme, "late"},
		{`go load(name)`, readme, "late"},
		{`fmt.Print(loader{})`, readme, "late"},
		{`_ = os.DirFS(".")`, readme, "late"},

		// Dependencies.
		{`lib.Pure(); lib.System(); lib.Self()`, readme, "no"},
		{`lib.Read("config")`, readme, "setup"},
		{`lib.New("config")`, readme, "late"},
		{`lib.Raw("config")`, readme, "system"},
	} {
		effects, _ := m.analyse(t, "m_test.go | BODY | "+c.body, c.edit)
		if e := effects["BenchmarkX"]; exposure(e) != c.want {
			t.Errorf("%s after %q is watched for %q, want %q: %s", c.body, c.edit, exposure(e), c.want, e.Reason)
		}
	}
	for _, startUp := range []string{
		`import _ "lib/auto"`,
		`func init() { load(name) }`,
		`import "testing"; func TestMain(*testing.M) { load(name) }`,
	} {
		m.check(t, "m_test.go | BODY |  && s_test.go |  | package m;"+startUp, map[string]string{readme: all})
	}
}

func TestPathsThatTouchTheChange(t *testing.T) {
	m := newModule(t, "data.txtar")
	const links = "m_test.go | BODY | load(name) && current |  | -> other && deep |  | -> other/a/b && other/a/b/f |  | 1"
	effects, root := m.analyse(t, links, readme+" && current | other | testdata && other/new/f |  | 1")
	for path, want := range map[string]bool{
		"README.md": true, "testdata/link": true, "testdata/in.txt": false, "testdata": false, ".git/HEAD": true,
		"current/in.txt": true, "other": true, "other/new": true, "other/o.go": false,
		"deep/../../../README.md": true, "deep/../README.md": false,
	} {
		if got := effects["BenchmarkX"].Watch.Files.Touches(root+string(filepath.Separator)+path, true); got != want {
			t.Errorf("%s touches the change: %t", path, got)
		}
	}
}

func TestFailureIsTold(t *testing.T) {
	m := newModule(t, "data.txtar")
	m.version = "go1.999.0"
	effects, _ := m.analyse(t, "m_test.go | BODY | future syntax", readme)
	if e := effects["BenchmarkX"]; e.Watch != nil || !strings.Contains(e.Failure, "the project uses go1.999") {
		t.Errorf("the effect is %+v", e)
	}
}
