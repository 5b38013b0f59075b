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
	"github.com/tare-bench/tare/internal/atomicfile"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/settings"
)

// extensions has the formats that a file's name can stand for. The first that a command has holds.
var extensions = map[string][]string{
	".txt": {"bencher", "text", "gobench"}, ".md": {"markdown"}, ".markdown": {"markdown"}, ".json": {"json"}, ".csv": {"csv"},
}

// output is where a command's result goes, and in what form.
type output struct {
	format choicesValue
	outs   []string
	files  []outFile
}

type outFile struct{ format, path string }

// declare takes the default format first.
func (o *output) declare(flags *pflag.FlagSet, formats ...string) {
	o.format = choicesValue{what: "format", allowed: formats, chosen: formats[:1:1]}
	flags.Var(&o.format, "format", "standard output's format: "+strings.Join(formats, ", "))
	flags.StringArrayVar(&o.outs, "out", nil, "also write `[FORMAT=]FILE`; may be repeated")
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
			if _, near := settings.Nearest(format, formats); named && near {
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
	return nil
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
func (o *output) writeFiles(encode func(w io.Writer, format string) error) (err error) {
	for _, file := range o.files {
		err = errors.Join(err, atomicfile.Stream(file.path, func(w io.Writer) error { return encode(w, file.format) }))
	}
	return err
}

// writeAll writes the files, and then standard output.
func (o *output) writeAll(cmd *cobra.Command, encode func(w io.Writer, format string) error) error {
	return errors.Join(o.writeFiles(encode), encode(cmd.OutOrStdout(), o.format.String()))
}

// deliver writes a job's result, and returns the command's error. Files come
// first, since a closed pipe on standard output ends the process.
func (o *output) deliver(cmd *cobra.Command, result *tare.Result, jobErr error) error {
	stdout, a := cmd.OutOrStdout(), result.Analysis
	encode := func(w io.Writer, format string) (err error) {
		switch format {
		case "json":
			err = render.AnalysisJSON(w, a)
		case "comparison":
			err = render.ComparisonJSON(w, result.Comparison)
		case "markdown":
			_, err = w.Write(render.Markdown(a))
		default:
			_, err = w.Write(render.Text(a, w == stdout && isTerminal(w) && os.Getenv("NO_COLOR") == ""))
		}
		return err
	}
	err := errors.Join(o.writeAll(cmd, encode), jobErr)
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

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
