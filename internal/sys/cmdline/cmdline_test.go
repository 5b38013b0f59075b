package cmdline

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var oddWords = []string{"plain", "", "a b", "it's", "''", `\`, `\'`, "$HOME", "`id`", "a;b", "line\nbreak", "--env=K=…"}

func TestSplitReversesLine(t *testing.T) {
	if got := split(Line(oddWords...)); !slices.Equal(got, oddWords) {
		t.Errorf("%q", got)
	}
}

func TestAShellReadsALineBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	out, err := exec.Command("sh", "-c", `printf '%s|' `+Line(oddWords...)).Output()
	if want := strings.Join(oddWords, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("%q, %v", out, err)
	}
}

func TestForgedArgumentsGiveNoCommand(t *testing.T) {
	for _, arguments := range []string{"", "a; b", "a\nb", "$(b)", "a 'b", "a # b", "a | b", `a\ b`, `"a"`} {
		if words := Explain(arguments, nil); words != nil {
			t.Errorf("%q gives %q", arguments, words)
		}
	}
}
