package golang

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// A hint collects the arguments with which tare explain builds and runs a job's two sides again.
// A flag on a command line replaces what TARE_ variables and tare.toml have for it, so none applies twice.
type hint struct {
	words []string
	// file is the tare.toml that tare explain will read.
	file    settings.File
	blanker *secret.Blanker
}

// explainArguments implements job.Scope's ExplainArguments.
func (s *Subject) explainArguments() []string {
	// In quotes, $NAME would be taken as it stands, and tare explain would measure something else.
	h := hint{blanker: s.Blanker.Anonymous()}
	// tare explain reports a file that cannot be read.
	h.file, _ = settings.Load(filepath.Join(s.Repo.Root, "tare.toml"), nil)

	base, head := s.Sides[job.Base].Context.Provenance, s.Sides[job.Head].Context.Provenance
	if s.Last {
		h.words = append(h.words, "--last")
	} else if len(s.Versus) == 0 {
		h.words = append(h.words, fmt.Sprintf("%.12s", base.Commit()))
	}
	if !head.IsWorkingTree() {
		h.words = append(h.words, fmt.Sprintf("%.12s", head.Commit()))
	}
	h.addList("vs", s.Versus)
	h.addBuild(s.Build, "tags", "go-flags", "env")
	h.addValue("prepare", s.Prepare, "")
	h.addList("share", s.Share)
	h.addValue("timeout", s.Timeout.String(), job.DefaultTimeout.String())
	h.addValue("isolate", strconv.FormatBool(s.Isolate), "false")
	h.addValue("base-go", s.Base.Toolchain, "")
	h.addBuild(s.Base.Build, "base-tags", "base-flags", "base-env")
	h.addValue("head-go", s.Head.Toolchain, "")
	h.addBuild(s.Head.Build, "head-tags", "head-flags", "head-env")
	h.addWords("args", s.Args)
	h.addRules(s.Rules)
	return h.words
}

// inFile returns what tare.toml has for a flag.
func (h *hint) inFile(name string) (values []string, ok bool) {
	i := slices.IndexFunc(h.file.Flags, func(f settings.Flag) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return h.file.Flags[i].Values, true
}

// add gives a flag once for each of the shown values. actual is the setting with its secrets.
func (h *hint) add(name string, actual []string, shown ...string) {
	var words []string
	for _, value := range shown {
		words = append(words, "--"+name+"="+h.blanker.Text(value))
	}
	// A blank has to be filled in by hand, which is needless if the file has the same setting.
	stored, _ := h.inFile(name)
	hasBlank := strings.Contains(strings.Join(words, " "), secret.Blank)
	if !hasBlank || strings.Join(stored, " ") != strings.Join(actual, " ") {
		h.words = append(h.words, words...)
	}
}

// addValue leaves out a flag's default, unless that has to override the file.
func (h *hint) addValue(name, value, byDefault string) {
	if _, stored := h.inFile(name); stored || value != byDefault {
		h.add(name, []string{value}, value)
	}
}

func (h *hint) addList(name string, items []string) { h.addValue(name, strings.Join(items, ","), "") }

// addWords is for a flag that settings.Words splits. What the linker is to put into variables is left out.
func (h *hint) addWords(name string, words []string) {
	var quoted []string
	for _, word := range words {
		word = secret.ShownFlags(word)
		if strings.ContainsAny(word, " \t\n'\"") || word == "" {
			word = settings.Quote(word)
		}
		quoted = append(quoted, word)
	}
	if _, stored := h.inFile(name); stored || len(words) > 0 {
		h.add(name, words, strings.Join(quoted, " "))
	}
}

func (h *hint) addBuild(b job.Build, tagsFlag, flagsFlag, envFlag string) {
	h.addList(tagsFlag, b.Tags)
	h.addWords(flagsFlag, b.Flags)
	var shown []string
	for _, entry := range b.Env {
		shown = append(shown, secret.ShownVariable(entry))
	}
	if _, stored := h.inFile(envFlag); stored && len(shown) == 0 {
		shown = []string{""}
	}
	h.add(envFlag, b.Env, shown...)
}

// addRules adds the forced methods and iterations. tare explain applies the file's
// own rules first, then each --rule, and --method last.
func (h *hint) addRules(rules job.Rules) {
	type rule struct {
		Group      string            `json:"group,omitempty"`
		Name       string            `json:"name,omitempty"`
		Iterations int               `json:"iterations,omitempty"`
		Method     report.MethodName `json:"method,omitempty"`
	}
	stored := h.file.Benchmarks
	for i, r := range rules {
		own := rule{r.Group, r.Name, r.Iterations, r.Method}
		if len(stored) > 0 && own == (rule{stored[0].Group, stored[0].Name, stored[0].Iterations, stored[0].Method}) {
			stored = stored[1:]
			continue
		}
		stored = nil // a later rule of the file's has to override this one again
		switch {
		case r.Iterations == 0 && r.Method == "":
		case i == len(rules)-1 && own == (rule{Method: own.Method}):
			h.add("method", nil, string(own.Method))
		default:
			text, _ := json.Marshal(own)
			h.add("rule", []string{string(text)}, string(text))
		}
	}
}
