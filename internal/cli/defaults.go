package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/git"
)

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Name != "help" {
			names = append(names, f.Name)
		}
	})
	return names
}

// defaults are what the TARE_ variables and tare.toml hold for a command's flags. All commands share them.
type defaults struct {
	flags     *pflag.FlagSet
	variables settings.Variables
	file      settings.File
}

// readDefaults reads the variables, and the tare.toml in root.
func readDefaults(cmd *cobra.Command, root string) (d defaults, err error) {
	if err := checkRepository(cmd); err != nil {
		return d, err
	}
	var all []string
	for _, c := range cmd.Root().Commands() {
		for _, c := range append([]*cobra.Command{c}, c.Commands()...) {
			all = append(all, flagNames(c.Flags())...)
		}
	}
	d.flags = cmd.Flags()
	if d.file, err = settings.Load(filepath.Join(root, "tare.toml"), all); err != nil {
		return d, err
	}
	if d.variables, err = settings.ReadVariables(os.Environ(), all); err != nil {
		return d, err
	}
	for _, name := range d.variables.Foreign {
		say(cmd.ErrOrStderr(), "note: the variable %s is no setting of tare's, and is ignored", name)
	}
	return d, nil
}

// has reports whether any of the named flags is typed, or has a default that is not among except.
func (d defaults) has(except []string, names ...string) bool {
	named := func(f settings.Flag) bool { return slices.Contains(names, f.Name) && d.open(f.Name, except) }
	return len(given(d.flags, names...)) > 0 || slices.ContainsFunc(slices.Concat(d.variables.Flags, d.file.Flags), named)
}

// open reports a flag of the command that may still take a default.
func (d defaults) open(name string, except []string) bool {
	return d.flags.Lookup(name) != nil && !d.flags.Changed(name) && !slices.Contains(except, name)
}

// loadSettings reads the tare.toml in root, and gives the command's flags their defaults, but for those in except.
func loadSettings(cmd *cobra.Command, root string, except ...string) (settings.File, error) {
	d, err := readDefaults(cmd, root)
	if err != nil {
		return d.file, err
	}
	return d.file, d.apply(except)
}

// settingsRoot is where a command that needs no repository looks for tare.toml.
func settingsRoot(cmd *cobra.Command) string {
	if repo, err := git.OpenProject(cmd.Context(), "."); err == nil {
		return repo.Root
	}
	return "."
}

// apply sets each open flag from its TARE_ variable, or else from the settings file.
func (d defaults) apply(except []string) error {
	for _, v := range d.variables.Flags {
		if !d.open(v.Name, except) {
			continue
		}
		if err := d.flags.Set(v.Name, v.Values[0]); err != nil {
			return fmt.Errorf("%s: %w", v.Place, err)
		}
	}
	for _, f := range d.file.Flags {
		if !d.open(f.Name, except) {
			continue
		}
		if err := setFromFile(d.flags.Lookup(f.Name), f); err != nil {
			return fmt.Errorf("%s: %s: %w", f.Place, strings.ReplaceAll(f.Name, "-", "_"), err)
		}
	}
	return nil
}

func setFromFile(flag *pflag.Flag, f settings.Flag) error {
	_, words := flag.Value.(*wordsValue)
	_, choices := flag.Value.(*choicesValue)
	if _, slice := flag.Value.(pflag.SliceValue); f.List && !slice && !words && !choices {
		return fmt.Errorf("takes one value, not a list")
	}
	if choices && len(f.Values) == 0 {
		return fmt.Errorf("the list is empty; write %q for none", "none")
	}
	for _, value := range f.Values {
		if words && f.List {
			value = settings.Quote(value)
		}
		if err := flag.Value.Set(value); err != nil {
			return err
		}
	}
	return nil
}

// A wordsValue collects the words of each use of its flag.
type wordsValue []string

func (v *wordsValue) String() string { return strings.Join(*v, " ") }
func (v *wordsValue) Type() string   { return "words" }
func (v *wordsValue) Set(line string) error {
	words, err := settings.Words(line)
	*v = append(*v, words...)
	return err
}

// A choicesValue takes values from a fixed set. If many, they may be joined by commas.
type choicesValue struct {
	what    string
	allowed []string
	// also are taken in one mode of a command, which checks them itself.
	also   []string
	many   bool
	chosen []string
}

func (v *choicesValue) String() string { return strings.Join(v.chosen, ",") }
func (v *choicesValue) Type() string   { return v.what }
func (v *choicesValue) Set(text string) error {
	values := strings.Split(text, ",")
	if !v.many {
		v.chosen, values = nil, []string{text}
	}
	for _, value := range values {
		value = strings.TrimSpace(value)
		if err := settings.OneOf(v.what, value, slices.Concat(v.allowed, v.also)...); err != nil {
			return err
		}
		v.chosen = append(v.chosen, value)
	}
	return nil
}

type percentValue float64

func (v *percentValue) String() string { return fmt.Sprintf("%g%%", float32(100**v)) }
func (v *percentValue) Type() string   { return "percent" }
func (v *percentValue) Set(text string) error {
	fraction, err := settings.Percent(text)
	*v = percentValue(fraction)
	return err
}

// A durationValue refuses zero, which some would take to mean "no limit".
type durationValue time.Duration

func (v *durationValue) String() string {
	if *v == 0 {
		return "0"
	}
	return strings.Replace(time.Duration(*v).String(), "m0s", "m", 1)
}
func (v *durationValue) Type() string { return "duration" }
func (v *durationValue) Set(text string) error {
	// Java writes PT30M.
	d, err := time.ParseDuration(strings.TrimPrefix(strings.ToLower(text), "pt"))
	if err != nil || d <= 0 {
		return fmt.Errorf("%q is not a time above zero, such as \"90s\" or \"5m\"", text)
	}
	*v = durationValue(d)
	return nil
}
