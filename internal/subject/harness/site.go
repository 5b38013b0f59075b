package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A Site is one side's copy of the code, as a place to build in.
type Site struct {
	Job  *job.Job
	Side *job.Side
	Tree *workspace.Tree
	// Group, if set, is the only suite that is needed.
	Group string
}

// Env is the environment of the side's commands.
func (s *Site) Env() []string { return s.Tree.Environment(s.Job.Environment(s.Side, job.Build{})) }

// Path makes a path from the tree's root absolute.
func (s *Site) Path(rel ...string) string {
	return filepath.Join(s.Tree.Root, filepath.Join(rel...))
}

// Wants reports whether a suite has to be built.
func (s *Site) Wants(group string) bool {
	return (s.Group == "" || s.Group == group) && !s.Job.Excludes(group, "")
}

// Differs reports whether the two sides have different versions of a file.
func (s *Site) Differs(rel string) bool {
	_, found := slices.BinarySearch(s.Job.ChangedSources(), rel)
	return found
}

// ChangedIn lists the changed files below a folder, by their paths from it.
func (s *Site) ChangedIn(dir string) (files []string) {
	for _, file := range s.Job.ChangedSources() {
		if rel, below := strings.CutPrefix(file, dir+"/"); below || dir == "." {
			files = append(files, rel)
		}
	}
	return files
}

// Tool finds a program on the side's PATH. If it is missing, the error has the given way to install it.
func (s *Site) Tool(name, install string) (string, error) {
	for _, dir := range filepath.SplitList(proc.Getenv(s.Env(), "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", Missing(name, install)
}

// Missing is the error for a tool that is not installed.
func Missing(what, install string) error {
	return fmt.Errorf("%w: %s is missing. Install it, as by `%s`, or name the harnesses to measure with --harness",
		surroundings.ErrFault, what, install)
}

// A BuildError is a command's failure for which the side's code is to blame.
type BuildError struct{ Message string }

func (e *BuildError) Error() string { return e.Message }

// Run runs a build tool with further variables, and returns its standard output.
// If the tool fails, the error is a *BuildError or a fault of the surroundings.
func (s *Site) Run(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	var log proc.Log
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = append(s.Env(), env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &log
	err := proc.Run(ctx, cmd)
	if err == nil || ctx.Err() != nil {
		return stdout.Bytes(), err
	}
	if log.String() == "" {
		_, _ = io.Copy(&log, &stdout)
	}
	return nil, s.blame(fmt.Sprintf("%s failed: %v\n%s", filepath.Base(args[0]), err, lastLines(log.String())))
}

func (s *Site) blame(message string) error {
	if fault := s.Job.FaultIn(s.Side, message); fault != nil {
		return fmt.Errorf("%w\n%s", fault, s.Job.Shorten(message))
	}
	return &BuildError{message}
}

// Install runs a command line that installs a project or its dependencies, in a folder of the side's.
func (s *Site) Install(ctx context.Context, dir, line string, env ...string) error {
	s.Job.Progress(job.Progress{Stage: job.Building, Current: s.Side.Name + "'s dependencies"})
	var log proc.Log
	cmd := proc.Shell(line)
	cmd.Dir = s.Path(dir)
	cmd.Env = append(s.Env(), env...)
	cmd.Stdout, cmd.Stderr = &log, &log
	err := proc.Run(ctx, cmd)
	if err == nil || ctx.Err() != nil {
		return err
	}
	return s.blame(fmt.Sprintf("`%s` failed: %v\n%s", line, err, lastLines(log.String())))
}

// Unpack writes a file of tare's own into the run's folder, and returns its path.
func (s *Site) Unpack(name, text string) (string, error) {
	path := filepath.Join(s.Job.Space.WorkDir, "hooks", name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, []byte(text), 0o666)
}

// Break records a *BuildError in a program. It returns any other error.
func (p *Program) Break(err error) error {
	if broken, ok := errors.AsType[*BuildError](err); ok {
		p.Broken = broken.Message
		return nil
	}
	return err
}

// BuildProjects calls build for each project, and gives one that breaks as a whole a Program that says so.
func BuildProjects(projects []string, build func(project string) ([]*Program, error)) (all []*Program, err error) {
	for _, project := range projects {
		programs, err := build(project)
		if err != nil {
			programs = []*Program{{}}
			if err := programs[0].Break(err); err != nil {
				return nil, err
			}
		}
		for _, p := range programs {
			p.Project = project
		}
		all = append(all, programs...)
	}
	return all, nil
}

// BuildRoots is BuildProjects for a script language, in which each file is a suite.
// rootOf gives a file's project, and build gets those of its files that are wanted.
func (s *Site) BuildRoots(
	files []string, rootOf func(*workspace.Tree, string) string, build func(root string, files []string) ([]*Program, error),
) ([]*Program, error) {
	var roots []string
	byRoot := map[string][]string{}
	for _, file := range files {
		if !s.Wants(file) {
			continue
		}
		root := rootOf(s.Tree, file)
		if byRoot[root] == nil {
			roots = append(roots, root)
		}
		byRoot[root] = append(byRoot[root], file)
	}
	return BuildProjects(roots, func(root string) ([]*Program, error) { return build(root, byRoot[root]) })
}

// shownLines of a tool's output hold the last error of most.
const shownLines = 40

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-shownLines):], "\n")
}
