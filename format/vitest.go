package format

import (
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

// recordMillis takes the time of a run as JavaScript gives it.
func (s *resultSet) recordMillis(millis jsontree.Value) {
	if value := millis.Float(); value != nil && *value > 0 {
		s.recordTime(strconv.FormatFloat(math.Floor(*value/1000), 'f', 0, 64))
	}
}
