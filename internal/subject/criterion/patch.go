package criterion

// This file makes the copy of Criterion that has the hook. Cargo is told to use it in place of the
// registry's, by an argument, so neither the project's files nor Cargo's own copy are touched.

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed hook.rs
var hook string

// forks are the crates that have Criterion's code.
var forks = []string{"criterion", "codspeed-criterion-compat-walltime"}

// An edit changes the first match in one of Criterion's files.
type edit struct {
	file    string
	place   *regexp.Regexp
	becomes string
}

var edits = []edit{
	// Unlike a registry's crate, this one would be held to a RUSTFLAGS that denies warnings.
	{"src/lib.rs", regexp.MustCompile(`\A`), "#![allow(warnings)]\n"},
	{"src/lib.rs", regexp.MustCompile(`\z`), "\nmod tare_hook;\n"},
	{
		"src/analysis/mod.rs", regexp.MustCompile(`(?s)fn common<M: Measurement, T: \?Sized>\(.*?\) \{`),
		`$0
    let unit = criterion.measurement.formatter().scale_for_machines(&mut []);
    if crate::tare_hook::serve(&id.to_string(), unit, &mut |n| routine.bench(&criterion.measurement, &[n], parameter)[0]) {
        return;
    }`,
	},
	{
		"src/measurement.rs", regexp.MustCompile(`(fn start\(&self\) -> Self::Intermediate \{\s*)Instant::now\(\)`),
		"${1}crate::tare_hook::start()",
	},
	{
		"src/measurement.rs", regexp.MustCompile(`(fn end\(&self, i: Self::Intermediate\) -> Self::Value \{\s*)i\.elapsed\(\)`),
		"${1}crate::tare_hook::end(i)",
	},
}

var errUnfit = errors.New("the hook does not fit")

// patches returns Cargo's arguments for each Criterion from crates.io that the hook fits.
func patches(cacheDir string, crates []crate) (arguments []string, err error) {
	for i, c := range crates {
		if !slices.Contains(forks, c.Name) || !strings.Contains(c.Source, "crates.io") {
			continue
		}
		dir, err := hookedCopy(cacheDir, c)
		if errors.Is(err, errUnfit) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("copying %s: %w", c.Name, err)
		}
		key := fmt.Sprintf("--config=patch.crates-io.hooked%d.", i)
		arguments = append(arguments, key+"path="+strconv.Quote(filepath.ToSlash(dir)), key+"package="+strconv.Quote(c.Name))
	}
	return arguments, nil
}

// hookedCopy returns a folder that is made once, so that Cargo finds its build fresh in later runs.
func hookedCopy(cacheDir string, c crate) (string, error) {
	recipe := []byte(hook)
	for _, e := range edits {
		recipe = fmt.Appendln(recipe, e.file, e.place, e.becomes)
	}
	version := sha256.Sum256(recipe)
	dir := filepath.Join(cacheDir, "hooks", fmt.Sprintf("%s-%s-%.5x", c.Name, c.Version, version))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if err := os.CopyFS(draft, os.DirFS(filepath.Dir(c.Manifest))); err != nil {
		return "", err
	}
	if err := addHook(draft); err != nil {
		return "", err
	}
	// Another run may have been quicker.
	renamed := os.Rename(draft, dir)
	if _, err := os.Stat(dir); err != nil {
		return "", renamed
	}
	return dir, nil
}

func addHook(dir string) error {
	for _, e := range edits {
		path := filepath.Join(dir, e.file)
		text, _ := os.ReadFile(path)
		at := e.place.FindSubmatchIndex(text)
		if at == nil || len(text) == 0 {
			return errUnfit
		}
		edited := slices.Concat(text[:at[0]], e.place.Expand(nil, []byte(e.becomes), text, at), text[at[1]:])
		if err := os.WriteFile(path, edited, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "src", "tare_hook.rs"), []byte(hook), 0o666)
}
