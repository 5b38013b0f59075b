package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

// tutorialStep matches a block of commands, and the block of output that may follow it.
var tutorialStep = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```\n)?")

// The tutorial's commands run as they are written, beside a copy of the examples.
func TestTutorial(t *testing.T) {
	r := newRealRepository(t)
	testutil.Need(t, "sh")
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	r.dir = filepath.Join(r.dir, "tare")
	if err := os.CopyFS(filepath.Join(r.dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	steps := tutorialStep.FindAllStringSubmatch(string(page), -1)
	if len(steps) == 0 || len(steps) != strings.Count(string(page), "```sh") {
		t.Fatalf("found %d steps, which are not all", len(steps))
	}
	for _, step := range steps {
		commands, shown := step[1], step[2]
		status := 0
		if strings.HasPrefix(shown, "FAILED") {
			status = 1
		}
		// The next step starts in the folder where this one ends.
		out := r.run(status, "sh", "-ec", "trap pwd EXIT\n"+commands)
		printed := strings.Split(strings.TrimSpace(string(out)), "\n")
		r.dir = printed[len(printed)-1]

		for line := range strings.Lines(shown) {
			found := slices.ContainsFunc(printed, func(other string) bool { return opening(other) == opening(line) })
			if !found && opening(line) != "" {
				t.Errorf("the tutorial shows %q, but %q printed\n%s", line, commands, out)
			}
		}
	}
}

// opening is the part of a line that is the same on any machine: its first two words.
// A change that is none may end unsure.
func opening(line string) string {
	words := strings.Fields(line)
	return strings.Replace(strings.Join(words[:min(2, len(words))], " "), "unsure ", "same ", 1)
}
