package secret

import (
	"regexp"
	"strconv"
	"strings"
)

// standards have numbers in their names that no rule would tell from a password's.
var standards = regexp.MustCompile(`(?i)argon2|pbkdf2|blake[23]|sha[123]|md5|oauth2|http[23]|pkcs\d+|secp\d+[kr]1|25519|poly1305|p521|ipv[46]|uuidv?\d`)

// generated reports whether a value looks made up to be a secret. Words, sizes and
// the names of algorithms do not: ident, 2048, 12chars, argon2id, ecdsa-p256.
func generated(value string, k kind) bool {
	// Shorter values are parameters far more often than secrets.
	const shortest = 7
	// Go's name for a benchmark ends in its GOMAXPROCS.
	if dash := strings.LastIndexByte(value, '-'); dash > 0 && len(value)-dash <= len("-999") && all(value[dash+1:], isDigit) {
		value = value[:dash]
	}
	if len(value) < shortest {
		return false
	}
	value = value[:min(len(value), judged)]
	for piece := range strings.FieldsFuncSeq(value, func(r rune) bool { return r > 'z' || !isAlnum(byte(r)) }) {
		if hasRandomCase(piece) || hasOddNumber(piece, k) {
			return true
		}
	}
	return false
}

// hasRandomCase tells random letters from CamelCase, which has a capital for every five or so.
func hasRandomCase(piece string) bool {
	const shortest = 16
	upper, lower := count(piece, isUpper), count(piece, isLower)
	return len(piece) >= shortest && 2*upper >= lower && 2*lower >= upper && upper > 0
}

// hasOddNumber looks for digits among letters that are neither a size nor a count.
func hasOddNumber(piece string, k kind) bool {
	digits := count(piece, isDigit)
	if digits == 0 || digits == len(piece) {
		return false
	}
	const numerals = "0123456789"
	if all(strings.TrimLeft(piece, numerals), isLower) && digits <= len("9999") {
		return false // 12chars
	}
	// ident12 is numbered, but hunter2 is what people choose for a password.
	if word := strings.TrimRight(piece, numerals); all(word, isLower) && (k != password || aboutWords[word]) && len(piece) < len("0123456789abcdef") {
		return false
	}
	numbers := strings.FieldsFunc(standards.ReplaceAllString(piece, "x"), func(r rune) bool { return !isDigit(byte(r)) })
	for _, number := range numbers {
		// Sizes in bits and bytes are round in base two or ten.
		n, err := strconv.Atoi(number)
		if err != nil || number[0] == '0' || n > 1<<16 || n%8 != 0 && n%10 != 0 {
			return true
		}
	}
	const mostSizes = 2 // aes256sha384
	return len(numbers) > mostSizes
}
