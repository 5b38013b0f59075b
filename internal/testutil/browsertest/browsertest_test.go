package browsertest

import (
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestProblemsAreNoticed(t *testing.T) {
	tab := Open(t, []byte(`<!doctype html>
		<meta http-equiv="Content-Security-Policy" content="style-src 'none'">
		<p style="color: red"><img src="missing.png">
		<script>console.error("logged"); throw new Error("thrown")</script>`))
	tab.mu.Lock()
	defer tab.mu.Unlock()
	problems := strings.Join(tab.problems, "\n")
	for _, want := range []string{"logged", "thrown", "Content Security Policy", "a request for file:"} {
		if !strings.Contains(problems, want) {
			t.Errorf("%q is not among the problems:\n%s", want, problems)
		}
	}
	tab.problems = nil
}
