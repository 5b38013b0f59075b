package cli

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/report"
)

type abFlags struct {
	measureFlags
	ab       tare.ABOptions
	method   methodFlag
	commands commandFlags
	several  candidateFlags
}

func abCommand() *cobra.Command {
	var f abFlags
	cmd := &cobra.Command{
		Use:   "ab [BASE [HEAD...]] [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Measure two versions against each other",
		Long: `Measure two versions against each other, and say which benchmarks changed. It
finds those of Go, Google Benchmark, Criterion, pytest-benchmark and Vitest, and
runs the ones that the change can reach. It can also measure any command (--cmd),
or two JARs of Java's JMH (--base-jar and --jar).

BASE defaults to the merge base with the default branch, which is the one that
origin/HEAD names, or else main, master or trunk. HEAD defaults to the working
tree as it is. Both are built and run in copies of the repository.

The report goes to standard output, and progress to standard error. The whole
analysis is saved in .tare, for tare view.
` + candidatesHelp + gateHelp,
		Example: `  tare ab
  tare ab v1.4.0 HEAD --pkg ./codec/... --budget 1m
  tare ab HEAD --head-env GOGC=400
  tare ab HEAD --head-env GOTOOLCHAIN=go1.27.3
  tare ab HEAD --base-flags=-pgo=off --head-tags purego
  tare ab HEAD --all
  tare ab --last --bench Decode --precision 0.5%
  tare ab --vs old,new
  tare ab main try-1 try-2 .
  tare ab --prepare make --cmd './app input.txt'
  tare ab --harness criterion --bench parse
  tare ab --prepare make --exe build/bench
  tare ab --base-cmd 'gzip -1 <big' --head-cmd 'gzip -9 <big'
  tare ab --base-jar old/benchmarks.jar --jar target/benchmarks.jar`,
		RunE: interruptible(f.run),
	}
	f.declare(cmd.Flags())
	return cmd
}

func (f *abFlags) declare(flags *pflag.FlagSet) {
	f.declareChoice(flags)
	declareLast(flags, &f.ab.Last)
	flags.StringSliceVar(&f.ab.Versus, "vs", nil,
		"compare benchmarks of one version whose names differ only in these `parts`: old,new for ParseOld and ParseNew")
	flags.BoolVar(&f.ab.All, "all", false,
		"also measure the benchmarks that the change cannot reach, and allow identical sides")
	// The default depends on what is measured.
	f.Budget = 0
	flags.Lookup("budget").DefValue = ""
	flags.Lookup("budget").Usage += " (default three times the expected need, from 2m to 20m)"
	f.commands.declare(flags)
	flags.StringVar(&f.ab.Base.Jar, "base-jar", "", "measure the JMH benchmarks of two JARs: base's `file`")
	flags.StringVar(&f.ab.Head.Jar, "jar", "", "head's JAR `file`")
	countValues(flags, "jar")
	declareJVM(flags, &f.Options)
	flags.Func("shard", "measure only part `I/N` of the benchmarks; see tare merge", func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		f.ab.Shard, _ = strconv.Atoi(index)
		if f.ab.Shards, _ = strconv.Atoi(count); f.ab.Shard < 1 || f.ab.Shard > f.ab.Shards {
			return errors.New("a shard is written I/N, with I from 1 to N")
		}
		return nil
	})
	flags.StringVar(&f.ab.Costs, "costs", "",
		"balance the shards by the times in this `file`, an earlier analysis that all of them must get")
	f.policy.declare(flags, "worse,failed,unmeasured")
	flags.Var((*percentValue)(&f.policy.Precision), "precision",
		"go on until each 95% interval is within ± this, such as 0.5%; from ×2 on, that is a share of the factor")
	flags.Lookup("precision").DefValue = ""
	f.output.declareAnalysis(flags, "text")
	f.declareMeasuring(flags)
	flags.Lookup("timeout").Usage += "; or for one run of a command, or a JMH fork beyond its iterations " +
		"(default 10m, or --budget if that is given, but at least 1m)"
	flags.IntVar(&f.ab.Lanes, "lanes", tare.DefaultLanes,
		"the most `pairs` of base and head to run at once, one to a core")
	f.method.declare(flags)
	declareSides(flags, &f.ab.Base, &f.ab.Head)
}

// A methodFlag is --method.
type methodFlag struct{ choicesValue }

func (m *methodFlag) declare(flags *pflag.FlagSet) {
	m.choicesValue = choicesValue{what: "method", allowed: report.ForcibleMethods()}
	flags.Var(&m.choicesValue, "method",
		"never time both sides at once: alternating, or in_turn, which also runs only one process at a time")
}

// after returns the rules, and last the flag's own, which overrides them.
func (m *methodFlag) after(rules []tare.Rule) []tare.Rule {
	if m.String() == "" {
		return rules
	}
	return append(rules, tare.Rule{Method: report.MethodName(m.String())})
}

func declareSides(flags *pflag.FlagSet, base, head *tare.Side) {
	declare := func(side *tare.Side, name string) {
		flags.StringVar(&side.Go, name+"-go", "", "go `command` for "+name)
		declareBuild(flags, &side.Build, name+"-tags", name+"-flags", name+"-env", name)
	}
	declare(base, "base")
	declare(head, "head")
}

func declareLast(flags *pflag.FlagSet, last *bool) {
	flags.BoolVar(last, "last", false,
		"take as base the working tree as it was at the last run; must be typed, and takes no revision")
}

// takeRevisions reads up to two arguments.
func takeRevisions(args []string, first, second *string) error {
	if slices.Contains(args, "") {
		return errors.New("a revision is empty; is a variable unset?")
	}
	if len(args) > 0 {
		*first = args[0]
	}
	if len(args) > 1 {
		*second = args[1]
	}
	return nil
}

func (f *abFlags) run(cmd *cobra.Command, args []string) (err error) {
	except := []string{loneJar}
	// A revision that is typed replaces the settings' JARs.
	if len(args) > 0 || f.ab.Last {
		except = append(except, "base-jar")
	}
	root := "."
	repo, noRepo := git.Open(cmd.Context(), ".")
	if noRepo == nil {
		root = repo.Root
	}
	if args, err = f.complete(cmd, root, args, except...); err != nil {
		return err
	}
	if args, err = f.takeCandidates(cmd.Flags(), args); err != nil {
		return err
	}
	if f.ab.Commands, err = f.commands.commands(cmd.Flags()); err != nil {
		return err
	}
	inPlace := len(args) == 0 && !f.ab.Last && f.commands.base != ""
	if err := f.output.check(); err != nil {
		return err
	}
	if err := takeRevisions(args, &f.ab.Base.Revision, &f.ab.Head.Revision); err != nil {
		return err
	}
	f.Rules = f.method.after(f.Rules)
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.ab.Options, f.ab.Remember, f.ab.SettingsFile = f.Options, true, "tare.toml"
	// Only a run of a repository's versions is saved there.
	if inPlace || noRepo != nil {
		repo = nil
	}
	if f.several.given() {
		return f.runCandidates(cmd, progress, repo)
	}
	analysis, err := tare.AB(cmd.Context(), f.ab)
	progress.stop()
	if analysis == nil {
		return err
	}
	recordArguments(cmd, analysis)
	tell := f.save(cmd, repo, saved.Analysis, "the analysis was", func(w io.Writer) error {
		return render.AnalysisJSON(w, analysis)
	})
	defer tell()
	return f.output.deliver(cmd, &tare.Result{Analysis: analysis}, err)
}

// save keeps a result in the repository's .tare, unless repo is nil. kind begins the file's name, and what is the
// subject of a failure's message. The caller tells the user how it went once the report is out, so that it comes last.
func (f *abFlags) save(
	cmd *cobra.Command, repo *git.Repo, kind, what string, write func(io.Writer) error,
) (tell func()) {
	if repo == nil {
		return func() {}
	}
	path, err := saved.Path(repo.Root, kind, time.Now())
	if err == nil {
		err = atomicfile.Stream(path, write)
	}
	if err != nil {
		return func() { say(cmd.ErrOrStderr(), "%s not saved: %v", what, err) }
	}
	f.output.saved = saved.Short(path)
	return func() {
		if !f.quiet {
			say(cmd.ErrOrStderr(), "saved %s", f.output.saved)
		}
	}
}
