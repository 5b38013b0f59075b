package cli

import (
	"slices"

	"github.com/spf13/pflag"
)

// A countedValue remembers all that a flag with one value has been set to.
type countedValue struct {
	pflag.Value
	texts []string
}

func (v *countedValue) Set(text string) error {
	if !slices.Contains(v.texts, text) {
		v.texts = append(v.texts, text)
	}
	return v.Value.Set(text)
}

// countValues prepares those of the named flags that exist for overwritten.
func countValues(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		if flag := flags.Lookup(name); flag != nil {
			flag.Value = &countedValue{Value: flag.Value}
		}
	}
}

// overwritten returns the first of the flags in which one value has replaced another, or "".
func overwritten(flags *pflag.FlagSet, names ...string) string {
	for _, name := range given(flags, names...) {
		if v, ok := flags.Lookup(name).Value.(*countedValue); ok && len(v.texts) > 1 {
			return name
		}
	}
	return ""
}

// A stepsValue joins shell commands into one that runs each in turn, until one fails.
type stepsValue string

func (v *stepsValue) String() string { return string(*v) }
func (v *stepsValue) Type() string   { return "string" }
func (v *stepsValue) Set(step string) error {
	if *v == "" || step == "" {
		*v = stepsValue(step)
	} else {
		*v = "(" + *v + ") && (" + stepsValue(step) + ")"
	}
	return nil
}
