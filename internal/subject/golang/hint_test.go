package golang

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

func TestExplainArguments(t *testing.T) {
	const stored = "tags = ['on']\nenv = ['MODE=stored']\n[[benchmark]]\nname = 'Big'\niterations = 4\n"
	inFile := job.Build{Tags: []string{"on"}, Env: []string{"MODE=stored"}}
	big := job.Rule{Name: "Big", Iterations: 4}
	for name, c := range map[string]struct {
		file     string
		settings job.Settings
		want     string
	}{
		"no settings": {"", job.Settings{}, ""},
		"the file's":  {stored, job.Settings{Build: inFile, Rules: job.Rules{big}}, "--tags=on"},
		"a caller's": {"", job.Settings{Build: inFile, Rules: job.Rules{big, {Method: report.InTurn}}},
			`--tags=on --env=MODE=… --rule={"name":"Big","iterations":4} --method=in_turn`},
		"other than the file's": {stored, job.Settings{Build: job.Build{Env: []string{"MODE=typed", "GOGC=50"}}},
			"--tags= --env=MODE=… --env=GOGC=50"},
		"none of the file's": {stored, job.Settings{}, "--tags= --env="},
		"the linker's values": {"", job.Settings{Build: job.Build{Flags: []string{"-ldflags=-s -X a.b=c"}}},
			"--go-flags='-ldflags=-s -X…'"},
	} {
		j := job.New(c.settings)
		j.Repo = &git.Repo{Root: t.TempDir()}
		if err := os.WriteFile(filepath.Join(j.Repo.Root, "tare.toml"), []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		j.Sides[job.Base].Context.Provenance = map[string]string{"commit": "0123456789abcdef"}
		j.Sides[job.Head].Context.Provenance = map[string]string{"source": "working tree"}
		if _, err := (Options{}).New(j); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(j.Scope.ExplainArguments(), " "); got != strings.TrimSpace("0123456789ab "+c.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}
