// Package cmdline writes the commands that tare prints for a user to paste: shell
// quoting, --bench patterns, and the tare explain command for a case.
//
// Subjects and jobs use it to store such commands, and package render to show
// them. It runs nothing.
package cmdline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/secret"
)

var (
	plainWord = regexp.MustCompile(`^[\w./:=,@+-]+$`)
	// anyWord matches a word as Line writes it, also after a secret in it has been blanked.
	anyWord    = regexp.MustCompile(`(?:[\w./:=,@+…-]|'[^']*'|\\')+`)
	quotedPart = regexp.MustCompile(`'([^']*)'|\\(')`)
)

// Line quotes the words that a POSIX shell would not take as they are.
func Line(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

// split is the reverse of Line. It returns nil for a text that has any other shell syntax.
func split(line string) []string {
	words := anyWord.FindAllString(line, -1)
	if strings.Join(words, " ") != line {
		return nil
	}
	for i, word := range words {
		words[i] = quotedPart.ReplaceAllString(word, "$1$2")
	}
	return words
}

// ExactPattern is the --bench pattern for one Go benchmark: each level is quoted and anchored by itself.
func ExactPattern(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}

// BenchPattern is ExactPattern for a name from a result. If a secret was blanked
// in that, the pattern ends before it, and so selects the benchmark's siblings too.
func BenchPattern(source string) string {
	start, blanked := secret.BeforeBlank(source)
	if !blanked {
		return ExactPattern(source)
	}
	return strings.TrimSuffix(ExactPattern(start), "$")
}

// NamePattern is BenchPattern for the subjects whose --bench is one regular expression for the whole name.
func NamePattern(name string) string {
	start, blanked := secret.BeforeBlank(name)
	if blanked {
		return "^" + regexp.QuoteMeta(start)
	}
	return "^" + regexp.QuoteMeta(start) + "$"
}

// Explain returns the words of a tare explain command. It returns nil if arguments is
// empty or is no Line, so that a forged file cannot add a second command.
func Explain(arguments string, selection []string) []string {
	words := split(arguments)
	if words == nil {
		return nil
	}
	return slices.Concat([]string{"tare", "explain"}, words, selection)
}

// Selection is the flags that select one case of a Go benchmark, given its full name on each side.
func Selection(group string, params map[string]string, baseSource, headSource string) []string {
	pattern := BenchPattern(headSource)
	if baseSource != headSource {
		pattern = BenchPattern(baseSource) + "|" + pattern
	}
	// What follows an "@" only tells two packages of one import path apart.
	importPath, _, _ := strings.Cut(group, "@")
	words := []string{"--pkg", importPath, "--bench", pattern}
	for _, name := range []string{"cpu", "variant"} {
		if value := params[name]; value != "" {
			words = append(words, "--"+name, value)
		}
	}
	return words
}
