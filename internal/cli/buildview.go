package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/render/web/buildpage"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// buildViewFlags are those of view for the artifacts of builds.
type buildViewFlags struct{ pair, index string }

var buildViewFlagNames = []string{"compare", "compare-index"}

func (f *buildViewFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.pair, "compare", "", "show this `file` that tare compare --cube wrote")
	flags.StringVar(&f.index, "compare-index", "", "show this `file` that tare compare --cube-dir wrote")
}

var buildKind = regexp.MustCompile(`"k"\s*:\s*"(` + builds.CubeKind + `|` + builds.ComparisonKind + `|` + builds.IndexKind + `)"`)

// chosen returns the document to show and its "k", which is "" if it is not of builds.
func (f *buildViewFlags) chosen(flags *pflag.FlagSet, args []string) (path, kind string, err error) {
	pair, index := flags.Changed("compare"), flags.Changed("compare-index")
	switch {
	case pair && index || (pair || index) && len(args) > 0:
		return "", "", errors.New("name one document: with --compare, with --compare-index, or by itself")
	case pair:
		return f.pair, builds.ComparisonKind, nil
	case index:
		return f.index, builds.IndexKind, nil
	case len(args) != 1:
		return "", "", nil
	}
	// A pipe cannot be read a second time.
	if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() {
		data, _ := textin.ReadFile(args[0]) // the reader proper names any trouble
		if found := buildKind.FindSubmatch(data); found != nil {
			return args[0], string(found[1]), nil
		}
	}
	return "", "", nil
}

var buildViews = map[string]struct {
	name string
	open func(path string) (write func(io.Writer) error, err error)
}{
	builds.CubeKind:       {"cube", pageOf(builds.ReadCube, buildpage.Cube)},
	builds.ComparisonKind: {"compare", pageOf(builds.ReadComparison, buildpage.Comparison)},
	builds.IndexKind:      {"compare_index", pageOf(builds.ReadIndex, buildpage.Index)},
}

func pageOf[D any](read func(string) (*D, error), write func(io.Writer, *D) error) func(string) (func(io.Writer) error, error) {
	return func(path string) (func(io.Writer) error, error) {
		document, err := read(path)
		return func(w io.Writer) error { return write(w, document) }, err
	}
}

func viewBuilds(cmd *cobra.Command, path, kind string, outs []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "out" && flag.Name != "compare" && flag.Name != "compare-index" && flag.Name+"="+flag.Value.String() != "format=html" {
			err = fmt.Errorf("--%s does not apply to builds", flag.Name)
		}
	})
	out, outErr := soleOut(outs, "html", path)
	if err := cmp.Or(err, outErr); err != nil {
		return err
	}
	write, err := buildViews[kind].open(path)
	if err != nil {
		return err
	}
	if err := atomicfile.Stream(out, write); err != nil {
		return writeFailure(err)
	}
	return printViewResult(cmd, out, buildViews[kind].name)
}

func printViewResult(cmd *cobra.Command, out, kind string) error {
	return writeFailure(printPayload(cmd.OutOrStdout(), struct {
		K      string `json:"k"`
		V      string `json:"v"`
		Out    string `json:"out"`
		Kind   string `json:"view_kind"`
		Status string `json:"status"`
	}{"observer_view_result", builds.Version, out, kind, "ok"}))
}
