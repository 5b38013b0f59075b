package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// UnknownRunner is the runner of a machine that could not name itself. It matches no other.
const UnknownRunner = "unknown"

// Context says what was measured, and where. An empty field was not recorded.
type Context struct {
	// Label names the version for people: "main (3f2a1c9)", "working tree".
	Label string    `json:"label"`
	Time  time.Time `json:"time,omitzero"`

	// Two reports that record a Suite, Runner, Environment, CPU or Method are
	// compatible only if they agree on it.
	Suite       string            `json:"suite,omitempty"`
	Runner      string            `json:"runner,omitempty"`
	Environment map[string]string `json:"environment,omitempty"`
	CPU         string            `json:"cpu,omitempty"`
	Method      MethodName        `json:"method,omitempty"`

	// Selection has the flags that narrowed a run to some of the suite's benchmarks.
	Selection string `json:"selection,omitempty"`
	// Provenance never affects matching.
	Provenance Provenance `json:"provenance,omitempty"`
	// Pairing is equal in two reports whose rounds were measured together.
	Pairing string `json:"pairing,omitempty"`
	// Instances names the machines that Samples.Instance refers to.
	Instances []string `json:"instances,omitempty"`
	// Invalid is why the report's maker says that it must not be compared.
	Invalid string `json:"invalid,omitempty"`
	// PooledCommits is set if samples of several commits were pooled. It names two of them, or more.
	PooledCommits []string `json:"pooled_commits,omitempty"`
	// Inputs are the files that the report was read from.
	Inputs []Input `json:"inputs,omitempty"`
}

// An Input cites a file.
type Input struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// SHA256 is the digest of the file's bytes as they are stored, in hexadecimal.
	SHA256 string `json:"sha256"`
}

// Validate refuses blank keys and values, which mostly come from a variable that was not set.
func (c Context) Validate() error {
	for i, entries := range []map[string]string{c.Environment, c.Provenance} {
		what := []string{"environment", "provenance"}[i]
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if strings.TrimSpace(key) == "" {
				return fmt.Errorf("%w: its %s has a blank key", ErrStructure, what)
			} else if strings.TrimSpace(entries[key]) == "" {
				return fmt.Errorf("%w: %q in its %s is blank", ErrStructure, key, what)
			}
		}
	}
	return nil
}
