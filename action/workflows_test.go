//go:build unix

package action_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var jobName = regexp.MustCompile(`(?m)^  ([\w-]+):$`)

// A required check is known by its job's name alone, so another workflow's job of that name could pass for it.
func TestNoTwoWorkflowsShareAJobName(t *testing.T) {
	j := newJob(t)
	files, err := filepath.Glob("../examples/workflows/*.yml")
	j.check(err)
	owners := map[string]string{}
	for _, file := range files {
		_, jobs, _ := strings.Cut(j.read(file), "\njobs:\n")
		for _, match := range jobName.FindAllStringSubmatch(jobs, -1) {
			if other := owners[match[1]]; other != "" {
				t.Errorf("%s and %s both have the job %s", other, file, match[1])
			}
			owners[match[1]] = file
		}
	}
	if owners["tare"] == "" || owners["tare-merge"] == "" {
		t.Errorf("a check that users require is gone: %v", owners)
	}
}

// A skipped check counts as passed, and one that never starts blocks the merge.
func TestRequiredChecksAlwaysRun(t *testing.T) {
	j := newJob(t)
	for _, name := range []string{"pull-request.yml", "shards.yml"} {
		text := j.read("../examples/workflows/" + name)
		if !strings.Contains(text, "\non:\n  pull_request:\n  merge_group:\n\n") {
			t.Errorf("%s must run for pull requests and merge groups, without filters or label events", name)
		}
		conditions := strings.Count(text, "\n    if:")
		always := strings.Count(text, "\n    if: always()\n")
		if conditions != always || always != strings.Count(text, "\n    needs:") {
			t.Errorf("%s has a job that may be skipped", name)
		}
	}
}

// standInForGH knows one run, which has ended, of a pull request that is now at $LATEST.
const standInForGH = `case "$1 $2" in
"run list") echo 17 ;;
"run view") echo completed ;;
"api repos/o/r/pulls/7") echo "$LATEST" ;;
*) echo "$@" ;;
esac`

// The runs of one pull request cancel each other, so an old commit's would leave the new one without its check.
func TestALabelRunsOnlyTheLatestCommitAgain(t *testing.T) {
	j := newJob(t)
	_, script, _ := strings.Cut(j.read("../examples/workflows/label.yml"), "run: |\n")
	bin := filepath.Dir(j.script(filepath.Join(j.temp, "gh"), standInForGH))
	j.env = append(j.env, "PATH="+bin+":"+os.Getenv("PATH"), "GH_REPO=o/r", "NUMBER=7", "COMMIT=labelled")
	for latest, want := range map[string]string{"labelled": "run rerun 17\n", "pushed": ""} {
		j.env = append(j.env, "LATEST="+latest)
		if r := j.command("bash", "-e", "-c", script); r.status != 0 || r.log != want {
			t.Errorf("at the commit %q, want %q, got %+v", latest, want, r)
		}
	}
}
