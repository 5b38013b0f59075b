package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

const (
	// DefaultTimeout is far beyond the call of any benchmark that could be measured in rounds.
	DefaultTimeout = time.Minute
	// DefaultLanes is few enough that the pairs do not compete for caches and memory.
	DefaultLanes = 4
	// mostSeed keeps a seed short enough to type, and exact in JSON.
	mostSeed = 1e9
)

// Settings are those that hold for any subject. Package tare's options describe them.
type Settings struct {
	Dir, CacheDir string
	Base, Head    Version
	Build         Build
	Prepare       string
	Share         []string
	// SubjectEnv has the variables that the subject's own options set. Their values may be secret.
	SubjectEnv []string

	Bench  string
	All    bool
	Rules  Rules
	Policy compare.Policy

	// Budget is 0 if it is to follow the plan, and Timeout if the subject is to choose.
	Budget, Timeout time.Duration
	Seed            uint64
	Lanes           int

	Shard, Shards int
	Costs         string
	SettingsFile  string
	Remember      bool
	Last          bool
	// Itself makes base a second copy of the working tree.
	Itself bool

	// Candidates, if not 0, is the number of runs against one base that share the error rate.
	Candidates int
	// Restore, if set, puts a fresh copy of the working tree back to how that was before the first of those runs.
	Restore func(context.Context, *workspace.Tree) error

	Progress func(Progress)
	// Steer, if set, has the last word on whether a case gets another round.
	Steer func(c compare.Case, undecided bool) bool
}

// A Version is what the user has said of one side.
type Version struct {
	Revision string
	// Toolchain is the command that builds this side, if that is not the usual one.
	Toolchain string
	Build     Build
}

// Build holds additions to how code is built and run.
type Build struct {
	Tags, Flags, Env []string
}

// Join returns the additions of several builds together. Later ones override earlier ones.
func Join(builds ...Build) (all Build) {
	for _, b := range builds {
		all.Tags = append(all.Tags, b.Tags...)
		all.Flags = append(all.Flags, b.Flags...)
		all.Env = append(all.Env, b.Env...)
	}
	return all
}

// Equal reports whether two builds make the same additions.
func (b Build) Equal(other Build) bool {
	return slices.Equal(b.Tags, other.Tags) && slices.Equal(b.Flags, other.Flags) && slices.Equal(b.Env, other.Env)
}

// WithDefaults fills in what is the same for every subject.
func (s Settings) WithDefaults() Settings {
	s.Bench = cmp.Or(s.Bench, ".")
	s.Lanes = cmp.Or(s.Lanes, DefaultLanes)
	s.Seed = cmp.Or(s.Seed, 1+rand.Uint64N(mostSeed))
	if s.Progress == nil {
		s.Progress = func(Progress) {}
	}
	return s
}

// Validate finds what is wrong before any time is spent.
func (s Settings) Validate() error {
	sharded := s.Shard != 0 || s.Shards != 0
	if sharded && (s.Shard < 1 || s.Shard > s.Shards) {
		return fmt.Errorf("there is no shard %d of %d; they count from 1", s.Shard, s.Shards)
	}
	if s.Last && (s.Base.Revision != "" || s.Head.Revision != "") {
		return errors.New("--last compares the working tree with how it was at the last run, so it takes no revision")
	}
	if s.Last && (sharded || s.Candidates > 0) {
		return errors.New("--last cannot be combined with shards, or with several candidates")
	}
	if s.Budget < 0 || s.Timeout < 0 || s.Lanes < 0 {
		return errors.New("the budget, the timeout and the number of lanes must be positive")
	}
	for _, r := range s.Rules {
		if slices.ContainsFunc(r.CPU, func(n int) bool { return n < 1 }) || r.Iterations < 0 {
			return errors.New("CPU and iteration counts must be at least 1")
		}
		if r.Method != "" && !slices.Contains(report.ForcibleMethods(), string(r.Method)) {
			return fmt.Errorf("the method %q cannot be forced; %q and %q can",
				r.Method, report.Alternating, report.InTurn)
		}
	}
	for _, entry := range s.addedEnv() {
		if strings.Index(entry, "=") < 1 {
			return errors.New("an environment entry must have the form KEY=VALUE")
		}
	}
	return s.Policy.Validate()
}

// NamesVersions reports whether the user has said which versions of the repository to compare.
func (s Settings) NamesVersions() bool {
	return s.Base.Revision != "" || s.Head.Revision != "" || s.Last
}

// addedEnv has all variables that the settings give to any side.
func (s Settings) addedEnv() []string {
	return slices.Concat(s.Build.Env, s.Base.Build.Env, s.Head.Build.Env, s.SubjectEnv)
}
