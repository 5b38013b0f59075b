package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// A subject is a function, and a benchmark of its package that calls it.
type subject struct {
	// repository is empty for the standard library.
	repository                  string
	folder, function, benchmark string
}

var standardSubjects = []subject{
	{folder: "encoding/csv", function: "Reader.readRecord", benchmark: "Read"},
	{folder: "html", function: "UnescapeString", benchmark: "Unescape"},
	{folder: "text/template/parse", function: "Tree.Parse", benchmark: "ParseLarge"},
}

func (s subject) String() string { return s.folder + " " + s.benchmark }

func subjectsOf(args []string) (subjects []subject, err error) {
	if len(args) == 0 {
		return standardSubjects, nil
	}
	repository, err := filepath.Abs(args[0])
	if err != nil {
		return nil, err
	}
	for _, arg := range args[1:] {
		parts := strings.SplitN(arg, ":", 3)
		if len(parts) != 3 || !filepath.IsLocal(parts[0]) {
			return nil, fmt.Errorf("%q is not FOLDER:FUNC:BENCHMARK, such as codec:Reader.Read:Decode/small", arg)
		}
		subjects = append(subjects, subject{repository, parts[0], parts[1], parts[2]})
	}
	if len(subjects) == 0 {
		return nil, errors.New("name at least one FOLDER:FUNC:BENCHMARK after the repository")
	}
	return subjects, nil
}

// layOut writes the subject's code into dir, which does not exist yet.
func (s subject) layOut(ctx context.Context, dir string) error {
	parent := filepath.Dir(dir)
	if s.repository != "" {
		_, err := fixture.Git(ctx, parent, "clone", "-q", "--shared", s.repository, dir)
		return err
	}
	listed, err := gotool.Go{Path: "go", Dir: parent, Env: os.Environ()}.List(ctx, s.folder)
	if err != nil {
		return err
	}
	// External tests would import the toolchain's package, and not the copy.
	sources, _, err := fixture.Read(listed[0].Dir, slices.Concat(listed[0].GoFiles, listed[0].TestGoFiles)...)
	if err != nil {
		return err
	}
	files := map[string]string{"go.mod": "module lab\n\ngo 1.26\n"}
	for name, text := range sources {
		files[path.Join(s.folder, name)] = text
	}
	return fixture.Write(dir, files)
}
