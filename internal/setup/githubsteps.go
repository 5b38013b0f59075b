package setup

// This file turns the toolchains into the steps of a job on GitHub.

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A step is one of a job's.
type step struct {
	Uses string  `yaml:"uses,omitempty"`
	Run  string  `yaml:"run,omitempty"`
	With mapping `yaml:"with,omitempty"`
}

// asText keeps GitHub from taking a part of the user's text for an expression.
func asText(text string) string { return strings.ReplaceAll(text, "${{", "${{ '$' }}{{") }

func withInputs(inputs mapping) string { return yamlLines(mapping{{"with", inputs}}, inputIndent-2) }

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
		install := "sudo apt-get update && sudo apt-get install --yes " + strings.Join(packages, " ")
		steps = append(steps, step{Run: install})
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
