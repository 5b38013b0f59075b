package secret

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// A value shorter than shortestValue would occur by chance. One shorter than
	// shortestAnywhere might within a longer word, so it counts only as a word of its own.
	shortestValue, shortestAnywhere = 6, 8
	// shortestPart is the least of a value, or the shortest of its lines, that is worth blanking.
	shortestPart, shortestLine = 6, 16
	// longestWord bounds what is taken for a word that a benchmark's name may have by itself.
	longestWord = 12
)

// stockPasswords are those of throwaway services. Blanking them would tell them, and garble much else.
var stockPasswords = setOf(`postgres postgresql password secret changeme example default testing benchmark localhost
	mariadb mongodb rabbitmq clickhouse minioadmin elastic`)

// A spelling is one way in which a variable's value may turn up.
type spelling struct {
	text string
	// variable is "" if the text is only a part of the value, as a URL's password is.
	variable string
	// isWord says that it is a plain word or number, which a name may hold for reasons of its own.
	isWord bool
}

// values finds the spellings of any number of variables in one pass.
type values struct {
	// byStart has the spellings by their first shortestValue bytes.
	byStart map[string][]spelling
	// firstPairs says which two bytes begin any, to spare most places the look-up.
	firstPairs *[1 << 16]bool
	// tails has what is left of a value whose start was cut off, by its first shortestPart bytes.
	tails map[string][]string
}

func pairAt(text string, i int) int { return int(text[i])<<8 | int(text[i+1]) }

func newValues(env []string) values {
	v := values{byStart: map[string][]spelling{}, firstPairs: new([1 << 16]bool), tails: map[string][]string{}}
	// Of two variables with one value, the same one must win on every machine.
	for _, entry := range slices.Sorted(slices.Values(env)) {
		name, value, _ := strings.Cut(entry, "=")
		value = strings.TrimSpace(value)
		if holdsSecret(name, value) {
			v.add(name, value)
			continue
		}
		// A driver may print the password of DATABASE_URL by itself.
		address := scan{text: value}
		address.findURLs()
		for _, found := range address.found {
			part := value[found.start:found.end]
			v.add("", part)
			if plain, err := url.PathUnescape(part); err == nil {
				v.add("", plain)
			}
		}
	}
	return v
}

func holdsSecret(name, value string) bool {
	k, _ := kindOf(strings.ToUpper(name))
	switch {
	case name == "PWD":
		return false
	case strings.Contains(strings.ToUpper(name), "WEBHOOK"):
		return strings.Contains(value, "://") || k > doubtful
	case k == doubtful:
		return generated(value, credential) && !slices.ContainsFunc(splitWords(name), isPublicWord)
	}
	return k != ordinary
}

// isPublicWord marks a variable such as CACHE_KEY or XDG_SESSION, whose value looks random and is no secret.
func isPublicWord(word string) bool { return publicKeys[word] || word == "session" }

func (v *values) add(variable, value string) {
	if lower := strings.ToLower(value); len(value) < shortestValue || stockPasswords[lower] || placeholders[lower] {
		return
	}
	isWord := len(value) <= longestWord && (all(value[1:], isLower) || all(value, isDigit))
	// TOKEN_OWNER may hold a part of every package's path.
	if _, last := kindOf(variable); variable != "" && !last && !generated(value, password) && !strings.Contains(value, "://") {
		isWord = true
	}
	if isWord && len(value) < shortestAnywhere {
		return
	}
	for _, text := range spell(value) {
		if len(text) < shortestValue {
			continue
		}
		start := text[:shortestValue]
		if !slices.ContainsFunc(v.byStart[start], func(known spelling) bool { return known.text == text }) {
			v.byStart[start] = append(v.byStart[start], spelling{text, variable, isWord})
			v.firstPairs[pairAt(text, 0)] = true
		}
	}
	for i := 1; canBeCut(value) && i+shortestPart <= len(value); i++ {
		start := value[i : i+shortestPart]
		// One tail for each start bounds the work on a value that repeats itself.
		if len(v.tails[start]) == 0 || !strings.HasSuffix(v.tails[start][len(v.tails[start])-1], value[i:]) {
			v.tails[start] = append(v.tails[start], value[i:])
		}
	}
}

// canBeCut says that a part of the value would be no ordinary text, as that of a sentence or a path would.
func canBeCut(value string) bool {
	return !strings.ContainsAny(value, " \n") && !strings.Contains(value, "://") && value[0] != '/'
}

// spell lists the ways in which programs write a value.
func spell(value string) []string {
	quoted := strconv.Quote(value)
	inJSON, _ := json.Marshal(value) // a string cannot fail
	inGoName := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, value)
	texts := []string{
		value, inGoName, quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]),
		url.QueryEscape(value), url.PathEscape(value), url.User(value).String(),
		strings.ReplaceAll(url.QueryEscape(value), "+", "%20"),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	// Package testing indents each line of a message, and a log may keep only some.
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine && !strings.HasPrefix(line, armour) {
			texts = append(texts, line)
		}
	}
	return texts
}

func (s *scan) findValues(v *values) {
	if len(v.byStart) == 0 {
		return
	}
	for i := 0; i+shortestValue <= len(s.text); i++ {
		found := span{start: i, end: i}
		if v.firstPairs[pairAt(s.text, i)] {
			for _, known := range v.byStart[s.text[i:i+shortestValue]] {
				if end := s.endOfValue(i, known); end > found.end {
					found.end, found.variable = end, known.variable
				}
			}
		}
		if found.end == i && !s.isName && s.followsCut(i) {
			for _, tail := range v.tails[s.text[i:i+shortestPart]] {
				if strings.HasPrefix(s.text[i:], tail) && !all(tail[1:], isLower) {
					found.end = max(found.end, i+len(tail))
				}
			}
		}
		if found.end > i {
			s.found = append(s.found, found)
			// Another value may overlap this one's end.
			i = max(i, found.end-shortestValue)
		}
	}
}

// endOfValue returns where a value that starts at i ends, whole or cut short. It returns i if there is none.
func (s *scan) endOfValue(i int, known spelling) int {
	end := i
	for end-i < len(known.text) && s.at(end) == known.text[end-i] {
		end++
	}
	switch part := s.text[i:end]; {
	case s.isName && known.isWord:
		return i
	case len(part) < len(known.text):
		if s.isName || !s.precedesCut(end) || len(part) < shortestPart || all(part[1:], isLower) && len(part) <= longestWord || !canBeCut(known.text) {
			return i
		}
	case len(part) < shortestAnywhere || known.isWord:
		if isAlnum(s.at(i-1)) || isAlnum(s.at(end)) {
			return i
		}
	}
	return end
}

// precedesCut reports whether the text may have been cut to length at i. A quote is how %.40q ends.
func (s *scan) precedesCut(i int) bool {
	return !inWord(s.at(i)) || strings.HasPrefix(s.text[i:], Blank) || strings.HasPrefix(s.text[i:], "...") || s.at(i) == '['
}

// followsCut reports whether the text before i may have been left out.
func (s *scan) followsCut(i int) bool {
	switch s.at(i - 1) {
	case 0, '\n', ' ', '\t', ']', '.', Blank[len(Blank)-1]:
		return true
	}
	return false
}
