package settings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Percent reads "2%" as 0.02. A bare number could mean either, and is refused.
func Percent(text string) (float64, error) {
	number, ok := strings.CutSuffix(strings.TrimSpace(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if !ok || err != nil || !(value > 0) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%q is not a percentage above zero, such as \"2%%\" or \"0.5%%\"", text)
	}
	return value / 100, nil
}

var (
	// wordForm has \v, U+0085 and \pZ for the spaces that \s lacks.
	wordForm   = regexp.MustCompile(`(?:[^\s\v\x{85}\pZ'"]|'[^']*'|"[^"]*")+`)
	quotedPart = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

// Words splits a line at spaces outside quotes. There are no escapes, so that
// Windows paths stay as they are.
func Words(line string) ([]string, error) {
	if rest := strings.TrimSpace(wordForm.ReplaceAllString(line, "")); rest != "" {
		return nil, fmt.Errorf("a %c is not closed", rest[0])
	}
	words := wordForm.FindAllString(line, -1)
	for i, word := range words {
		words[i] = quotedPart.ReplaceAllString(word, "$1$2")
	}
	return words, nil
}

// Quote makes one word of any text, for Words.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'" }

// OneOf checks a value against those allowed. what says what it is.
func OneOf(what, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	if nearest, ok := Nearest(value, allowed); ok {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, value, nearest)
	}
	if len(allowed) == 0 {
		return fmt.Errorf("unknown %s %q", what, value)
	}
	return fmt.Errorf("unknown %s %q; there are: %s", what, value, strings.Join(allowed, ", "))
}

// Nearest returns the candidate that word most resembles, and whether it is
// close enough for word to be a slip.
func Nearest(word string, candidates []string) (nearest string, ok bool) {
	least := math.MaxInt
	for _, c := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(c)); d < least {
			nearest, least = c, d
		}
	}
	return nearest, least <= max(2, len(word)/3) && least < len(word)
}
