package compilerlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/scratch"
)

// Compile builds the test of the package in dir, and logs the packages in the folders logged.
func Compile(ctx context.Context, g gotool.Go, dir string, logged []string) (*Log, error) {
	work, err := scratch.New(proc.Getenv(g.Env, "GOTMPDIR"), "tare-go")
	if err != nil {
		return nil, err
	}
	defer work.Remove()
	// The folder's name is new, so no package that is to be logged comes from the build cache.
	folder := filepath.Join(work.Path, "log")
	if err := os.Mkdir(folder, 0o777); err != nil {
		return nil, err
	}
	g.Dir = dir
	flags, err := loggingFlags(ctx, g, logged, folder)
	if err != nil {
		return nil, err
	}
	args := []string{"test", "-c", "-vet=off", "-o", filepath.Join(work.Path, "logged.test")}
	cmd := exec.Command(g.Path, slices.Concat(args, g.Flags, flags, []string{"."})...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(g.Env, []string{"PWD=" + dir, "GOTMPDIR=" + work.Path})
	var messages bytes.Buffer
	cmd.Stderr = &messages
	if err := proc.Run(ctx, cmd); err != nil {
		return nil, fmt.Errorf("%s (%w)", complaint(messages.String()), err)
	}
	l, err := read(folder, messages.String(), dir)
	if err == nil && len(l.Files) == 0 {
		return nil, errors.New("the compiler wrote none")
	}
	return l, err
}

// chatter matches what -m prints, and the go command's headings.
var chatter = regexp.MustCompile(`^#|inlin|escape|leak|moved to heap|devirtualiz|ignoring self-assignment|zero-copy`)

// complaint finds the first line of a failed build that is not a part of the log.
func complaint(messages string) string {
	for line := range strings.Lines(messages) {
		if !chatter.MatchString(line) {
			return strings.TrimSpace(line)
		}
	}
	return "the build failed"
}

// loggingFlags has a -gcflags for each folder. The go command heeds only the last that
// matches a package, so each repeats what the user has asked for there.
func loggingFlags(ctx context.Context, g gotool.Go, dirs []string, folder string) (flags []string, err error) {
	own, err := usersFlags(ctx, g, dirs)
	if err != nil {
		return nil, err
	}
	quote := `"`
	if strings.Contains(folder, quote) {
		quote = "'"
	}
	for _, dir := range dirs {
		relative, err := filepath.Rel(g.Dir, dir)
		if err != nil {
			return nil, err
		}
		pattern := "./" + filepath.ToSlash(relative)
		flags = append(flags, fmt.Sprintf("-gcflags=%s=%s -m=1 %s-json=0,%s%[3]s", pattern, own[dir], quote, folder))
	}
	return flags, nil
}

// usersFlags returns the compiler flags that the user's -gcflags give the packages in some folders.
func usersFlags(ctx context.Context, g gotool.Go, dirs []string) (map[string]string, error) {
	plain := g
	plain.Flags = nil
	goflags, err := plain.Output(ctx, "env", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	own := map[string]string{}
	for _, value := range gcflags(slices.Concat(fields(string(goflags)), g.Flags)) {
		pattern, flags := ".", strings.TrimSpace(value)
		if flags != "" && !strings.HasPrefix(flags, "-") {
			pattern, flags, _ = strings.Cut(flags, "=")
		}
		matched, err := matching(ctx, g, strings.TrimSpace(pattern), dirs)
		if err != nil {
			return nil, err
		}
		for _, dir := range matched {
			own[dir] = flags
		}
	}
	return own, nil
}

// matching returns the folders of a pattern's packages. all stands for the pattern "all".
func matching(ctx context.Context, g gotool.Go, pattern string, all []string) (dirs []string, err error) {
	if pattern == "all" {
		return all, nil
	}
	packages, err := g.List(ctx, pattern)
	for _, p := range packages {
		dirs = append(dirs, p.Dir)
	}
	return dirs, err
}

// gcflags returns the values of that flag, in order.
func gcflags(words []string) (values []string) {
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case name != "-gcflags" && name != "--gcflags":
		case joined:
			values = append(values, value)
		case i+1 < len(words):
			values = append(values, words[i+1])
		}
	}
	return values
}

var field = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// fields splits GOFLAGS as the go command does: quotes count only around a whole field.
func fields(text string) (words []string) {
	for _, match := range field.FindAllStringSubmatch(text, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}
