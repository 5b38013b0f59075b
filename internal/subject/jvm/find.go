package jvm

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

// findInJar lists the selected benchmarks, with the settings that they will run with.
func (s *Subject) findInJar(path string) (selected []jmh.Benchmark, err error) {
	pattern, err := regexp.Compile(s.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	all, err := jmh.Find(path)
	for _, b := range all {
		if !pattern.MatchString(b.Group+"."+b.Name) && !pattern.MatchString(b.Name) || s.Excludes(b.Group, b.Name) {
			continue
		}
		if b, err = b.With(s.JMH); err != nil {
			return nil, fmt.Errorf("--jmh: %w", err)
		}
		selected = append(selected, b)
	}
	names, _ := parameterFlags(s.JMH)
	for _, name := range names {
		has := func(b jmh.Benchmark) bool {
			return slices.ContainsFunc(b.Parameters, func(p jmh.Parameter) bool { return p.Name == name })
		}
		if err == nil && !slices.ContainsFunc(all, has) {
			s.Note(report.NoEffect, "no benchmark of a JAR has the parameter %s, which --jmh sets", name)
		}
	}
	return selected, err
}

// parameterFlags splits JMH's flags into the names that -p sets, and the rest.
func parameterFlags(flags []string) (names, rest []string) {
	for i := 0; i < len(flags); i++ {
		flag, value, joined := strings.Cut(flags[i], "=")
		if flag != "-p" && flag != "--p" {
			rest = append(rest, flags[i])
			continue
		}
		if !joined && i+1 < len(flags) {
			i++
			value = flags[i]
		}
		name, _, _ := strings.Cut(value, "=")
		names = append(names, name)
	}
	return names, rest
}

// java is the command that starts a JVM.
func (o Options) java() string {
	if home := os.Getenv("JAVA_HOME"); o.Java == "" && home != "" {
		return filepath.Join(home, "bin", "java")
	}
	return cmp.Or(o.Java, "java")
}
