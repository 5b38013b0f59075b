package setup

// This file says what the user has to do next.

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/internal/sys/cmdline"
)

// header is the first comment of a workflow.
func (p *project) header(request string, from source) string {
	text := "# Measures each " + request + ", and fails if it is slower. tare init wrote this file for you to edit.\n"
	if p.Result.Shards > 1 {
		text += "# Several machines measure a shard each, and one job joins their results.\n"
	}
	if from.origin != named {
		text += "# tare is not published, so this file has to name a copy of its repository that you have pushed.\n"
	}
	return text
}

// jarFlag is what a command line needs to measure JMH, with a space before it, or "".
func (p *project) jarFlag() string {
	if p.Jar == "" {
		return ""
	}
	return " " + cmdline.Line("--jar", p.Jar)
}

func (p *project) step(format string, args ...any) {
	p.Steps = append(p.Steps, fmt.Sprintf(format, args...))
}

func (p *project) listSteps(ctx context.Context, from source) {
	workflow := githubWorkflow
	if p.Result.Service == GitLab {
		workflow = gitlabJobs
	}
	if p.actionOn(workflow) != Kept {
		p.stepForSource(workflow, from)
	}
	if lines := p.missingSettings(); len(lines) > 0 {
		p.step("Put this at the top of %s, or the check will not measure what was found:\n%s",
			settingsFile, strings.Join(lines, "\n"))
	}
	paths := p.pathsToCommit(ctx)
	if p.Result.Service == GitLab && p.lacksInclude() {
		p.step("Add this entry to the includes of %s, and also the workflow rules at the top of %s:\n%s",
			gitlabPipeline, gitlabJobs, includeLines)
		paths = append(paths, gitlabPipeline)
	}
	p.step("See which benchmarks are too slow, noisy or broken to gate:\ntare doctor%s", p.jarFlag())

	branch := cmp.Or(p.branch, "the default branch")
	if p.Result.Service == GitLab {
		p.step("Commit the files, and open a merge request into %s:\ngit add %s", branch, cmdline.Line(paths...))
		p.step("Make the job %q required: turn on \"Pipelines must succeed\" in Settings > Merge requests.", p.Check)
		p.step("For a note on each merge request, add the variable GITLAB_TOKEN, as %s describes.", gitlabJobs)
		return
	}
	p.step("Commit the files, and open a pull request into %s:\ngit add %s", branch, cmdline.Line(paths...))
	check := "the check that runs tare"
	if p.Check != "" {
		check = fmt.Sprintf("the check %q", p.Check)
	}
	p.step("Make %s required for %s, in Settings > Rules > Rulesets.", check, branch)
	p.step("Create the label \"slowdown accepted\". A pull request that has it passes even if it is slower.")
	if !p.Pushes && !p.exists(pushWorkflow) {
		p.step("Optionally, measure each push to %s too, which fills the caches that pull requests start from:\n"+
			"tare init --pushes", branch)
	}
}

func (p *project) stepForSource(workflow string, from source) {
	share := "If that is private, share it in its Settings > Actions > General > Access."
	if p.Result.Service == GitLab {
		share = "Unless that is public, add this project in its Settings > CI/CD > Job token permissions."
	}
	switch from.origin {
	case guessed:
		p.step("tare is not published, so the workflow cannot run until you push a copy of tare to %s.\n%s\n"+
			"For a copy elsewhere, change that name in %s.", from.path, share, workflow)
	case placeholder:
		p.step("tare is not published, so the workflow cannot run until you push a copy of tare,\n"+
			"and put its name in place of %s in %s.\n%s", from.path, workflow, share)
	case named:
	}
}

func (p *project) pathsToCommit(ctx context.Context) (paths []string) {
	for _, file := range p.Files {
		paths = append(paths, file.Path)
		if p.repo.Ignores(ctx, file.Path) {
			p.note("git ignores %s, so it takes git add --force.", file.Path)
		}
	}
	return paths
}
