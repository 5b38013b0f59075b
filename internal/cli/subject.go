package cli

import "slices"

// These are the flags that only one subject has.
var (
	goFlags = []string{
		"pkg", "tag", "vs", "cpu", "counters", "isolate", "variant", "args",
		"tags", "go-flags", "base-go", "head-go", "base-tags", "head-tags", "base-flags", "head-flags",
	}
	commandFlagNames = []string{"cmd", "base-cmd", "head-cmd", "name", "parse", "result"}
	harnessFlags     = []string{"harness", "exe", "cmake-args", "cargo-args"}
	jarFlags         = []string{"jar", "base-jar", "jmh", "java"}
)

// loneJar, among the settings that a command does not take, stands for a jar without a base_jar.
// That is there for cover and plan.
const loneJar = "lone jar"

// foreignSettings lists the flags that must not take their defaults, since those are meant for another
// subject than this run's. A typed command, JAR or harness chooses the subject, and otherwise the settings do.
// A typed flag of another subject is left for the job to refuse: it must not switch a gate off in silence.
func (d defaults) foreignSettings(except []string) []string {
	typed := func(names ...string) bool { return len(given(d.flags, names...)) > 0 }
	forJars := slices.Concat(goFlags, harnessFlags, commandFlagNames)
	forCommands := slices.Concat(goFlags, harnessFlags, jarFlags)
	if d.has(except, "base-jar") {
		// Two JARs that are given need no copy of the code.
		forJars = append(forJars, "prepare", "share")
	}
	switch {
	case typed("jar", "base-jar"):
		return forJars
	case typed("cmd", "base-cmd", "head-cmd"):
		// A typed command replaces all that the settings say of commands.
		return slices.Concat(forCommands, commandFlagNames)
	case typed("harness"):
		// It also replaces what the settings say for the harnesses that it leaves out.
		return slices.Concat(commandFlagNames, jarFlags, d.forOtherHarnesses())
	case d.has(except, "jar") && (!slices.Contains(except, loneJar) || d.has(except, "base-jar")):
		return forJars
	case d.has(except, "cmd", "base-cmd", "head-cmd"):
		return forCommands
	}
	return slices.Concat(commandFlagNames, jarFlags)
}

// forOtherHarnesses lists the flags of the harnesses that a typed --harness leaves out.
func (d defaults) forOtherHarnesses() (names []string) {
	chosen, _ := d.flags.GetStringSlice("harness")
	own := map[string][]string{"go": goFlags, "google-benchmark": {"exe", "cmake-args"}, "criterion": {"cargo-args"}}
	for harness, flags := range own {
		if !slices.Contains(chosen, harness) {
			names = append(names, flags...)
		}
	}
	return names
}
