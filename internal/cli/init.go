package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/secret"
)

func initCommand() *cobra.Command {
	var opts tare.InitOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write tare.toml and the CI workflow for this repository",
		Long: `Find the repository's benchmarks, and write a commented tare.toml and a workflow
for GitHub or GitLab that measures each change. The workflow installs the
toolchains in the versions that the repository pins, and the dependencies as its
lock files say. init itself builds nothing, and needs only git.

Files that exist are kept. To get one anew, delete it and run init again. An
existing .gitlab-ci.yml is never edited, not even with --force.

The workflow gets one shard for each 10 minutes that two CPUs would take to
measure all benchmarks, up to 8. Their times are those that "tare doctor" or a
run has left in .tare. Any other benchmark counts as 3 seconds in Go, 6 in C++
and Rust, 8 in Python, 15 in Vitest and 120 in JMH, on one CPU. One with
sub-benchmarks or parameters counts five times.

tare is not published, so the workflow names your own copy of it: see --from.
These flags are not read from tare.toml or from variables.`,
		Example: `  tare init
  tare init --ci gitlab --from tools/tare@v1.2.0 --dry-run
  tare init --prepare make --cmd './program input.txt'`,
		Args: cobra.NoArgs,
		RunE: interruptible(func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("shards") && opts.Shards == 0 {
				return errors.New("--shards must be at least 1")
			}
			result, err := tare.Init(cmd.Context(), opts)
			if err != nil {
				return err
			}
			text := secret.Inherited().Text(describeSetup(result, opts.DryRun))
			_, err = io.WriteString(cmd.OutOrStdout(), render.Plain(text))
			return err
		}),
	}
	// Each command's own flags are keys of tare.toml. These must not be, or "shards = 4" would be ignored in silence.
	flags := cmd.PersistentFlags()
	flags.SortFlags, cmd.Flags().SortFlags = false, false
	flags.StringVar((*string)(&opts.Service), "ci", "",
		"the `service`: github or gitlab (default by the remote and the files)")
	flags.StringVar(&opts.From, "from", "",
		"your copy of tare, as `OWNER/NAME[@TAG]` or a web address "+
			"(default this release, or tare of the remote's owner)")
	flags.IntVar(&opts.Shards, "shards", 0, "measure on this `number` of machines (default by the benchmarks)")
	flags.StringSliceVar(&opts.Harnesses, "harness", nil,
		"measure only these `harnesses`: "+strings.Join(tare.HarnessNames(), ", ")+
			", or jmh (default all that are found)")
	flags.StringArrayVar(&opts.Commands, "cmd", nil,
		"measure this shell `command` instead of benchmarks; may be repeated")
	flags.StringVar(&opts.Prepare, "prepare", "", "shell `command` to run in each copy of the code before measuring")
	flags.StringVar(&opts.Jar, "jar", "", "the JMH `JAR` that --prepare builds (default by Maven's or Gradle's files)")
	flags.BoolVar(&opts.Pushes, "pushes", false,
		"on GitHub, also measure the default branch, whose caches pull requests share")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "print the files, and write nothing")
	flags.BoolVar(&opts.Force, "force", false, "replace the files that exist")
	return cmd
}

func describeSetup(s *tare.Setup, dryRun bool) string {
	var text strings.Builder
	if dryRun {
		for _, file := range s.Files {
			fmt.Fprintf(&text, "==> %s <==\n%s\n", file.Path, file.Content)
		}
	}
	for _, found := range s.Found {
		fmt.Fprintf(&text, "%s: %s\n", found.Title, describeFound(found))
	}
	service := map[tare.Service]string{tare.GitHub: "GitHub", tare.GitLab: "GitLab"}[s.Service]
	fmt.Fprintf(&text, "CI: %s, since %s\n", service, s.ServiceReason)
	fmt.Fprintf(&text, "Shards: %d. %s\n\n", s.Shards, describeEstimate(s.Estimate))
	for _, file := range s.Files {
		fmt.Fprintln(&text, describeFile(file, dryRun))
	}
	for _, note := range s.Notes {
		fmt.Fprintf(&text, "\nNote: %s\n", note)
	}
	text.WriteString("\nNext:\n")
	for i, step := range s.Steps {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, strings.ReplaceAll(strings.TrimSpace(step), "\n", "\n     "))
	}
	return text.String()
}

func describeFound(found tare.FoundBenchmarks) string {
	if found.Harness == "" {
		return fmt.Sprint(found.Declared)
	}
	text := english.Plural(found.Declared, "benchmark", "") + " in " + english.Plural(len(found.Files), "file", "")
	if found.Families > 0 {
		text += fmt.Sprintf(", about %d of them with sub-benchmarks or parameters", found.Families)
	}
	return text
}

func describeEstimate(e tare.SetupEstimate) string {
	minutes := english.Plural(max(1, int(e.Time.Round(time.Minute).Minutes())), "minute", "")
	basis := "judging by earlier runs"
	if e.Remembered == 0 {
		basis = "but that is a guess from the source code"
	} else if e.Guessed > 0 {
		basis = fmt.Sprintf("judging by earlier runs and a guess for %s", english.Plural(e.Guessed, "benchmark", ""))
	}
	return fmt.Sprintf("Two CPUs would measure everything in about %s, %s", minutes, basis)
}

func describeFile(file tare.SetupFile, dryRun bool) string {
	switch {
	case file.Action == tare.FileKept:
		// --force would replace the user's other files too.
		return "Kept " + file.Path + ", which differs from what init would write. Delete it to get a new one"
	case file.Action == tare.FileUnchanged:
		return "Kept " + file.Path + ", which is up to date"
	case file.Action == tare.FileReplaced && dryRun:
		return "Would replace " + file.Path
	case file.Action == tare.FileReplaced:
		return "Replaced " + file.Path
	case dryRun:
		return "Would write " + file.Path
	}
	return "Wrote " + file.Path
}
