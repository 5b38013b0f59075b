package testrun

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// A scan finds Go's events and JUnit's documents in one text, which may hold logs too.
type scan struct {
	*run
	meter   *meter
	path    string
	input   *textin.Input
	in      *textin.Scanner
	parser  *jsontree.Parser
	events  *goEvents
	console *console
	// begun is set after the first line with text, and foreign if that opens some other XML.
	begun, junit, foreign bool
	// skipped counts the lines of other text, and damaged is the first line with a broken event.
	skipped, firstSkipped, damaged int
	// earlier is the number of attempts that other inputs gave.
	earlier int
}

func (r *reader) newScan(path string) *scan {
	return &scan{
		run: &r.run, meter: r.meter, path: path, events: newGoEvents(r.meter, path), console: &console{},
		earlier: len(r.attempts),
	}
}

func (s *scan) hasTests() bool { return s.junit || s.events.found }

// tests returns the attempts that the text gave. Go's benchmarks are left out, since those of several files pool.
func (s *scan) tests() []*Attempt {
	attempts := slices.Clone(s.attempts[s.earlier:])
	return slices.DeleteFunc(attempts, func(a *Attempt) bool { return !a.fromJUnit && isBenchmark(a.name) })
}

// read returns the input, so that it can be read again, or nil if it is no text.
func (s *scan) read(source io.Reader) (*textin.Input, error) {
	var text io.Reader
	input, err := textin.Admit(source, s.meter.tally)
	if err == nil {
		text, err = input.Text(io.Discard)
	}
	if errors.Is(err, textin.ErrBinary) {
		return nil, nil // format says so
	} else if err != nil {
		return nil, ioError(s.path, err)
	}
	s.input = input
	s.in = textin.NewScanner(text)
	s.parser = jsontree.NewParser(s.in, s.meter.tally)
	for err == nil && !s.foreign && len(s.in.Peek(1)) > 0 {
		err = cmp.Or(s.step(), s.meter.check())
	}
	switch {
	case s.in.Err() != nil:
		return nil, ioError(s.path, s.in.Err())
	case errors.Is(err, limit.ErrExceeded):
		return nil, fmt.Errorf("%s:%d: %w", s.path, s.in.Line(), err)
	case err != nil:
		return nil, &restated{report.ErrSyntax, fmt.Sprintf("%s:%d: %v", s.path, s.in.Line(), err)}
	}
	return input, s.finish()
}

// longestLine is the piece of a line that is looked at in one go. An event may be longer.
const longestLine = 64 << 10

func (s *scan) step() error {
	line, number := s.in.PeekLine(longestLine), s.in.Line()
	text := bytes.TrimLeft(line, " \t\n\ufeff")
	if len(text) == 0 {
		s.in.Skip(len(line))
		return nil
	}
	first, indent := !s.begun, len(line)-len(text)
	s.begun = true
	// Indented XML is what a test has logged.
	if (first || len(bytes.TrimPrefix(line, []byte("\ufeff"))) == len(text)) && opensXML(text, first) {
		s.in.Skip(indent)
		found, err := readJUnit(s.meter, s.input, s.in)
		s.junit, s.foreign = s.junit || found, first && !found
		return err
	}
	if at := s.findEvent(line, indent); at >= 0 {
		s.in.Skip(at)
		return s.event(number)
	}
	line = s.in.PeekLine(longestLine)
	ends := len(s.console.ends)
	s.console.line(string(line))
	for _, end := range s.console.ends[ends:] {
		s.meter.add(limit.Memory, recordSize+len(end.pkg)+len(end.text))
	}
	s.skip(number)
	s.in.Skip(len(line))
	return nil
}

func (s *scan) skip(line int) {
	if s.skipped++; s.skipped == 1 {
		s.firstSkipped = line
	}
}

// opens reports whether text begins with one of the marks, or breaks off within one.
func opens(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(text, mark) || strings.HasPrefix(mark, text) })
}

func opensXML(text []byte, first bool) bool {
	if text[0] != '<' {
		return false
	}
	start := string(text[:min(len(text), 16)])
	return opens(start, "<?xml", "<testsuite") || first && opens(start, "<!--", "<!DOCTYPE testsuite")
}

var (
	eventStarts = []string{`{"Time":"`, `{"Action":"`, `{"ImportPath":"`}
	// prettyEvent is an event that went through a tool such as jq.
	prettyEvent = regexp.MustCompile(`^\{\s*"(Time|Action|ImportPath)"`)
)

// findEvent returns where in a line an event may begin, or -1. It may move the scanner's buffer.
func (s *scan) findEvent(line []byte, indent int) int {
	text := line[indent:]
	if text[0] == '{' && (opens(string(text[:min(len(text), 16)]), eventStarts...) || bytes.Contains(text, []byte(`"Action"`))) {
		return indent
	}
	for _, start := range eventStarts {
		if at := bytes.Index(line, []byte(start)); at >= 0 {
			return at
		}
	}
	if text[0] == '{' {
		if ahead := s.in.Peek(indent + 64)[indent:]; prettyEvent.Match(ahead[:min(len(ahead), 64)]) {
			return indent
		}
	}
	return -1
}

func (s *scan) event(line int) error {
	switch v, err := s.parser.Value(); {
	case errors.Is(err, limit.ErrExceeded):
		return err
	case err != nil:
		if s.damaged == 0 {
			s.damaged = line
		}
		if s.in.Line() == line {
			s.in.Skip(len(s.in.PeekLine(longestLine)))
		}
	case !s.events.take(v):
		s.skip(line)
	default:
		return s.input.CheckNames(v.Get("Package").Text(), v.Get("Test").Text())
	}
	return nil
}

func (s *scan) finish() error {
	dropMachine(s.attempts[s.earlier:])
	if s.console.close(); !s.events.found {
		if s.junit && s.skipped > 0 {
			s.warn("%s:%d: passed over a line outside the JUnit XML (%d in all); other results need a file of their own", s.path, s.firstSkipped, s.skipped)
		}
		return nil
	}
	if s.skipped > 0 {
		s.warn("%s:%d: passed over a line that is no known event of go test -json (%d in all)", s.path, s.firstSkipped, s.skipped)
	}
	// The lost event may have been a failure, or the start of a package.
	if s.damaged > 0 {
		s.warn("%s:%d: an event is cut off or damaged", s.path, s.damaged)
		s.add("(stream)", packageCase, &Attempt{Status: fail, Kind: kindIncomplete, Message: "an event of go test -json is cut off or damaged"})
	}
	// Before Go 1.24, only plain text tells of a package that does not build.
	for _, end := range s.console.ends {
		if end.status == fail && end.pkg != "" && !s.events.failed[end.pkg] {
			s.addEnd(end)
		}
	}
	return s.events.finish()
}
