package setup

// This file makes GitLab's jobs.

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	gitlabPipeline = ".gitlab-ci.yml"
	gitlabJobs     = ".gitlab/tare.yml"
	includeLines   = "include:\n  - local: " + gitlabJobs + "\n"
	// plainImage is for a job whose languages have none. It has git, curl and a C++ compiler.
	plainImage = "buildpack-deps:trixie"
	// keyFiles is the most files that GitLab makes a cache's key from.
	keyFiles = 2
	// jobIndent is that of a job's keys, and valueIndent that of their entries.
	jobIndent, valueIndent = 2, 4
)

func (p *project) planGitLab(from source) error {
	if p.Pushes {
		return errors.New("--pushes is for GitHub, where pull requests share only the default branch's caches")
	}
	example := "gitlab/gitlab-ci.yml"
	if p.Result.Shards > 1 {
		example = "gitlab/gitlab-shards.yml"
	}
	p.Check = plainCheck
	m := p.openModel(example)
	m.replace(`\A(?:# .*\n)+`, p.header("merge request", from)+"# "+gitlabPipeline+" needs these lines:\n")
	address := cmp.Or(from.server, "$CI_SERVER_URL") + "/" + from.path + ".git"
	m.replace(`^ +TARE_CI_URL: .*\n`, yamlLines(mapping{{"TARE_CI_URL", address}}, valueIndent))
	m.replace(`^ +TARE_CI_REF: .*\n`, yamlLines(mapping{{"TARE_CI_REF", from.ref}}, valueIndent))
	m.replace(`^  stage: .*\n`, yamlLines(mapping{{"stage", p.gitlabStage()}}, jobIndent))
	if p.Result.Shards > 1 {
		m.replace(`^  parallel: (\d+)$`, strconv.Itoa(p.Result.Shards))
	}
	p.changeMeasuringJob(m)
	if err := p.addModel(gitlabJobs, m); err != nil {
		return err
	}
	// The user's own pipeline is never edited, not even by force.
	if !p.exists(gitlabPipeline) {
		p.addFile(gitlabPipeline, includeLines)
	}
	return nil
}

func (p *project) changeMeasuringJob(m *model) {
	image, script := p.gitlabSetup()
	// The other jobs keep the example's image, which can build tare.
	if image != m.first(`^  image: (.*)$`) {
		m.replace(`^  needs: \[tare-install\]\n()`, yamlLines(mapping{{"image", image}}, jobIndent))
	}
	if len(script) > 0 {
		m.replace(`^() +# Flags for tare ab`, yamlLines(script, valueIndent))
	}
	if p.Jar != "" {
		const measures = `bash \S+ (?:measure|shard)`
		m.replace(`^ +- `+measures+`\n`, yamlLines([]string{m.first(measures) + p.jarFlag()}, valueIndent))
	}

	var variables mapping
	var lockFiles []string
	usesGo := false
	for _, t := range p.toolchains {
		usesGo = usesGo || t.name == goName
		lockFiles = append(lockFiles, t.lockFiles...)
		for _, c := range t.caches {
			variables.set(c.variable, c.prefix+"$CI_PROJECT_DIR/.tare/cache/"+c.name)
		}
	}
	if !usesGo {
		m.replace(`^ +#.*\n +GOTOOLCHAIN: .*\n`, "")
		m.replace(`^ +GOCACHE: .*\n +GOMODCACHE: .*\n`, "")
	}
	if len(variables) > 0 {
		m.replace(`^ +GOMODCACHE: .*\n()`, yamlLines(variables, valueIndent))
	}
	// Files that do not exist give a constant key, which serves as well.
	lockFiles = slices.DeleteFunc(lockFiles, func(file string) bool { return !plainPath.MatchString(file) })
	if len(lockFiles) == 0 {
		lockFiles = []string{settingsFile}
	}
	m.replace(`files: \[(go\.sum)\]`, strings.Join(lockFiles[:min(keyFiles, len(lockFiles))], ", "))
}

// gitlabSetup returns the image of the job that measures, and the lines that install what that lacks.
func (p *project) gitlabSetup() (image string, script []string) {
	var packages []string
	for _, t := range p.toolchains {
		if image == "" && t.image != "" {
			image = t.image
		} else {
			packages = appendNew(packages, t.guestPackages...)
			script = append(script, t.guestCommands...)
			if t.action != nil {
				p.note("A GitLab job has one image, %s, so it gets Debian's version of %s.", image, t.name)
			}
		}
		packages = appendNew(packages, t.packages...)
		for _, c := range t.commands {
			script = append(script, c.fromRoot())
		}
	}
	if p.usesLFS() {
		// The runner fetches head's files, and tare those of base.
		packages = append(packages, "git-lfs")
	}
	if len(packages) > 0 {
		install := "apt-get install --yes --no-install-recommends " + strings.Join(packages, " ")
		script = slices.Concat([]string{"apt-get update", install}, script)
	}
	return cmp.Or(image, plainImage), script
}

// gitlabStage returns a stage that the pipeline has. Which one does not matter, since the jobs wait for no others.
func (p *project) gitlabStage() string {
	var pipeline struct{ Stages []string }
	// The first document may be a header. GitLab will say what is wrong with a file.
	documents := yaml.NewDecoder(bytes.NewReader(p.existing(gitlabPipeline)))
	for len(pipeline.Stages) == 0 {
		if documents.Decode(&pipeline) != nil {
			break
		}
	}
	stages := slices.DeleteFunc(pipeline.Stages, func(stage string) bool { return stage == ".pre" || stage == ".post" })
	if len(stages) == 0 || slices.Contains(stages, "test") {
		return "test"
	}
	return stages[0]
}

// lacksInclude reports whether the user has a pipeline that does not include the jobs.
func (p *project) lacksInclude() bool {
	includes := func(line string) bool {
		code, _, _ := strings.Cut(line, "#")
		return strings.Contains(code, gitlabJobs)
	}
	lines := strings.Split(string(p.existing(gitlabPipeline)), "\n")
	return p.exists(gitlabPipeline) && !slices.ContainsFunc(lines, includes)
}
