package testrun

import (
	"cmp"
	"regexp"
	"strings"
)

// A console watches the plain text around benchmark results for how each of
// go test's packages, or cargo's programs, ended. The results cannot show that.
type console struct {
	ends []packageEnd
	// goTest says that the text is go test's, and goBenchmarks that it names a benchmark.
	goTest, goBenchmarks bool
	failed               bool
	now                  packageText
}

// A packageText is what has been said since the last package's end.
type packageText struct {
	pkg, crash string
	text       excerpt
	// awaited says that a summary must follow, and summary is that one's status.
	awaited bool
	summary string
	// accounted says that a benchmark has failed, and unaccounted that something else has.
	accounted, unaccounted bool
}

type packageEnd struct{ pkg, status, kind, text string }

var (
	goPackageEnd = regexp.MustCompile(`^(ok|FAIL|\?)\s+(\S+)\s+(\d[\d.]*s|\(cached\)|\[[a-z ]+\])`)
	rustStart    = regexp.MustCompile(`^running \d+ tests?$`)
	rustPanic    = regexp.MustCompile(`^thread '.*'.* panicked at `)
)

func (c *console) line(whole string) {
	line, now := strings.TrimRight(whole, " \t\n"), &c.now
	has := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	if has("goos: ") && (now.awaited || now.summary != "") {
		c.close()
	}
	if isBenchmark(line) {
		c.goBenchmarks = true
		// go test prints a name before it runs the benchmark, so a panic shares its line.
		_, rest, _ := strings.Cut(line, "\t")
		if line = strings.TrimSpace(rest); crashKind(line) == "" {
			return
		}
	}
	now.text.write(whole)
	switch {
	case (has("ok") || has("FAIL") || has("?")) && goPackageEnd.MatchString(line):
		c.goEnd(line)
	case has("goos: "):
		now.awaited = true
	case has("pkg: ") && now.pkg == "":
		now.pkg = strings.TrimSpace(line[len("pkg: "):])
	case line == "PASS":
		c.goTest, now.summary, now.crash = true, cmp.Or(now.summary, pass), ""
	case line == "FAIL" && c.failed && !now.awaited:
		// go test's last word only repeats a package's failure.
	case line == "FAIL" || has("FAIL\t"):
		c.goTest, now.summary = true, fail
	case has("--- FAIL: Benchmark"):
		c.goBenchmarks, now.accounted = true, true
	case has("--- FAIL"):
		c.goTest, now.unaccounted = true, true
	case has("=== RUN"):
		c.goTest = true
	case crashKind(line) != "":
		now.crash = cmp.Or(now.crash, crashKind(line))
	case has("running ") && rustStart.MatchString(line):
		c.close()
		now.awaited = true
	case has("thread '") && rustPanic.MatchString(line):
		now.crash = kindPanic
	case has("test result: ok"):
		*now = packageText{}
	case has("test result: FAILED"), has("error: bench failed"), has("error: could not compile"):
		now.summary, now.unaccounted = fail, true
	case c.goTest && !strings.HasSuffix(whole, "\n") && opens(line, "goos: ", "--- FAIL", "FAIL", "panic: ", "# "):
		// The text breaks off in the first line on another package.
		c.close()
		now.awaited = true
	}
}

func (c *console) goEnd(line string) {
	words, now := strings.Fields(line), &c.now
	// The text of a run that was cut off may be followed by another's.
	if now.pkg != "" && now.pkg != words[1] {
		c.close()
	}
	c.goTest, now.pkg = true, words[1]
	switch words[0] {
	case "?":
		now.summary, now.crash = skip, ""
	case "ok":
		// Whatever looked like a failure was only output.
		now.summary, now.crash, now.unaccounted = pass, "", false
	default:
		if now.summary != fail {
			now.summary, now.unaccounted = fail, true
		}
		if isUnbuilt(line) {
			now.crash = kindBuild
		}
	}
	c.close()
}

func (c *console) close() {
	now := c.now
	end := packageEnd{pkg: now.pkg, status: fail, text: now.text.String()}
	switch {
	case now.crash != "":
		end.kind = now.crash
	case now.unaccounted || now.summary == fail && !now.accounted:
		end.kind = kindPackage
	case now.summary == "" && (now.awaited || now.accounted):
		end.kind, end.text = kindIncomplete, end.text+"\nthe text breaks off before the run's summary"
	case now.summary == fail:
		end.status = pass
	default:
		end.status = now.summary
	}
	if end.status == pass {
		end.text = ""
	}
	if end.status != "" {
		c.ends = append(c.ends, end)
	}
	c.now, c.failed = packageText{}, c.failed || end.status == fail || now.summary == fail
}

// addConsoles adds a case for each package, and returns those that failed.
func (r *run) addConsoles(consoles ...*console) (failed map[string]bool) {
	failed = map[string]bool{}
	for _, c := range consoles {
		for _, end := range c.ends {
			r.addEnd(end)
			failed[end.pkg] = failed[end.pkg] || end.status == fail
		}
	}
	return failed
}

func (r *run) addEnd(end packageEnd) {
	r.add(end.pkg, packageCase, &Attempt{Status: end.status, Kind: end.kind, Message: r.message(end.text)})
}
