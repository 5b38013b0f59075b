package jarchange

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/subject/jvm/jarreach"
)

const hintsFile = "META-INF/CompilerHints"

// stamps describe the build, or are compared in a way of their own.
var stamps = regexp.MustCompile(`^META-INF/(maven/.*/pom\.(xml|properties)|MANIFEST\.MF|BenchmarkList|CompilerHints|INDEX\.LIST|DEPENDENCIES|` +
	`[^/]*\.(SF|DSA|RSA|EC)|(LICENSE|NOTICE)[^/]*|build-info\.properties)$|^git\.properties$|(^|/)module-info\.class$`)

// launchAttributes are those of the manifest that change how the JVM runs.
var launchAttributes = []string{"Main-Class", "Multi-Release", "Add-Opens", "Add-Exports", "Enable-Native-Access", "Launcher-Agent-Class", "Premain-Class", "Sealed"}

// common returns a reason that holds for every benchmark, or "".
func (d *diff) common(ctx context.Context) (string, error) {
	var manifests [2]map[string]string
	for side, jar := range d.jars {
		var err error
		if manifests[side], err = jar.Manifest(); err != nil {
			return "", err
		} else if manifests[side]["class-path"] != "" {
			return "the manifest's Class-Path leads outside the JAR", nil
		}
	}
	for _, name := range launchAttributes {
		if key := strings.ToLower(name); manifests[baseSide][key] != manifests[headSide][key] {
			return "the manifest's " + name + " changed", nil
		}
	}
	if slices.ContainsFunc(d.classes, jarreach.IsHarness) {
		return "JMH itself changed", nil
	} else if manifests[headSide]["launcher-agent-class"] != "" && len(d.classes) > 0 {
		return "the JAR starts an agent, and " + cf.Dotted(d.classes[0]) + " changed", nil
	}
	return d.changedResource(ctx)
}

// changedResource counts for all benchmarks, since the JDK and libraries read resources under names that they compute.
func (d *diff) changedResource(ctx context.Context) (string, error) {
	for _, file := range union(d.jars[baseSide].Files(), d.jars[headSide].Files()) {
		if stamps.MatchString(file) || d.isClass(file) {
			continue
		}
		var sums [2]string
		for side, jar := range d.jars {
			h := sha256.New()
			if err := jar.Copy(h, file); errors.Is(err, fs.ErrNotExist) {
				return "the resource " + file + " " + onlyOn[1-side], nil
			} else if err = errors.Join(err, ctx.Err()); err != nil {
				return "", err
			}
			sums[side] = string(h.Sum(nil))
		}
		if sums[baseSide] != sums[headSide] {
			return "the resource " + file + " changed", nil
		}
	}
	return "", nil
}

func (d *diff) isClass(file string) bool {
	name, ok := strings.CutSuffix(file, ".class")
	if rest, versioned := strings.CutPrefix(name, "META-INF/versions/"); versioned {
		_, name, _ = strings.Cut(rest, "/")
	}
	return ok && d.has(name)
}

func (d *diff) has(class string) bool {
	return d.jars[baseSide].Has(class) || d.jars[headSide].Has(class)
}

// changedHints lists the methods, by class and name, whose commands to the JIT compiler differ.
// The name may be *. It reports whether some command that differs is not so confined.
func (d *diff) changedHints() (methods map[cf.Ref]bool, wide bool, err error) {
	sides := map[string]int{}
	for side, jar := range d.jars {
		text, err := jar.Read(hintsFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, false, err
		}
		for line := range strings.Lines(text) {
			sides[strings.TrimSpace(line)] |= 1 << side
		}
	}
	methods = map[cf.Ref]bool{}
	for line, on := range sides {
		command, pattern, _ := strings.Cut(line, ",")
		dot := strings.LastIndexByte(pattern, '.')
		if on == 1<<baseSide|1<<headSide || line == "" || line[0] == '#' {
			continue
		} else if dot < 0 || command == "compileonly" || !d.has(cf.Slashed(pattern[:dot])) || strings.Contains(strings.TrimSuffix(pattern, ".*"), "*") {
			wide = true
		} else {
			methods[cf.Ref{Class: cf.Slashed(pattern[:dot]), Name: pattern[dot+1:]}] = true
		}
	}
	return methods, wide, nil
}
