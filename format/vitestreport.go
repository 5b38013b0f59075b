package format

import (
	"cmp"
	"path"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

// isVitestReport knows the JSON reporter's file, which has the benchmarks from version 5 on.
func isVitestReport(v jsontree.Value) bool {
	for file := range v.Get("testResults").Items() {
		if holdsBenchmarks(file) {
			return true
		}
	}
	return false
}

// holdsBenchmarks tells a file of benchmarks, even if they all failed, from one of tests.
func holdsBenchmarks(file jsontree.Value) bool {
	for test := range file.Get("assertionResults").Items() {
		if test.Get("benchmarks").Len() > 0 {
			return true
		}
	}
	kind := path.Ext(strings.TrimSuffix(file.Get("name").Text(), path.Ext(file.Get("name").Text())))
	return file.Has("assertionResults") && (kind == ".bench" || kind == ".benchmark")
}

func readVitestReport(s *resultSet, v jsontree.Value) {
	s.recordMillis(v.Get("startTime"))
	// The report has absolute paths and no root, so a file goes by its own name where that is enough.
	paths := map[string][]string{}
	for file := range s.objects(v, "testResults") {
		full := slashed(file.Get("name").Text())
		paths[path.Base(full)] = append(paths[path.Base(full)], full)
	}
	shared := sharedFolders(paths)
	for file := range s.objects(v, "testResults") {
		if !holdsBenchmarks(file) {
			continue
		}
		full := slashed(file.Get("name").Text())
		name := path.Base(full)
		if folder, several := shared[name]; several {
			name = strings.TrimPrefix(full, folder)
		}
		if message := file.Get("message").Text(); message != "" {
			id := report.Identity{Group: name, Name: "(file)"}
			s.keep(file.Line(), report.Case{Identity: id, Status: report.Failed, Message: message})
		}
		for test := range s.objects(file, "assertionResults") {
			s.vitestTest(name, test)
		}
	}
}

func (s *resultSet) vitestTest(file string, test jsontree.Value) {
	suites := []string{file}
	for suite := range test.Get("ancestorTitles").Items() {
		suites = append(suites, suite.Text())
	}
	id := report.Identity{Group: strings.Join(suites, " > "), Name: test.Get("title").Text()}
	testName := strings.Join(append(suites[1:], id.Name), " > ")
	// A benchmark that threw leaves no name behind, so the failure is its test's.
	failed := test.Get("status").Text() == "failed"
	for benchmark := range s.objects(test, "benchmarks") {
		for task := range s.objects(benchmark, "tasks") {
			c := report.Case{Identity: id, Source: task.Get("name").Text(), Metrics: s.tinybenchMetrics(task)}
			if own := benchmark.Get("name").Text(); own != testName && own != id.Name && own != "" {
				c.Name += " > " + own
			}
			if c.Source != id.Name {
				c.Name += " > " + c.Source
			}
			switch {
			case task.Get("fromStore").True():
				s.warn(report.LeftOut, task.Line(), "%q is an earlier run's result, and was left out", c.Name)
			case !failed || c.Name != id.Name:
				s.keep(task.Line(), c)
			}
		}
	}
	switch test.Get("status").Text() {
	case "failed":
		message, _, _ := strings.Cut(test.Get("failureMessages").At(0).Text(), "\n")
		message = cmp.Or(message, "its test failed")
		s.keep(test.Line(), report.Case{Identity: id, Status: report.Failed, Message: message})
	case "skipped", "pending":
		s.keep(test.Line(), report.Case{Identity: id, Status: report.Skipped, Message: "its test did not run"})
	}
}
