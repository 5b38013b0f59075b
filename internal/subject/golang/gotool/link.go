package gotool

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Link is a call of the linker that can be repeated. That takes half the
// time of going through the go command again.
type Link struct {
	Tool string
	args []string // the main archive is last
	dir  string
	env  []string
}

var (
	assignment = regexp.MustCompile(`^([A-Za-z_]\w*)=(?:'([^']*)'|(\S*)) `)
	argument   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

// parseLink finds the linker's call in the output of go test -x -work.
func parseLink(trace, dir string, env []string) *Link {
	var work string
	for line := range strings.Lines(trace) {
		line = strings.TrimSpace(line)
		if rest, ok := strings.CutPrefix(line, "WORK="); ok {
			work = rest
		} else if rest, ok := strings.CutPrefix(line, "cd "); ok && filepath.IsAbs(rest) {
			dir = rest
		} else if strings.Contains(line, "importcfg.link") && strings.Contains(line, " -importcfg ") {
			return parseLinkLine(line, work, dir, env)
		}
	}
	return nil
}

func parseLinkLine(line, work, dir string, env []string) *Link {
	l := &Link{dir: dir, env: slices.Clone(env)}
	for m := assignment.FindStringSubmatch(line); m != nil; m = assignment.FindStringSubmatch(line) {
		l.env = append(l.env, m[1]+"="+m[2]+m[3])
		line = line[len(m[0]):]
	}
	for _, word := range argument.FindAllString(line, -1) {
		if plain, err := strconv.Unquote(word); err == nil && word[0] == '"' {
			word = plain
		}
		l.args = append(l.args, strings.ReplaceAll(word, "$WORK", work))
	}
	// A -toolexec wrapper comes first; the linker itself is called without it.
	i := slices.IndexFunc(l.args, func(word string) bool { return filepath.Base(word) == Executable("link") })
	if i < 0 || i+2 > len(l.args) {
		return nil
	}
	l.Tool, l.args = l.args[i], l.args[i+1:]
	return l
}

// Run links to out with the given linker and more flags.
func (l *Link) Run(ctx context.Context, tool, out string, flags ...string) error {
	last := len(l.args) - 1
	// Like go test, leave out the debug information. Of two equal flags the last counts.
	cmd := exec.Command(tool, slices.Concat(l.args[:last], []string{"-s", "-w", "-o", out}, flags, l.args[last:])...)
	// One thread, because the other cores are timing benchmarks.
	cmd.Dir, cmd.Env = l.dir, append(slices.Clip(l.env), "GOMAXPROCS=1", "GOGC=800")
	if _, err := proc.Output(ctx, cmd); err != nil {
		return fmt.Errorf("linking a new layout: %w", err)
	}
	return nil
}

// Shuffles reports whether the toolchain's linker has -randlayout, as from Go 1.23.
func (l *Link) Shuffles(ctx context.Context) bool {
	_, usage := proc.Output(ctx, exec.Command(l.Tool, "-help"))
	return usage != nil && strings.Contains(usage.Error(), "-randlayout")
}
