package setup

// This file makes GitHub's workflows.

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tare-bench/tare/internal/input/settings"
)

const (
	workflowFolder = ".github/workflows"
	githubWorkflow = workflowFolder + "/tare.yml"
	labelWorkflow  = workflowFolder + "/tare-label.yml"
	pushWorkflow   = workflowFolder + "/tare-branch.yml"

	// The names of the jobs that gate, without shards and with them.
	plainCheck, mergeCheck = "tare", "tare-merge"
	// usualTitle is the examples' name for the workflow.
	usualTitle = "Benchmarks"
	// stepIndent is that of a job's steps, and inputIndent that of their inputs.
	stepIndent, inputIndent = 6, 10
)

func (p *project) planGitHub(from source) error {
	title := p.workflowTitle()
	err := p.planCheck(from, title)
	if p.Pushes {
		err = errors.Join(err, p.planPushes(from))
	}
	if p.actionOn(githubWorkflow) == Kept {
		// The user goes on with the jobs and the name that it has.
		kept := p.readWorkflow(githubWorkflow)
		p.Check = kept.check()
		if kept.Name != title {
			p.note("%s is not written, since it needs a workflow named %q.", labelWorkflow, title)
			return err
		}
	}
	m := p.openModel("workflows/label.yml")
	m.replace(`pull-request\.yml or shards\.yml`, path.Base(githubWorkflow))
	m.replaceAll(`\b`+usualTitle+`\b`, title)
	return errors.Join(err, p.addModel(labelWorkflow, m))
}

// planCheck makes the workflow for pull requests.
func (p *project) planCheck(from source, title string) error {
	example, check := "workflows/pull-request.yml", plainCheck
	if p.Result.Shards > 1 {
		example, check = "workflows/shards.yml", mergeCheck
	}
	p.Check = check
	m := p.openMeasuringModel(example, from)
	m.replace(`\A(?:#.*\n)+`, p.header("pull request", from)+fmt.Sprintf("# The check to require is %q.\n", check))
	m.replace(`^name: (`+usualTitle+`)$`, title)
	m.replaceAll(`\blabel\.yml`, path.Base(labelWorkflow))
	if p.Result.Shards > 1 {
		m.replace(`shard: \[(.*)\]$`, numbersUpTo(p.Result.Shards))
	}
	args := mapping{{"args", p.jarArguments()}}
	switch {
	case p.Jar == "":
	case p.Result.Shards > 1:
		m.replace(`shard: \$\{\{.*\n()`, yamlLines(args, inputIndent))
	default:
		m.replace(`uses: YOUR_ORG/tare@main\n()`, withInputs(args))
	}
	return p.addModel(githubWorkflow, m)
}

func numbersUpTo(n int) string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(numbers, ", ")
}

// inBranchFilter matches what git allows in a branch's name, and GitHub would take for a part of a pattern.
var inBranchFilter = regexp.MustCompile(`[+!\]]`)

// planPushes makes the workflow for the default branch.
func (p *project) planPushes(from source) error {
	if p.branch == "" {
		return errors.New("--pushes: the default branch was not found; try: git remote set-head origin --auto")
	}
	m := p.openMeasuringModel("workflows/branch.yml", from)
	m.replace(`push to (main)`, "the default branch")
	m.replace(`^name: .*\n`, yamlLines(mapping{{"name", usualTitle + " of " + asText(p.branch)}}, 0))
	filter := []string{inBranchFilter.ReplaceAllString(p.branch, `\$0`)}
	if p.branch != "main" {
		m.replace(`^    branches: .*\n`, yamlLines(mapping{{"branches", filter}}, 4))
	}
	if p.Jar != "" {
		args := m.first(`^ +args: (.*)$`) + " " + p.jarArguments()
		m.replace(`^ +args: .*\n`, yamlLines(mapping{{"args", args}}, inputIndent))
	}
	return p.addModel(pushWorkflow, m)
}

// openMeasuringModel changes what all examples have whose first job measures.
// A later job only merges, and needs neither the submodules nor a toolchain.
func (p *project) openMeasuringModel(example string, from source) *model {
	m := p.openModel(example)
	m.replaceAll(`uses: (YOUR_ORG/tare@main)$`, from.action())
	if inputs := p.checkoutInputs(); len(inputs) > 0 {
		m.replace(`uses: actions/checkout@.*\n()`, withInputs(inputs))
	}
	m.replace(`^ +- uses: actions/setup-go@.*\n(?: {8}.*\n)*`, p.setupSteps())
	return m
}

func (p *project) jarArguments() string { return "--jar " + asText(settings.Quote(p.Jar)) }

// A workflow is what init needs to know of one that is there.
type workflow struct {
	Name string
	Jobs map[string]any
}

// check returns the name of its job that gates, or "" if it has none of the examples'.
func (w workflow) check() string {
	for _, name := range []string{mergeCheck, plainCheck} {
		if w.Jobs[name] != nil {
			return name
		}
	}
	return ""
}

func (p *project) readWorkflow(file string) (w workflow) {
	// GitHub will say what is wrong with a file.
	_ = yaml.Unmarshal(p.existing(file), &w)
	return w
}

var usesTare = regexp.MustCompile(`(?m)^[^#\n]*uses:\s*(\S+/tare@\S+)`)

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
