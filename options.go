// Package tare answers "did this change make it slower?".
// It holds the whole jobs that the tare command runs.
package tare

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

// The defaults of Options and ABOptions. For Go benchmarks, AB has no fixed default budget: it follows the plan.
const (
	DefaultBudget  = 2 * time.Minute
	DefaultTimeout = time.Minute
	DefaultLanes   = 4
)

// ABOptions are the settings of AB. The zero value compares the current
// folder's working tree with its merge base.
type ABOptions struct {
	Options
	Base, Head Side
	// Versus compares two sibling benchmarks of head, instead of two revisions.
	Versus []string
	// All also measures the benchmarks that the change cannot reach, and identical sides.
	All bool
	// Lanes is the most pairs that run at once, each on a core of its own.
	Lanes int
	// Commands are measured instead of Go benchmarks. Of Build, only Env applies
	// to them, and Bench is a plain regular expression.
	Commands []Command
	// Shard, from 1, is the part of the plan to measure if that is split into Shards. See Merge.
	Shard, Shards int
	// Costs names an earlier analysis, by whose times the shards are balanced. All of them must get the same one.
	Costs string
	// SettingsFile names the file that these options came from, such as "tare.toml", from the repository's root.
	// The analysis then says how the change loosens it, and its acceptances hold only if the change adds or edits them.
	SettingsFile string
	// Remember keeps what each benchmark costs in .tare, and plans by what is there.
	Remember bool

	// steer, if set, has the last word on whether a case gets another round.
	steer func(c compare.Case, undecided bool) bool
}

// Options are the settings of every job that measures Go benchmarks. No job reads tare.toml.
type Options struct {
	// Dir is a folder in a git repository. Relative package patterns start there.
	Dir string
	// Packages are patterns as for go test, "./..." by default. Bench is as for go test -bench,
	// and for a JAR as for JMH: a regular expression to find in the class and the name.
	Packages []string
	Bench    string
	// Tags selects the benchmarks that have any of these, and none of those that
	// start with "!". One that is not written with package bench has "measurement".
	Tags []string
	// Isolate gives each benchmark processes of its own.
	Isolate bool
	// Counters adds the CPU's and the kernel's event counts per operation, on Linux.
	Counters bool

	// Budget bounds the time spent measuring. Builds do not count.
	// Timeout bounds one call of a benchmark function, or one run of a command.
	// For a command it defaults to the budget, if that is longer.
	Budget, Timeout time.Duration
	// Seed fixes the layouts and the order of samples. 0 picks one at random.
	Seed uint64
	// CPU lists the values of GOMAXPROCS to measure with.
	CPU []int

	// Build applies to both sides. Args are the test binaries' own arguments.
	Build Build
	Args  []string
	// JMH holds JMH's own flags, which override the annotations in a JAR. Java is the java command.
	JMH  []string
	Java string
	// Variants are measured each as cases of their own. The variant named "" is
	// the plain build, and the only one by default.
	Variants map[string]Build
	// Prepare is a shell command that is run in the root of each side's copy.
	Prepare string
	// Share names paths, from the repository's root, that both sides get as
	// they are in the checkout, even if git ignores them.
	Share []string
	// Rules apply in order, so later ones override earlier ones.
	Rules  []Rule
	Policy compare.Policy

	// CacheDir defaults to "tare" in the user's cache folder.
	CacheDir string
	// Progress, if set, is told how the run is going. It must return quickly.
	Progress func(Progress)
}

// A Side is one of the two things compared.
type Side struct {
	// Revision defaults to the merge base with the default branch for base, and
	// to the working tree for head.
	Revision string
	// Go is the go command, "go" by default.
	Go    string
	Build Build
	// Jar is a JMH JAR to measure instead of a revision. Both sides must have one, or neither.
	Jar string
}

// Build holds additions to how code is built and run.
type Build struct {
	Tags []string
	// Flags are build flags for the go command.
	Flags []string
	// Env holds KEY=VALUE entries for the go command and the benchmarks.
	Env []string
}

// A Rule sets how some benchmarks are measured. Group and Name are patterns as
// in compare.Selector.
type Rule struct {
	Group, Name string
	Exclude     bool
	CPU         []int
	// Iterations fixes b.N.
	Iterations int
	// Method forces "alternating" or "in_turn".
	Method string
}

func (o ABOptions) withDefaults() ABOptions {
	o.Bench = cmp.Or(o.Bench, ".")
	if o.Budget = cmp.Or(o.Budget, DefaultBudget); len(o.Commands) > 0 {
		o.Timeout = cmp.Or(o.Timeout, max(o.Budget, DefaultTimeout))
	}
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.Lanes = cmp.Or(o.Lanes, DefaultLanes)
	o.Seed = cmp.Or(o.Seed, 1+rand.Uint64N(1e9))
	if len(o.Packages) == 0 {
		o.Packages = []string{"./..."}
	}
	if len(o.Variants) == 0 {
		o.Variants = map[string]Build{"": {}}
	}
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	return o
}

// validate finds what is wrong before any time is spent.
func (o ABOptions) validate() error {
	if _, err := gobench.TopLevelMatcher(o.Bench); err != nil && len(o.Commands) == 0 {
		return err
	}
	if o.Shard|o.Shards != 0 && (o.Shard < 1 || o.Shard > o.Shards) {
		return fmt.Errorf("there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	}
	if len(o.Commands) > 0 && (len(o.Versus) > 0 || o.Base.Go+o.Head.Go != "") {
		return errors.New("--vs, --base-go and --head-go are for Go benchmarks, and cannot be combined with a command")
	}
	for _, tag := range o.Tags {
		if name := strings.TrimPrefix(tag, "!"); name == "" || strings.ContainsAny(name, " \t\n,!") {
			return fmt.Errorf("--tag %q is not a tag, or a tag after a \"!\"", tag)
		}
	}
	if o.Budget < 0 || o.Timeout < 0 || o.Lanes < 0 {
		return errors.New("the budget, the timeout and the number of lanes must be positive")
	}
	if n := len(o.Versus); n != 0 && (n != 2 || o.Versus[0] == o.Versus[1] || slices.Contains(o.Versus, "")) {
		return fmt.Errorf("--vs takes two different names, as in --vs old,new; got %q", strings.Join(o.Versus, ","))
	}
	for _, r := range append([]Rule{{CPU: o.CPU}}, o.Rules...) {
		if slices.ContainsFunc(r.CPU, func(n int) bool { return n < 1 }) || r.Iterations < 0 {
			return errors.New("CPU and iteration counts must be at least 1")
		}
		if !slices.Contains([]string{"", measure.Alternating, measure.InTurn}, r.Method) {
			return fmt.Errorf("the method %q cannot be forced; %q and %q can", r.Method, measure.Alternating, measure.InTurn)
		}
	}
	for _, arg := range o.Args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if arg != name && slices.Contains([]string{"test.bench", "test.benchtime", "test.count", "test.cpu", "test.run"}, name) {
			return fmt.Errorf("tare sets -%s itself; see --bench, --cpu and --budget", name)
		}
	}
	builds := []Build{o.Build, o.Base.Build, o.Head.Build}
	for _, variant := range o.Variants {
		builds = append(builds, variant)
	}
	for _, b := range builds {
		if err := gotool.CheckFlags(b.Flags); err != nil {
			return err
		}
		if slices.ContainsFunc(b.Env, func(entry string) bool { return strings.Index(entry, "=") < 1 }) {
			return errors.New("an environment entry must have the form KEY=VALUE")
		}
	}
	return o.Policy.Validate()
}
