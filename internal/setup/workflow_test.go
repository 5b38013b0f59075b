package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/testutil"
)

var commentLine = regexp.MustCompile(`(?m)^ *#.*\n`)

func TestPlainGoGetsTheExamples(t *testing.T) {
	t.Parallel()
	opts := repository(t, plainGo)
	commitOn(t, opts.Dir, "main")
	opts.DryRun = true
	for _, c := range []struct {
		service       Service
		shards        int
		file, example string
	}{
		{GitHub, 0, githubWorkflow, "workflows/pull-request.yml"},
		{GitHub, 4, githubWorkflow, "workflows/shards.yml"},
		{GitHub, 0, labelWorkflow, "workflows/label.yml"},
		{GitHub, 0, pushWorkflow, "workflows/branch.yml"},
		{GitLab, 0, gitlabJobs, "gitlab/gitlab-ci.yml"},
		{GitLab, 4, gitlabJobs, "gitlab/gitlab-shards.yml"},
	} {
		opts.Service, opts.Shards, opts.Pushes = c.service, c.shards, c.service == GitHub
		result := mustRun(t, opts)
		example, err := os.ReadFile(filepath.Join("../../examples", c.example))
		if err != nil {
			t.Fatal(err)
		}
		got := contentOf(t, result, c.file)
		if commentLine.ReplaceAllString(got, "") != commentLine.ReplaceAllString(string(withLineFeeds(example)), "") {
			t.Errorf("in place of %s, init writes\n%s", c.example, got)
		}
		// The check that the user is told to require is the job that gates.
		expectParts(t, result.Files[1].Content, result.Check+":\n")
	}
}

func commitOn(t *testing.T, dir, branch string) {
	t.Helper()
	gitIn(t, dir, "checkout", "--quiet", "-B", branch)
	gitIn(t, dir, "commit", "--quiet", "--allow-empty", "-m", "first")
}

// stringsIn returns all the keys and values of a YAML document.
func stringsIn(t *testing.T, text string) (values []string) {
	t.Helper()
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for nodes := root.Content; len(nodes) > 0; nodes = slices.Concat(nodes[1:], nodes[0].Content) {
		values = append(values, nodes[0].Value)
	}
	return values
}

// oddName means something to YAML, to GitHub, to a shell and to init's own patterns.
const oddName = "-a: b #c ${{ github.token }} $(false) 'q\" *\n- uses: YOUR_ORG KEYS é"

func oddProjects() []files {
	return []files{
		plainGo.with(nodeTests).with(files{"package-lock.json": "", ".nvmrc": "22"}).below(oddName),
		gradleModule.below(oddName),
	}
}

func skipWithoutOddNames(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows no such names")
	}
}

// evaluated returns what GitHub makes of a value, and fails if that is more than text.
func evaluated(t *testing.T, value string) string {
	t.Helper()
	const dollar = "${{ '$' }}"
	if strings.Contains(strings.ReplaceAll(value, dollar, ""), "${{ github.token") {
		t.Errorf("GitHub would evaluate %q", value)
	}
	return strings.ReplaceAll(value, dollar, "$")
}

func TestOddNamesStayText(t *testing.T) {
	t.Parallel()
	skipWithoutOddNames(t)
	shell := testutil.Need(t, "sh")
	opts := repository(t, oddProjects()[0])
	for _, opts.Service = range []Service{GitHub, GitLab} {
		result := mustRun(t, opts)
		values := stringsIn(t, result.Files[1].Content)
		for i := 0; opts.Service == GitHub && i < len(values); i++ {
			values[i] = evaluated(t, values[i])
		}
		if opts.Service == GitHub && !slices.Contains(values, oddName+"/go.mod") {
			t.Errorf("the module is not among %q", values)
		}
		install := values[slices.IndexFunc(values, func(v string) bool { return strings.Contains(v, "npm ci") })]
		cmd := exec.CommandContext(t.Context(), shell, "-c", "npm() { pwd; }; "+install)
		cmd.Dir = opts.Dir
		if output, err := cmd.Output(); err != nil || !strings.HasSuffix(string(output), "/"+oddName+"\n") {
			t.Errorf("%s runs in %s: %v", install, output, err)
		}
		expectSettingsLoad(t, contentOf(t, result, settingsFile))
	}
}

func TestOddBranchStaysText(t *testing.T) {
	t.Parallel()
	skipWithoutOddNames(t)
	opts := repository(t, plainGo)
	commitOn(t, opts.Dir, `!c++,'x"#${{y}}`)
	opts.Pushes = true
	values := stringsIn(t, contentOf(t, mustRun(t, opts), pushWorkflow))
	for _, want := range []string{`\!c\+\+,'x"#${{y}}`, `Benchmarks of !c++,'x"#${{ '$' }}{{y}}`} {
		if !slices.Contains(values, want) {
			t.Errorf("%s is not among %q", want, values)
		}
	}
}

func TestOddJarStaysText(t *testing.T) {
	t.Parallel()
	skipWithoutOddNames(t)
	result := mustRun(t, repository(t, oddProjects()[1]))
	values := stringsIn(t, contentOf(t, result, githubWorkflow))
	args := values[slices.Index(values, "args")+1]
	words, err := settings.Words(evaluated(t, args))
	if want := []string{"--jar", oddName + "/lib/build/libs/tare-benchmarks.jar"}; err != nil || !slices.Equal(words, want) {
		t.Errorf("the arguments are %q: %v", words, err)
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	skipWithoutOddNames(t)
	actionlint := testutil.Need(t, "actionlint")
	var all []Options
	for _, content := range oddProjects() {
		all = append(all, repository(t, content))
	}
	for _, c := range projects {
		opts := repository(t, c.files)
		opts.Commands = c.commands
		all = append(all, opts)
	}

	// actionlint checks an action's inputs only if it is a local one.
	action, err := os.ReadFile("../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	linted := files{"action.yml": string(action)}
	for i, opts := range all {
		opts.DryRun = true
		workflows := map[string]string{"plain": contentOf(t, mustRun(t, opts), githubWorkflow)}
		// The other workflows take the same steps, so the odd projects stand for all.
		if i < len(oddProjects()) {
			commitOn(t, opts.Dir, "c++")
			opts.Shards, opts.Pushes = 3, true
			for _, file := range mustRun(t, opts).Files[1:] {
				workflows[filepath.Base(file.Path)] = file.Content
			}
		}
		for name, text := range workflows {
			linted[fmt.Sprintf("%s/%d-%s.yml", workflowFolder, i, name)] = strings.ReplaceAll(text, "YOUR_ORG/tare@main", "./")
		}
	}
	// SC2016 asks whether a $ in single quotes is meant as text, and in oddName it is.
	cmd := exec.CommandContext(t.Context(), actionlint, "-ignore", "SC2016")
	cmd.Dir = repository(t, linted).Dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
