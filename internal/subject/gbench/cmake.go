package gbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/report"
)

// sectionsScript gives each function a section, so that the linker can move it. CMake reads
// it after each project(), where a project that sets its own flags does not undo it.
const sectionsScript = `if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-ffunction-sections>")
endif()
`

// A project is a folder that CMake is run on, on one side.
type project struct {
	*harness.Site
	cmake string
	// dir is from the tree's root, and build is absolute.
	dir, build string
}

// buildProjects builds the executables that hold the files. The outermost project above a file is
// tried first. A nearer one is for benchmarks that are a project of their own.
func buildProjects(ctx context.Context, site *harness.Site, files, arguments []string) (all []*harness.Program, err error) {
	cmake, err := site.Tool("cmake", "apt-get install cmake make g++")
	if err != nil {
		return nil, err
	}
	left := slices.Clone(files)
	build := func(dir string) ([]*harness.Program, error) {
		below := func(file string) bool { return slices.Contains(site.Tree.FoldersAbove(file, listsFile), dir) }
		if !slices.ContainsFunc(left, below) {
			return nil, nil
		}
		p := project{site, cmake, dir, site.Tree.Lasting(fmt.Sprintf("cmake-%.5x", sha256.Sum256([]byte(dir))))}
		programs, built, err := p.buildAll(ctx, arguments, left)
		left = slices.DeleteFunc(left, func(file string) bool { return slices.Contains(built, file) || err != nil && below(file) })
		return programs, err
	}
	err = site.Tree.WithKeptTimes(func() error {
		all, err = harness.BuildProjects(projectsAbove(site, files), build)
		return err
	})
	if len(left) > 0 && err == nil {
		site.Job.Note(report.LeftOut, "no executable of CMake's has the benchmarks of %s; "+
			"if an option turns them on, pass it in --cmake-args", strings.Join(left, ", "))
	}
	return all, err
}

var declaresProject = regexp.MustCompile(`(?im)^\s*project\s*\(`)

// projectsAbove lists the folders above the files that CMake can be run on, each before those below it.
func projectsAbove(site *harness.Site, files []string) (dirs []string) {
	for _, file := range files {
		for _, dir := range slices.Backward(site.Tree.FoldersAbove(file, listsFile)) {
			if !slices.Contains(dirs, dir) && declaresProject.Match(site.Tree.Read(path.Join(dir, listsFile))) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// buildAll builds the targets that have any of the files, and returns which files those are.
func (p project) buildAll(ctx context.Context, arguments, files []string) (programs []*harness.Program, built []string, err error) {
	if err := p.configure(ctx, arguments); err != nil {
		return nil, nil, err
	}
	targets, err := p.targets()
	if err != nil {
		return nil, nil, err
	}
	for _, t := range targets {
		if t.Type != "EXECUTABLE" {
			continue
		}
		own := slices.DeleteFunc(p.sourcesOf(t), func(file string) bool { return !slices.Contains(files, file) })
		built = append(built, own...)
		group := path.Join(p.dir, t.Name)
		if len(own) == 0 || !p.Wants(group) {
			continue
		}
		program := &harness.Program{Group: group, Files: own, Dir: p.Path(p.dir), Env: p.Env()}
		program.Executable = p.inBuild(t.Artifacts[0].Path)
		jobs := strconv.Itoa(runtime.NumCPU())
		_, err := p.Run(ctx, p.build, nil, p.cmake, "--build", ".", "--config", "Release", "--parallel", jobs, "--target", t.Name)
		if err := program.Break(err); err != nil {
			return nil, nil, err
		}
		program.LinkOf = func(_ context.Context, file string) (*layout.Link, error) { return p.linkOf(targets, file) }
		programs = append(programs, drive(program))
	}
	return programs, built, nil
}

var lacksHarness = regexp.MustCompile(`(?i)provided by\s+"benchmark"|could not find benchmark|Findbenchmark\.cmake`)

func (p project) configure(ctx context.Context, arguments []string) error {
	query, script := filepath.Join(p.build, ".cmake/api/v1/query"), filepath.Join(p.build, "sections.cmake")
	err := errors.Join(
		os.MkdirAll(query, 0o777),
		os.WriteFile(filepath.Join(query, "codemodel-v2"), nil, 0o666),
		os.WriteFile(script, []byte(sectionsScript), 0o666),
		// The cache would keep the last run's options, though this version has other defaults. The objects stay.
		os.RemoveAll(filepath.Join(p.build, "CMakeCache.txt")),
	)
	if err != nil {
		return err
	}
	args := []string{
		p.cmake, "-S", p.Path(p.dir), "-B", p.build, "--no-warn-unused-cli", "-DCMAKE_BUILD_TYPE=Release",
		"-DCMAKE_CONFIGURATION_TYPES=Release", "-DCMAKE_PROJECT_INCLUDE=" + script, "-DBENCHMARK_ENABLE_TESTING=OFF",
	}
	// Only this generator writes a target's link command to a file.
	if _, err := p.Tool("make", ""); err == nil && runtime.GOOS != "windows" {
		args = append(args, "-G", "Unix Makefiles")
	}
	_, err = p.Run(ctx, p.build, nil, slices.Concat(args, switchesOn(p.Tree), arguments)...)
	if err != nil && lacksHarness.MatchString(err.Error()) {
		return harness.Missing("Google Benchmark", "apt-get install libbenchmark-dev")
	}
	return err
}

// A target is as CMake's file API describes it.
type target struct {
	Name, Type         string
	Artifacts, Sources []struct{ Path string }
	Paths              struct{ Build string }
}

func (p project) targets() (targets []target, err error) {
	reply := filepath.Join(p.build, ".cmake/api/v1/reply")
	entries, err := os.ReadDir(reply)
	if err != nil {
		return nil, fmt.Errorf("CMake has not listed its targets, which takes version 3.15: %w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "target-") {
			continue
		}
		var t target
		text, err := os.ReadFile(filepath.Join(reply, entry.Name()))
		if err := cmp.Or(err, json.Unmarshal(text, &t)); err != nil {
			return nil, err
		}
		if len(t.Artifacts) > 0 {
			targets = append(targets, t)
		}
	}
	return targets, nil
}

// sourcesOf lists a target's files from the tree's root.
func (p project) sourcesOf(t target) (files []string) {
	for _, source := range t.Sources {
		file := path.Join(p.dir, source.Path)
		if rel, err := filepath.Rel(p.Tree.Root, source.Path); err == nil {
			file = filepath.ToSlash(rel)
		}
		files = append(files, file)
	}
	return files
}

func (p project) inBuild(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(p.build, file)
}

// dependencyFlag starts the word by which a link would overwrite what the build knows of its inputs.
const dependencyFlag = "-Wl,--dependency-file"

var dependencyFile = regexp.MustCompile(" " + dependencyFlag + `\S+`)

// linkOf returns the command that has linked a file, if it is known to be a single one.
func (p project) linkOf(targets []target, file string) (*layout.Link, error) {
	wanted, _ := os.Stat(file)
	for _, t := range targets {
		if built, err := os.Stat(p.inBuild(t.Artifacts[0].Path)); err != nil || !os.SameFile(built, wanted) {
			continue
		}
		dir := p.inBuild(t.Paths.Build)
		text, _ := os.ReadFile(filepath.Join(dir, "CMakeFiles", t.Name+".dir", "link.txt"))
		if line := strings.TrimSpace(string(text)); line != "" && !strings.Contains(line, "\n") {
			return &layout.Link{Line: dependencyFile.ReplaceAllString(line, ""), Dir: dir, Env: p.Env()}, nil
		}
	}
	return nil, harness.NotLinked(file)
}
