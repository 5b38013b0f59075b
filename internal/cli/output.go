package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/atomicfile"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/settings"
)

var (
	formats    = []string{"text", "markdown", "json"}
	extensions = map[string]string{".txt": "text", ".md": "markdown", ".markdown": "markdown", ".json": "json"}
)

// output is where an analysis goes, and in what form.
type output struct {
	format choicesValue
	outs   []string
	files  []outFile
}

type outFile struct{ format, path string }

func (o *output) declare(flags *pflag.FlagSet) {
	o.format = choicesValue{what: "format", allowed: formats, chosen: []string{"text"}}
	flags.Var(&o.format, "format", "standard output's format: "+strings.Join(formats, ", "))
	flags.StringArrayVar(&o.outs, "out", nil, "also write `[FORMAT=]FILE`; may be repeated")
}

// check finds out before measuring whether the files can be written.
func (o *output) check() error {
	for _, out := range o.outs {
		format, path, named := strings.Cut(out, "=")
		if !slices.Contains(formats, format) || !named {
			if _, near := settings.Nearest(format, formats); named && near {
				return fmt.Errorf("--out: %w", settings.OneOf("format", format, formats...))
			}
			format, path = extensions[strings.ToLower(filepath.Ext(out))], out
		}
		if format == "" || path == "" {
			return fmt.Errorf("--out %s: name a file that ends in .json, .md or .txt, or give a format, as in json=FILE", out)
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
		o.files = append(o.files, outFile{format, path})
	}
	return nil
}

func encode(a *compare.Analysis, format string, colour bool) ([]byte, error) {
	switch format {
	case "json":
		return render.JSON(a)
	case "markdown":
		return render.Markdown(a), nil
	}
	return render.Text(a, colour), nil
}

// write tries every output, whichever of them fail. Files come first, since a
// closed pipe on standard output ends the process.
func (o *output) write(cmd *cobra.Command, a *compare.Analysis, root string, quiet bool) (err error) {
	saved, saveErr := save(a, root)
	for _, file := range o.files {
		data, encodeErr := encode(a, file.format, false)
		if err = errors.Join(err, encodeErr); encodeErr == nil {
			err = errors.Join(err, atomicfile.Write(file.path, data))
		}
	}
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	data, encodeErr := encode(a, o.format.String(), isTerminal(stdout) && os.Getenv("NO_COLOR") == "")
	_, printErr := stdout.Write(data)
	if o.format.String() != "text" {
		for _, note := range a.Notes {
			say(stderr, "note: %s", note)
		}
	}
	if saveErr != nil {
		say(stderr, "the analysis was not saved: %v", saveErr)
	} else if !quiet {
		say(stderr, "saved %s", saved)
	}
	return errors.Join(err, encodeErr, printErr)
}

// save writes the analysis into .tare, and returns a short path to it.
func save(a *compare.Analysis, root string) (string, error) {
	dir := filepath.Join(root, ".tare")
	data, err := render.JSON(a)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(dir, ".gitignore")); errors.Is(err, fs.ErrNotExist) {
		if err := atomicfile.Write(filepath.Join(dir, ".gitignore"), []byte("*\n")); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, fmt.Sprintf("ab-%s-%d.json", a.Run.Started.Format("20060102-150405"), os.Getpid()))
	cwd, _ := os.Getwd()
	short, _ := filepath.Rel(cwd, path)
	return cmp.Or(short, path), atomicfile.Write(path, data)
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}
