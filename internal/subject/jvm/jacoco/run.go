package jacoco

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/sys/proc"
)

const execFile = "jacoco.exec"

// includes says whether a class, by its slashed name, is asked for.
func (r *runner) includes(name string) bool {
	return reach.Includes(r.Include, classfile.Dotted(name))
}

func (r *runner) agent(dir string) string {
	includes, excludes := "*", "*generated.*_jmhTest*:*generated.*_jmhType*:*generated.*_jmh:*generated.*_jmh_B?"
	if len(r.Include) > 0 {
		includes = strings.Join(r.Include, "*:") + "*"
	} else {
		excludes += ":" + strings.Join(reach.Harness, "*:") + "*"
	}
	// The JDK's classes are in no JAR, and may be too new for the agent.
	const loaders = "sun.reflect.DelegatingClassLoader:jdk.internal.reflect.DelegatingClassLoader:*$PlatformClassLoader:*$ExtClassLoader"
	return fmt.Sprintf("-javaagent:%s=destfile=%s,includes=%s,excludes=%s,exclclassloader=%s", filepath.Join(r.dir, agentFile), filepath.Join(dir, execFile), includes, excludes, loaders)
}

// execute has JMH run one single-shot iteration in one fork. Its error completes "NAME: ".
func (r *runner) execute(ctx context.Context, one run, folder string) error {
	dir, s := filepath.Join(r.dir, folder), one.benchmark.Settings
	selection, err := r.choose(one, folder)
	if err != nil {
		return err
	}
	threads := "max"
	if s.Threads >= 0 {
		threads = strconv.Itoa(max(s.Threads, 1))
	}
	args := []string{
		// JMH's lock lies in the temporary folder. Asking for the kind of blackhole would start another JVM.
		"-Djava.io.tmpdir=" + dir, "-Djmh.blackhole.autoDetect=false",
		// Old releases reflect on System.out. Java 8 does not know the option.
		"-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.io=ALL-UNNAMED",
		"-cp", r.jar.Path + string(os.PathListSeparator) + filepath.Join(dir, listFolder), "org.openjdk.jmh.Main",
		"-bm", "ss", "-f", "1", "-wf", "0", "-wi", "0", "-i", "1", "-foe", "true",
		"-t", threads, "-bs", strconv.Itoa(max(s.Measurement.Batch, 1)),
	}
	if s.JVM != "" {
		args = append(args, "-jvm", s.JVM)
	}
	args = slices.Concat(args, jvmFlag("-jvmArgsPrepend", s.JVMArgsPrepend), jvmFlag("-jvmArgs", s.JVMArgs),
		jvmFlag("-jvmArgsAppend", append(slices.Clip(s.JVMArgsAppend), r.agent(dir))), selection)
	var output watchedLog
	cmd := r.java(args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	switch err := proc.Run(ctx, cmd); {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("it took over %v (--timeout)", r.Timeout)
	case err != nil || strings.Contains(output.String(), "\n<failure>"):
		return fmt.Errorf("it failed: %s", cause(output.String(), err))
	case output.refused != "":
		return fmt.Errorf("its coverage is incomplete: JaCoCo cannot instrument %s; a newer JaCoCo or a narrower --include may help", output.refused)
	}
	return nil
}

// jvmFlag repeats a flag for each argument. JMH splits the value of a lone flag at spaces, and
// without any it hands the fork our own JVM's arguments, so there are always at least two.
func jvmFlag(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag+"="+value)
	}
	for len(args) < 2 {
		args = append(args, flag+"=-Dtare.cover=true")
	}
	return args
}

var refusal = regexp.MustCompile(`Error while instrumenting (\S+?)(?: with JaCoCo \S+)?\.\r?\n`)

// A watchedLog notes the first class that the agent gave up on, which fails nothing.
type watchedLog struct {
	proc.Log
	recent  []byte
	refused string
}

func (w *watchedLog) Write(p []byte) (int, error) {
	if w.refused == "" {
		w.recent = append(w.recent[max(0, len(w.recent)-1024):], p...)
		if match := refusal.FindSubmatch(w.recent); match != nil {
			w.refused = classfile.Dotted(string(match[1]))
		}
	}
	return w.Log.Write(p)
}

var exception = regexp.MustCompile(`^(Exception in thread |[\w.$]+(Exception|Error)(:|$))`)

// cause picks the lines of a JVM's output that say why it failed.
func cause(output string, status error) string {
	_, after, thrown := strings.Cut(output, "\n<failure>")
	if thrown {
		output = after
	}
	var lines []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "# ") && !strings.HasPrefix(line, "WARNING: ") && !strings.HasPrefix(line, "Picked up ") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return fmt.Sprint(status)
	}
	start := 0
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "<forked VM failed") }); !thrown && at >= 0 {
		// JMH says this after the fork's last words, and then repeats them.
		lines, start = lines[:at+1], max(0, at-3)
	}
	if at := slices.IndexFunc(lines, exception.MatchString); !thrown && at >= 0 {
		start = at
	}
	shown := slices.Clone(lines[start:min(start+4, len(lines))])
	for _, line := range lines[start+len(shown):] {
		if text, ok := strings.CutPrefix(line, "Caused by: "); ok && text != shown[0] && !strings.Contains(text, "org.openjdk.jmh.") {
			shown = append(shown, line)
			break
		}
	}
	for i, line := range shown {
		shown[i] = fmt.Sprintf("%.300s", line)
	}
	return strings.Join(shown, "; ")
}
