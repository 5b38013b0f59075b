package settings

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// Words splits a line at spaces outside quotes. There are no escapes, so that
// Windows paths stay as they are.
func Words(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	started := false
	for _, r := range line + " " {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote, started = r, true
		case quote == 0 && unicode.IsSpace(r):
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
		default:
			word.WriteRune(r)
			started = true
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("a %c is not closed", quote)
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
		if d := distance(strings.ToLower(word), strings.ToLower(c)); d < least {
			nearest, least = c, d
		}
	}
	return nearest, least <= max(2, len(word)/3) && least < len(word)
}

// distance counts the insertions, deletions and changes that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
