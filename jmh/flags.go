package jmh

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/jmhflag"
)

// With returns the benchmark as JMH would run it with these command-line flags, such as "-f", "2" or "-r=500ms".
// It passes over the flags that change no field, and a -p for a parameter that the benchmark lacks.
// A time without a unit is a whole number of seconds. An unknown flag, a bad value, a pattern of benchmarks
// and a repeat of a flag that takes one value are errors.
func (b Benchmark) With(flags []string) (Benchmark, error) {
	given, err := jmhflag.Parse(flags)
	if err != nil {
		return Benchmark{}, err
	}
	for _, name := range jmhflag.Names {
		if values := given.Values(name); values != nil {
			if err := b.apply(name, values); err != nil {
				return Benchmark{}, fmt.Errorf("JMH flag -%s: %w", name, err)
			}
		}
	}
	return b, checkCases(b)
}

func (b *Benchmark) apply(flag string, values []string) error {
	switch value := strings.ToLower(values[0]); flag {
	case "p":
		return b.setParameters(values)
	case "bm":
		return b.Settings.setModes(strings.Split(strings.Join(values, ","), ","))
	case "prof", "tg", "e", "wmb":
		return nil
	case "jvmArgs", "jvmArgsPrepend", "jvmArgsAppend":
		// JMH splits such a flag only if it is given once.
		if len(values) == 1 {
			values = splitQuoted(values[0])
		}
		return b.Settings.set(flag, values...)
	case "t", "i", "bs", "wbs", "opi":
		if flag == "t" && value == "max" {
			values[0] = "-1"
		} else if _, err := parseCount(value, 1); err != nil {
			return err
		}
	case "tu":
		if !slices.Contains(strings.Fields("ns us ms s m h"), value) {
			return fmt.Errorf("%q is not one of ns, us, ms, s, m and h", values[0])
		} else if value == "h" {
			values[0] = "hr"
		}
	}
	if len(values) > 1 {
		return errors.New("it may be given only once")
	}
	return b.Settings.set(flag, values...)
}

func (b *Benchmark) setParameters(assignments []string) error {
	given := map[string][]string{}
	for _, assignment := range assignments {
		name, values, ok := strings.Cut(assignment, "=")
		if !ok {
			return fmt.Errorf("%q is not of the form name=value,value", assignment)
		}
		// Java's split drops empty values at the end, unless there is no comma at all.
		if trimmed := strings.TrimRight(values, ","); trimmed != "" || values == "" {
			given[name] = append(given[name], strings.Split(trimmed, ",")...)
		}
	}
	b.Parameters = slices.Clone(b.Parameters)
	for i, p := range b.Parameters {
		setIf(given[p.Name] != nil, &b.Parameters[i].Values, given[p.Name])
	}
	return nil
}

// splitQuoted splits at spaces outside double quotes, and drops the quotes.
func splitQuoted(text string) []string {
	quoted := false
	return strings.FieldsFunc(strings.Map(func(r rune) rune {
		if r == '"' {
			quoted = !quoted
			return -1
		} else if r == ' ' && !quoted {
			return 0
		}
		return r
	}, text), func(r rune) bool { return r == 0 })
}

// Args returns the arguments that make JMH run only this benchmark and, unless it is nil, this combination.
// They hold no settings. JMH adds up the -p flags of one name, so pass no other for these parameters.
//
// JMH splits -p at every comma and has no escape. A value that holds one
// therefore gets no -p, and JMH runs all the declared values of that parameter.
func (b Benchmark) Args(combination map[string]string) []string {
	args := []string{"^" + regexp.QuoteMeta(b.fullName()) + "$"}
	for _, name := range slices.Sorted(maps.Keys(combination)) {
		if value := combination[name]; !strings.Contains(value, ",") {
			args = append(args, "-p", name+"="+value)
		}
	}
	return args
}
