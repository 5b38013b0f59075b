package testrun

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
)

// listsNoRetries has the names that Jest, Vitest, Mocha and RSpec give a report. They write
// one case however often they tried it, so two cases of one name are two tests.
var listsNoRetries = []string{"jest tests", "vitest tests", "Mocha Tests", "rspec"}

var (
	scriptName   = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	browserName  = regexp.MustCompile(`(?i)\b(chromium|chrome|firefox|webkit|safari|msedge)\b`)
	absolutePath = regexp.MustCompile(`^(/|[A-Za-z]:/)`)
)

// source says where a test case of the open suite is from.
func (j *junit) source(e xml.StartElement, item string) source {
	suite := j.suite()
	file := attribute(e, "file")
	if file == "" {
		file = suite.file
	}
	s := source{Origin: Origin{File: strings.ReplaceAll(file, `\`, "/"), Host: suite.host}}
	if suite.path != item {
		s.Suite = suite.path
	}
	for _, detail := range details(e, suite, item) {
		s.Suite = joinLabel(s.Suite, detail)
	}
	isNode := j.isNode(e)
	if isNode {
		s.Scope, s.Suite = suite.path, ""
	} else if j.isPlaywright(e) {
		s.Scope, s.Host = suite.host, ""
	}
	key := twinKey{item, attribute(e, "name"), s.Origin}
	if isNode || slices.Contains(listsNoRetries, attribute(j.root, "name")) {
		s.twin = j.twins[key]
		j.twins[key]++
	} else if line := attribute(e, "line"); line != "" {
		s.twin = j.twinAt(twinLine{key, line})
	}
	return s
}

// details returns what else the report says of a test case, as far as its item does not say so too.
func details(testCase xml.StartElement, suite *suite, item string) (found []string) {
	for _, detail := range []string{suite.pkg, attribute(testCase, "class")} {
		if !strings.Contains(item, strings.ReplaceAll(detail, `\`, ".")) {
			found = append(found, detail)
		}
	}
	return found
}

// twinAt numbers the lines on which tests of one name stand. A retry has the line of its first attempt.
func (j *junit) twinAt(at twinLine) int {
	if _, known := j.twinsByLine[at]; !known {
		j.twinsByLine[at] = j.twins[at.twinKey]
		j.twins[at.twinKey]++
	}
	return j.twinsByLine[at]
}

type twinLine struct {
	twinKey
	line string
}

type twinKey struct {
	item, name string
	origin     Origin
}

// isNode knows node --test, which writes the class "test" for every case.
// pytest does so for a module of that name, but its suites count no disabled tests.
func (j *junit) isNode(testCase xml.StartElement) bool {
	suite := j.suite()
	return attribute(testCase, "classname") == "test" && len(j.root.Attr) == 0 &&
		(suite.path == "" || suite.countsDisabled)
}

// isPlaywright knows Playwright, which writes the project for the host. Vitest names suites and classes
// after their script too, but has no ID for its report, which tools that merge reports also leave out.
func (j *junit) isPlaywright(testCase xml.StartElement) bool {
	suite := j.suite()
	return attribute(testCase, "classname") == suite.path && scriptName.MatchString(suite.path) &&
		(hasAttribute(j.root, "id") || browserName.MatchString(suite.host))
}

// dropMachine takes out of one input's attempts what only says where they ran:
// the host if there is just one, and the folder that holds all the tests' files.
func dropMachine(attempts []*Attempt) {
	hosts := map[string]bool{}
	var files []string
	for _, a := range attempts {
		if a.source.Host != "" {
			hosts[a.source.Host] = true
		}
		if absolutePath.MatchString(a.source.File) {
			files = append(files, a.source.File)
		}
	}
	var folder string
	if len(files) > 0 {
		folder = commonFolder(files)
	}
	for _, a := range attempts {
		a.source.File = strings.TrimPrefix(a.source.File, folder)
		if len(hosts) == 1 {
			a.source.Host = ""
		}
	}
}
