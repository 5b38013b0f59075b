package testrun

import (
	"cmp"
	"encoding/xml"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
)

// outcome takes a case's failure, error or skipped element.
func (j *junit) outcome(a *Attempt, tag, message string) {
	if tag != kindFailure && tag != kindError {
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

// excusesFailure knows the skipped element that stands beside a failure which the runner
// does not count: node's todo, Catch2's [!mayfail] and [!shouldfail], and an expected failure.
func excusesFailure(skipped xml.StartElement) bool {
	kind := strings.ToLower(attribute(skipped, "type"))
	return kind == "todo" || strings.HasSuffix(kind, "xfail") ||
		strings.HasSuffix(attribute(skipped, "message"), "!mayfail")
}

// excuse turns a failure into a skip that tells of it.
func (j *junit) excuse(a *Attempt) {
	a.Message = j.message("an expected failure:\n" + strings.Join(a.Asserts, "\n") + "\n" + a.Message)
	a.Status, a.Kind, a.Asserts = skip, "", nil
}

// applyAttributes gives an attempt what its case says of itself, beside its elements.
func applyAttributes(a *Attempt, testCase xml.StartElement) {
	if a.Status == fail {
		return
	}
	if couldNotStart(testCase, a.Message) {
		a.Status, a.Kind, a.Figures = fail, kindError, nil
		return
	}
	// GoogleTest and Bazel have both attributes, and result is the more exact.
	result := strings.ToLower(attribute(testCase, "result"))
	status := strings.ToLower(attribute(testCase, "status"))
	word := cmp.Or(endings[result], endings[status])
	if attribute(testCase, "skipped") == "true" || attribute(testCase, "ignored") == "true" {
		word = cmp.Or(word, skip)
	}
	switch {
	case a.Status == skip && word != kindIncomplete:
	case word == skip:
		a.Status = skip
	case word != "":
		a.Status, a.Kind = fail, word
	case !hasAttribute(testCase, "name"):
		// pytest leaves the test at which it was interrupted so. An empty title is a name.
		a.Status, a.Kind, a.Message = fail, kindIncomplete, "a test case has no name; was the run interrupted?"
	}
}

// endings gives skip, or the kind of failure, for the words of the attributes status and result.
var endings = map[string]string{
	"skip": skip, "skipped": skip, "notrun": skip, "disabled": skip, "suppressed": skip, "filtered": skip,
	"ignored": skip, "pending": skip, "todo": skip, "untested": skip,
	"not run": skip, "not_run": skip, "notexecuted": skip, "excluded": skip,
	"fail": kindFailure, "failed": kindFailure, "failure": kindFailure,
	"error": kindError, "errored": kindError, "broken": kindError, "crashed": kindError,
	"timeout": kindTimeout, "timedout": kindTimeout,
	"cancelled": kindIncomplete, "interrupted": kindIncomplete,
}

// couldNotStart knows a test that CTest counts as failed and writes as skipped, such as one
// without its executable. The reason for a true skip is the SKIP_ property that asked for it.
func couldNotStart(testCase xml.StartElement, reason string) bool {
	isCTest := attribute(testCase, "classname") == attribute(testCase, "name") && !hasAttribute(testCase, "result")
	// A step that gives the tests a class of their own leaves CTest's reasons as they are.
	isCTest = isCTest || reason == "Unable to find executable" || reason == "Required Files Missing"
	return isCTest && attribute(testCase, "status") == "notrun" &&
		reason != "" && reason != "Disabled" && !strings.HasPrefix(reason, "SKIP_")
}
