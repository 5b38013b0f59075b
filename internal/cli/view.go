package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare"
)

type viewFlags struct {
	policy policyFlags
	output output
	builds buildViewFlags
}

func viewCommand() *cobra.Command {
	var f viewFlags
	cmd := &cobra.Command{
		Use:   "view FILE",
		Short: "Show a saved analysis, any results, or builds as one HTML page",
		Long: `Show a saved analysis, a comparison, or results of any known format, as one HTML
page that needs no network. An analysis keeps its verdicts, and refuses another
--threshold, --tolerance or --accept than it was made with. A comparison is judged
by the settings and flags in force. The results of one version are all "added".

The page goes to --out, which is confirmed by one line of JSON, or else to
standard output; --full alone prints every benchmark as text. The exit status
does not depend on the gate, unless --fail-on is typed: then the gate is decided
anew by those verdicts, and fails with status 1.

The files of tare cube, and of tare compare --cube and --cube-dir, have pages of
their own. These need --out.`,
		Example: `  tare view analysis.json --out report.html
  tare view analysis.json --plots plots --plot-format svg
  tare view analysis.json --format markdown
  tare view analysis.json --full
  tare view --compare 41-42.json --out 41-42.html
  tare view --compare-index index.json --out index.html`,
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	f.output.declareAnalysis(cmd.Flags(), "html", "text")
	f.policy.declare(cmd.Flags(), "worse,failed,unmeasured")
	f.builds.declare(cmd.Flags())
	return cmd
}

func (f *viewFlags) run(cmd *cobra.Command, args []string) error {
	if path, kind, err := f.builds.chosen(cmd.Flags(), args); err != nil {
		return reportAs(cmd, compareError, err)
	} else if kind != "" {
		return reportAs(cmd, compareError, viewBuilds(cmd, path, kind, f.output.outs))
	}
	if len(args) != 1 {
		return fmt.Errorf("view takes one file or folder, not %d", len(args))
	}
	typed := given(cmd.Flags(), policyFlagNames...)
	wantsText := f.output.full && !cmd.Flags().Changed("format") && len(f.output.outs) == 0 && f.output.plots == ""
	file, err := loadSettings(cmd, settingsRoot(cmd), append([]string{"format", "out", "plots"}, buildViewFlagNames...)...)
	if err != nil {
		return err
	}
	policy, err := f.policy.over(file)
	if err := errors.Join(err, f.output.check(args...)); err != nil {
		return err
	}
	if wantsText {
		f.output.format.chosen = []string{"text"}
	} else if !cmd.Flags().Changed("format") {
		f.output.silent = len(f.output.files) > 0 || f.output.plots != ""
		if !f.output.silent && isTerminal(cmd.OutOrStdout()) {
			return errors.New("name a file for the page, as in --out report.html, or pass --format text")
		}
	}
	a, err := openAsTyped(args[0], policy, typed)
	if errors.Is(err, tare.ErrCandidates) && args[0] != "-" {
		return f.viewCandidates(cmd, args[0], typed)
	}
	if err != nil {
		return err
	}
	if err := f.output.deliver(cmd, &tare.Result{Analysis: a}, nil); err != nil && !errors.Is(err, errGate) {
		return err
	}
	if err := f.confirm(cmd); err != nil {
		return err
	}
	if slices.Contains(typed, "fail-on") && !a.Gate.Passed {
		return errGate
	}
	return nil
}

// viewCandidates shows a saved set of candidates as it was judged.
func (f *viewFlags) viewCandidates(cmd *cobra.Command, path string, typed []string) error {
	if len(typed) > 0 {
		return fmt.Errorf("%s keeps its candidates' verdicts; give --%s to the command that makes it", path, typed[0])
	}
	if err := f.output.checkCandidates(); err != nil {
		return err
	}
	set, err := tare.OpenCandidates(path)
	if err != nil {
		return err
	}
	if err := f.output.deliverCandidates(cmd, set, nil); err != nil && !errors.Is(err, errGate) {
		return err
	}
	return f.confirm(cmd)
}

// confirm says that a page was written, if nothing else has gone to standard output.
func (f *viewFlags) confirm(cmd *cobra.Command) error {
	for _, file := range f.output.files {
		if file.format == "html" && f.output.silent {
			return printViewResult(cmd, file.path, "analysis")
		}
	}
	return nil
}
