package testrun

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// An input is a file of tests. Each job of a CI matrix leaves files of its own, with the same tests in them.
type input struct {
	// path is absolute, and root is the folder that was named, or else the file's own.
	path, root string
	attempts   []*Attempt
}

// nameJobs gives the attempts their file's path below the folder that holds all inputs.
// One file that was named by itself is no job, so that its name has no bearing on the cube.
func nameJobs(inputs []input, hadFolder bool) {
	if len(inputs) == 0 || len(inputs) == 1 && !hadFolder {
		return
	}
	roots := make([]string, len(inputs))
	for i, in := range inputs {
		roots[i] = strings.TrimSuffix(filepath.ToSlash(in.root), "/") + "/"
	}
	root := commonFolder(roots)
	jobs := make([]string, len(inputs))
	for i, in := range inputs {
		jobs[i] = jobName(strings.TrimPrefix(filepath.ToSlash(in.path), root))
	}
	for i, first := range firstRuns(inputs) {
		for _, a := range inputs[i].attempts {
			a.source.Job = jobs[first]
		}
	}
}

// commonFolder returns the folder that all paths begin with, and its closing slash.
func commonFolder(paths []string) string {
	common := paths[0]
	for _, path := range paths {
		for !strings.HasPrefix(path, common) {
			common = common[:len(common)-1]
		}
	}
	return common[:strings.LastIndexByte(common, '/')+1]
}

const (
	separators  = "/-_ "
	rerun       = `(?:re-?run|retry|attempt|repeat)`
	numberedRun = `(?:` + rerun + `|run|try)[_ -]?\d+(?:_of_\d+)?`
)

var (
	extension = regexp.MustCompile(`(?i)(\.(xml|jsonl?|ndjson|txt|log|out))?(\.gz)?$`)
	// repetition is the part of a path that says which time a job ran, as in Bazel's run_2_of_3 and test_attempts.
	repetition = regexp.MustCompile(`(?i)(?:^|[/_ .-])(?:` + numberedRun + `|` + rerun + `s?|retries)([/_ .-]|$)`)
)

// jobName is the same for the paths of a job's first run and of its reruns.
func jobName(path string) string {
	name := extension.ReplaceAllString(strings.ToValidUTF8(path, "\ufffd"), "")
	for repetition.MatchString(name) {
		name = repetition.ReplaceAllString(name, "${1}")
	}
	return strings.Trim(name, separators+".")
}

// firstRuns returns for each input the one that it is a rerun of, or else itself.
// A rerun has fewer tests than its first run, and only such as failed there.
func firstRuns(inputs []input) []int {
	type test struct{ item, name, scope string }
	tests := make([][]test, len(inputs))
	failedIn := map[test][]int{}
	for i, in := range inputs {
		for _, a := range in.attempts {
			if a.name == packageCase {
				continue
			}
			t := test{a.item, a.name, a.source.Scope}
			tests[i] = append(tests[i], t)
			if a.Status == fail && !slices.Contains(failedIn[t][max(0, len(failedIn[t])-1):], i) {
				failedIn[t] = append(failedIn[t], i)
			}
		}
	}
	firsts := make([]int, len(inputs))
	for i, own := range tests {
		firsts[i] = i
		if len(own) == 0 {
			continue
		}
		var found []int
		for _, other := range failedIn[own[0]] {
			didNotFail := func(t test) bool {
				_, failed := slices.BinarySearch(failedIn[t], other)
				return !failed
			}
			if len(tests[other]) > len(own) && !slices.ContainsFunc(own, didNotFail) {
				found = append(found, other)
			}
		}
		if len(found) == 1 {
			firsts[i] = found[0]
		}
	}
	return firsts
}

var pathPart = regexp.MustCompile(`[^/_ -]+|.`)

// differingParts cuts off the words with which all paths begin, and those with which all end.
func differingParts(paths []string) []string {
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = pathPart.FindAllString(path, -1)
	}
	// Each pass cuts the front, and then turns the words round.
	for range 2 {
		shared := len(parts[0])
		for _, words := range parts {
			n := 0
			for n < min(shared, len(words)) && words[n] == parts[0][n] {
				n++
			}
			shared = n
		}
		for i := range parts {
			parts[i] = parts[i][shared:]
			slices.Reverse(parts[i])
		}
	}
	short := make([]string, len(paths))
	for i, words := range parts {
		short[i] = strings.Trim(strings.Join(words, ""), separators)
	}
	return short
}
