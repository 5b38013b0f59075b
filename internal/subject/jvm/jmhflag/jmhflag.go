// Package jmhflag splits JMH's command line into flags, in all the spellings that JMH accepts.
// Package jmh applies them to a benchmark's settings, and package forks passes the rest on to JMH.
package jmhflag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var (
	// switches take no value.
	switches = strings.Fields("l lp lrf lprof h")
	// Names are those of all flags, in the order in which they apply.
	Names = append(strings.Fields("f wf wi w wbs i r bs bm tu t to opi p jvm jvmArgs jvmArgsPrepend jvmArgsAppend "+
		"si gc foe v o rf rff prof tg wm wmb e"), switches...)
)

// ErrPattern refuses a word that JMH would take for a pattern of benchmarks.
var ErrPattern = errors.New("neither a JMH flag nor a flag's value")

// A Flag has its full name, without a dash.
type Flag struct {
	Name, Value string
	// Words are as they were given.
	Words []string
}

// Flags are in the order of the command line.
type Flags []Flag

// Parse knows -f 1, --f 1, -f=1 and -f1, and a name's unique prefix.
func Parse(words []string) (flags Flags, err error) {
	for i := 0; i < len(words); i++ {
		first := i
		word, isFlag := strings.CutPrefix(words[i], "-")
		if !isFlag {
			return nil, fmt.Errorf("%q is %w", word, ErrPattern)
		}
		name, value, attached := strings.Cut(strings.TrimPrefix(word, "-"), "=")
		longer := slices.DeleteFunc(slices.Clone(Names), func(n string) bool { return !strings.HasPrefix(n, name) })
		switch {
		case slices.Contains(Names, name):
		case len(longer) == 1:
			name = longer[0]
		case len(word) > 1 && strings.Contains("fiwrt", word[:1]) && word[1] >= '0' && word[1] <= '9':
			name, value, attached = word[:1], word[1:], true
		default:
			return nil, fmt.Errorf("JMH has no flag %q", words[i])
		}
		if !attached && !slices.Contains(switches, name) {
			if i++; i == len(words) {
				return nil, fmt.Errorf("JMH flag -%s needs a value", name)
			}
			value = words[i]
		}
		flags = append(flags, Flag{name, value, words[first : i+1]})
	}
	return flags, nil
}

// Values returns one for each time that a flag was given.
func (f Flags) Values(name string) (values []string) {
	for _, flag := range f {
		if flag.Name == name {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Has reports whether any of the flags was given.
func (f Flags) Has(names ...string) bool {
	return slices.ContainsFunc(f, func(flag Flag) bool { return slices.Contains(names, flag.Name) })
}

// Without returns the command line less some flags.
func (f Flags) Without(names ...string) (words []string) {
	for _, flag := range f {
		if !slices.Contains(names, flag.Name) {
			words = append(words, flag.Words...)
		}
	}
	return words
}
