package setup

// This file makes GitHub's workflows.

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tare-bench/tare/internal/input/settings"
)

const (
	workflowFolder = ".github/workflows"
	githubWorkflow = workflowFolder + "/tare.yml"
	labelWorkflow  = workflowFolder + "/tare-label.yml"

	// The names of the jobs that gate, without shards and with them.
	plainCheck, mergeCheck = "tare", "tare-merge"
	// usualTitle is the examples' name for the workflow.
	usualTitle = "Benchmarks"
	// stepIndent is that of a job's steps, and inputIndent that of their inputs.
	stepIndent, inputIndent = 6, 10
)

// A step is one of a job's.
type step struct {
	Uses string  `yaml:"uses,omitempty"`
	Run  string  `yaml:"run,omitempty"`
	With mapping `yaml:"with,omitempty"`
}

// asText keeps GitHub from taking a part of the user's text for an expression.
func asText(text string) string { return strings.ReplaceAll(text, "${{", "${{ '$' }}{{") }

func (p *project) planGitHub(from source) error {
	title := p.workflowTitle()
	workflow, err := p.githubWorkflow(from, title)
	if err != nil {
		return err
	}
	if p.addFile(githubWorkflow, workflow) == Kept {
		// The user goes on with the jobs and the name that it has.
		kept := p.readWorkflow(githubWorkflow)
		p.Check = map[bool]string{false: plainCheck, true: mergeCheck}[kept.Jobs[mergeCheck] != nil]
		if kept.Jobs[p.Check] == nil {
			p.Check = ""
		}
		if kept.Name != title {
			p.note("%s is not written, since the workflow that it would run again is not named %q.", labelWorkflow, title)
			return nil
		}
	}

	m := p.openModel("workflows/label.yml")
	m.replace(`pull-request\.yml or shards\.yml`, path.Base(githubWorkflow))
	m.replaceAll(`\b`+usualTitle+`\b`, title)
	label, err := m.result()
	p.addFile(labelWorkflow, label)
	return err
}

func (p *project) githubWorkflow(from source, title string) (string, error) {
	example, check := "workflows/pull-request.yml", plainCheck
	if p.Result.Shards > 1 {
		example, check = "workflows/shards.yml", mergeCheck
	}
	p.Check = check
	m := p.openModel(example)
	m.replace(`\A(?:#.*\n)+`, p.header("pull request", from)+fmt.Sprintf("# The check to require is %q.\n", check))
	m.replace(`^name: (`+usualTitle+`)$`, title)
	m.replaceAll(`\blabel\.yml`, path.Base(labelWorkflow))
	m.replaceAll(`uses: (YOUR_ORG/tare@main)$`, from.path+"@"+from.ref)

	// The first job measures. One that merges needs neither the submodules nor a toolchain.
	if inputs := p.checkoutInputs(); len(inputs) > 0 {
		m.replace(`uses: actions/checkout@.*\n()`, withInputs(inputs))
	}
	m.replace(`^ +- uses: actions/setup-go@.*\n(?: {8}.*\n)*`, p.setupSteps())

	var args mapping
	if p.Jar != "" {
		args.set("args", "--jar "+asText(settings.Quote(p.Jar)))
	}
	if p.Result.Shards > 1 {
		m.replace(`shard: \[(.*)\]$`, numbersUpTo(p.Result.Shards))
	}
	switch {
	case len(args) == 0:
	case p.Result.Shards > 1:
		m.replace(`shard: \$\{\{.*\n()`, yamlLines(args, inputIndent))
	default:
		m.replace(`uses: YOUR_ORG/tare@main\n()`, withInputs(args))
	}
	return m.result()
}

func withInputs(inputs mapping) string { return yamlLines(mapping{{"with", inputs}}, inputIndent-2) }

func numbersUpTo(n int) string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(numbers, ", ")
}

func (p *project) checkoutInputs() (inputs mapping) {
	if p.hasSubmodules() {
		inputs.set("submodules", "recursive")
	}
	if p.usesLFS() {
		inputs.set("lfs", true)
	}
	return inputs
}

// setupSteps returns the lines that install the toolchains and the dependencies.
func (p *project) setupSteps() string {
	var steps, installs []step
	var packages []string
	for _, t := range p.toolchains {
		packages = appendNew(packages, t.packages...)
		if t.action != nil {
			steps = append(steps, t.action.withTextInputs())
		}
		if len(t.caches) > 0 {
			installs = append(installs, t.cacheStep())
		}
		for _, c := range t.commands {
			installs = append(installs, step{Run: asText(c.fromRoot())})
		}
	}
	if len(packages) > 0 {
		steps = append(steps, step{Run: "sudo apt-get update && sudo apt-get install --yes " + strings.Join(packages, " ")})
	}
	if steps = append(steps, installs...); len(steps) == 0 {
		return ""
	}
	return yamlLines(steps, stepIndent)
}

func (s step) withTextInputs() step {
	s.With = slices.Clone(s.With)
	for i, input := range s.With {
		if text, ok := input.value.(string); ok {
			s.With[i].value = asText(text)
		}
	}
	return s
}

// plainPath matches a path that means itself in a pattern, an expression and a service's variables.
var plainPath = regexp.MustCompile(`^\w[\w./-]*$`)

// cacheStep keeps the downloads. Any earlier ones serve as a start, since the tools check what they take.
func (t toolchain) cacheStep() step {
	var folders, names, patterns []string
	for _, c := range t.caches {
		folders, names = append(folders, c.folders...), append(names, c.name)
	}
	for _, file := range t.lockFiles {
		if !plainPath.MatchString(file) {
			file = "**/*" + path.Ext(file)
		}
		patterns = appendNew(patterns, "'"+file+"'")
	}
	prefix := "tare-" + strings.Join(names, "-") + "-${{ runner.os }}-"
	return step{Uses: "actions/cache@v6", With: mapping{
		{"path", strings.Join(folders, "\n")},
		{"key", prefix + "${{ hashFiles(" + strings.Join(patterns, ", ") + ") }}"},
		{"restore-keys", prefix},
	}}
}

// A workflow is what init needs to know of one that is there.
type workflow struct {
	Name string
	Jobs map[string]any
}

func (p *project) readWorkflow(file string) (w workflow) {
	// GitHub will say what is wrong with a file.
	_ = yaml.Unmarshal(p.existing(file), &w)
	return w
}

var usesTare = regexp.MustCompile(`(?m)^[^#\n]*uses:\s*\S+/tare@`)

// workflowTitle returns a name that no other workflow has. Two of one name would cancel each other's runs.
func (p *project) workflowTitle() string {
	title := usualTitle
	for _, file := range p.tree.FilesIn(workflowFolder) {
		if file == githubWorkflow {
			continue
		}
		if strings.EqualFold(p.readWorkflow(file).Name, usualTitle) {
			title = "tare"
		}
		if text := p.tree.Read(file); usesTare.Match(text) && strings.Contains(string(text), "pull_request:") {
			p.note("%s runs tare on pull requests too. Keep only one of the two.", file)
		}
	}
	return title
}
