package tare

import (
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/report"
)

// The defaults of the options. AB has no fixed default budget: it follows the plan.
const (
	DefaultBudget  = job.DefaultRunBudget
	DefaultTimeout = job.DefaultTimeout
	DefaultLanes   = job.DefaultLanes
)

// Options are the settings of every job that runs benchmarks. Packages, Tags, Isolate, Counters, CPU,
// Args, Variants and all of Build but Env are for Go benchmarks, and JMH and Java for JARs.
// A job refuses those that do not apply to what it measures.
type Options struct {
	// Dir is a folder in a git repository. Relative package patterns start there.
	Dir string
	// Harnesses narrows what is looked for; see HarnessNames. By default it is all, or Go alone if an option of Go's is set.
	Harnesses []string
	// Executables are Google Benchmark programs that Prepare builds, from the repository's root. They replace CMake's.
	Executables []string
	// CMakeArgs are added when a CMake project is configured, and CargoArgs when a Cargo package is built.
	CMakeArgs, CargoArgs []string
	// Packages are patterns as for go test, "./..." by default. Bench is as for go test -bench,
	// and for a JAR or another harness a regular expression to find in the class or the suite, and the name.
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
	// For a command or a JAR it defaults to the budget, if that is longer.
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
	// Method forces report.Alternating or report.InTurn.
	Method report.MethodName
}

// A Command is a shell command to measure, in the root of each side's copy.
type Command struct {
	// Name defaults to Line.
	Name string
	Line string
	// BaseLine is what base runs instead. If all commands have one and no
	// revision is named, both sides run in Dir, and no repository is needed.
	BaseLine string
	// Parse takes the samples from the command's standard output, in any known format.
	Parse bool
	// Result names a file or folder that the command writes, to be parsed instead.
	Result string
}

// settings are the options that hold for any subject.
func (o Options) settings() job.Settings {
	s := job.Settings{
		Dir: o.Dir, CacheDir: o.CacheDir, Build: job.Build(o.Build), Prepare: o.Prepare, Share: o.Share,
		Bench: o.Bench, Policy: o.Policy, Budget: o.Budget, Timeout: o.Timeout, Seed: o.Seed,
	}
	for _, variant := range o.Variants {
		s.SubjectEnv = append(s.SubjectEnv, variant.Env...)
	}
	for _, r := range o.Rules {
		s.Rules = append(s.Rules, job.Rule{
			Group: r.Group, Name: r.Name, Exclude: r.Exclude,
			CPU: r.CPU, Iterations: r.Iterations, Method: r.Method,
		})
	}
	if o.Progress != nil {
		s.Progress = func(p job.Progress) { o.Progress(progressOf(p)) }
	}
	return s
}

func (s Side) version() job.Version {
	return job.Version{Revision: s.Revision, Toolchain: s.Go, Build: job.Build(s.Build)}
}
