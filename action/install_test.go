//go:build unix

package action_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

// standIn is built in tare's place, which would take minutes. It prints its build settings.
const standIn = `package main

import "runtime/debug"

func main() {
	info, _ := debug.ReadBuildInfo()
	print("built\n", info.String())
}
`

// A forge serves a job's origin as the repository o/tare, with the release v1.2.0. The origin holds the action.
type forge struct {
	*job
	server, site string
	// archive is the path of this platform's asset.
	archive string
	// released is the release's commit, which the tag v1 names too, and later is the next one.
	released, later string
}

func newForge(t *testing.T) *forge {
	t.Parallel()
	testutil.Need(t, "curl")
	f := &forge{job: newJob(t), site: t.TempDir()}
	for _, script := range []string{"install.sh", "common.sh", "release.sh", "build.sh"} {
		f.write(filepath.Join(f.origin, "action", script), f.read(script))
	}
	f.write(filepath.Join(f.origin, "go.mod"), "module tare\n\ngo 1.21\n")
	f.released = f.commit("cmd/tare/main.go", standIn)
	f.git(f.origin, "tag", "-am", "release", "v1.2.0")
	f.git(f.origin, "tag", "v1")
	f.later = f.commit("README.md", "later")
	f.git(f.origin, "tag", "v1.3.0") // has no release
	f.git(f.site, "clone", "-q", "--bare", f.origin, "o/tare")
	f.git(f.site, "-C", "o/tare", "update-server-info")

	assets := filepath.Join(f.site, "o/tare/releases/download/v1.2.0")
	name := fmt.Sprintf("tare_1.2.0_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	f.archive = f.write(filepath.Join(assets, name), "")
	f.script(filepath.Join(assets, "tare"), "echo released")
	if out, err := exec.Command("tar", "-C", assets, "-czf", f.archive, "tare").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	sums := fmt.Sprintf("%064d  %s.sbom\n%x  %s\n", 0, name, sha256.Sum256([]byte(f.read(f.archive))), name)
	f.write(filepath.Join(assets, "checksums.txt"), sums)

	server := httptest.NewServer(http.FileServer(http.Dir(f.site)))
	t.Cleanup(server.Close)
	f.server = server.URL
	f.env = append(f.env, "GITHUB_SERVER_URL="+f.server, "GITHUB_EVENT_NAME=pull_request")
	return f
}

// unpack puts the action's files into a folder, as the runner does, and starts with an empty RUNNER_TEMP.
func (f *forge) unpack(folder, ref string) {
	f.action = filepath.Join(f.t.TempDir(), folder)
	f.write(filepath.Join(f.action, "go.mod"), "")
	f.git(f.origin, "--work-tree="+f.action, "restore", "--source="+ref, ".")
	f.temp = f.t.TempDir()
	f.env = append(f.env, "RUNNER_TEMP="+f.temp)
}

// withoutGo leaves only the tools on the path that every runner has.
func (f *forge) withoutGo() {
	bin := f.t.TempDir()
	tools := "awk bash cat curl cut dirname find git grep gzip " +
		"mkdir mktemp mv rm sha256sum shasum sort tar tr uname xargs"
	for tool := range strings.FieldsSeq(tools) {
		if path, err := exec.LookPath(tool); err == nil {
			f.check(os.Symlink(path, filepath.Join(bin, tool)))
		}
	}
	f.env = append(f.env, "PATH="+bin)
}

// install runs the action's first steps, and returns what the installed program prints, or else the log.
func (f *forge) install() string {
	f.t.Helper()
	r := f.run("release.sh")
	if r.status == 0 {
		r = f.run("build.sh")
	}
	if r.status != 0 {
		return fmt.Sprintf("status %d: %s", r.status, r.log)
	}
	return f.command(r.outputs["program"]).log
}

func (f *forge) expect(what, got, want string) {
	f.t.Helper()
	if !strings.Contains(got, want) {
		f.t.Errorf("%s: want %q, got %q", what, want, got)
	}
}

func TestOnlyAReleasesOwnRefGetsItsBinary(t *testing.T) {
	f := newForge(t)
	f.withoutGo()
	const refusal = "needs Go 1.21"
	for ref, want := range map[string]string{
		"v1.2.0": "released\n", "v1": "released\n", f.released: "released\n",
		"main": refusal, f.later: refusal, "v1.3.0": refusal,
	} {
		f.unpack("_actions/o/tare/"+ref, ref)
		f.expect(ref, f.install(), want)
	}
	f.unpack("_actions/o/private/v1.2.0", "v1.2.0")
	f.expect("a repository that cannot be seen", f.install(), refusal)
}

func TestAWrongChecksumIsAnError(t *testing.T) {
	f := newForge(t)
	f.write(f.archive, f.read(f.archive)+"\x00")
	f.unpack("_actions/o/tare/v1.2.0", "v1.2.0")
	f.expect("the action", f.install(), "status 2: tare: "+filepath.Base(f.archive))
	if left, _ := os.ReadDir(filepath.Join(f.temp, "tare-program")); len(left) > 0 {
		t.Errorf("%v was left", left)
	}
}

func TestInstallFromAClone(t *testing.T) {
	f := newForge(t)
	clone := filepath.Join(t.TempDir(), "the clone")
	f.git(f.temp, "clone", "-q", "--branch", "v1.2.0", f.origin, clone)
	f.git(clone, "remote", "set-url", "origin", strings.Replace(f.server, "//", "//job:hunter2@", 1)+"/o/tare.git")
	install := func() string {
		r := f.command("bash", clone+"/action/install.sh", t.TempDir())
		if r.status != 0 || strings.Contains(r.log, "hunter2") {
			return fmt.Sprintf("status %d", r.status)
		}
		lines := strings.Split(strings.TrimSpace(r.log), "\n")
		return f.command(lines[len(lines)-1]).log
	}
	f.expect("at the tag", install(), "released")
	f.write(f.archive, "damaged")
	f.expect("with a damaged archive", install(), "status 2")
	f.write(clone+"/go.mod", "module edited\n\ngo 1.21\n")
	f.expect("with an edit", install(), "built")
}

func TestTheJobsGoSettingsDoNotReachTheBuild(t *testing.T) {
	f := newForge(t)
	written := f.write(filepath.Join(t.TempDir(), "env"), "GOEXPERIMENT=fieldtrack\nGOFLAGS=-mod=vendor\nGOARCH=wasm\n")
	f.env = append(f.env, "GOENV="+written, "GOEXPERIMENT=gone", "GOOS=plan9", "GOAMD64=v4", "GOFLAGS=-race",
		"CGO_ENABLED=1", "GO111MODULE=off", "GOROOT=/missing", "GOTOOLCHAIN=go1.20.1", "GOFIPS140=latest")
	f.unpack("_actions/o/tare/main", "main")
	settings := f.install()
	f.expect("the build", settings, "CGO_ENABLED=0")
	for _, leak := range []string{"GOEXPERIMENT", "v4", "GOFIPS140", "-race"} {
		if strings.Contains(settings, leak) {
			t.Errorf("the build has %s:\n%s", leak, settings)
		}
	}
}

func TestACopyInTheUsersRepositoryIsBuiltOnce(t *testing.T) {
	f := newForge(t)
	f.unpack(".github/tare", "v1.2.0")
	// The enclosing repository has a release of its own, which says nothing of the copy.
	enclosing := filepath.Join(f.action, "../..")
	f.git(enclosing, "clone", "-q", "--bare", f.origin, ".git")
	f.git(enclosing, "config", "remote.origin.url", f.server+"/o/tare")
	f.git(enclosing, "update-ref", "HEAD", f.released)
	key := f.run("release.sh").outputs["key"]
	f.expect("at first", f.install(), "built")

	f.withoutGo()
	f.write(f.action+"/cmd/tare/main_test.go", "package main\n")
	f.expect("from the cache", f.install(), "built")
	f.write(f.action+"/cmd/tare/page.html", "embedded")
	f.expect("with other sources", f.install(), "needs Go")
	if other := f.run("release.sh").outputs["key"]; other == key || key == "" {
		t.Errorf("the keys are %q and %q", key, other)
	}
}
