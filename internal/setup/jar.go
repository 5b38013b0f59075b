package setup

// This file works out how Maven or Gradle builds the JAR that holds JMH, a project's benchmarks and all that they need.

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/cmdline"
)

const mavenManifest = "pom.xml"

var (
	gradleManifests = []string{"build.gradle.kts", "build.gradle"}
	javaManifests   = append([]string{mavenManifest}, gradleManifests...)
)

var (
	mavenCache = cache{
		folders: []string{"~/.m2/repository"}, variable: "MAVEN_OPTS", prefix: "-Dmaven.repo.local=", name: "maven",
	}
	gradleCache = cache{
		folders:  []string{"~/.gradle/caches/modules-2", "~/.gradle/wrapper"},
		variable: "GRADLE_USER_HOME", name: "gradle",
	}
)

// A jarBuild is a command, and the JAR that it makes. Both go from the repository's root.
type jarBuild struct{ prepare, jar string }

// jarBuildOf returns the build of the JAR with a file's benchmarks, if there is one.
func (p *project) jarBuildOf(file string) (jarBuild, bool) {
	manifest := p.nearest(file, javaManifests...)
	dir := path.Dir(manifest)
	inSourceSet := func(name string) bool { return strings.HasPrefix(file, path.Join(dir, "src", name)+"/") }
	switch {
	case path.Base(manifest) == mavenManifest && !inSourceSet("test"):
		return p.mavenBuild(dir)
	case slices.Contains(gradleManifests, path.Base(manifest)) && inSourceSet("jmh"):
		return p.gradleBuild(dir)
	}
	return jarBuild{}, false
}

// withLargestJar adds a step to a build whose JAR has the project's version in its name, which a change may alter.
// The JAR with all dependencies is the largest in its folder.
func withLargestJar(prepare, folder string) jarBuild {
	jar := path.Join(folder, "tare-benchmarks.jar")
	largest := fmt.Sprintf(`"$(ls -S %s/*.jar | head -n 1)"`, cmdline.Line("./"+folder))
	return jarBuild{prepare + " && cp " + largest + " " + cmdline.Line("./"+jar), jar}
}

// wrapperOr returns the project's own script that starts a build tool, or else that tool.
func (p *project) wrapperOr(dir, wrapper, tool string) string {
	if own := p.nearest(path.Join(dir, wrapper), wrapper); own != "" {
		return "./" + own
	}
	return tool
}

// jmhPlugin matches the Gradle plugin that has the task jmhJar, or a version catalog's alias for it.
var jmhPlugin = regexp.MustCompile(`me\.champeau\.(gradle\.)?jmh|plugins\.jmh`)

func (p *project) gradleBuild(dir string) (jarBuild, bool) {
	// A plugin of the project's own may apply it.
	appliesPlugin := func(file string) bool {
		return strings.Contains(path.Base(file), ".gradle") && jmhPlugin.Match(p.tree.Read(file))
	}
	if !slices.ContainsFunc(p.files, appliesPlugin) {
		return jarBuild{}, false
	}
	gradle := p.wrapperOr(dir, "gradlew", "gradle")
	// A daemon would live on beside the benchmarks.
	line := cmdline.Line(gradle, "--no-daemon", "--quiet", "--project-dir", "./"+dir, "jmhJar")
	return withLargestJar(line, path.Join(dir, "build/libs")), true
}

// A pom is what a pom.xml, or a profile in one, says of its modules and its JARs.
type pom struct {
	ID         string   `xml:"id"`
	Modules    []string `xml:"modules>module"`
	Plugins    []plugin `xml:"build>plugins>plugin"`
	Profiles   []pom    `xml:"profiles>profile"`
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
}

type plugin struct {
	ArtifactID    string `xml:"artifactId"`
	FinalName     string `xml:"configuration>finalName"`
	ExecutionName string `xml:"executions>execution>configuration>finalName"`
}

func (p *project) pomIn(dir string) (model pom) {
	decoder := xml.NewDecoder(bytes.NewReader(p.tree.Read(path.Join(dir, mavenManifest))))
	// What is read here is ASCII, whichever encoding the file declares. Maven will say what is wrong with it.
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	decoder.Strict = false
	_ = decoder.Decode(&model)
	return model
}

// partWith returns the first of a pom and its profiles that has something. The pom itself has no ID.
func (m pom) partWith(has func(pom) bool) (pom, bool) {
	parts := append([]pom{m}, m.Profiles...)
	if i := slices.IndexFunc(parts, has); i >= 0 {
		return parts[i], true
	}
	return pom{}, false
}

func (pl plugin) shades() bool { return pl.ArtifactID == "maven-shade-plugin" }

func (pl plugin) packsDependencies() bool {
	return pl.shades() || pl.ArtifactID == "maven-assembly-plugin"
}

func (p *project) mavenBuild(dir string) (jarBuild, bool) {
	module := p.pomIn(dir)
	packs := func(part pom) bool { return slices.ContainsFunc(part.Plugins, plugin.packsDependencies) }
	packing, ok := module.partWith(packs)
	if !ok {
		return jarBuild{}, false
	}
	top, profiles := p.reactorOf(dir)
	// A module that no pom above it lists would be built against a published version, the same on both sides.
	if top == dir && len(p.tree.FoldersAbove(path.Join(dir, mavenManifest), mavenManifest)) > 1 {
		return jarBuild{}, false
	}
	words := []string{p.wrapperOr(top, "mvnw", "mvn"), "--batch-mode", "--quiet", "-DskipTests"}
	if top != "." {
		words = append(words, "--file", "./"+path.Join(top, mavenManifest))
	}
	for _, profile := range appendNew(profiles, packing.ID) {
		if profile != "" {
			words = append(words, "-P"+profile)
		}
	}
	if top != dir {
		words = append(words, "--projects", relativeTo(top, dir), "--also-make")
	}
	line, folder := cmdline.Line(append(words, "package")...), path.Join(dir, "target")
	if name := module.shadedName(packing.Plugins); name != "" {
		return jarBuild{line, path.Join(folder, name+".jar")}, true
	}
	return withLargestJar(line, folder), true
}

// reactorOf returns the outermost folder whose build takes in a module, and the profiles that it needs for that.
func (p *project) reactorOf(module string) (top string, profiles []string) {
	top = module
	for _, dir := range p.tree.FoldersAbove(path.Join(module, mavenManifest), mavenManifest) {
		isTop := func(entry string) bool { return path.Join(dir, strings.TrimSpace(entry)) == top }
		listsTop := func(part pom) bool { return slices.ContainsFunc(part.Modules, isTop) }
		if listing, ok := p.pomIn(dir).partWith(listsTop); ok {
			top, profiles = dir, appendNew(profiles, listing.ID)
		}
	}
	return top, profiles
}

// relativeTo returns the path from one folder of the repository to another.
func relativeTo(from, to string) string {
	rel, _ := filepath.Rel(from, to)
	return filepath.ToSlash(rel)
}

// shadedName returns the name that the shade plugin gives its JAR, if that is a fixed one.
func (m pom) shadedName(plugins []plugin) string {
	i := slices.IndexFunc(plugins, plugin.shades)
	if i < 0 {
		return ""
	}
	name := cmp.Or(plugins[i].ExecutionName, plugins[i].FinalName)
	for _, property := range m.Properties.All {
		name = strings.ReplaceAll(name, "${"+property.XMLName.Local+"}", property.Value)
	}
	if strings.Contains(name, "${") {
		return ""
	}
	return strings.TrimSpace(name)
}
