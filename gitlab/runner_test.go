//go:build unix

// Package gitlab_test runs the pipelines of examples/gitlab as a runner would, with real git and bash.
package gitlab_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tare-bench/tare/internal/testutil"
)

type variables = map[string]string

const jobToken = "glcbt" + "-notARealToken"

// An instance stands in for a GitLab below a path. Its repositories are private, and open to the job's token.
type instance struct {
	t *testing.T
	// dir holds the repositories, each at its path with .git added.
	dir, url string
	env      []string
}

func newInstance(t *testing.T) *instance {
	testutil.Need(t, "bash")
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	g := &instance{t: t, dir: t.TempDir()}
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Root: "/gitlab", Stderr: t.Output(),
		Env: append(testutil.GitEnv(), "GIT_PROJECT_ROOT="+g.dir, "GIT_HTTP_EXPORT_ALL=1")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "gitlab-ci-token" || password != jobToken {
			w.Header().Set("WWW-Authenticate", `Basic realm="GitLab"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.url = server.URL + "/gitlab"
	// These tests may themselves run in CI, whose tokens and addresses they must not see.
	g.env = slices.DeleteFunc(os.Environ(), regexp.MustCompile(`^(CI_|GIT|GH_|TARE_)`).MatchString)
	g.env = slices.Concat(g.env, testutil.GitEnv(), testutil.GoEnv(), []string{"GIT_TERMINAL_PROMPT=0"})
	return g
}

func (g *instance) run(dir, program string, args ...string) string {
	g.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, g.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		g.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (g *instance) write(path, text string) {
	g.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		g.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		g.t.Fatal(err)
	}
}

func (g *instance) read(path string) string {
	g.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		g.t.Fatal(err)
	}
	return string(text)
}

// copyPaths copies those of the paths that exist from one folder to another.
func (g *instance) copyPaths(from, to string, paths []string) {
	for _, path := range paths {
		if _, err := os.Stat(filepath.Join(from, path)); err == nil {
			parent := filepath.Dir(filepath.Join(to, path))
			g.run(from, "mkdir", "-p", parent)
			g.run(from, "cp", "-Rp", path, parent)
		}
	}
}

type repository struct {
	*instance
	dir string
}

func (g *instance) newRepository(path string) repository {
	r := repository{g, filepath.Join(g.dir, path+".git")}
	g.run(g.dir, "git", "init", "--quiet", r.dir)
	return r
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	return r.run(r.dir, "git", args...)
}

// commit takes pairs of a file and its text, and returns the new commit.
func (r repository) commit(files ...string) string {
	for file := range slices.Chunk(files, 2) {
		r.write(filepath.Join(r.dir, file[0]), file[1])
	}
	r.git("add", ".")
	r.git("commit", "--quiet", "--allow-empty", "--message=change")
	return r.git("rev-parse", "HEAD")
}

// A definition has the keywords of a job that the tests act on.
type definition struct {
	Needs, Script []string
	When          string
	AllowFailure  bool `yaml:"allow_failure"`
	Parallel      int
	Variables     variables
	Environment   struct{ Name string }
	Cache         struct{ Paths []string }
	Artifacts     struct {
		When    string
		Paths   []string
		Reports struct{ JUnit string }
	}
}

// A pipeline is one of group/project, for its merge request 7.
type pipeline struct {
	*instance
	jobs map[string]definition
	// set has GitLab's variables and the project's, which win over the file's. scoped are for one environment.
	set    variables
	scoped map[string]variables
	// cache is the folder of the caches, and artifacts has the folder of each job that has run.
	cache     string
	artifacts map[string]string
	// failed names the jobs that fail the pipeline.
	failed []string
}

func (g *instance) newPipeline(example, head string, set variables) *pipeline {
	p := &pipeline{instance: g, cache: g.t.TempDir(), artifacts: map[string]string{}}
	if err := yaml.Unmarshal([]byte(g.read("../examples/gitlab/"+example)), &p.jobs); err != nil {
		g.t.Fatal(err)
	}
	p.set = variables{
		"GITLAB_CI": "true", "CI_SERVER_URL": g.url, "CI_JOB_TOKEN": jobToken, "CI_COMMIT_SHA": head,
		"CI_PROJECT_ID": "42", "CI_MERGE_REQUEST_PROJECT_ID": "42", "CI_MERGE_REQUEST_IID": "7",
		"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "", "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "", "CI_NODE_TOTAL": "1",
	}
	maps.Copy(p.set, set)
	return p
}

// checkOut does as the runner does, with a depth of 1 unless the job asks for another.
func (p *pipeline) checkOut(dir string, job variables) {
	if job["GIT_STRATEGY"] != "clone" {
		p.t.Fatal(`only "clone" gives every runner a fresh folder: "empty" fails in the hook of GitLab.com's runners`)
	}
	git := repository{p.instance, dir}.git
	git("init", "--quiet")
	server := strings.Replace(p.url, "//", "//gitlab-ci-token:"+jobToken+"@", 1)
	git("remote", "add", "origin", server+"/group/project.git")
	if job["GIT_CHECKOUT"] == "false" {
		return
	}
	git("fetch", "--quiet", "--depth=1", "origin", "+"+job["CI_COMMIT_SHA"]+":refs/pipelines/1")
	git("checkout", "--quiet", job["CI_COMMIT_SHA"])
	if job["GIT_SUBMODULE_STRATEGY"] == "recursive" {
		update := []string{"submodule", "--quiet", "update", "--init", "--recursive"}
		if job["GIT_SUBMODULE_DEPTH"] != "0" {
			update = append(update, "--depth=1")
		}
		git(update...)
	}
}

// variablesOf returns all that a job gets, with those of the file expanded.
func (p *pipeline) variablesOf(job definition, own variables) variables {
	given := maps.Clone(p.set)
	maps.Copy(given, p.scoped[job.Environment.Name])
	maps.Copy(given, own)
	all := variables{}
	for name, value := range job.Variables {
		all[name] = os.Expand(value, func(name string) string { return given[name] })
	}
	maps.Copy(all, given)
	return all
}

// start runs a job, or that one of its parallel copies, and wants this status and this text in its log.
func (p *pipeline) start(name string, index, status int, text string) (log string) {
	p.t.Helper()
	job, dir := p.jobs[name], p.t.TempDir()
	own := variables{"CI_PROJECT_DIR": dir}
	if job.Parallel > 0 {
		own["CI_NODE_INDEX"], own["CI_NODE_TOTAL"] = fmt.Sprint(index), fmt.Sprint(job.Parallel)
	}
	all := p.variablesOf(job, own)
	p.checkOut(dir, all)
	p.copyPaths(p.cache, dir, job.Cache.Paths)
	for _, need := range job.Needs {
		if slices.Contains(p.failed, need) && job.When != "always" {
			p.t.Fatalf("GitLab would skip %s, since %s failed", name, need)
		}
		p.copyPaths(p.artifacts[need], dir, p.jobs[need].Artifacts.Paths)
	}

	cmd := exec.Command("bash", "-eo", "pipefail", "-c", strings.Join(job.Script, "\n"))
	cmd.Dir, cmd.Env = dir, slices.Clone(p.env)
	for name, value := range all {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	log = string(out)
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(log, text) || strings.Contains(log, jobToken) {
		p.t.Fatalf("%s: want status %d and %q, got %v:\n%s", name, status, text, err, log)
	}

	p.copyPaths(dir, p.cache, job.Cache.Paths)
	if p.artifacts[name] == "" {
		p.artifacts[name] = p.t.TempDir()
	}
	if err == nil || job.Artifacts.When == "always" {
		p.copyPaths(dir, p.artifacts[name], job.Artifacts.Paths)
	}
	if err != nil && !job.AllowFailure {
		p.failed = append(p.failed, name)
	}
	return log
}

// install stands in for the job tare-install, and hands on the program of this text.
func (p *pipeline) install(program string) {
	dir := p.t.TempDir()
	p.write(dir+"/.tare/bin/tare", program)
	p.write(dir+"/.tare/bin/job.sh", p.read("job.sh"))
	p.artifacts["tare-install"] = dir
}
