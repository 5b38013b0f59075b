package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// extensions has the formats that a file's name can stand for. The first that a command has holds.
var extensions = map[string][]string{
	".txt": {"bencher", "text", "gobench"}, ".md": {"markdown"}, ".markdown": {"markdown"}, ".json": {"json"}, ".csv": {"csv"},
	".html": {"html"}, ".htm": {"html"}, ".xml": {"junit"},
}

// allFormats keeps another command's FORMAT=FILE from being taken for a file's name.
var allFormats = strings.Fields("text markdown json html junit ctest comparison tare gobench csv hpx bmf template bencher front jmh")

// output is where a command's result goes, and in what form.
type output struct {
	format choicesValue
	outs   []string
	files  []outFile
	// plots is a folder for an image of each case.
	plots      string
	plotFormat choicesValue
	// full asks text and Markdown for every row and note.
	full bool
	// saved is the file that the result was saved in, if any.
	saved string
	// silent keeps standard output empty.
	silent bool
}

type outFile struct{ format, path string }

// declare takes the default format first.
func (o *output) declare(flags *pflag.FlagSet, formats ...string) {
	o.format = choicesValue{what: "format", allowed: formats, chosen: formats[:1:1]}
	flags.Var(&o.format, "format", "standard output's format: "+strings.Join(formats, ", "))
	flags.StringArrayVar(&o.outs, "out", nil,
		"also write `[FORMAT=]FILE`, by default in the format of its extension; may be repeated")
}

// declareAnalysis declares the given formats, the default first, and all that any analysis has.
func (o *output) declareAnalysis(flags *pflag.FlagSet, formats ...string) {
	for _, format := range []string{"markdown", "json", "html", "junit", "ctest"} {
		if !slices.Contains(formats, format) {
			formats = append(formats, format)
		}
	}
	o.declare(flags, formats...)
	flags.BoolVar(&o.full, "full", false, "show every benchmark and note, not only what fits a screen")
	flags.StringVar(&o.plots, "plots", "", "write a plot of each benchmark into this `folder`")
	o.plotFormat = choicesValue{what: "format", allowed: []string{"png", "svg"}, chosen: []string{"png"}}
	flags.Var(&o.plotFormat, "plot-format", "the plots' format: png, svg")
}

// check finds out before any work whether the files can be written. None may be
// one of the others, which the command reads or writes too.
func (o *output) check(others ...string) error {
	formats, byExtension := o.format.allowed, map[string]string{}
	for extension, candidates := range extensions {
		if i := slices.IndexFunc(candidates, func(format string) bool { return slices.Contains(formats, format) }); i >= 0 {
			byExtension[extension] = candidates[i]
		}
	}
	for _, out := range o.outs {
		format, path, named := strings.Cut(out, "=")
		if !slices.Contains(formats, format) || !named {
			if _, near := settings.Nearest(format, formats); named && (near || slices.Contains(allFormats, format)) {
				return fmt.Errorf("--out: %w", settings.OneOf("format", format, formats...))
			}
			format, path = byExtension[strings.ToLower(filepath.Ext(out))], out
		}
		if format == "" || path == "" {
			return fmt.Errorf("--out %s: name a file that ends in one of %s, or give a format, as in json=FILE", out, strings.Join(slices.Sorted(maps.Keys(byExtension)), " "))
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
		if slices.ContainsFunc(others, func(other string) bool { return sameFile(path, other) }) {
			return fmt.Errorf("--out %s would write over another of the command's files", out)
		}
		others = append(slices.Clip(others), path)
		o.files = append(o.files, outFile{format, path})
	}
	if o.wants("ctest") && o.plotFormat.String() != "png" {
		return errors.New("CDash shows no SVG, so the format ctest needs --plot-format png")
	} else if o.plots != "" {
		return atomicfile.Check(filepath.Join(o.plots, "plot"))
	}
	return nil
}

func (o *output) wants(format string) bool {
	return o.format.String() == format || slices.ContainsFunc(o.files, func(f outFile) bool { return f.format == format })
}

// writePlots returns the images by case. CTest opens them after the test has
// ended, so without a folder of the user's they get one that stays.
func (o *output) writePlots(a *compare.Analysis) (images map[string]string, err error) {
	dir := o.plots
	if dir == "" && o.wants("ctest") {
		dir, err = os.MkdirTemp("", "tare-plots")
	}
	if dir == "" {
		return nil, err
	}
	return render.Plots(dir, a, o.plotFormat.String())
}

// sameFile leaves out devices, such as /dev/null, which bear any number of writers.
func sameFile(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		other, err := os.Stat(b)
		return err == nil && info.Mode().IsRegular() && os.SameFile(info, other)
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// writeFiles tries every file, whichever of them fail.
func (o *output) writeFiles(encode encoder) (err error) {
	encode = withoutControls(encode)
	for _, file := range o.files {
		err = errors.Join(err, atomicfile.Stream(file.path, func(w io.Writer) error { return encode(w, file.format) }))
	}
	return err
}

// writeAll writes the files, and then standard output.
func (o *output) writeAll(cmd *cobra.Command, encode encoder) error {
	if o.silent {
		return o.writeFiles(encode)
	}
	return errors.Join(o.writeFiles(encode), o.print(cmd, encode))
}

// print writes standard output.
func (o *output) print(cmd *cobra.Command, encode encoder) error {
	return withoutControls(encode)(cmd.OutOrStdout(), o.format.String())
}

// deliver writes a job's result, and returns the command's error. Files come
// first, since a closed pipe on standard output ends the process.
func (o *output) deliver(cmd *cobra.Command, result *tare.Result, jobErr error) error {
	a := result.Analysis
	images, plotErr := o.writePlots(a)
	encode := func(w io.Writer, format string) (err error) {
		switch format {
		case "html":
			err = render.HTML(w, a)
		case "junit":
			err = render.JUnit(w, a)
		case "ctest":
			err = render.CTest(w, a, images)
		case "json":
			err = render.AnalysisJSON(w, a)
		case "comparison":
			err = render.ComparisonJSON(w, result.Comparison)
		case "markdown":
			_, err = w.Write(render.Markdown(a, o.full))
		default:
			_, err = w.Write(render.Text(a, o.screen(w)))
		}
		return err
	}
	err := errors.Join(o.writeAll(cmd, encode), plotErr, jobErr)
	if o.format.String() != "text" {
		for _, note := range a.Notes {
			say(cmd.ErrOrStderr(), "note: %s", note)
		}
	}
	if err == nil && !a.Gate.Passed {
		return errGate
	}
	return err
}

// screen describes where text goes.
func (o *output) screen(w io.Writer) render.Screen {
	screen := render.Screen{Full: o.full, Saved: o.saved}
	if f, ok := w.(*os.File); ok && isTerminal(f) {
		screen.Colour = os.Getenv("NO_COLOR") == ""
		// A size that is not known is 0, which stands for the default.
		columns, lines, _ := term.GetSize(int(f.Fd()))
		// The shell's prompt takes a line.
		screen.Columns, screen.Lines = columns, max(0, lines-1)
	}
	return screen
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
