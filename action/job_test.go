//go:build unix

// Package action_test runs the action's scripts as a runner would, with real git and bash.
package action_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

// A job has a repository in origin's place, and a checkout of it.
type job struct {
	t                      *testing.T
	origin, checkout, temp string
	// action is the folder of the action's files.
	action string
	env    []string
}

func newJob(t *testing.T) *job {
	testutil.Need(t, "bash")
	j := &job{t: t, origin: t.TempDir(), checkout: t.TempDir(), temp: t.TempDir()}
	var err error
	j.action, err = filepath.Abs("..")
	j.check(err)
	// These tests may themselves run in Actions, whose token and addresses they must not see.
	j.env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(GIT|GH_|TARE_)`).MatchString)
	j.env = slices.Concat(j.env, testutil.GitEnv(), testutil.GoEnv())
	j.env = append(j.env, "RUNNER_TEMP="+j.temp, "GITHUB_API_URL=unset", "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	j.git(j.origin, "init", "-qb", "main")
	j.git(j.origin, "config", "uploadpack.allowAnySHA1InWant", "true")
	return j
}

func (j *job) git(dir string, args ...string) string {
	j.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, j.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		j.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (j *job) check(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) read(path string) string {
	j.t.Helper()
	text, err := os.ReadFile(path)
	j.check(err)
	return string(text)
}

func (j *job) write(path, text string) string {
	j.t.Helper()
	j.check(os.MkdirAll(filepath.Dir(path), 0o777))
	j.check(os.WriteFile(path, []byte(text), 0o666))
	return path
}

// script writes a program for sh.
func (j *job) script(path, text string) string {
	j.t.Helper()
	j.check(os.Chmod(j.write(path, "#!/bin/sh\n"+text+"\n"), 0o777))
	return path
}

// commit changes one file in origin, and returns the commit.
func (j *job) commit(file, text string) string {
	j.write(filepath.Join(j.origin, file), text)
	j.git(j.origin, "add", ".")
	j.git(j.origin, "commit", "-qm", "change\n\nparent of nothing")
	return j.git(j.origin, "rev-parse", "HEAD")
}

// checkOut does as actions/checkout does, by default or with fetch-depth: 0.
func (j *job) checkOut(commit string, shallow bool) {
	j.checkout = j.t.TempDir()
	j.git(j.checkout, "init", "-q")
	j.git(j.checkout, "remote", "add", "origin", "file://"+j.origin)
	if shallow {
		j.git(j.checkout, "fetch", "-q", "--no-tags", "--depth=1", "origin", commit)
	} else {
		j.git(j.checkout, "fetch", "-q", "origin", "+refs/heads/*:refs/remotes/origin/*", commit)
	}
	j.git(j.checkout, "checkout", "-q", "--detach", commit)
}

type result struct {
	status  int
	log     string
	outputs map[string]string
}

var stepVariable = regexp.MustCompile(`(?m)^ {8}([A-Z_]+): \$\{\{`)

// run runs a script. The variables that action.yml gives its step are there, and empty unless set.
func (j *job) run(script string, set ...string) result {
	j.t.Helper()
	_, step, found := strings.Cut(j.read("../action.yml"), "/action/"+script)
	step, _, _ = strings.Cut(step, "\n\n")
	if !found {
		j.t.Fatalf("action.yml does not run %s", script)
	}
	outputs := j.write(filepath.Join(j.temp, "outputs"), "")
	inStep := *j
	inStep.env = slices.Concat(j.env, []string{"GITHUB_OUTPUT=" + outputs, "GITHUB_ACTION_PATH=" + j.action})
	for _, match := range stepVariable.FindAllStringSubmatch(step, -1) {
		inStep.env = append(inStep.env, match[1]+"=")
	}
	for _, variable := range set {
		if name, _, _ := strings.Cut(variable, "="); !strings.HasPrefix(name, "GITHUB_") && !strings.Contains(step, " "+name+":") {
			j.t.Fatalf("action.yml does not give %s to %s", name, script)
		}
	}
	inStep.env = append(inStep.env, set...)
	r := inStep.command("bash", filepath.Join(j.action, "action", script))
	for line := range strings.Lines(j.read(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		r.outputs[name] = value
	}
	return r
}

// command runs a program in the checkout.
func (j *job) command(program string, args ...string) result {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = j.checkout, j.env
	log, _ := cmd.CombinedOutput()
	return result{cmd.ProcessState.ExitCode(), string(log), map[string]string{}}
}

// buildTare builds with the tests' own settings. With those of build.sh, Go would compile many packages once more.
func (j *job) buildTare() string {
	j.t.Helper()
	program := filepath.Join(j.temp, "tare-program", "tare")
	if r := j.command("go", "build", "-C", j.action, "-buildvcs=false", "-o", program, "./cmd/tare"); r.status != 0 {
		j.t.Fatal(r.log)
	}
	return program
}
