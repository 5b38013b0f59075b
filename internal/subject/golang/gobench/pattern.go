package gobench

import (
	"fmt"
	"regexp"
)

// TopLevelMatcher reads a pattern as go test -bench does, and returns a test
// for the top-level benchmarks that it could run.
func TopLevelMatcher(pattern string) (func(string) bool, error) {
	var firsts []*regexp.Regexp
	for _, alternative := range splitPattern(pattern, '|') {
		for i, level := range splitPattern(alternative, '/') {
			re, err := regexp.Compile(level)
			if err != nil {
				return nil, fmt.Errorf("--bench %q: %w", pattern, err)
			}
			if i == 0 {
				firsts = append(firsts, re)
			}
		}
	}
	return func(name string) bool {
		for _, re := range firsts {
			if re.MatchString(name) {
				return true
			}
		}
		return false
	}, nil
}

// splitPattern cuts at each separator that is outside brackets and not escaped.
func splitPattern(pattern string, separator byte) []string {
	var parts []string
	start, groups, classes := 0, 0, 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			classes++
		case c == ']':
			classes = max(0, classes-1)
		case classes > 0:
		case c == '(':
			groups++
		case c == ')':
			groups--
		case c == separator && groups == 0:
			parts, start = append(parts, pattern[start:i]), i+1
		}
	}
	return append(parts, pattern[start:])
}
