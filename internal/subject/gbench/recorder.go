package gbench

// This file learns how a prepare command has linked its programs, whatever its build tool is.

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

//go:embed compiler.sh
var standInScript string

// compilerName matches the drivers of GCC and Clang, with a target's prefix or a version.
var compilerName = regexp.MustCompile(`^(\w+-\w+-[\w-]+-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?$`)

// A recorder has a side's stand-ins for its compilers, and their notes, in one folder.
type recorder struct {
	*harness.Site
	folder string
}

func recorderOf(site *harness.Site) recorder {
	return recorder{site, filepath.Join(site.Job.Space.WorkDir, "compilers", site.Side.Name)}
}

// recordLinks returns the variables by which a prepare command finds the stand-ins.
func recordLinks(site *harness.Site) (env []string, err error) {
	if runtime.GOOS != "linux" {
		return nil, nil
	}
	r := recorderOf(site)
	if err := errors.Join(os.RemoveAll(r.folder), os.MkdirAll(r.folder, 0o777)); err != nil {
		return nil, err
	}
	own := site.Env()
	searchPath := proc.Getenv(own, "PATH")
	for _, name := range compilersOn(searchPath) {
		if err := r.writeStandIn(filepath.Join(r.folder, name), name); err != nil {
			return nil, err
		}
	}
	for _, variable := range []string{"CC", "CXX"} {
		compiler := proc.Getenv(own, variable)
		if !filepath.IsAbs(compiler) || !compilerName.MatchString(filepath.Base(compiler)) {
			continue
		}
		standIn := filepath.Join(r.folder, variable, filepath.Base(compiler))
		if err := r.writeStandIn(standIn, compiler); err != nil {
			return nil, err
		}
		env = append(env, variable+"="+standIn)
	}
	return append(env, "PATH="+r.folder+":"+searchPath), nil
}

func compilersOn(searchPath string) (names []string) {
	for _, dir := range filepath.SplitList(searchPath) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !compilerName.MatchString(entry.Name()) {
				continue
			}
			if _, err := exec.LookPath(filepath.Join(dir, entry.Name())); err == nil {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

func (r recorder) writeStandIn(path, compiler string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	text := fmt.Sprintf("#!/bin/sh\ncompiler=%s\nfolder=%s\n%s", cmdline.Line(compiler), cmdline.Line(r.folder), standInScript)
	return os.WriteFile(path, []byte(text), 0o777)
}

// A notedLink is a call of a compiler that has not stopped at objects.
type notedLink struct {
	dir   string
	words []string
}

func (r recorder) notedLinks() (links []notedLink) {
	entries, _ := os.ReadDir(r.folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".link.") {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(r.folder, entry.Name()))
		if fields := strings.Split(string(text), "\x00"); len(fields) > 2 {
			links = append(links, notedLink{fields[0], fields[1 : len(fields)-1]})
		}
	}
	return links
}

// withoutOutput returns the link's words but for those that name files to write, and the program that it has written.
func (l notedLink) withoutOutput() (words []string, output string) {
	output = "a.out"
	for i := 0; i < len(l.words); i++ {
		name, isOutput := strings.CutPrefix(l.words[i], "-o")
		switch {
		case strings.HasPrefix(l.words[i], dependencyFlag):
		case !isOutput:
			words = append(words, l.words[i])
		case name == "" && i+1 < len(l.words):
			i++
			output = l.words[i]
		default:
			output = name
		}
	}
	if !filepath.IsAbs(output) {
		output = filepath.Join(l.dir, output)
	}
	return words, output
}

// linkOf returns a command that links a program or a library again, and proves that it gives the same one.
// The build may have deleted its objects since, or have used their names for others.
func (r recorder) linkOf(ctx context.Context, file string) (*layout.Link, error) {
	obstacle := errors.New("no compiler on the PATH was seen to link " + filepath.Base(file))
	for _, noted := range r.notedLinks() {
		words, output := noted.withoutOutput()
		if !workspace.SameProgram(output, file) {
			continue
		}
		scratch, err := os.MkdirTemp(r.folder, ".objects")
		if err != nil {
			return nil, err
		}
		words, err = r.compileSources(ctx, noted.dir, words, scratch)
		again := filepath.Join(scratch, filepath.Base(file))
		if err == nil {
			_, err = r.Run(ctx, noted.dir, nil, slices.Concat(words, []string{"-o", again})...)
		}
		if err == nil && workspace.SameProgram(again, file) {
			return &layout.Link{Line: cmdline.Line(words...), Dir: noted.dir, Env: r.Env()}, nil
		}
		obstacle = errors.New("the link of " + filepath.Base(file) + " cannot be repeated after the build")
	}
	return nil, obstacle
}

// compileSources puts objects in place of the sources in a command that both compiles and links.
func (r recorder) compileSources(ctx context.Context, dir string, words []string, scratch string) ([]string, error) {
	isCompiled := func(word string) bool {
		return !strings.HasPrefix(word, "-") && (isSource(word) || filepath.Ext(word) == ".c")
	}
	flags := slices.DeleteFunc(slices.Clone(words), isCompiled)
	linking := slices.Clone(words)
	for i, word := range words {
		if !isCompiled(word) {
			continue
		}
		linking[i] = filepath.Join(scratch, fmt.Sprint(i, ".o"))
		// The linker's flags would draw warnings, which the project may take for errors.
		if _, err := r.Run(ctx, dir, nil, slices.Concat(flags, []string{"-w", "-c", word, "-o", linking[i]})...); err != nil {
			return nil, err
		}
	}
	return linking, nil
}
