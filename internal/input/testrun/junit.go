package testrun

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

// A junit walks one document. Each method takes an element up to its end.
type junit struct {
	*run
	meter   *meter
	decoder *limit.XMLDecoder
	input   *textin.Input
	root    xml.StartElement
	// suites are the open ones, the outermost first.
	suites []*suite
	// failures counts the elements and cases so far that told of a failure, even an excused one.
	failures int
	// twins counts the tests of each name, and twinsByLine has the numbers of those whose line is known.
	twins       map[twinKey]int
	twinsByLine map[twinLine]int
}

// A suite is a testsuite or testsuites element. It has what those around it say, unless it says otherwise.
type suite struct {
	// path is the names of the suites down to this one, joined by "/".
	path, file, host string
	// pkg is the package that some tools write beside a suite's name.
	pkg            string
	countsDisabled bool
	// saysFailed is set if the suite's own totals count a failure.
	saysFailed bool
}

func (j *junit) suite() *suite { return j.suites[len(j.suites)-1] }

// readJUnit reads the XML at which in stands, or no further than its root if that is not JUnit's.
func readJUnit(m *meter, input *textin.Input, in *textin.Scanner) (found bool, err error) {
	j := &junit{run: m.run, meter: m, input: input, decoder: m.tally.NewXMLDecoder(&xmlText{in: in, tally: m.tally})}
	j.suites = []*suite{{}}
	j.twins = map[twinKey]int{}
	j.twinsByLine = map[twinLine]int{}
	for err == nil && !found {
		var token xml.Token
		token, err = j.decoder.Token()
		if root, ok := token.(xml.StartElement); ok {
			if root.Name.Local != "testsuites" && root.Name.Local != "testsuite" {
				return false, nil
			}
			j.root = root
			found, err = true, j.element(root)
		}
	}
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	if errors.Is(err, io.EOF) || isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF") {
		err = errors.New("the XML breaks off before its end; was the run interrupted?")
	} else if isSyntax {
		err = errors.New(syntax.Msg)
	}
	return found, err
}

// children calls each for the elements within the open one, and gives text its text.
func (j *junit) children(text *excerpt, each func(xml.StartElement) error) error {
	for {
		token, err := j.decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			err = each(t)
		case xml.CharData:
			if text != nil {
				text.write(string(t))
			}
		case xml.Comment:
			j.comment(t)
		case xml.EndElement:
			return nil
		}
		if err := cmp.Or(err, j.meter.check()); err != nil {
			return err
		}
	}
}

// nodeTotal is how node --test sums up. A test that fails after its subtests passed shows nowhere else.
var nodeTotal = regexp.MustCompile(`^ (fail|cancelled) [1-9]\d* $`)

func (j *junit) comment(text xml.Comment) {
	if nodeTotal.Match(text) {
		j.suite().saysFailed = true
	}
}

func (j *junit) ignore(xml.StartElement) error { return j.children(nil, j.ignore) }

func attribute(e xml.StartElement, name string) string {
	if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attr[i].Value
	}
	return ""
}

func hasAttribute(e xml.StartElement, name string) bool {
	return slices.ContainsFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
}

// element takes one that is in no test case.
func (j *junit) element(e xml.StartElement) error {
	name := attribute(e, "name")
	if err := j.input.CheckNames(name, attribute(e, "classname")); err != nil {
		return err
	}
	switch e.Name.Local {
	case "testcase":
		return j.testCase(e)
	case "failure", "error":
		// Some tools report a suite that could not start like this.
		message, err := j.said(e)
		j.failSuite(e.Name.Local, message)
		return err
	case "properties":
		return j.children(nil, j.property)
	case "system-out", "system-err":
		return j.ignore(e)
	case "testsuite", "testsuites":
		return j.testSuite(e)
	}
	return j.children(nil, j.element)
}

// property takes one of a suite's. Android's runner names the device there, and writes "localhost" for the host.
func (j *junit) property(e xml.StartElement) error {
	if attribute(e, "name") == "device" {
		j.suite().host = cmp.Or(attribute(e, "value"), j.suite().host)
	}
	return j.ignore(e)
}

func (j *junit) testSuite(e xml.StartElement) error {
	outer := j.suite()
	s := &suite{
		path:           outer.path,
		file:           cmp.Or(attribute(e, "file"), attribute(e, "filepath"), outer.file),
		host:           cmp.Or(attribute(e, "hostname"), outer.host),
		pkg:            cmp.Or(attribute(e, "package"), outer.pkg),
		countsDisabled: hasAttribute(e, "disabled"),
		saysFailed:     isPositive(attribute(e, "failures")) || isPositive(attribute(e, "errors")),
	}
	if name := attribute(e, "name"); name != "" && e.Name.Local == "testsuite" {
		if s.path != "" {
			s.path += "/"
		}
		s.path += name
	}
	j.meter.add(limit.Memory, len(s.path))
	j.suites = append(j.suites, s)
	before := j.failures
	err := j.children(nil, j.element)
	if s.saysFailed && j.failures == before {
		j.failSuite(kindError, "the report's totals count a failure that none of its test cases shows")
	}
	j.suites = j.suites[:len(j.suites)-1]
	return err
}

func isPositive(count string) bool {
	n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
	return err == nil && n > 0
}

// failSuite adds a failure of the open suite itself.
func (j *junit) failSuite(kind, message string) {
	j.failures++
	from := source{Origin: Origin{Host: j.suite().host}}
	j.add(j.suite().path, "(suite)", &Attempt{Status: fail, Kind: kind, Message: message, source: from, fromJUnit: true})
}

func (j *junit) testCase(e xml.StartElement) error {
	attempts, err := j.attemptsOf(e)
	item := cmp.Or(attribute(e, "classname"), j.suite().path)
	from := j.source(e, item)
	for _, a := range attempts {
		a.source, a.fromJUnit = from, true
		if a.Status == fail {
			j.failures++
		}
		j.add(item, cmp.Or(attribute(e, "name"), "(unnamed)"), a)
		if err := j.meter.check(); err != nil {
			return err
		}
	}
	return err
}

// attemptsOf reads a test case, with the retries that it lists.
func (j *junit) attemptsOf(e xml.StartElement) ([]*Attempt, error) {
	main := &Attempt{Status: pass, Figures: j.elapsed(attribute(e, "time"))}
	var before, after []*Attempt
	var excused bool
	err := j.children(nil, func(child xml.StartElement) (err error) {
		var message string
		switch tag := child.Name.Local; tag {
		case "failure", "error", "skipped", "skip", "ignored":
			excused = excused || tag == "skipped" && excusesFailure(child)
			message, err = j.said(child)
			j.outcome(main, tag, message)
		case "flakyFailure", "flakyError":
			message, err = j.said(child)
			kind := strings.ToLower(tag[len("flaky"):])
			before = append(before, &Attempt{Status: fail, Kind: kind, Message: message, forgiven: true})
		case "rerunFailure", "rerunError":
			message, err = j.said(child)
			kind := strings.ToLower(tag[len("rerun"):])
			after = append(after, &Attempt{Status: fail, Kind: kind, Message: message})
		default:
			err = j.ignore(child)
		}
		return cmp.Or(err, j.meter.tally.Check(limit.Facts, len(before)+len(after)))
	})
	applyAttributes(main, e)
	if excused && main.Kind == kindFailure {
		j.failures++
		j.excuse(main)
	}
	return slices.Concat(before, []*Attempt{main}, after), err
}

// said returns an element's message and its trace, which mostly repeats the message.
func (j *junit) said(e xml.StartElement) (string, error) {
	var trace excerpt
	err := j.children(&trace, func(child xml.StartElement) error {
		if child.Name.Local == "stackTrace" {
			return j.children(&trace, j.ignore)
		}
		return j.ignore(child)
	})
	message, text := attribute(e, "message"), strings.TrimSpace(trace.String())
	if !strings.Contains(text, message) {
		text = message + "\n" + text
	}
	return j.message(text), err
}
