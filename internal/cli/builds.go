package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/sys/scratch"
)

const buildsHelp = `
With --cube twice, or --cube-dir, it compares the test results that "tare cube"
has saved, writes the comparison to --out, and prints one line of JSON. Then only
--fail-on makes it gate, on new_failure, pass_to_fail, fail_to_fail, pass_to_skip
or removed, and neither variables nor tare.toml apply.
`

var buildGates = []string{"pass_to_fail", "new_failure", "fail_to_fail", "pass_to_skip", "removed", "none"}

// buildFlags are those of compare for cubes. Variables and tare.toml are for benchmarks, and set none of them.
type buildFlags struct {
	cubes      []string
	dir, meta  string
	writePairs bool
}

var buildFlagNames = []string{"cube", "cube-dir", "meta", "write-pairs"}

func (f *buildFlags) declare(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.cubes, "cube", nil, "a build's cube `file`; give it twice, the baseline first")
	flags.StringVar(&f.dir, "cube-dir", "", "follow each test through the *.cube.json files in this `folder`")
	flags.StringVar(&f.meta, "meta", "", "JSON `file` that says which build follows which")
	flags.BoolVar(&f.writePairs, "write-pairs", false, "with --cube-dir, also write each pair's comparison beside --out")
}

// check returns the artifact's path.
func (f *buildFlags) check(cmd *cobra.Command, args, outs, gates []string) (out string, err error) {
	flags := cmd.Flags()
	if inDir := flags.Changed("cube-dir"); inDir && len(f.cubes) > 0 || !inDir && len(f.cubes) != 2 || len(args) > 0 {
		return "", &builds.Error{Code: "invalid_compare_cardinality", Message: "give --cube exactly twice, or --cube-dir alone, and no other arguments"}
	}
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(buildFlagNames, flag.Name) && flag.Name != "out" && flag.Name != "fail-on" && flag.Name+"="+flag.Value.String() != "format=json" {
			err = fmt.Errorf("--%s does not apply to cubes", flag.Name)
		} else if flag.Value.String() == "" {
			err = fmt.Errorf("--%s is empty", flag.Name)
		}
	})
	for _, gate := range gates {
		err = errors.Join(err, settings.OneOf("change", gate, buildGates...))
	}
	if err != nil {
		return "", err
	}
	if out, err = soleOut(outs, "json", append(f.cubes, f.meta)...); err != nil {
		return "", err
	}
	switch {
	case f.writePairs && f.dir == "":
		return "", errors.New("--write-pairs needs --cube-dir")
	case f.dir != "" && strings.HasSuffix(out, ".cube.json"):
		return "", fmt.Errorf("--out %s has a cube's name", out)
	}
	return out, nil
}

// soleOut returns the one file of a command that has one format.
func soleOut(outs []string, format string, inputs ...string) (string, error) {
	if len(outs) != 1 || outs[0] == "" {
		return "", errors.New("name one file to write, with --out")
	}
	out := strings.TrimPrefix(outs[0], format+"=")
	if named := extensions[strings.ToLower(filepath.Ext(out))]; out == outs[0] && named != nil && !slices.Contains(named, format) {
		return "", fmt.Errorf("--out %s is named for another format, and this command writes only %s", out, strings.ToUpper(format))
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(out, input) }) {
		return "", fmt.Errorf("--out %s would write over one of the command's inputs", out)
	}
	return out, nil
}

func (f *buildFlags) run(cmd *cobra.Command, args, outs, gates []string) error {
	out, err := f.check(cmd, args, outs, gates)
	if err != nil {
		return err
	}
	var payload any
	var changes func() map[string]int
	if f.dir == "" {
		payload, changes, err = f.writePair(out)
	} else {
		payload, changes, err = f.writeIndex(out, slices.ContainsFunc(gates, func(gate string) bool { return gate != "none" }))
	}
	if err == nil {
		err = printPayload(cmd.OutOrStdout(), payload)
	}
	if err != nil || len(gates) == 0 {
		return err
	}
	counts := changes()
	for _, gate := range gates {
		if counts[gate] > 0 {
			say(cmd.ErrOrStderr(), "the gate failed: %d %s", counts[gate], gate)
			err = errGate
		}
	}
	return err
}

type pairResult struct {
	result
	Builds int `json:"build_count"`
}

func (f *buildFlags) writePair(out string) (payload any, changes func() map[string]int, err error) {
	c, err := builds.CompareFiles(f.cubes[0], f.cubes[1], f.meta)
	if err != nil {
		return nil, nil, err
	}
	return pairResult{newResult("observer_compare_result", out), len(c.Builds)}, c.Changes, saveDocument(out, c)
}

func (f *buildFlags) writeIndex(out string, gated bool) (payload any, changes func() map[string]int, err error) {
	opts := builds.IndexOptions{Meta: f.meta}
	// Pairs wait in a folder of their own, so that a late failure leaves none of them.
	var waiting *scratch.Dir
	defer func() {
		if waiting != nil {
			waiting.Remove()
		}
	}()
	if f.writePairs {
		opts.EachPair = func(p builds.Pair, c *builds.Comparison) (err error) {
			// The index is written before the pairs move, so what would stop them must show now.
			path := filepath.Join(filepath.Dir(out), p.Artifact)
			if sameFile(path, out) || sameFile(path, f.meta) {
				return fmt.Errorf("--write-pairs would write %s over the index or the relations", path)
			} else if err := atomicfile.Check(path); err != nil {
				return writeFailure(err)
			}
			if waiting == nil {
				if err = os.MkdirAll(filepath.Dir(out), 0o777); err == nil {
					waiting, err = scratch.New(filepath.Dir(out), ".tare-pairs")
				}
			}
			if err != nil {
				return writeFailure(err)
			}
			return saveDocument(filepath.Join(waiting.Path, p.Artifact), c)
		}
	}
	x, err := builds.NewIndex(f.dir, opts)
	if err == nil && gated && len(x.Pairs) == 0 {
		err = errors.New(`--fail-on has no pair of builds to judge; link them with "previous" relations in --meta`)
	}
	if err == nil {
		err = saveDocument(out, x)
	}
	for i := 0; err == nil && waiting != nil && i < len(x.Pairs); i++ {
		name := x.Pairs[i].Artifact
		err = writeFailure(os.Rename(filepath.Join(waiting.Path, name), filepath.Join(filepath.Dir(out), name)))
	}
	if err != nil {
		return nil, nil, err
	}
	return struct {
		pairResult
		Pairs int `json:"pair_count"`
	}{pairResult{newResult("observer_compare_index_result", out), len(x.Builds)}, len(x.Pairs)}, x.Changes, nil
}
