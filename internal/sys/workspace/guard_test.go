package workspace

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/sys/opened"
)

// baseGuard guards the base of a project whose main.py and main.c have changed, and that has gained data.
func baseGuard(t *testing.T) (g Guard, checkout string) {
	checkout, _ = filepath.EvalSymlinks(t.TempDir())
	sh(t, checkout, `git init -q; echo bin >.gitignore; echo 1 >main.py; echo 1 >main.c; echo 1 >same.py; commit one
		echo 2 >main.py; echo 2 >main.c; echo 2 >new.csv; mkdir bin; echo '#!/bin/sh' >bin/app`)
	base, head := sides(t, checkout, "HEAD")
	return Guard{Own: base, Other: head, Changed: []string{"main.c", "main.py", "new.csv"}}, checkout
}

func expectCrossed(t *testing.T, what string, err error, want bool) {
	t.Helper()
	if errors.Is(err, ErrCrossed) != want || !want && err != nil {
		t.Errorf("%s: got %v, want a refusal: %v", what, err, want)
	}
}

func TestGuardRefusesOnlyWhatCouldHideTheChange(t *testing.T) {
	t.Parallel()
	g, checkout := baseGuard(t)
	for file, want := range map[string]bool{
		g.Own.Root + "/main.py":                        false,
		g.Other.Root + "/main.py":                      true,
		checkout + "/main.py":                          true,
		checkout + "/__pycache__/main.cpython-312.pyc": true,
		checkout + "/same.py":                          false,
		checkout + "/new.csv":                          false,
		"/bin/sh":                                      false,
	} {
		expectCrossed(t, file, g.CheckSources([]string{file}), want)
	}
	app := checkout + "/bin/app"
	expectCrossed(t, "a program built in the checkout", g.CheckBuilds(t.Context(), []string{app}), true)
	expectCrossed(t, "a compiler", g.CheckBuilds(t.Context(), []string{app, g.Own.Root + "/main.c"}), false)

	g.Env = []string{"PROJECT=" + checkout}
	for line, want := range map[string]bool{"python main.py": false, "python $PROJECT/main.py": true, app: true} {
		g.Line = line
		expectCrossed(t, line, g.CheckLine(t.Context()), want)
		if g.NamesCheckout() != want {
			t.Errorf("%s names the checkout: %v", line, !want)
		}
	}
}

func TestGuardSeesAPlaceThatBothSidesBuildInto(t *testing.T) {
	t.Parallel()
	g, _ := baseGuard(t)
	shared, _ := filepath.EvalSymlinks(t.TempDir())
	app := filepath.Join(shared, "app")
	used := opened.Record{Files: []string{app}}
	sh(t, shared, "echo '#!base' >app")
	outside := g.Outside(used, time.Now())
	expectCrossed(t, "untouched", g.CheckReplaced(outside.Replaced(), used), false)
	sh(t, shared, "echo '#!head' >app")
	replaced := outside.Replaced()
	expectCrossed(t, "overwritten", g.CheckReplaced(replaced, used), true)
	sh(t, shared, "echo '#!base' >app")
	expectCrossed(t, "built again", g.CheckReplaced(replaced, used), false)

	g.Line = "test -e " + app + " || cc -o " + app
	expectCrossed(t, "found built", g.CheckReused(used, time.Now().Add(time.Hour)), true)
	expectCrossed(t, "built anew", g.CheckReused(used, time.Now().Add(-time.Hour)), false)
}
