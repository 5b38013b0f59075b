// Package jmhtest builds real JARs for tests, with Maven or with javac alone.
// Without those, or if Maven cannot download what it needs, it calls [testutil.Missing].
package jmhtest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"text/template"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
	"github.com/tare-bench/tare/internal/testutil"
)

// The releases that tests use. OldJMH writes parameter values as they are, and AncientJMH has the first form of the list.
const (
	NewJMH     = "1.37"
	OldJMH     = "1.21"
	AncientJMH = "1.12"
	JaCoCo     = "0.8.14"
)

// oldestJDK knows all the syntax in the tests' sources.
const oldestJDK = "17"

//go:embed pom.xml
var pom string

// A Project is a Maven project whose JAR holds JMH and all dependencies.
type Project struct {
	// Files is keyed by path, such as shop/Cart.java. What is not Java source becomes a resource.
	Files map[string]string
	// JMH defaults to NewJMH.
	JMH string
	// Dependencies are written group:artifact:version.
	Dependencies []string
}

// Files reads folders. A later one's files replace an earlier one's.
func Files(t testing.TB, folders ...fs.FS) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, folder := range folders {
		check(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(folder, path)
			files[path] = string(data)
			return err
		}))
	}
	return files
}

// Build returns the path of a project's JAR, which the test must not change.
func Build(t testing.TB, p Project) string {
	t.Helper()
	needJDK(t)
	testutil.Need(t, "mvn")
	var text strings.Builder
	p.JMH = cmp.Or(p.JMH, NewJMH)
	split := template.FuncMap{"split": func(s string) []string { return strings.Split(s, ":") }}
	check(t, template.Must(template.New("").Funcs(split).Parse(pom)).Execute(&text, p))
	files := map[string]string{"pom.xml": text.String()}
	for path, content := range p.Files {
		files["src/"+path] = content
	}
	return cached(t, files, "mvn", func(dir string) string {
		maven(t, dir, "package")
		return filepath.Join(dir, "target", "benchmarks.jar")
	})
}

// Compile returns the path of a JAR with nothing but the files, which the test must not change. It is quicker than Build.
func Compile(t testing.TB, files map[string]string, javacFlags ...string) string {
	t.Helper()
	needJDK(t)
	return cached(t, files, fmt.Sprint("javac", javacFlags), func(dir string) string {
		args, resources := append([]string{"-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", "out"}, javacFlags...), map[string]string{}
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if strings.HasSuffix(path, ".java") {
				args = append(args, path)
			} else {
				resources[path] = files[path]
			}
		}
		output, err := run(t, dir, "javac", args...)
		checkBuild(t, err, output)
		maps.Copy(resources, Files(t, os.DirFS(filepath.Join(dir, "out"))))
		return Pack(t, resources)
	})
}

// Pack writes a JAR with just these entries.
func Pack(t testing.TB, entries map[string]string) string {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		w, err := archive.Create(name)
		check(t, err)
		_, err = w.Write([]byte(entries[name]))
		check(t, err)
	}
	path := filepath.Join(t.TempDir(), "packed.jar")
	check(t, errors.Join(archive.Close(), os.WriteFile(path, data.Bytes(), 0o666)))
	return path
}

// Unpack returns a JAR's entries.
func Unpack(t testing.TB, path string) map[string]string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	check(t, err)
	defer func() { check(t, archive.Close()) }()
	return Files(t, archive)
}

// Artifact returns the path of a JAR from Maven Central, named group:artifact:version[:jar:classifier].
// Maven also leaves it in the local repository.
func Artifact(t testing.TB, name string) string {
	t.Helper()
	needJDK(t)
	testutil.Need(t, "mvn")
	return cached(t, nil, name, func(dir string) string {
		maven(t, dir, "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy", "-Dartifact="+name, "-DoutputDirectory="+dir)
		found, _ := filepath.Glob(filepath.Join(dir, "*.jar"))
		if len(found) != 1 {
			t.Fatalf("Maven gave %q for %s", found, name)
		}
		return found[0]
	})
}

// cached makes a JAR once for all test packages, since Maven takes seconds. They take
// turns, because its local repository is not safe for two.
func cached(t testing.TB, files map[string]string, recipe string, build func(dir string) string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	check(t, err)
	cache = filepath.Join(cache, "tare-test-jars")
	check(t, os.MkdirAll(cache, 0o777))
	java, _ := exec.LookPath("javac")
	java, _ = filepath.EvalSymlinks(java)
	path := filepath.Join(cache, fmt.Sprintf("%.12x.jar", sha256.Sum256(fmt.Appendf(nil, "%q", []any{files, recipe, java, os.Getenv("JAVA_HOME")}))))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	lock := flock.New(filepath.Join(cache, map[bool]string{true: "javac.lock", false: "mvn.lock"}[strings.HasPrefix(recipe, "javac")]))
	check(t, lock.Lock())
	defer func() { check(t, lock.Unlock()) }()
	if _, err := os.Stat(path); err == nil {
		return path
	}
	dir := t.TempDir()
	for name, content := range files {
		file := filepath.Join(dir, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(content), 0o666)))
	}
	data, err := os.ReadFile(build(dir))
	check(t, err)
	check(t, atomicfile.Write(path, data))
	return path
}

func needJDK(t testing.TB) {
	t.Helper()
	testutil.Need(t, "java")
	testutil.Need(t, "javac")
}

// notDownloaded matches what Maven says when it has no network, or is set to stay offline.
var notDownloaded = regexp.MustCompile(`Could not transfer|failed to transfer|in offline mode`)

// offline is set once a download has failed, since each further attempt could take a time-out.
var offline atomic.Bool

func maven(t testing.TB, dir string, args ...string) {
	t.Helper()
	const repository = "a repository that Maven can download from"
	if offline.Load() {
		testutil.Missing(t, repository)
	}
	output, err := run(t, dir, "mvn", append([]string{"--batch-mode", "--quiet"}, args...)...)
	if err != nil && notDownloaded.Match(output) {
		offline.Store(true)
		testutil.Missing(t, repository)
	}
	checkBuild(t, err, output)
}

func run(t testing.TB, dir, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	// So short a run does not repay the optimising compiler.
	cmd.Env = append(os.Environ(), "MAVEN_OPTS=-XX:TieredStopAtLevel=1 "+os.Getenv("MAVEN_OPTS"))
	return cmd.CombinedOutput()
}

// checkBuild fails a test whose build has failed, unless the JDK is at fault: it may be
// too old, and macOS has a javac that only says how to install one.
func checkBuild(t testing.TB, err error, output []byte) {
	t.Helper()
	if err == nil {
		return
	}
	if _, jdkErr := run(t, ".", "javac", "--release", oldestJDK, "--version"); jdkErr != nil {
		testutil.Missing(t, "JDK "+oldestJDK+" or later")
	}
	t.Fatalf("%v\n%s", err, output)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
