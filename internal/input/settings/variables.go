package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const variablePrefix = "TARE_"

// reserved matches the variables that are tare's own and no settings: those that it
// gives to what it runs, which may be another tare, and those of its tests and CMake modules.
var reserved = regexp.MustCompile(`^TARE_(SIDE|COMMIT|HOOK|WATCH|BENCH_CHILD|FAMILY_\d+|TEST_.+|` +
	`EXECUTABLE|CONFIGURE_OPTIONS|DASHBOARD_MODEL|PERFTEST_.+)$`)

// Variables are the TARE_ variables of an environment.
type Variables struct {
	// Flags have one value each.
	Flags []Flag
	// Foreign names those that resemble no setting. A script may have TARE_VERSION for its own use.
	Foreign []string
}

// ReadVariables finds the values of the named flags in an environment.
// An empty variable counts as unset, and one that is a slip for a setting is an error.
func ReadVariables(environment, flags []string) (Variables, error) {
	keys := make([]string, len(flags))
	for i, name := range flags {
		keys[i] = strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	}
	suggested := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return reserved.MatchString(variablePrefix + key) })
	var found Variables
	for _, entry := range environment {
		variable, value, _ := strings.Cut(entry, "=")
		key, ours := strings.CutPrefix(variable, variablePrefix)
		if !ours || value == "" || reserved.MatchString(variable) {
			continue
		}
		if i := slices.Index(keys, key); i >= 0 {
			found.Flags = append(found.Flags, Flag{Name: flags[i], Values: []string{value}, Place: variable})
		} else if meant, ok := meantKey(key, suggested); ok {
			return found, fmt.Errorf("unknown variable %s; did you mean %s%s?", variable, variablePrefix, meant)
		} else {
			found.Foreign = append(found.Foreign, variable)
		}
	}
	return found, nil
}

// meantKey returns the key for which word is a slip.
func meantKey(word string, keys []string) (string, bool) {
	// Two changes turn almost any word of this length into some key: BIN into PIN, or HOME into NAME.
	const short = 4
	word = strings.ToUpper(word)
	if nearest, ok := Nearest(word, keys); ok && len(word) > short {
		return nearest, true
	}
	for _, key := range keys {
		oneMoreOrLess := len(word) != len(key) && levenshtein.ComputeDistance(word, key) == 1
		// As CACHE is for CACHE_DIR.
		cutShort := strings.HasPrefix(key, word+"_")
		if oneMoreOrLess || cutShort || sameLetters(word, key) {
			return key, true
		}
	}
	return "", false
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}
