package setup

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/testutil"
)

// files has a repository's content by path.
type files map[string]string

func (f files) with(more files) files {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

// below moves the files into a folder.
func (f files) below(dir string) files {
	moved := files{}
	for name, text := range f {
		moved[dir+"/"+name] = text
	}
	return moved
}

const goBenchmark = "package m\n\nimport \"testing\"\n\nfunc BenchmarkSum(b *testing.B) {}\n"

var plainGo = files{"go.mod": "module m\n\ngo 1.26\n", "m_test.go": goBenchmark}

func gitIn(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), testutil.GitEnv()...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func writeFiles(t *testing.T, dir string, content files) {
	t.Helper()
	for name, text := range content {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// repository returns the options for a new repository, which has no commit.
func repository(t *testing.T, content files) Options {
	t.Helper()
	dir := t.TempDir()
	gitIn(t, dir, "init", "--quiet", "--template=")
	writeFiles(t, dir, content)
	return Options{Dir: dir, CacheDir: t.TempDir(), Examples: os.DirFS("../../examples")}
}

func mustRun(t *testing.T, opts Options) *Result {
	t.Helper()
	result, err := Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func contentOf(t *testing.T, r *Result, path string) string {
	t.Helper()
	i := slices.IndexFunc(r.Files, func(f File) bool { return f.Path == path })
	if i < 0 {
		t.Fatalf("%s is not among the files", path)
	}
	return r.Files[i].Content
}

// expectParts checks that a text has each of the parts. One that starts with "!" must not be there.
func expectParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		part, unwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, part) == unwanted {
			t.Errorf("%q: found is %v in\n%s", part, unwanted, text)
		}
	}
}

func expectActions(t *testing.T, r *Result, want ...Action) {
	t.Helper()
	var got []Action
	for _, file := range r.Files {
		got = append(got, file.Action)
		onDisk, _ := os.ReadFile(filepath.Join(r.Root, file.Path))
		if isInits := string(withLineFeeds(onDisk)) == file.Content; isInits == (file.Action == Kept) {
			t.Errorf("%s is %s, and holds\n%s", file.Path, file.Action, onDisk)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the actions are %v, not %v", got, want)
	}
}

func advice(r *Result) string { return strings.Join(slices.Concat(r.Notes, r.Steps), "\n") }

func TestOverwritesNothingUnasked(t *testing.T) {
	t.Parallel()
	opts := repository(t, plainGo)
	opts.DryRun = true
	mustRun(t, opts)
	opts.DryRun, opts.From = false, "acme/tare@v1"
	first := mustRun(t, opts)
	opts.From = ""
	expectActions(t, first, Created, Created, Created)

	// Git on Windows may have given a file other line endings.
	converted := strings.ReplaceAll(contentOf(t, first, githubWorkflow), "\n", "\r\n")
	writeFiles(t, opts.Dir, files{githubWorkflow: converted})
	expectActions(t, mustRun(t, opts), Unchanged, Unchanged, Unchanged)

	writeFiles(t, opts.Dir, files{settingsFile: "threshold = '5%'\n"})
	opts.Shards = 3
	kept := mustRun(t, opts)
	expectActions(t, kept, Kept, Kept, Unchanged)
	expectParts(t, advice(kept), `the check "tare" required`)

	opts.Force = true
	forced := mustRun(t, opts)
	expectActions(t, forced, Replaced, Replaced, Unchanged)
	expectParts(t, advice(forced), `the check "tare-merge" required`)
}

func TestNeverEditsAGitLabPipeline(t *testing.T) {
	t.Parallel()
	const pipeline = "spec: {}\n---\nstages: [.pre, check, ship]\n" +
		"# - local: .gitlab/tare.yml\nlint:\n  script: !reference [.a, b]\n"
	opts := repository(t, plainGo.with(files{gitlabPipeline: pipeline}))
	opts.Force = true
	result := mustRun(t, opts)
	expectActions(t, result, Created, Created)
	if text, _ := os.ReadFile(filepath.Join(opts.Dir, gitlabPipeline)); string(text) != pipeline {
		t.Errorf("the pipeline is now\n%s", text)
	}
	expectParts(t, advice(result), includeLines)
	expectParts(t, contentOf(t, result, gitlabJobs), "stage: check\n")

	writeFiles(t, opts.Dir, files{gitlabPipeline: includeLines})
	expectParts(t, advice(mustRun(t, opts)), "!"+includeLines)
}

func TestWritesNothingWithoutBenchmarks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"none":    {files{"go.mod": "module m\n", "m_test.go": "package m\n// Benchmarks are to come.\n"}, "--cmd"},
		"ignored": {plainGo.below("tmp").with(files{".gitignore": "tmp\n"}), "--cmd"},
		"tagged":  {plainGo.with(files{"m_test.go": "//go:build slow\n\n" + goBenchmark}), "set tags"},
		"no JAR":  {files{"pom.xml": "<project/>", "src/test/java/B.java": jmhSource}, "--jar"},
		"a module that would measure a published version": {
			files{"pom.xml": "<project/>", "b/pom.xml": shadedPom, "b/src/main/java/B.java": jmhSource}, "--jar",
		},
	} {
		opts := repository(t, c.files)
		_, err := Run(t.Context(), opts)
		if !errors.Is(err, job.ErrNothingMeasured) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error is %v", name, err)
		}
		if _, err := os.Stat(filepath.Join(opts.Dir, settingsFile)); err == nil {
			t.Errorf("%s: %s was written", name, settingsFile)
		}
	}
}

func TestHeedsTheSettingsThatStay(t *testing.T) {
	t.Parallel()
	commands := mustRun(t, repository(t, files{settingsFile: "cmd = './run'\n", "Cargo.toml": ""}))
	expectParts(t, contentOf(t, commands, githubWorkflow), "~/.cargo/registry")
	expectParts(t, advice(commands), "!Put this")

	tagged := plainGo.with(files{"m_test.go": "//go:build slow\n\n" + goBenchmark, settingsFile: "tags = ['slow']\n"})
	if found := mustRun(t, repository(t, tagged)).Found; found[0].Declared != 1 {
		t.Errorf("found %v", found)
	}

	lacking := mustRun(t, repository(t, mavenModules.with(files{settingsFile: "threshold = '5%'\n"})))
	expectParts(t, advice(lacking), "Put this at the top of tare.toml", "prepare = 'mvn ")
}

func TestChoosesTheServiceAndTheSource(t *testing.T) {
	t.Parallel()
	const release = "https://github.com/tools/tare@v1.2.0"
	const mustPush = "cannot run until you push"
	for _, c := range []struct {
		remote, marker, from, release string
		want                          []string
	}{
		{want: []string{"uses: YOUR_ORG/tare@main", mustPush}},
		{remote: "git@github.com:acme/app.git", marker: gitlabPipeline, want: []string{"uses: acme/tare@main", mustPush}},
		{remote: "https://me:hunter2@gitlab.example.org/acme/sub/app", want: []string{"$CI_SERVER_URL/acme/tare.git", "!hunter2"}},
		{remote: "git@code.example.org:acme/app.git", marker: gitlabPipeline, want: []string{"TARE_CI_REF: main"}},
		{release: release, want: []string{"uses: tools/tare@v1.2.0", "!not published"}},
		{release: release, marker: gitlabPipeline, want: []string{"URL: https://github.com/tools/tare.git", "REF: v1.2.0"}},
		{release: "https://gitlab.com/tools/tare@v1.2.0", want: []string{"uses: YOUR_ORG/tare@main", mustPush}},
		{release: release, from: "me/fork.git", want: []string{"uses: me/fork@main", "!" + mustPush}},
		{release: release, marker: ownCopy + "/action.yml", want: []string{"uses: ./.github/tare\n", "!" + mustPush}},
		{from: "a/b/c@1.10", marker: gitlabPipeline, want: []string{"$CI_SERVER_URL/a/b/c.git", `REF: "1.10"`}},
	} {
		opts := repository(t, plainGo)
		opts.From, opts.Release = c.from, c.release
		if c.remote != "" {
			gitIn(t, opts.Dir, "remote", "add", "origin", c.remote)
		}
		if c.marker != "" {
			writeFiles(t, opts.Dir, files{c.marker: ""})
		}
		result := mustRun(t, opts)
		expectParts(t, result.Files[1].Content+advice(result), c.want...)
	}
}

func TestRefusesBadOptions(t *testing.T) {
	t.Parallel()
	opts := repository(t, plainGo)
	for want, change := range map[string]func(*Options){
		"--from takes":       func(o *Options) { o.From = "a/b@v1\nrun: true" },
		"without credential": func(o *Options) { o.From = "https://me:hunter2@github.com/a/b" },
		"its own server":     func(o *Options) { o.From = "https://gitlab.com/a/b" },
		"gitlab":             func(o *Options) { o.Service = "gitlb" },
		"--shards":           func(o *Options) { o.Shards = -1 },
		"--prepare":          func(o *Options) { o.Jar = "a.jar" },
		"inside":             func(o *Options) { o.Jar, o.Prepare = "../a.jar", "make" },
		"UTF-8":              func(o *Options) { o.Commands = []string{"cat \xff"} },
		"Vitest":             func(o *Options) { o.Harnesses = []string{"go", "vitest"} },
		"cannot be combined": func(o *Options) { o.Harnesses, o.Commands = []string{"go"}, []string{"true"} },
	} {
		bad := opts
		change(&bad)
		_, err := Run(t.Context(), bad)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error is %v, and should have %q", err, want)
		}
	}
}

func TestRefusesABrokenManifest(t *testing.T) {
	t.Parallel()
	for manifest, tests := range map[string]files{nodeManifest: nodeTests, pythonManifest: pythonTests} {
		_, err := Run(t.Context(), repository(t, tests.with(files{manifest: `{"vitest": "4",}`})))
		if err == nil || !strings.Contains(err.Error(), "cannot read "+manifest) {
			t.Errorf("the error is %v", err)
		}
	}
}

var exampleLine = regexp.MustCompile(`(?m)^# (\[\[|\w+ = )`)

// expectSettingsLoad also takes the comment signs off all examples.
func expectSettingsLoad(t *testing.T, text string) {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, files{"plain": text, "uncommented": exampleLine.ReplaceAllString(text, "$1")})
	plain, err := settings.Load(filepath.Join(dir, "plain"), nil)
	if err != nil {
		t.Fatal(err)
	}
	all, err := settings.Load(filepath.Join(dir, "uncommented"), nil)
	if err != nil || len(all.Flags) <= len(plain.Flags) || len(all.Policy.Accept) != 1 {
		t.Errorf("with its examples it gives %+v, %v:\n%s", all, err, text)
	}
}

func TestWritesNoSecret(t *testing.T) {
	const token = "k3Zr8Qw1Lm5Xv7Tb"
	t.Setenv("REGISTRY_TOKEN", token)
	opts := repository(t, plainGo)
	opts.Prepare = "./fetch " + token
	if _, err := Run(t.Context(), opts); err == nil || strings.Contains(err.Error(), token) {
		t.Errorf("the error is %v", err)
	}
	for _, line := range []string{`./fetch --token "$REGISTRY_TOKEN"`, "make TOKEN=$REGISTRY_TOKEN", "./sort --key name"} {
		opts.Prepare, opts.DryRun = line, true
		expectParts(t, contentOf(t, mustRun(t, opts), settingsFile), line)
	}
}
