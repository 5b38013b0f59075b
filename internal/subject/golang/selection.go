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
func (s *Subject) selection(prefix string) string {
	var words []string
	for _, pattern := range s.Packages {
		if modfile.IsDirectoryPath(pattern) && !filepath.IsAbs(pattern) {
			pattern = "./" + path.Join(prefix, filepath.ToSlash(pattern))
		}
		if pattern != allPackages {
			words = append(words, "--pkg "+pattern)
		}
	}
	if s.Bench != "." {
		words = append(words, "--bench "+s.Bench)
	}
	if len(s.Tags) > 0 {
		words = append(words, "--tag "+strings.Join(s.Tags, ","))
	}
	for _, n := range s.CPU {
		words = append(words, "--cpu "+strconv.Itoa(n))
	}
	if names := slices.Sorted(maps.Keys(s.Variants)); !slices.Equal(names, []string{""}) {
		names[0] = cmp.Or(names[0], settings.PlainVariant)
		words = append(words, "--variant "+strings.Join(names, ","))
	}
	return strings.Join(words, " ")
}

// selects returns whether this run would have measured a case, if it still existed.
func (s *Subject) selects(head *report.Report) func(report.Case) bool {
	paramsOf := func(c report.Case) string { return report.Identity{Params: c.Params}.ID() }
	groups, params := map[string]bool{}, map[string]bool{}
	ran := map[engine.Key]bool{}
	for _, c := range head.Cases {
		groups[c.Group] = true
		params[paramsOf(c)] = true
		ran[engine.KeyOf(c.Group, c.Name)] = true
	}
	everyPackage := !strings.Contains(head.Context.Selection, "--pkg ")
	matches, _ := gobench.TopLevelMatcher(s.Bench) // New has checked the pattern
	return func(c report.Case) bool {
		top := engine.KeyOf(c.Group, c.Name)
		// Only the test binary knows which sub-benchmarks a pattern with levels takes.
		filtered := strings.Contains(s.Bench, "/") && ran[top]
		byName := matches("Benchmark"+top.Name) && !filtered
		return (everyPackage || groups[c.Group]) && params[paramsOf(c)] && byName && benchtext.Selects(s.Tags, c.Tags)
	}
}
