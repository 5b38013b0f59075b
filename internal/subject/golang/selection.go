package golang

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

// modulePath names the module that holds the starting folder, or else the repository.
func modulePath(repo *git.Repo) string {
	for dir := path.Clean(repo.Prefix); ; dir = path.Dir(dir) {
		data, _ := os.ReadFile(filepath.Join(repo.Root, dir, "go.mod"))
		if name := modfile.ModulePath(data); name != "" || dir == "." {
			return cmp.Or(name, filepath.Base(repo.Root))
		}
	}
}

// selection describes how the run is narrowed, as from the repository's root.
func (j *Subject) selection(prefix string) string {
	var words []string
	for _, pattern := range j.Packages {
		if modfile.IsDirectoryPath(pattern) && !filepath.IsAbs(pattern) {
			pattern = "./" + path.Join(prefix, filepath.ToSlash(pattern))
		}
		if pattern != "./..." {
			words = append(words, "--pkg "+pattern)
		}
	}
	if j.Bench != "." {
		words = append(words, "--bench "+j.Bench)
	}
	if len(j.Tags) > 0 {
		words = append(words, "--tag "+strings.Join(j.Tags, ","))
	}
	for _, n := range j.CPU {
		words = append(words, "--cpu "+strconv.Itoa(n))
	}
	if names := slices.Sorted(maps.Keys(j.Variants)); !slices.Equal(names, []string{""}) {
		names[0] = cmp.Or(names[0], settings.PlainVariant)
		words = append(words, "--variant "+strings.Join(names, ","))
	}
	return strings.Join(words, " ")
}

// selects returns whether this run would have measured a case, if it still existed.
func (j *Subject) selects(head *report.Report) func(report.Case) bool {
	groups, builds, tops := map[string]bool{}, map[string]bool{}, map[engine.Key]bool{}
	parts := func(c report.Case) (build, top string) {
		top, _, _ = strings.Cut(c.Name, "/")
		return report.Identity{Params: c.Params}.ID(), "Benchmark" + top
	}
	for _, c := range head.Cases {
		build, top := parts(c)
		groups[c.Group], builds[build], tops[engine.Key{Group: c.Group, Name: top}] = true, true, true
	}
	matches, _ := gobench.TopLevelMatcher(j.Bench)
	return func(c report.Case) bool {
		build, top := parts(c)
		// Only the test binary knows which sub-benchmarks a pattern with levels takes.
		filtered := strings.Contains(j.Bench, "/") && tops[engine.Key{Group: c.Group, Name: top}]
		return (groups[c.Group] || !strings.Contains(head.Context.Selection, "--pkg ")) && builds[build] && matches(top) && !filtered &&
			benchtext.Selects(j.Tags, c.Tags)
	}
}
