package testrun

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
)

// A goPackage follows one run of one package's test binary.
type goPackage struct {
	*run
	meter *meter
	name  string
	// own is the attempt of the case "(package)", and text the output of no test.
	own  *Attempt
	text excerpt

	running    map[string]*goTest
	attempts   []*Attempt
	hidden     hiddenLines
	benchmarks *goBenchmarks
	// benchmark is the one that has started, and has no result yet.
	benchmark *goTest
	// lastFailed has the failures since anything else happened: a panic fails a test and then its parents.
	lastFailed []*goTest
	crash      *goCrash
	// line is the start of a line whose end is yet to come.
	line string

	anyFailed, cached, unbuilt, summed bool
}

type goTest struct {
	name    string
	attempt *Attempt
	output  excerpt
}

// A goCrash is the output from a panic or a time-out on.
type goCrash struct {
	kind string
	text excerpt
	// test got the text. blamed are those that the crash failed.
	test   string
	blamed []*goTest
	// traced is set after the first stack, and topLevel if that was a top-level test's own.
	traced, topLevel bool
}

func (p *goPackage) start(name string) {
	if p.lastFailed = nil; isBenchmark(name) {
		p.benchmark = p.benchmarks.named(p.name, name)
	} else if name != "" {
		p.stopHidden(name)
		p.open(name)
	}
}

// open adds an attempt that counts as a failure until an event says otherwise.
func (p *goPackage) open(name string) *goTest {
	t := &goTest{name: name, attempt: p.add(p.name, name, &Attempt{Status: fail, Kind: kindIncomplete})}
	p.running[name], p.attempts = t, append(p.attempts, t.attempt)
	return t
}

func (p *goPackage) stop(name, status string, figures []Figure) {
	if p.anyFailed = p.anyFailed || status == fail; isBenchmark(name) {
		if t := p.benchmarks.named(p.name, name); status != pass && t.attempt.Status != fail {
			t.attempt.Status = status
		}
		p.benchmark = nil
		return
	}
	t := p.running[name]
	if t == nil {
		t = p.open(name)
	}
	delete(p.running, name)
	delete(p.hidden.started, name)
	delete(p.hidden.ends, name)
	p.meter.add(limit.Facts, len(figures))
	if t.attempt.Status, t.attempt.Kind, t.attempt.Figures = status, "", figures; status != pass {
		t.attempt.Message = p.meter.holdText(p.message(t.output.String()))
	}
	if status != fail {
		p.lastFailed = nil
		return
	}
	t.attempt.Kind, p.lastFailed = kindFailure, append(p.lastFailed, t)
	if p.crash != nil && p.crash.test == name {
		p.crash.blame(p.lastFailed)
	}
}

// blame takes the last of the failures, and the line of subtests that led to it.
func (c *goCrash) blame(failed []*goTest) {
	c.blamed = nil
	for i, t := range slices.Backward(failed) {
		if i < len(failed)-1 && (c.topLevel || !strings.HasPrefix(t.name, failed[i+1].name+"/")) {
			break
		}
		c.blamed = append(c.blamed, t)
	}
}

func (p *goPackage) output(test, text string) {
	target := &p.text
	if t := p.running[test]; t != nil {
		target = &t.output
	} else if isBenchmark(test) {
		target = &p.benchmarks.named(p.name, test).output
	}
	for piece := range strings.Lines(text) {
		const enough = 1 << 10
		// go test prints a benchmark's name before it runs, so a panic shares its line.
		fresh := p.line == "" || isBenchmark(p.line) && strings.HasSuffix(p.line, "\t")
		if len(p.line) < enough {
			p.line += piece
		}
		if kind := crashKind(piece); fresh && kind != "" && (p.crash == nil || p.crash.kind != kindTimeout) {
			p.crash = &goCrash{kind: kind, test: test}
		}
		if p.crash != nil {
			p.crash.text.write(piece)
		}
		p.watch(piece)
		if !isFraming(piece, test) {
			target.write(piece)
		}
		if strings.HasSuffix(piece, "\n") {
			p.notice(test, strings.TrimRight(p.line, "\r\n"))
			p.line = ""
		}
	}
}

// isFraming knows the lines that only repeat an event.
func isFraming(line, test string) bool {
	for _, mark := range []string{"=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "=== ATTR", "=== ARTIFACTS", "--- PASS:", "--- FAIL:", "--- SKIP:"} {
		if strings.HasPrefix(strings.TrimLeft(line, " "), mark) {
			return true
		}
	}
	return test != "" && strings.TrimSuffix(line, "\n") == test
}

// notice takes a whole line of output.
func (p *goPackage) notice(test, line string) {
	switch {
	case p.crash != nil && !p.crash.traced && strings.HasPrefix(line, "created by "):
		p.crash.traced, p.crash.topLevel = true, strings.HasSuffix(line, " in goroutine 1")
	case isBenchmark(line) && strings.Contains(line, "\t") && (test == "" || isBenchmark(test)):
		p.benchmark, p.benchmarks.found = nil, true
	case test != "":
	case line == "PASS" || line == "FAIL":
		// The binary lived to sum up, so any panic was only a test's output.
		p.crash, p.summed = nil, true
	case strings.HasPrefix(line, "ok ") && strings.Contains(line, "\t(cached)"):
		p.cached = true
	case strings.HasPrefix(line, "FAIL") && isUnbuilt(line):
		p.unbuilt = true
	}
}

func isUnbuilt(line string) bool {
	return strings.HasSuffix(line, "[build failed]") || strings.HasSuffix(line, "[setup failed]")
}

func (p *goPackage) end(status string, figures []Figure) {
	p.stopAllHidden(status)
	crash := &goCrash{}
	if p.crash != nil && status != pass {
		crash = p.crash
	}
	victims := crash.blamed
	for _, t := range p.running {
		victims = append(victims, t)
	}
	if p.benchmark != nil && !p.summed && status != pass {
		victims = append(victims, p.benchmark)
	}
	for _, t := range victims {
		if p.meter.err != nil {
			return
		}
		t.attempt.Status, t.attempt.Kind = fail, cmp.Or(crash.kind, kindIncomplete)
		t.attempt.Message = p.meter.holdText(cmp.Or(p.message(crash.after(t.name, t.output.String())), "it started, and never ended"))
	}

	switch p.own.Status = fail; {
	case p.unbuilt:
		p.own.Kind, figures = kindBuild, nil
	case status == "":
		p.own.Kind = kindIncomplete
		p.text.write("\nthe stream breaks off before the package's end")
	case status == fail && len(victims) == 0 && (crash.kind != "" || !p.anyFailed):
		p.own.Kind = cmp.Or(crash.kind, kindPackage)
	case status == skip:
		p.own.Status, figures = skip, nil
	default:
		p.own.Status = pass
	}
	p.meter.add(limit.Facts, len(figures))
	if p.own.Figures = figures; p.own.Status != pass {
		p.own.Message = p.meter.holdText(p.message(crash.after("", p.text.String())))
	}
	if p.cached {
		for _, a := range append(p.attempts, p.own) {
			a.Figures = nil
		}
	}
}

// after adds the crash's text to a test's output, unless it is already there.
func (c *goCrash) after(test, output string) string {
	if c.test == test {
		return output
	}
	return output + "\n" + c.text.String()
}
