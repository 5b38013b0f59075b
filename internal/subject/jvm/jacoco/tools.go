package jacoco

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// The names in JaCoCo's distribution, and in the private folder.
const (
	agentFile = "jacocoagent.jar"
	cliFile   = "jacococli.jar"
)

// The plugin's help does nothing, but the plugin depends on the agent.
const fetchCommand = "mvn -q org.jacoco:jacoco-maven-plugin:0.8.14:help dependency:get -Dartifact=org.jacoco:org.jacoco.cli:0.8.14:jar:nodeps"

// tools holds the bytes of the agent's JAR, and of the command line's with its dependencies.
type tools struct{ agent, cli string }

func (t *tools) complete() bool { return t.agent != "" && t.cli != "" }

func findTools(path string, env []string) (t tools, err error) {
	places := ""
	if path != "" {
		if err := t.takeNamed(path); err != nil {
			return t, fmt.Errorf("--jacoco: %w", err)
		}
		places = "at " + path + " or "
	}
	repository := localRepository(env)
	t.takeNewest(filepath.Join(repository, "org", "jacoco"))
	if t.complete() {
		return t, nil
	}
	missing := "JaCoCo"
	if t.agent != "" {
		missing = "JaCoCo's command line"
	} else if t.cli != "" {
		missing = "JaCoCo's agent"
	}
	return t, fmt.Errorf("%s is not %sin %s; name its folder with --jacoco, or get it with:\n  %s", missing, places, repository, fetchCommand)
}

// takeNamed looks at a JAR and then around it, or into a folder.
func (t *tools) takeNamed(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	dir := path
	if !info.IsDir() {
		if err := t.take(path); err != nil {
			return err
		}
		dir = filepath.Dir(path)
	}
	t.takeFolder(dir)
	t.takeFolder(filepath.Join(dir, "lib"))
	if *t == (tools{}) {
		return fmt.Errorf("%s has neither JaCoCo's agent nor its command line with dependencies (%s, %s)", path, agentFile, cliFile)
	}
	// A JAR in some Maven repository has its partner there.
	t.takeNewest(filepath.Join(dir, "..", ".."))
	return nil
}

// take knows a JAR by what it holds, and keeps it if its kind is still missing.
func (t *tools) take(path string) error {
	jar, err := classfile.Open(path)
	if err != nil {
		return err
	}
	defer jar.Close()
	manifest, err := jar.Manifest()
	var data []byte
	switch {
	case t.agent == "" && strings.HasPrefix(manifest["premain-class"], "org.jacoco.agent."):
		data, err = os.ReadFile(path)
		t.agent = string(data)
	case t.agent == "" && slices.Contains(jar.Files(), agentFile):
		t.agent, err = jar.Read(agentFile)
	case t.cli == "" && jar.Has("org/jacoco/cli/internal/core/analysis/Analyzer"):
		data, err = os.ReadFile(path)
		t.cli = string(data)
	}
	return err
}

func (t *tools) takeFolder(dir string) {
	for _, name := range newestFirst(dir) {
		if !t.complete() && strings.Contains(name, "jacoco") && strings.HasSuffix(name, ".jar") {
			// A broken download must not hide a sound one.
			if trial := *t; trial.take(filepath.Join(dir, name)) == nil {
				*t = trial
			}
		}
	}
}

// takeNewest looks into a repository's org/jacoco. The two need not be of one version: the data's format is the same since 0.7.5.
func (t *tools) takeNewest(group string) {
	for _, artifact := range []string{"org.jacoco.agent", "org.jacoco.cli"} {
		for _, version := range newestFirst(filepath.Join(group, artifact)) {
			t.takeFolder(filepath.Join(group, artifact, version))
		}
	}
}

var number = regexp.MustCompile(`\d+`)

// newestFirst lists a folder by the numbers in the names.
func newestFirst(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	numbers := map[string][]int{}
	for _, entry := range entries {
		names = append(names, entry.Name())
		for _, digits := range number.FindAllString(entry.Name(), -1) {
			n, _ := strconv.Atoi(digits)
			numbers[entry.Name()] = append(numbers[entry.Name()], n)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return slices.Compare(numbers[b], numbers[a]) })
	return names
}

var (
	repositoryOption = regexp.MustCompile(`"-Dmaven\.repo\.local=([^"]+)"|-Dmaven\.repo\.local=(?:"([^"]+)"|'([^']+)'|(\S+))`)
	property         = regexp.MustCompile(`\$\{(user\.home|env\.\w+)\}`)
)

// localRepository is where Maven would keep JaCoCo: at -Dmaven.repo.local in MAVEN_ARGS or MAVEN_OPTS,
// or else at the localRepository of the user's or Maven's settings.xml, or else in ~/.m2/repository.
func localRepository(env []string) string {
	options := proc.Getenv(env, "MAVEN_OPTS") + " " + proc.Getenv(env, "MAVEN_ARGS")
	if all := repositoryOption.FindAllStringSubmatch(options, -1); all != nil {
		return cmp.Or(all[len(all)-1][1:]...)
	}
	home := proc.Getenv(env, "HOME")
	if runtime.GOOS == "windows" {
		home = proc.Getenv(env, "USERPROFILE")
	}
	files := []string{filepath.Join(home, ".m2", "settings.xml")}
	if maven := cmp.Or(proc.Getenv(env, "MAVEN_HOME"), proc.Getenv(env, "M2_HOME")); maven != "" {
		files = append(files, filepath.Join(maven, "conf", "settings.xml"))
	}
	for _, file := range files {
		if path := configuredRepository(file); path != "" {
			return property.ReplaceAllStringFunc(path, func(reference string) string {
				if name, ok := strings.CutPrefix(reference, "${env."); ok {
					return proc.Getenv(env, strings.TrimSuffix(name, "}"))
				}
				return home
			})
		}
	}
	return filepath.Join(home, ".m2", "repository")
}

func configuredRepository(settingsFile string) string {
	var settings struct {
		Path string `xml:"localRepository"`
	}
	data, _ := os.ReadFile(settingsFile)
	decoder := xml.NewDecoder(strings.NewReader(string(data)))
	// Many declare ISO-8859-1 and hold ASCII.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	_ = decoder.Decode(&settings)
	return strings.TrimSpace(settings.Path)
}
