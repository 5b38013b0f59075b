package secret

import "strings"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isIndent(c byte) bool { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func inLine(c byte) bool   { return c != '\n' && c != '\r' }

// inKey is the class of what a variable's, a flag's or a field's name is made of.
func inKey(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// inWord is the class of what neither white space nor a quote ends.
func inWord(c byte) bool { return c > ' ' && !isQuote(c) }

func inBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// count is the number of a text's bytes that are in a class.
func count(text string, class func(byte) bool) (n int) {
	for i := range len(text) {
		if class(text[i]) {
			n++
		}
	}
	return n
}

// all reports whether a text is of one class, and not empty.
func all(text string, class func(byte) bool) bool {
	return text != "" && count(text, class) == len(text)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
