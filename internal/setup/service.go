package setup

// This file decides which CI service the workflow is for, and where that gets tare from.

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// A Service runs the check.
type Service string

// The services.
const (
	GitHub Service = "github"
	GitLab Service = "gitlab"
)

// remote returns the host of the repository's remote, and the first part of its path. Both may be empty.
func (p *project) remote() (host, owner string) {
	address, err := url.Parse(p.website)
	if err != nil {
		return "", ""
	}
	owner, _, _ = strings.Cut(strings.TrimPrefix(address.Path, "/"), "/")
	return strings.ToLower(address.Host), owner
}

func (p *project) chooseService() {
	host, _ := p.remote()
	service, reason := GitHub, "that is the default. For GitLab, add --ci gitlab"
	switch {
	case p.Options.Service != "":
		service, reason = p.Options.Service, "you chose it with --ci"
	case strings.Contains(host, "github"):
		reason = "the remote is on " + host
	case strings.Contains(host, "gitlab"):
		service, reason = GitLab, "the remote is on "+host
	case p.exists(gitlabPipeline):
		service, reason = GitLab, "the repository has a "+gitlabPipeline
	case p.exists(".github"):
		reason = "the repository has a .github folder"
	}
	p.Result.Service, p.ServiceReason = service, reason
}

// A source is the copy of tare's repository that a workflow uses.
type source struct {
	// server is as in "https://example.org", or empty for the one that runs the workflow.
	server    string
	path, ref string
	origin    origin
}

// An origin says how a source was chosen.
type origin int

const (
	// named is by the user, by the repository's files or by the release that is running.
	named origin = iota
	// guessed lies beside the user's repository, and may not exist yet.
	guessed
	// placeholder is the examples' own, which the user has to replace.
	placeholder
)

// ownCopy is where the manual has a public repository keep tare, since it cannot use a private action.
const ownCopy = ".github/tare"

// action is what a step on GitHub uses.
func (s source) action() string {
	if s.path == ownCopy {
		return "./" + ownCopy
	}
	return s.path + "@" + s.ref
}

var sourcePattern = regexp.MustCompile(`^(https?://[\w.:-]+/)?(\w[\w.-]*(?:/[\w.-]+)+)/?(?:@(\w[\w./+-]*))?$`)

func parseSource(text string) (source, error) {
	match := sourcePattern.FindStringSubmatch(text)
	if match == nil {
		// The text is not repeated, since an address may hold a password.
		return source{}, errors.New("--from takes OWNER/NAME or a web address without credentials, " +
			"and then perhaps @ and a tag, as in acme/tare@v1.2.0")
	}
	server, path := strings.TrimSuffix(match[1], "/"), strings.TrimSuffix(match[2], ".git")
	return source{server: server, path: path, ref: cmp.Or(match[3], "main")}, nil
}

// chooseSource takes the user's word, be it that of a workflow which stays.
func (p *project) chooseSource() (source, error) {
	if p.From != "" {
		s, err := parseSource(p.From)
		if err == nil && !p.canUse(s) {
			err = fmt.Errorf("--from %s: GitHub takes only an action OWNER/NAME from its own server", p.From)
		}
		return s, err
	}
	usual := p.usualSource()
	kept, err := parseSource(firstGroup(usesTare, p.existing(githubWorkflow)))
	if err == nil && !p.Force && p.Result.Service == GitHub && kept.action() != usual.action() {
		return kept, nil
	}
	return usual, nil
}

// usualSource is the repository's own copy, or else the running release.
// Without either, it expects a copy beside the user's repository: no one else can put code there.
func (p *project) usualSource() source {
	if p.Result.Service == GitHub && p.tree.Has(ownCopy+"/action.yml") {
		return source{path: ownCopy}
	}
	if s, err := parseSource(p.Release); err == nil && p.canUse(s) {
		return s
	}
	_, owner := p.remote()
	if s, err := parseSource(owner + "/tare"); err == nil {
		s.origin = guessed
		return s
	}
	owner = map[Service]string{GitHub: "YOUR_ORG", GitLab: "YOUR_GROUP"}[p.Result.Service]
	return source{path: owner + "/tare", ref: "main", origin: placeholder}
}

func (p *project) canUse(s source) bool {
	if p.Result.Service == GitLab {
		return true
	}
	own, _ := p.remote()
	_, host, _ := strings.Cut(strings.ToLower(s.server), "://")
	return strings.Count(s.path, "/") == 1 && (host == "" || host == "github.com" || host == own)
}
