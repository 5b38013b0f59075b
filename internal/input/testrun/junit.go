package testrun

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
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
	suites  []string
}

// readJUnit reads the XML at which in stands, or no further than its root if that is not JUnit's.
func readJUnit(m *meter, input *textin.Input, in *textin.Scanner) (found bool, err error) {
	j := &junit{run: m.run, meter: m, input: input, decoder: m.tally.NewXMLDecoder(&xmlText{in: in, tally: m.tally})}
	for err == nil && !found {
		var token xml.Token
		token, err = j.decoder.Token()
		if root, ok := token.(xml.StartElement); ok {
			if root.Name.Local != "testsuites" && root.Name.Local != "testsuite" {
				return false, nil
			}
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
		case xml.EndElement:
			return nil
		}
		if err := cmp.Or(err, j.meter.check()); err != nil {
			return err
		}
	}
}

func (j *junit) ignore(xml.StartElement) error { return j.children(nil, j.ignore) }

func attribute(e xml.StartElement, name string) string {
	if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attr[i].Value
	}
	return ""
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
		j.add(strings.Join(j.suites, "/"), "(suite)", &Attempt{Status: fail, Kind: e.Name.Local, Message: message})
		return err
	case "system-out", "system-err", "properties":
		return j.ignore(e)
	case "testsuite":
		if name != "" {
			j.suites = append(j.suites, name)
			defer func() { j.suites = j.suites[:len(j.suites)-1] }()
		}
	}
	return j.children(nil, j.element)
}

func (j *junit) testCase(e xml.StartElement) error {
	main := &Attempt{Status: pass, Figures: j.elapsed(attribute(e, "time"))}
	var before, after []*Attempt
	err := j.children(nil, func(child xml.StartElement) (err error) {
		var message string
		switch tag := child.Name.Local; tag {
		case "failure", "error", "skipped":
			message, err = j.said(child)
			j.outcome(main, tag, message)
		case "flakyFailure", "flakyError":
			message, err = j.said(child)
			before = append(before, &Attempt{Status: fail, Kind: strings.ToLower(tag[len("flaky"):]), Message: message, forgiven: true})
		case "rerunFailure", "rerunError":
			message, err = j.said(child)
			after = append(after, &Attempt{Status: fail, Kind: strings.ToLower(tag[len("rerun"):]), Message: message})
		default:
			err = j.ignore(child)
		}
		return cmp.Or(err, j.meter.tally.Check(limit.Facts, len(before)+len(after)))
	})
	name := attribute(e, "name")
	if main.Status == pass {
		switch strings.ToLower(attribute(e, "status")) {
		case "notrun", "disabled", "skipped":
			main.Status = skip // GoogleTest and CTest have no element for a disabled test
		case "fail", "failed":
			main.Status, main.Kind = fail, kindFailure
		}
		// pytest leaves the test at which it was interrupted without a name.
		if name == "" {
			main.Status, main.Kind, main.Message = fail, kindIncomplete, "a test case has no name; was the run interrupted?"
		}
	}
	item := attribute(e, "classname")
	if item == "" {
		item = strings.Join(j.suites, "/")
	}
	for _, a := range slices.Concat(before, []*Attempt{main}, after) {
		j.add(item, cmp.Or(name, "(unnamed)"), a)
		if err := j.meter.check(); err != nil {
			return err
		}
	}
	return err
}

func (j *junit) outcome(a *Attempt, tag, message string) {
	if tag == "skipped" {
		if a.Status != fail {
			a.Status, a.Message = skip, message
		}
		return
	}
	if a.Status != fail {
		a.Status, a.Kind, a.Message = fail, tag, ""
	}
	if tag == kindFailure {
		a.Asserts = append(a.Asserts, j.meter.holdText(message))
		j.meter.add(limit.Facts, 1)
	} else {
		a.Message = j.message(a.Message + "\n" + message)
	}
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
