package setup

// This file finds the benchmarks, and decides which of them the check measures.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/subject/criterion"
	"github.com/tare-bench/tare/internal/subject/gbench"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/subject/pytest"
	"github.com/tare-bench/tare/internal/subject/vitest"
)

// Benchmarks are those of one harness, as far as their source shows them.
type Benchmarks struct {
	// Harness is as for --harness, and empty for commands. Title is its name in a sentence.
	Harness, Title string
	// Files hold them, from the repository's root.
	Files []string
	// Declared counts them. Families counts the places that make several cases of one, such as
	// b.Run in Go. How many is not known without running them.
	Declared, Families int

	// named has each of them, if a run will call it as the source does, and says whether it is a family.
	named map[benchmarkName]bool
}

// A benchmarkName is what the remembered costs know a benchmark by.
type benchmarkName struct{ group, name string }

// A language is a harness with its toolchain.
type language struct {
	harness, title, looksFor string
	// manifests are the files in the root that show a command to need the toolchain.
	manifests []string
	find      func(*project) (Benchmarks, error)
	toolchain func(p *project, files []string) toolchain
	// caseCost is what a case usually takes on one CPU: the engine's own guess for Go,
	// and for the others the mean of the trials in docs/evidence, rounded.
	caseCost time.Duration
}

// languages are in the order in which they get to choose the image of a GitLab job.
// Those that are hard to install in another's image come first.
func languages() []language {
	cpp, rust, python, node := gbench.ByCMake(nil), criterion.Harness(nil), pytest.Harness(), vitest.Harness()
	return []language{
		{
			harness: golang.HarnessName, title: "Go", looksFor: golang.Options{}.Search().LooksFor,
			manifests: []string{"go.mod", "go.work"},
			find:      (*project).findGo, toolchain: (*project).goToolchain, caseCost: 3 * time.Second,
		}, {
			harness: node.Name, title: "Vitest", looksFor: node.LooksFor,
			manifests: []string{nodeManifest},
			find:      counting(node, vitestBenchmark, vitestFamily),
			toolchain: (*project).nodeToolchain, caseCost: 15 * time.Second,
		}, {
			harness: python.Name, title: "pytest-benchmark", looksFor: python.LooksFor,
			manifests: []string{pythonManifest, "setup.py", "requirements.txt"},
			find:      counting(python, pytest.BenchmarkTest, pytestFamily),
			toolchain: (*project).pythonToolchain, caseCost: 8 * time.Second,
		}, {
			harness: jmhName, title: "JMH", looksFor: "JMH: a method with @Benchmark, in a Maven or Gradle project",
			manifests: javaManifests,
			find:      (*project).findJMH, toolchain: (*project).javaToolchain, caseCost: 2 * time.Minute,
		}, {
			harness: rust.Name, title: "Criterion", looksFor: rust.LooksFor,
			manifests: []string{"Cargo.toml"},
			find:      counting(rust, criterionBenchmark, criterionFamily),
			toolchain: (*project).rustToolchain, caseCost: 6 * time.Second,
		}, {
			harness: cpp.Name, title: "Google Benchmark", looksFor: cpp.LooksFor,
			manifests: []string{cmakeManifest},
			find:      counting(cpp, cppBenchmark, cppFamily),
			toolchain: (*project).cppToolchain, caseCost: 6 * time.Second,
		},
	}
}

// HarnessNames lists the values of Options.Harnesses.
func HarnessNames() (names []string) {
	for _, l := range languages() {
		names = append(names, l.harness)
	}
	return names
}

func languageOf(harness string) language {
	return languages()[slices.Index(HarnessNames(), harness)]
}

// counting returns a search that counts the matches of two patterns in the files that a harness finds.
func counting(h harness.Harness, benchmark, family *regexp.Regexp) func(*project) (Benchmarks, error) {
	return func(p *project) (Benchmarks, error) { return p.count(h.Find(p.tree), benchmark, family), nil }
}

func (p *project) count(files []string, benchmark, family *regexp.Regexp) Benchmarks {
	found := Benchmarks{Files: files}
	for _, file := range files {
		text := p.tree.Read(file)
		// A macro or another file may declare them.
		declared := max(1, len(benchmark.FindAll(text, -1)))
		found.Declared += declared
		found.Families += min(declared, len(family.FindAll(text, -1)))
	}
	return found
}

// findBenchmarks sets Found and the toolchains.
func (p *project) findBenchmarks() error {
	if len(p.Commands) > 0 {
		p.takeCommands()
		return p.unreadable
	}
	var searched []string
	for _, l := range languages() {
		if len(p.Harnesses) > 0 && !slices.Contains(p.Harnesses, l.harness) {
			continue
		}
		found, err := l.find(p)
		if err != nil {
			return err
		}
		searched = append(searched, l.looksFor)
		found.Harness, found.Title = l.harness, l.title
		if found.Declared > 0 {
			p.Found = append(p.Found, found)
		} else if len(p.Harnesses) > 0 {
			return p.noBenchmarks(l.looksFor)
		}
	}
	if len(p.Found) == 0 {
		return p.noBenchmarks(searched...)
	}
	if err := p.decideOnJMH(); err != nil {
		return err
	}
	for _, found := range p.Found {
		p.toolchains = append(p.toolchains, languageOf(found.Harness).toolchain(p, found.Files))
	}
	return p.unreadable
}

func (p *project) takeCommands() {
	p.Found = []Benchmarks{{Title: "Commands", Declared: len(p.Commands)}}
	for _, l := range languages() {
		if i := slices.IndexFunc(l.manifests, p.tree.Has); i >= 0 {
			p.toolchains = append(p.toolchains, l.toolchain(p, l.manifests[i:i+1]))
		}
	}
	if len(p.toolchains) == 0 {
		p.note("The workflow installs no toolchain. Add what the command needs.")
	}
}

func (p *project) noBenchmarks(searched ...string) error {
	text := fmt.Sprintf("no benchmarks were found. tare looked for:\n  - %s\n", strings.Join(searched, "\n  - "))
	for _, note := range p.Notes {
		text += note + "\n"
	}
	return emptyError(text + "To measure a program, name the commands that build it and run it:\n\n" +
		"    tare init --prepare make --cmd './program input.txt'")
}
