package cli

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/git"
)

// measureFlags are what the commands that run benchmarks share.
type measureFlags struct {
	tare.Options
	policy   policyFlags
	output   output
	variants []string
	quiet    bool
}

func (f *measureFlags) declareSelection(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringSliceVar(&f.Packages, "pkg", nil,
		"take only the benchmarks of these Go `packages` (default ./..., which includes nested modules)")
	flags.StringVar(&f.Bench, "bench", ".",
		"take only the benchmarks that match this `regexp`, in Go as for go test -bench")
}

func (f *measureFlags) declareChoice(flags *pflag.FlagSet) {
	f.declareSelection(flags)
	f.declareHarnesses(flags)
	flags.StringSliceVar(&f.Tags, "tag", nil,
		"take the Go benchmarks with any of these `tags` of package bench, and none with one after a \"!\": codec,!slow")
	f.Budget = tare.DefaultBudget
	flags.Var((*durationValue)(&f.Budget), "budget", "the most time to spend measuring, apart from compiling")
}

func (f *measureFlags) declareHarnesses(flags *pflag.FlagSet) {
	harnesses := strings.Join(tare.HarnessNames(), ", ")
	flags.StringSliceVar(&f.Harnesses, "harness", nil, "measure only these `harnesses`: "+harnesses+" (default all that are found)")
	flags.StringArrayVar(&f.Executables, "exe", nil, "a Google Benchmark `program` that --prepare builds; may be repeated")
	flags.Var((*wordsValue)(&f.CMakeArgs), "cmake-args", "further `arguments` for configuring a CMake project")
	flags.Var((*wordsValue)(&f.CargoArgs), "cargo-args", "further `arguments` for building with Cargo, such as --features")
}

func (f *measureFlags) declareMeasuring(flags *pflag.FlagSet) {
	flags.IntSliceVar(&f.CPU, "cpu", nil, "`values` of GOMAXPROCS to measure with, such as 1,4")
	flags.BoolVar(&f.Counters, "counters", false,
		"add cycles, instructions and other event counts to Go benchmarks (Linux)")
	flags.BoolVar(&f.Isolate, "isolate", false, "give each Go benchmark processes of its own")
	flags.Uint64Var(&f.Seed, "seed", 0, "`number` that fixes the code layouts and the order of samples (default random)")
	flags.StringSliceVar(&f.variants, "variant", nil, "`names` of the variants in tare.toml to measure (default all, and \"default\")")
	f.declareBuilding(flags)
	countValues(flags, runWide...)
}

func (f *measureFlags) declareBuilding(flags *pflag.FlagSet) {
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress")
	flags.Var((*durationValue)(&f.Timeout), "timeout", "limit for one call of a benchmark function (default 1m)")
	flags.Var((*stepsValue)(&f.Prepare), "prepare",
		"shell `command` to run in the root of each side's copy before building, with TARE_SIDE and TARE_COMMIT set; "+
			"may be repeated")
	flags.StringSliceVar(&f.Share, "share", nil,
		"`paths`, from the repository's root, to copy from your checkout to both sides, even if git ignores them")
	flags.Var((*wordsValue)(&f.Args), "args", "`arguments` for Go's test binaries")
	declareBuild(flags, &f.Build, "tags", "go-flags", "env", "every build")
	flags.StringVar(&f.CacheDir, "cache-dir", "",
		"`folder` for the copies of the code, and for builds that are kept (default tare in your cache folder)")
}

func declareBuild(flags *pflag.FlagSet, b *tare.Build, tags, buildFlags, env, whom string) {
	flags.StringSliceVar(&b.Tags, tags, nil, "Go build `tags` for "+whom)
	flags.Var((*wordsValue)(&b.Flags), buildFlags, "go build `flags` for "+whom)
	flags.StringArrayVar(&b.Env, env, nil, "environment variable `KEY=VALUE` for "+whom+"; may be repeated")
}

// complete adds the settings to the options, and returns the arguments that are not the test binary's.
func (f *measureFlags) complete(cmd *cobra.Command, root string, args []string, except ...string) ([]string, error) {
	d, err := readDefaults(cmd, root)
	if err != nil {
		return nil, err
	}
	// Which versions are compared is not for a settings file to say, which the change itself may edit.
	except = append(slices.Clip(except), "last")
	foreign := d.foreignSettings(except)
	if err := d.apply(slices.Concat(except, foreign)); err != nil {
		return nil, err
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		f.Args = append(f.Args, args[dash:]...)
		args = args[:dash]
	}
	for _, b := range d.file.Benchmarks {
		f.Rules = append(f.Rules, tare.Rule(b))
	}
	if len(f.variants) == 0 && slices.Contains(foreign, "variant") {
		f.variants = []string{settings.PlainVariant}
	}
	f.Policy, err = f.policy.over(d.file)
	return args, errors.Join(err, f.takeVariants(d.file))
}

// checkRepository refuses to go on in a repository that git cannot read. Its tare.toml would be missed.
func checkRepository(cmd *cobra.Command) error {
	if _, err := git.Open(cmd.Context(), "."); !errors.Is(err, git.ErrNoRepository) {
		return err
	}
	return nil
}

func (f *measureFlags) takeVariants(file settings.File) error {
	known := append([]string{settings.PlainVariant}, slices.Sorted(maps.Keys(file.Variants))...)
	if len(f.variants) == 0 {
		f.variants = known
	}
	f.Variants = map[string]tare.Build{}
	for _, name := range f.variants {
		if err := settings.OneOf("variant", name, known...); err != nil {
			return err
		}
		if name == settings.PlainVariant {
			name = ""
		}
		f.Variants[name] = tare.Build(file.Variants[name])
	}
	return nil
}
