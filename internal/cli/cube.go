package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare-bench/tare/builds"
)

type cubeFlags struct {
	builds.DeriveOptions
	out  string
	meta []string
}

func cubeCommand() *cobra.Command {
	const errorKind = "tare_cube_error"
	var f cubeFlags
	cmd := &cobra.Command{
		Use:   "cube FILE... --build-id ID --out FILE",
		Short: "Gather one build's test and benchmark results in a cube",
		Long: `Save one build's results in a cube: a JSON file with each test's status,
attempts, messages and timings. tare compare --cube and --cube-dir compare cubes,
and tare view shows one.

A FILE is go test -json, JUnit XML, or benchmark results of any known format; a
folder of those; or - for standard input.

It prints one line of JSON. The exit status is 0 even if tests failed, and 2
if no cube was written.`,
		Example: `  go test -json ./... | tare cube - --build-id 41 --out cubes/41.cube.json
  tare cube target/surefire-reports jmh.json --build-id 42 --meta branch=main --out cubes/42.cube.json`,
		RunE: func(cmd *cobra.Command, args []string) error { return reportAs(cmd, errorKind, f.run(cmd, args)) },
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return reportAs(cmd, errorKind, explainFlag(cmd, err)) })
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.BuildID, "build-id", "", "the build's `name`, unique among those to be compared")
	flags.StringVar(&f.out, "out", "", "the `file` to write; --cube-dir looks for *.cube.json")
	flags.StringArrayVar(&f.meta, "meta", nil, "record `KEY=VALUE` with the build; may be repeated")
	flags.StringVar(&f.ReportMode, "report-mode", "default", "a `mode` that is only recorded: default or golden")
	return cmd
}

func (f *cubeFlags) run(cmd *cobra.Command, args []string) (err error) {
	// The other commands' --out and --meta are of another kind.
	if _, err := loadSettings(cmd, settingsRoot(cmd), "out", "meta"); err != nil {
		return err
	}
	if f.Meta, err = buildMeta(f.meta); err != nil {
		return err
	}
	if err := f.checkOut(args); err != nil {
		return err
	}
	f.Stdin = cmd.InOrStdin()
	cube, warnings, err := builds.Derive(f.DeriveOptions, args...)
	if err != nil {
		return err
	}
	if err := saveDocument(f.out, cube); err != nil {
		return err
	}
	for _, warning := range warnings {
		say(cmd.ErrOrStderr(), "note: %s", warning)
	}
	return writeFailure(printPayload(cmd.OutOrStdout(), struct {
		result
		BuildID string `json:"build_id"`
		builds.CubeMeasures
	}{newResult("tare_cube_result", f.out), cube.Build.ID, cube.Measures}))
}

func buildMeta(entries []string) (map[string]string, error) {
	meta := map[string]string{}
	for i, entry := range entries {
		key, value, ok := strings.Cut(entry, "=")
		if !ok {
			return nil, &builds.Error{Code: "invalid_build_meta", Message: fmt.Sprintf("--meta number %d is not KEY=VALUE", i+1)}
		} else if _, twice := meta[key]; twice {
			return nil, &builds.Error{Code: "invalid_build_meta", Message: fmt.Sprintf("--meta gives %q twice", key)}
		}
		meta[key] = value
	}
	return meta, nil
}

func (f *cubeFlags) checkOut(inputs []string) error {
	if f.out == "" {
		return errors.New("name a file for the cube, as in --out build.cube.json")
	}
	for _, input := range inputs {
		if input == "-" {
			input = "/dev/stdin"
		}
		if sameFile(f.out, input) || isBelow(f.out, input) && holdsNoCube(f.out) {
			return fmt.Errorf("--out %s would write over an input", f.out)
		}
	}
	return nil
}

// isBelow reports whether path exists somewhere in a folder.
func isBelow(path, folder string) bool {
	resolve := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path)
		return path
	}
	path, folder = resolve(path), resolve(folder)
	inner, err := filepath.Rel(folder, path)
	return path != "" && folder != "" && err == nil && inner != "." && filepath.IsLocal(inner)
}

// holdsNoCube lets a second run replace the cube that the first left among its inputs.
func holdsNoCube(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }()
	start, _ := io.ReadAll(io.LimitReader(f, 64))
	return !bytes.Contains(start, []byte(builds.CubeKind))
}
