package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/saved"
	"github.com/tare-bench/tare/internal/sys/secret"
)

type explainFlags struct {
	measureFlags
	job    tare.ExplainOptions
	method methodFlag
	rules  []string
}

func explainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain [BASE [HEAD]] --bench REGEXP [flags] [-- TEST BINARY ARGUMENTS]",
		Short: "Name the functions that account for a benchmark's change",
		Long: `Profile a Go benchmark in two versions, and name the functions that account for
the difference in CPU time and allocations. The sides are chosen as in tare ab.
It also shows what the changed lines cost, and where the compiler now inlines,
allocates or checks bounds differently.

--bench may select up to three cases. Each gets at least three rounds, whatever
the budget. A page with a flame graph, and files for go tool pprof, are saved
in .tare.

tare ab and tare bisect print this command with the settings of their run. A
value that may be secret is printed as "…", and has to be put back.

The settings budget, variant, format and out of tare.toml do not apply, but its
rules for benchmarks do. An empty flag, such as --env=, clears a setting.

The exit status is 0, or 2 if tare could not do its job.`,
		Example: `  tare explain --bench Decode
  tare explain v1.4.0 HEAD --pkg ./codec --bench 'Decode/big' --out why.html
  tare explain --last --bench Decode
  tare explain --vs old,new --bench Parse`,
		RunE: interruptible(f.run),
	}
	flags := cmd.Flags()
	f.declareSelection(flags)
	flags.Var((*durationValue)(&f.Budget), "budget", "time to spend profiling, after the first build (default 20s a case, or up to 1m if rounds are slow)")
	declareLast(flags, &f.job.Last)
	flags.StringSliceVar(&f.job.Versus, "vs", nil, "compare two sibling benchmarks of one commit: `old,new`")
	f.output.declare(flags, "text", "markdown", "json", "html")
	flags.StringVar(&f.job.Profiles, "profiles", "", "`folder` for the files for go tool pprof (default a new one in .tare)")
	flags.IntSliceVar(&f.CPU, "cpu", nil, "values of GOMAXPROCS to profile with: `1,4`")
	flags.Uint64Var(&f.Seed, "seed", 0, "`number` that fixes the layouts and the order (default random)")
	flags.StringSliceVar(&f.variants, "variant", []string{settings.PlainVariant}, "`names` of the variants in tare.toml to profile")
	f.declareBuilding(flags)
	flags.BoolVar(&f.Isolate, "isolate", false, "give each benchmark processes of its own")
	f.method.declare(flags)
	flags.StringArrayVar(&f.rules, "rule", nil,
		"a further [[benchmark]] table, as `JSON`: {\"name\":\"Big\",\"iterations\":4}; may be repeated")
	declareSides(flags, &f.job.Base, &f.job.Head)
	return cmd
}

// refuseBlanks stops a printed command that would measure something else than tare ab did.
func refuseBlanks(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "bench" && strings.Contains(flag.Value.String(), secret.Blank) {
			err = fmt.Errorf("--%s has %q where tare ab left out a value that may be secret; put the value back",
				flag.Name, secret.Blank)
		}
	})
	return err
}

func (f *explainFlags) setUp(cmd *cobra.Command, root string, args []string) error {
	if err := refuseBlanks(cmd); err != nil {
		return err
	}
	args, err := f.complete(cmd, root, args, slices.Concat(ownKeys, []string{"variant"})...)
	if err != nil {
		return err
	}
	if len(args) > 2 {
		return fmt.Errorf("explain takes at most two revisions, not %d; the benchmark goes after --bench", len(args))
	}
	if err := takeRevisions(args, &f.job.Base.Revision, &f.job.Head.Revision); err != nil {
		return err
	}
	// An empty --env stands for none, where the settings have some.
	for _, build := range []*tare.Build{&f.Build, &f.job.Base.Build, &f.job.Head.Build} {
		build.Env = slices.DeleteFunc(build.Env, func(entry string) bool { return entry == "" })
	}
	for _, text := range f.rules {
		var rule tare.Rule
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&rule); err != nil {
			return fmt.Errorf("--rule %s: %w", text, err)
		}
		f.Rules = append(f.Rules, rule)
	}
	f.Rules = f.method.after(f.Rules)
	if f.job.Profiles != "" {
		err = atomicfile.Check(filepath.Join(f.job.Profiles, "head.cpu.pprof"))
	}
	return errors.Join(err, f.output.check())
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	repo, err := git.Open(cmd.Context(), ".")
	if err != nil {
		return err
	}
	if err := f.setUp(cmd, repo.Root, args); err != nil {
		return err
	}
	path, saveErr := saved.Path(repo.Root, "explain", time.Now())
	stem := saved.Short(strings.TrimSuffix(path, ".json"))
	if f.job.Profiles == "" && saveErr == nil {
		f.job.Profiles = stem
	}
	progress := newProgress(cmd.ErrOrStderr(), f.quiet)
	f.Progress = progress.update
	f.job.Options = f.Options
	e, err := tare.Explain(cmd.Context(), f.job)
	progress.stop()
	if err != nil {
		return err
	}
	encode := func(w io.Writer, format string) (err error) {
		switch format {
		case "html":
			err = render.ExplanationHTML(w, e)
		case "json":
			err = render.IndentedJSON(w, e, "  ")
		case "markdown":
			_, err = w.Write(render.ExplanationMarkdown(e))
		default:
			_, err = w.Write(render.ExplanationText(e, isTerminal(w) && os.Getenv("NO_COLOR") == ""))
		}
		return err
	}
	if saveErr == nil {
		saveErr = atomicfile.Stream(stem+".html", func(w io.Writer) error { return encode(w, "html") })
	}
	err = f.output.writeAll(cmd, encode)
	if saveErr != nil {
		say(cmd.ErrOrStderr(), "the flame graph was not saved: %v", saveErr)
	} else if !f.quiet {
		say(cmd.ErrOrStderr(), "saved the flame graph as %s.html", stem)
	}
	return err
}
