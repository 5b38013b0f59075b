package javasrc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/textin"
)

type kind uint8

const (
	end kind = iota
	word
	number
	text
	char
	// A symbol is one character, since >> may close two lists of types.
	symbol
)

// A token's text is as written, with a literal's quotes and escapes.
type token struct {
	kind kind
	text string
	line int
}

var (
	numberPattern = regexp.MustCompile(`^(?i:0x[\da-f_.]*(p[+-]?)?\w*|[\d_]*\.?[\d_]*(e[+-]?)?\w*)`)
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// translate replaces unicode escapes, which Java does before all else. It also returns where each line of the file begins.
func translate(path, source string) (string, []int) {
	var out []byte
	var pending []uint16
	starts := []int{0}
	// The language allows a control-Z at the end, and three kinds of line end.
	source = lineEnds.Replace(strings.TrimSuffix(source, "\x1a"))
	for source != "" {
		if digits, escaped := strings.CutPrefix(source, `\u`); escaped {
			digits = strings.TrimLeft(digits, "u")
			unit, err := strconv.ParseUint(digits[:min(4, len(digits))], 16, 16)
			if err != nil || len(digits) < 4 {
				place{path, len(starts)}.fail(`\u needs four hexadecimal digits`)
			}
			pending, source = append(pending, uint16(unit)), digits[4:]
			continue
		} else if pending != nil {
			out, pending = append(out, string(utf16.Decode(pending))...), nil
		}
		n := 1
		if strings.HasPrefix(source, `\\`) {
			n = 2
		} else if source[0] == '\n' {
			starts = append(starts, len(out)+1)
		}
		out, source = append(out, source[:n]...), source[n:]
	}
	return string(out) + string(utf16.Decode(pending)), starts
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.In(r, unicode.Nd, unicode.Nl, unicode.Sc, unicode.Pc, unicode.M, unicode.Cf)
}

func isDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

func tokenize(path, source string) (tokens []token) {
	source, starts := translate(path, source)
	for rest := source; ; {
		rest = strings.TrimLeft(rest, " \t\f\r\n")
		line, _ := slices.BinarySearch(starts, len(source)-len(rest)+1)
		if rest == "" {
			return append(tokens, token{end, "", line})
		}
		kind, n := scan(place{path, line}, rest)
		if kind != end {
			tokens = append(tokens, token{kind, rest[:n], line})
		}
		rest = rest[n:]
	}
}

// scan returns the kind and the length of what rest begins with. A comment's kind is end.
func scan(at place, rest string) (kind, int) {
	until := func(stop func(rune) bool) int {
		if n := strings.IndexFunc(rest, stop); n >= 0 {
			return n
		}
		return len(rest)
	}
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "//"):
		return end, until(func(r rune) bool { return r == '\n' || r == '\r' })
	case strings.HasPrefix(rest, "/*"):
		n := strings.Index(rest[2:], "*/")
		if n < 0 {
			at.fail("a comment is not closed")
		}
		return end, n + 4
	case strings.HasPrefix(rest, `"""`):
		return text, quoted(at, rest, `"""`)
	case r == '"':
		return text, quoted(at, rest, `"`)
	case r == '\'':
		return char, quoted(at, rest, `'`)
	case isDigit(rest), r == '.' && isDigit(rest[1:]):
		return number, len(numberPattern.FindString(rest))
	case inWord(r):
		return word, until(func(r rune) bool { return !inWord(r) })
	case r == utf8.RuneError:
		at.fail("this line is %v", textin.ErrNotUTF8)
	case !strings.ContainsRune("(){}[];,.@=<>!~?:&|+-*/^%", r):
		at.fail("the character %q has no place in Java", r)
	}
	return symbol, 1
}

func quoted(at place, rest, quote string) int {
	for i := len(quote); i < len(rest) && (rest[i] != '\n' || len(quote) == 3); i++ {
		if rest[i] == '\\' {
			i++
		} else if strings.HasPrefix(rest[i:], quote) {
			return i + len(quote)
		}
	}
	at.fail("a literal lacks its closing %s", quote)
	return 0
}

// unquote returns the value of a string, a text block or a character.
func unquote(at place, literal string) string {
	body := literal[1 : len(literal)-1]
	if strings.HasPrefix(literal, `"""`) {
		body = stripIndent(literal[3 : len(literal)-3])
	}
	if !utf8.ValidString(body) {
		at.fail("this line is %v", textin.ErrNotUTF8)
	}
	var out strings.Builder
	for {
		plain, rest, escaped := strings.Cut(body, `\`)
		if out.WriteString(plain); !escaped || rest == "" {
			return out.String()
		}
		body = rest[1:]
		if i := strings.IndexByte(`btnfrs"'\`, rest[0]); i >= 0 {
			out.WriteByte("\b\t\n\f\r \"'\\"[i])
		} else if rest[0] >= '0' && rest[0] <= '7' {
			code := rune(rest[0] - '0')
			for digits := 1; digits < 3 && code < 0o40 && isDigit(body) && body[0] <= '7'; digits++ {
				code, body = code*8+rune(body[0]-'0'), body[1:]
			}
			out.WriteRune(code)
		} else if rest[0] != '\n' {
			at.fail("a literal has the unknown escape %q", `\`+rest[:1])
		}
	}
}

func stripIndent(block string) string {
	lines := strings.Split(block, "\n")[1:]
	indent := len(block)
	for i, line := range lines {
		if content := strings.TrimLeft(line, " \t\f"); content != "" || i == len(lines)-1 {
			indent = min(indent, len(line)-len(content))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(indent, len(line)):], " \t\f")
	}
	return strings.Join(lines, "\n")
}
