package testrun

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
)

// hiddenLines has what a package's output says of tests for which events may be lacking. Before Go 1.20,
// and with -v, test2json does not see a "=== RUN" or "--- PASS" that follows output without a newline.
type hiddenLines struct {
	// started has the tests whose start was hidden, until an event names them.
	started map[string]bool
	ends    map[string]hiddenEnd
}

type hiddenEnd struct{ status, elapsed string }

var (
	hiddenStart = regexp.MustCompile(`\S.*=== RUN +(\S+)\s*$`)
	resultLine  = regexp.MustCompile(`--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)\s*$`)
)

// watch takes a piece of output. Lines on other tests than the running ones are what a test has logged.
func (p *goPackage) watch(text string) {
	if strings.Index(text, "=== RUN") > 0 {
		if m := hiddenStart.FindStringSubmatch(text); m != nil && p.mayStart(m[1]) {
			p.stopHidden(m[1])
			p.hidden.started[m[1]] = true
			p.meter.add(limit.Memory, recordSize+len(m[1]))
		}
	}
	if !strings.Contains(text, "--- ") {
		return
	}
	if m := resultLine.FindStringSubmatch(text); m != nil && (p.running[m[2]] != nil || p.hidden.started[m[2]]) {
		if p.hidden.ends[m[2]].status != fail {
			p.hidden.ends[m[2]] = hiddenEnd{strings.ToLower(m[1]), m[3]}
		}
	}
}

// mayStart reports whether a test of that name can be this package's own.
func (p *goPackage) mayStart(name string) bool {
	top, _, isSubtest := strings.Cut(name, "/")
	if isSubtest {
		return !isBenchmark(name) && (p.running[top] != nil || p.hidden.started[top])
	}
	return !isBenchmark(name) && len(p.running) == 0
}

// stopHidden ends a test as its line of output says, if there was one.
func (p *goPackage) stopHidden(name string) {
	if end, ok := p.hidden.ends[name]; ok {
		p.stop(name, end.status, p.elapsed(end.elapsed))
	}
}

// stopAllHidden ends the tests that no event has ended. In a package that passed, none of them can have failed unseen.
func (p *goPackage) stopAllHidden(packageStatus string) {
	for _, name := range slices.Sorted(maps.Keys(p.hidden.ends)) {
		p.stopHidden(name)
	}
	if packageStatus != pass {
		return
	}
	clear(p.running)
	for _, a := range p.attempts {
		if a.Kind == kindIncomplete {
			a.Status, a.Kind = pass, ""
		}
	}
}
