package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

const readme = "../../README.md"

var (
	docLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	docHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
	docFlag    = regexp.MustCompile("(?:^|[\\s`(\\[])--([a-z][a-z0-9_-]*)")
	// A command line ends with its code span, a pipe or a comment.
	docCommand = regexp.MustCompile("\\btare ([a-z][^`|#\n]*)")
	docQuoted  = regexp.MustCompile(`'[^']*'`)
)

// foreignFlags belong to the other programs that a page runs.
var foreignFlags = map[string][]string{
	"cdash.md":    {"build", "target", "test-dir", "output-on-failure"},
	"commands.md": {"features"},
	"formats.md":  {"reporter", "hpx", "output", "benchmark-name"},
	"github.md":   {"squash", "prefix"},
	"install.md":  {"snapshot", "clean", "check", "ignore-missing"},
	"limits.md":   {"daemonize"},
	"tutorial.md": {"reverse"},
}

// pages returns the text of each page of the manual, by path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths := []string{filepath.Clean(readme), "../../CHANGELOG.md", "../../CONTRIBUTING.md"}
	for _, pattern := range []string{"../../docs/*.md", "../../docs/*/*.md"} {
		matches, err := filepath.Glob(pattern)
		if err != nil || len(matches) == 0 {
			t.Fatalf("no pages in %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func TestDocsLinks(t *testing.T) {
	texts, reached := pages(t), []string{filepath.Clean(readme)}
	for i := 0; i < len(reached); i++ {
		page := reached[i]
		for _, link := range docLink.FindAllStringSubmatch(texts[page], -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if !slices.Contains(reached, target) {
				reached = append(reached, target)
			}
			if anchor != "" && !slices.ContainsFunc(docHeading.FindAllStringSubmatch(texts[target], -1), func(heading []string) bool {
				return anchor == strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
			}) {
				t.Errorf("%s: %s names no heading", page, link[1])
			}
		}
	}
	for page := range texts {
		if !slices.Contains(reached, page) {
			t.Errorf("no links lead from the README to %s", page)
		}
	}
}

func TestDocsFlags(t *testing.T) {
	root, texts := rootCommand(), pages(t)
	known := []string{"help", "version"}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		known, texts[cmd.CommandPath()+" --help"] = append(known, flagNames(cmd.LocalFlags())...), cmd.Example
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(root)
	for page, text := range texts {
		for _, flag := range docFlag.FindAllStringSubmatch(text, -1) {
			if !slices.Contains(known, flag[1]) && !slices.Contains(foreignFlags[filepath.Base(page)], flag[1]) {
				t.Errorf("%s: no command has --%s", page, flag[1])
			}
		}
		for _, line := range docCommand.FindAllStringSubmatch(text, -1) {
			words := docQuoted.ReplaceAllString(line[1], "")
			cmd, _, err := root.Find(strings.Fields(words))
			if err != nil {
				continue // prose, such as "tare stops"
			}
			for _, flag := range docFlag.FindAllStringSubmatch(words, -1) {
				if flag[1] != "help" && cmd.LocalFlags().Lookup(flag[1]) == nil {
					t.Errorf("%s: %s has no --%s", page, cmd.CommandPath(), flag[1])
				}
			}
		}
	}
}

// Comments, messages and templates send their readers to pages too.
func TestDocsNamedInCode(t *testing.T) {
	pageName := regexp.MustCompile(`\bdocs/[a-z/-]+\.md\b`)
	named := 0
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".tare", "node_modules", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		isSource := slices.Contains([]string{".go", ".sh", ".yml", ".cmake", ".tmpl", ".json"}, filepath.Ext(path))
		if !isSource || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		source, err := os.ReadFile(path)
		for _, page := range pageName.FindAllString(string(source), -1) {
			named++
			if _, err := os.Stat(filepath.Join("../..", page)); err != nil {
				t.Errorf("%s names %s, which is not there", path, page)
			}
		}
		return err
	})
	if err != nil || named == 0 {
		t.Fatalf("found %d names of pages: %v", named, err)
	}
}
