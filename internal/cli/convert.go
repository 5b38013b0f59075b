package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const convertHelp = `Join files or folders of results, in any format that tare compare reads, and
write them in one of these:

  tare, json  tare's own report, which loses nothing (--out FILE.json)
  gobench     Go's benchmark text, for benchstat (--out FILE.txt)
  csv         the twelve columns of bencher, a tool for JMH suites; only the
              primary metric (--out FILE.csv)
  hpx         the JSON of the C++ runtime HPX; only the primary metric
  bmf         Bencher Metric Format: each median with its least and greatest
              sample
  template    the text that your --template makes of the report

A note says what a format could not hold, and which directions tare assumed. With
--out and no --format, nothing goes to standard output. If CSV is the only
output, values keep the input's unit and every digit.

A template is a Go text/template, with the further functions metric, number, mul,
div, last, json and csv.`

type convertFlags struct {
	format.WriteOptions
	output       output
	templateFile string
	trial        uint32
	side         choicesValue
}

func convertCommand() *cobra.Command {
	var f convertFlags
	cmd := &cobra.Command{
		Use:   "convert FILE... [--format FORMAT]",
		Short: "Rewrite results in another format",
		Long:  convertHelp,
		Example: `  tare convert criterion.log --format gobench > new.txt
  tare convert jmh.json --format csv --project codec --commit 1.4.0 --instance m1 --trial 1
  tare convert results/ --template table.tmpl`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.output.declare(flags, "tare", "json", "gobench", "csv", "hpx", "bmf", "template")
	flags.StringVar(&f.templateFile, "template", "", "`file` with a Go template for the report")
	flags.StringVar(&f.Project, "project", "", "the CSV's project `name` (default the report's suite)")
	flags.StringVar(&f.Commit, "commit", "", "the CSV's commit or `version` (default the report's)")
	flags.StringVar(&f.Instance, "instance", "", "the CSV's machine `name` (default the report's runner)")
	flags.Uint32Var(&f.trial, "trial", 0, "the `number` of the CSV's first trial")
	f.side = choicesValue{what: "side", allowed: []string{"base", "head"}, chosen: []string{"head"}}
	flags.Var(&f.side, "side", "the side to take from an analysis: base or head")
	return cmd
}

func (f *convertFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("convert needs a file or folder, or - for standard input")
	}
	// The other commands' formats and outputs are of another kind.
	if _, err := loadSettings(cmd, settingsRoot(cmd), "format", "out"); err != nil {
		return err
	}
	formats, err := f.formats(cmd, args)
	if err != nil {
		return err
	}
	// bencher's CSV has JMH's own units and digits.
	onlyCSV := !slices.ContainsFunc(formats, func(name string) bool { return name != "csv" })
	r, err := format.Read(format.ReadOptions{KeepUnits: onlyCSV, BaseSide: f.side.String() == "base"}, args...)
	if err != nil {
		return err
	}
	warnings := append(r.Notes.Texts(), assumedDirections(r)...)
	encode := func(w io.Writer, name string) error {
		if f.Format = name; name == "json" {
			f.Format = "tare"
		}
		more, err := format.Write(w, r, f.WriteOptions)
		if warnings = append(warnings, more...); err != nil && name == "template" {
			return fmt.Errorf("%s: %w", f.templateFile, err)
		}
		return err
	}
	if err = f.output.writeFiles(encode); len(formats) > len(f.output.files) {
		err = errors.Join(err, f.output.print(cmd, encode))
	}
	for _, warning := range warnings {
		say(cmd.ErrOrStderr(), "note: %s", warning)
	}
	return err
}

// assumedDirections names the metrics whose direction neither their harness nor their unit gives.
func assumedDirections(r *report.Report) []string {
	const most = 5
	var notes report.Notes
	for _, c := range r.Cases {
		for _, m := range c.Metrics {
			switch {
			case m.Guess == "" || m.ViewOf != "":
			case len(notes) > most:
				return append(notes[:most].Texts(), "the directions of further metrics are not known either")
			case m.Guess == report.Doubtful:
				notes.Addf(report.Assumed, "it is not known which way %q is better, so it is written without a direction", m.Name)
			default:
				notes.Add(units.AssumedNote(m.Name, m.Direction))
			}
		}
	}
	return notes.Texts()
}

// formats completes the options, and lists the format of each output.
// Standard output is one if --format asks for it, or there is no other.
func (f *convertFlags) formats(cmd *cobra.Command, args []string) (formats []string, err error) {
	if err := f.output.check(append(args, f.templateFile)...); err != nil {
		return nil, err
	}
	for _, file := range f.output.files {
		formats = append(formats, file.format)
	}
	chosen := cmd.Flags().Changed("format")
	if !chosen && f.templateFile != "" {
		f.output.format.chosen = []string{"template"}
	}
	if chosen || len(formats) == 0 {
		formats = append(formats, f.output.format.String())
	}
	if cmd.Flags().Changed("trial") || f.trial != 0 {
		f.Trial = new(int(f.trial))
	}
	switch wanted := slices.Contains(formats, "template"); {
	case wanted && f.templateFile == "":
		return nil, errors.New("the template format needs --template FILE")
	case wanted:
		text, err := textin.ReadSmallFile(f.templateFile)
		if f.Template = string(text); err != nil {
			return nil, fmt.Errorf("%s: %w", f.templateFile, err)
		}
	case cmd.Flags().Changed("template"):
		return nil, errors.New("--template goes with --format template, or --out template=FILE")
	}
	return formats, nil
}
