package format

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

// isVitest knows the file that --outputJson writes, up to version 4.
func isVitest(v jsontree.Value) bool { return v.Get("files").At(0).Has("groups") }

func readVitest(s *resultSet, v jsontree.Value) {
	// A group's name has its file's path from the root of its project, and a workspace has several projects.
	paths, runs := map[string][]string{}, map[string]int{}
	for file := range s.objects(v, "files") {
		full := slashed(file.Get("filepath").Text())
		runs[full]++
		for group := range s.objects(file, "groups") {
			name := group.Get("fullName").Text()
			paths[name] = append(paths[name], full)
		}
	}
	shared := sharedFolders(paths)
	for file := range s.objects(v, "files") {
		full := slashed(file.Get("filepath").Text())
		if file.Get("groups").Len() == 0 && full != "" {
			s.warn(report.LeftOut, file.Line(), "%s has no results: it failed to load, or skipped all", path.Base(full))
		}
		for group := range s.objects(file, "groups") {
			name := group.Get("fullName").Text()
			for b := range s.objects(group, "benchmarks") {
				c := report.Case{Identity: report.Identity{Group: name, Name: b.Get("name").Text()}}
				if folder, several := shared[name]; several {
					c.Params = with(c.Params, "file", strings.TrimPrefix(full, folder))
				}
				// An id starts with a hash of the project's name and the file's path in it.
				if project, _, ok := strings.Cut(b.Get("id").Text(), "_"); ok && runs[full] > 1 {
					c.Params = with(c.Params, "project", project)
				}
				c.Metrics = s.tinybenchMetrics(b)
				s.keep(b.Line(), c)
			}
		}
	}
}

func slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// sharedFolders has, for each name that stands for different paths, the folder that holds them all.
// What follows that folder tells them apart wherever the code is checked out.
func sharedFolders(paths map[string][]string) map[string]string {
	folders := map[string]string{}
	for name, all := range paths {
		first, last := slices.Min(all), slices.Max(all)
		same := 0
		for same < len(first) && same < len(last) && first[same] == last[same] {
			same++
		}
		if first != last {
			folders[name] = first[:strings.LastIndex(first[:same], "/")+1]
		}
	}
	return folders
}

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
				s.warn(report.LeftOut, task.Line(), "%q is a stored result and not this run's, and was left out", c.Name)
			case !failed || c.Name != id.Name:
				s.keep(task.Line(), c)
			}
		}
	}
	switch test.Get("status").Text() {
	case "failed":
		message, _, _ := strings.Cut(test.Get("failureMessages").At(0).Text(), "\n")
		s.keep(test.Line(), report.Case{Identity: id, Status: report.Failed, Message: cmp.Or(message, "its test failed")})
	case "skipped", "pending":
		s.keep(test.Line(), report.Case{Identity: id, Status: report.Skipped, Message: "its test did not run"})
	}
}

// recordMillis takes the time of a run as JavaScript gives it.
func (s *resultSet) recordMillis(millis jsontree.Value) {
	if value := millis.Float(); value != nil && *value > 0 {
		s.recordTime(strconv.FormatFloat(math.Floor(*value/1000), 'f', 0, 64))
	}
}
