package cli

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/git"
	"github.com/tare-bench/tare/internal/settings"
)

type abFlags struct {
	tare.ABOptions
	failOn, method choicesValue
	variants       []string
	quiet          bool
	output         output
}

func abCommand() *cobra.Command {
	var f abFlags
	cmd := &cobra.Command{
		Use:   "ab [BASE [HEAD]] [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Measure two versions against each other",
		Long: `Measure the Go benchmarks of two versions against each other.

BASE defaults to the merge base with the default branch, and HEAD to the working
tree as it is. Each flag can also be set by a variable (TARE_FAIL_ON) or in
tare.toml (fail_on).

The exit status is 0 if the gate passed, 1 if it failed, and 2 if tare could not
do its job.`,
		Example: `  tare ab
  tare ab v1.4.0 HEAD --pkg ./codec/... --budget 1m
  tare ab HEAD --head-env GOGC=400
  tare ab --vs old,new`,
		RunE: f.run,
	}
	f.declare(cmd.Flags())
	return cmd
}

func (f *abFlags) declare(flags *pflag.FlagSet) {
	flags.SortFlags = false
	f.Budget, f.Timeout, f.Policy.Threshold = tare.DefaultBudget, tare.DefaultTimeout, compare.DefaultThreshold
	f.failOn = choicesValue{what: "verdict", many: true, allowed: []string{"worse", "failed", "unmeasured", "unsure", "skipped", "removed", "none"}}
	f.method = choicesValue{what: "method", allowed: []string{"alternating", "in_turn"}}

	flags.StringSliceVar(&f.Packages, "pkg", []string{"./..."}, "`packages` to measure; ./... includes nested modules")
	flags.StringVar(&f.Bench, "bench", ".", "benchmarks to measure, a `regexp` as for go test")
	flags.StringSliceVar(&f.Versus, "vs", nil, "compare two sibling benchmarks of one commit: `old,new`")
	flags.BoolVar(&f.All, "all", false, "measure even if the sides are identical")
	flags.Var((*durationValue)(&f.Budget), "budget", "time to spend measuring, after the first build")
	flags.Var((*percentValue)(&f.Policy.Threshold), "threshold", "the least change that matters")
	flags.Var(&f.failOn, "fail-on", "`verdicts` that fail the gate: worse, failed, unmeasured (the default three), unsure, skipped, removed, or none")
	f.output.declare(flags)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress")

	flags.IntSliceVar(&f.CPU, "cpu", nil, "values of GOMAXPROCS to measure with: `1,4`")
	flags.Var((*durationValue)(&f.Timeout), "timeout", "limit for one call of a benchmark function")
	flags.Uint64Var(&f.Seed, "seed", 0, "`number` that fixes the layouts and the order (default random)")
	flags.IntVar(&f.Lanes, "lanes", tare.DefaultLanes, "most `pairs` to run at once, one to a core")
	flags.Var(&f.method, "method", "force a wall-clock method: alternating, or in_turn for one process at a time")

	flags.StringVar(&f.Prepare, "prepare", "", "shell `command` to run on each side before building")
	flags.StringSliceVar(&f.Share, "share", nil, "ignored `paths` that both sides need, from the repository's root")
	flags.StringSliceVar(&f.variants, "variant", nil, "`names` of the variants in tare.toml to measure (default all, and \"default\")")
	flags.Var((*wordsValue)(&f.Args), "args", "arguments for the test binaries")
	declareBuild(flags, &f.Build, "tags", "go-flags", "env", "both sides")
	for i, side := range []*tare.Side{&f.Base, &f.Head} {
		name := []string{"base", "head"}[i]
		flags.StringVar(&side.Go, name+"-go", "", "go `command` for "+name)
		declareBuild(flags, &side.Build, name+"-tags", name+"-flags", name+"-env", name)
	}
	flags.StringVar(&f.CacheDir, "cache-dir", "", "`folder` for the copies of the code (default tare in the user's cache)")
}

func declareBuild(flags *pflag.FlagSet, b *tare.Build, tags, goFlags, env, whom string) {
	flags.StringSliceVar(&b.Tags, tags, nil, "build `tags` for "+whom)
	flags.Var((*wordsValue)(&b.Flags), goFlags, "go build `flags` for "+whom)
	flags.StringArrayVar(&b.Env, env, nil, "`KEY=VALUE` for "+whom+"; may be repeated")
}

func (f *abFlags) run(cmd *cobra.Command, args []string) error {
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return err
	}
	file, err := settings.Load(filepath.Join(repo.Root, "tare.toml"), flagNames(cmd.Flags()))
	if err != nil {
		return err
	}
	if err := applyDefaults(cmd.Flags(), file); err != nil {
		return err
	}
	if err := errors.Join(f.takeArguments(args, cmd.ArgsLenAtDash()), f.takeFile(file), f.output.check()); err != nil {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	analysis, err := tare.AB(cmd.Context(), f.ABOptions)
	if progress.stop(); analysis == nil {
		return err
	}
	if writeErr := f.output.write(cmd, analysis, repo.Root, f.quiet); writeErr != nil {
		return writeErr
	}
	if err == nil && !analysis.Gate.Passed {
		return errGate
	}
	return err
}

func (f *abFlags) takeArguments(args []string, dash int) error {
	if dash >= 0 {
		args, f.Args = args[:dash], append(f.Args, args[dash:]...)
	}
	if len(args) > 2 {
		return fmt.Errorf("ab takes at most two revisions, not %d; packages go after --pkg, and the test binary's arguments after --", len(args))
	}
	for i, revision := range args {
		if revision == "" {
			return errors.New("a revision is empty; is a variable unset?")
		}
		[]*tare.Side{&f.Base, &f.Head}[i].Revision = revision
	}
	return nil
}

func (f *abFlags) takeFile(file settings.File) error {
	file.Policy.Threshold = f.Policy.Threshold
	f.Policy = file.Policy
	if slices.Equal(f.failOn.chosen, []string{"none"}) {
		f.Policy.FailOn = []compare.Verdict{}
	} else if slices.Contains(f.failOn.chosen, "none") {
		return errors.New("--fail-on none cannot be combined with verdicts")
	} else {
		for _, verdict := range f.failOn.chosen {
			f.Policy.FailOn = append(f.Policy.FailOn, compare.Verdict(verdict))
		}
	}
	for _, b := range file.Benchmarks {
		f.Rules = append(f.Rules, tare.Rule(b))
	}
	if method := f.method.String(); method != "" {
		f.Rules = append(f.Rules, tare.Rule{Method: method})
	}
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
