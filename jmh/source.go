package jmh

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/javasrc"
)

// FindInSource lists what Find would list once these .java files, and those in and below these folders, are built
// with a JMH version such as "1.37"; "" stands for the latest. The files must be in UTF-8, and include the
// benchmarks' superclasses, states and constants. What cannot be resolved is an error that gives the file and line.
//
// Two kinds of name cannot be resolved without the library that they come from. Import a class by its name and not
// by a wildcard, unless it is in java.base (and not in java.lang.classfile). And write Outer.Inner after importing
// Outer, since the Outer of com.x.Outer.Inner could be a package. TimeUnit, Threads.MAX, and the limits and sizes
// of the integer types need no source.
func FindInSource(version string, paths ...string) ([]Benchmark, error) {
	built, err := parseRelease(version)
	if version == "" {
		built = newest
	} else if err != nil {
		return nil, err
	}
	sources, err := javasrc.Read(paths...)
	if err != nil {
		return nil, err
	}
	found, err := fromAnnotations(sources, sources.Names(), built)
	if errors.Is(err, errNone) {
		err = fmt.Errorf("%w in [%s]", err, strings.Join(paths, ", "))
	}
	return found, err
}
