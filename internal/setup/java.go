package setup

// This file finds JMH's benchmarks, and the JDK for them.

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
)

const (
	jmhName = "jmh"
	// usualJava is for a repository that pins none. It still compiles for Java 7, and both Gradle 7 and 9 run on it.
	usualJava = 17
)

var (
	jmhBenchmark = regexp.MustCompile(`(?m)^\s*@(org\.openjdk\.jmh\.annotations\.)?Benchmark\b`)
	jmhParameter = regexp.MustCompile(`(?m)^\s*@Param\b`)
	// javaMajor has the major version of "1.8", "21.0.2" and "temurin-21".
	javaMajor  = regexp.MustCompile(`^\D*(?:1\.)?(\d+)`)
	sdkmanJava = regexp.MustCompile(`(?m)^java\s*=\s*(\S+)`)
	// compilesFor matches a version in the settings of Maven's compiler or of Gradle's.
	compilesFor = regexp.MustCompile(`(?:<(?:maven\.compiler\.)?(?:release|source|target)>|<java\.version>|` +
		`JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_)(\d+)`)
)

func (p *project) findJMH() (Benchmarks, error) {
	isSource := func(name string) bool { return slices.Contains([]string{".java", ".kt", ".scala"}, path.Ext(name)) }
	return p.countJMH(p.tree.Sources(isSource)), nil
}

func (p *project) countJMH(files []string) (found Benchmarks) {
	for _, file := range files {
		text := p.tree.Read(file)
		if !bytes.Contains(text, []byte("org.openjdk.jmh")) || !jmhBenchmark.Match(text) {
			continue
		}
		declared := len(jmhBenchmark.FindAll(text, -1))
		found.Files = append(found.Files, file)
		found.Declared += declared
		// A parameter is one of all the class's benchmarks.
		if jmhParameter.Match(text) {
			found.Families += declared
		}
	}
	return found
}

// decideOnJMH leaves in Found either JMH or the other harnesses, whichever has more benchmarks.
// One run cannot measure both.
func (p *project) decideOnJMH() error {
	i := slices.IndexFunc(p.Found, func(b Benchmarks) bool { return b.Harness == jmhName })
	if i < 0 {
		return nil
	}
	jmh := p.Found[i]
	others := slices.Delete(slices.Clone(p.Found), i, i+1)
	declared := 0
	for _, other := range others {
		declared += other.Declared
	}
	if jmh.Declared <= declared {
		p.note("JMH's benchmarks are left out, since one run cannot measure them together with others. " +
			"To measure them instead, use --harness jmh.")
		p.Found = others
		return nil
	}
	jmh, err := p.chooseJar(jmh)
	switch {
	case err == nil && len(others) > 0:
		p.note("Only JMH's benchmarks are measured, since one run cannot measure them together with others. "+
			"To measure the others instead, use --harness %s.", others[0].Harness)
	case err != nil && len(others) > 0:
		p.note("JMH's benchmarks are left out: %v", err)
		p.Found = others
		return nil
	case err != nil:
		return emptyError(err.Error())
	}
	p.Found = []Benchmarks{jmh}
	return nil
}

// chooseJar sets Jar and Prepare, unless the user has. It returns the benchmarks that this JAR holds.
func (p *project) chooseJar(all Benchmarks) (Benchmarks, error) {
	if p.Jar != "" {
		return all, nil
	}
	byJar := map[jarBuild][]string{}
	var best jarBuild
	for _, file := range all.Files {
		if build, ok := p.jarBuildOf(file); ok {
			byJar[build] = append(byJar[build], file)
			if len(byJar[build]) > len(byJar[best]) {
				best = build
			}
		}
	}
	if len(byJar) == 0 {
		return all, fmt.Errorf("no build was found that packs %s into one JAR with JMH and the repository's own code. "+
			"Add Maven's shade plugin or Gradle's me.champeau.jmh, or name the command and its JAR:\n\n"+
			"    tare init --prepare 'mvn -q package' --jar target/benchmarks.jar", firstOf(all.Files))
	}
	inJar := func(file string) bool { return slices.Contains(byJar[best], file) }
	if left := slices.DeleteFunc(slices.Clone(all.Files), inJar); len(left) > 0 {
		p.note("A run measures one JAR, and %s does not hold the benchmarks of %s.", best.jar, firstOf(left))
	}
	p.Jar = best.jar
	if p.Prepare == "" {
		p.Prepare = best.prepare
	}
	found := p.countJMH(byJar[best])
	found.Harness, found.Title = all.Harness, all.Title
	return found, nil
}

func (p *project) javaToolchain(files []string) toolchain {
	version := strconv.Itoa(p.javaVersion(files[0]))
	t := toolchain{
		name: "Java", action: &step{Uses: "actions/setup-java@v5"}, guestPackages: []string{"default-jdk-headless"},
	}
	t.action.With.set("distribution", "temurin")
	t.action.With.set("java-version", version)
	manifest := p.nearest(files[0], javaManifests...)
	if slices.Contains(gradleManifests, path.Base(manifest)) {
		t.image, t.prepare = "gradle:jdk"+version, "./gradlew --no-daemon assemble"
		t.keep(gradleCache, manifest)
		return t
	}
	t.image, t.prepare = "maven:3-eclipse-temurin-"+version, "mvn -q package"
	t.guestPackages = append(t.guestPackages, "maven")
	if manifest != "" {
		t.keep(mavenCache, manifest)
	}
	return t
}

// javaVersion returns the pinned major version, or else one that can compile the code above a file.
func (p *project) javaVersion(file string) int {
	pinned, ok := p.findPin(file, "java", ".java-version")
	if !ok {
		pinned.version = firstGroup(sdkmanJava, p.tree.Read(p.nearest(file, ".sdkmanrc")))
	}
	if major, err := strconv.Atoi(firstGroup(javaMajor, []byte(pinned.version))); err == nil {
		return major
	}
	version := usualJava
	for _, dir := range p.tree.FoldersAbove(file, javaManifests...) {
		for _, name := range javaManifests {
			for _, match := range compilesFor.FindAllSubmatch(p.tree.Read(path.Join(dir, name)), -1) {
				major, _ := strconv.Atoi(string(match[1]))
				version = max(version, major)
			}
		}
	}
	return version
}
