package secret

import (
	"encoding/base64"
	"strings"
)

// A form is the way in which a value is joined to its key.
type form int

const (
	assigned form = iota // key=value
	labelled             // key: value, "key": "value", key = value, key => value
	spaced               // --key value, password value
	tagged               // <key>value</key>
)

// A field is a key that may be a secret's, and the start of its value.
type field struct {
	key string
	// start is the key's place, and value the value's.
	start, value int
	form         form
	kind         kind
	// last is kindOf's.
	last bool
	// quoted says that the key is in quotes, as in JSON.
	quoted bool
}

func (f field) isFlag() bool { return f.key[0] == '-' || strings.Contains(f.key, "_-") }

// A line has what the words so far say of those that follow them on their line.
type line struct {
	// isDSN says that there was a key such as host or dbname.
	isDSN bool
	// passwordFlag is the short flag by which the line's program takes a password.
	passwordFlag string
}

// findFields blanks the values of keys that are named like secrets.
func (s *scan) findFields() {
	if !mentionsSecret(s.text) && !s.hasAnnouncer() {
		return
	}
	var l line
	for i := 0; i < len(s.text); {
		if c := s.text[i]; !inKey(c) {
			if c == '\n' {
				l = line{}
			}
			i += s.escapeLength(i)
			continue
		}
		end := s.skip(i, inKey)
		i = max(end, s.findAfterWord(i, end, &l))
	}
}

// hasAnnouncer looks for a flag or a scheme, which can announce a secret without naming one.
func (s *scan) hasAnnouncer() bool {
	for i := range len(s.text) {
		if s.text[i] == '-' && !isAlnum(s.at(i-1)) {
			return true
		}
	}
	return strings.Contains(s.text, "earer") || strings.Contains(s.text, "Basic") || strings.Contains(s.text, "IDENTIFIED")
}

// escapeLength is that of a mark that is no part of the next word: 1, or more for \n or %26.
func (s *scan) escapeLength(i int) int {
	switch {
	case s.text[i] == '\\' && oneOf(s.at(i+1), "nrt"):
		return len(`\n`)
	case s.text[i] == '%' && oneOf(s.at(i+1), "23") && isAlnum(s.at(i+2)):
		return len("%26")
	}
	return 1
}

// findAfterWord blanks what a word announces, and returns where that ends, or 0.
func (s *scan) findAfterWord(start, end int, l *line) int {
	word := s.text[start:end]
	if done := s.findArgument(start, end, l); done > 0 {
		return done
	}
	if done := s.findPairedValue(word, end); done > 0 {
		return done
	}
	f, ok := s.fieldAt(start, end)
	if !ok {
		return 0
	}
	if f.form == assigned && isDSNKey(word) {
		l.isDSN = true
	}
	if f.form == spaced && (word == "Bearer" || word == "bearer" || word == "Basic") {
		return s.findAfterScheme(word, f.value)
	}
	f.kind, f.last = kindOf(f.key)
	if f.kind == ordinary {
		return 0
	}
	if strings.EqualFold(word, "key") && s.at(start-1) == ' ' && secretKeys[strings.ToLower(s.text[s.skipBack(start-1, isLetter):start-1])] {
		f.kind = credential // API key
	}
	if f.form == spaced && strings.HasPrefix(s.text[f.value:], "is ") {
		f.value += len("is ")
	}
	if f.kind == header && f.last && (f.form != spaced || f.isFlag()) {
		return s.findHeader(f)
	}
	return s.findValue(f, s.isSure(f, l))
}

// findPairedValue blanks the value of a pair whose name is the word that ends at end:
// name="password" value="x" in XML, and a list of variables in JSON or YAML.
func (s *scan) findPairedValue(name string, end int) int {
	key := s.near(end).skip(end, func(c byte) bool { return c <= ' ' || c == ',' || isQuote(c) })
	if !strings.HasPrefix(s.text[key:], "value") {
		return 0
	}
	f, ok := s.fieldAt(key, key+len("value"))
	f.kind, f.last = kindOf(name)
	if !ok || f.form == spaced || f.kind <= token || !f.last {
		return 0
	}
	return s.findValue(f, true)
}

func isDSNKey(key string) bool {
	key = key[strings.LastIndexByte(key, '_')+1:]
	for _, known := range [...]string{"host", "server", "dbname", "database"} {
		if strings.EqualFold(key, known) {
			return true
		}
	}
	return false
}

// isSpace allows for Go, which writes a space in a benchmark's name as an underscore.
func (s *scan) isSpace(c byte) bool { return isIndent(c) || c == '_' && s.isName }

// fieldAt reads what joins a word to a value, if anything does.
func (s *scan) fieldAt(start, end int) (f field, ok bool) {
	f = field{key: s.text[start:end], start: start}
	i := end
	if quote := s.quoteAt(i); quote != "" && strings.HasSuffix(s.text[:start], quote) {
		f.quoted = true
		i += len(quote)
	}
	mark := s.skip(i, isIndent)
	switch c, next := s.at(mark), s.at(mark+1); {
	case c == ':' && (next == ':' || next == '/'), c == '=' && next == '=':
		return f, false
	case c == '=' && mark == end && next != '>':
		f.form, f.value = assigned, mark+1
	case strings.HasPrefix(s.text[end:], "%3D"):
		f.form, f.value = assigned, end+len("%3D")
	case c == '=' && next == '>', c == ':' && next == '=':
		f.form, f.value = labelled, s.skip(mark+2, s.isSpace)
	case c == ':', c == '=':
		f.form, f.value = labelled, s.skip(mark+1, s.isSpace)
	case c == '>' && s.at(start-1) == '<':
		f.form, f.value = tagged, mark+1
	case f.quoted && f.isFlag() && (c == ',' || mark > i):
		// A command as a list: "--password", "x"
		f.form, f.value = spaced, s.skip(i, func(c byte) bool { return c == ',' || c == ' ' })
	case f.quoted && c == ',' && strings.HasSuffix(s.text[:start-1], "(") && s.quoteAt(s.skip(mark+1, isIndent)) != "":
		// A call that sets it: Setenv("API_TOKEN", "x")
		f.form, f.value = labelled, s.skip(mark+1, isIndent)
	case mark > end && !f.quoted:
		f.form, f.value = spaced, mark
	default:
		return f, false
	}
	return f, f.value < len(s.text)
}

// isSure reports whether a field's value is a secret whatever it looks like.
func (s *scan) isSure(f field, l *line) bool {
	before := s.at(f.start - 1)
	inQuery := before == '?' || before == '&' || s.at(f.start-3) == '%'
	isVariable := f.form == assigned && count(f.key, isLower) == 0
	switch {
	case f.kind == doubtful:
		// ODBC's Pwd, and --pass
		return f.form == assigned && before == ';' && strings.EqualFold(f.key, "pwd") || f.key == "--pass" || f.key == "--pwd"
	case !f.last && !isVariable:
		return false
	case f.isFlag(), f.form == tagged:
		return true
	case f.form == spaced:
		return strings.EqualFold(f.key, "password") && isQuote(s.at(f.value)) && !s.isName || f.key == "PASSWORD" && s.at(f.value) == '\''
	case f.form == assigned && (inQuery || before == ';' || l.isDSN && f.kind == password && before != '/'):
		return true
	case s.isName || before == '/':
		// Here a key is mostly a benchmark's parameter.
		if isVariable {
			return before != '/' || len(f.key) > len("PASSWORD")
		}
		return f.form == labelled && f.kind > token && (f.quoted || strings.Contains(f.key, "-"))
	case f.form == assigned || f.quoted:
		return true
	}
	return !s.isProse(f)
}

// isProse tells "unexpected token: EOF" and "bad password: too short" from YAML.
func (s *scan) isProse(f field) bool {
	if strings.HasPrefix(f.key, "Test") || strings.HasPrefix(f.key, "Benchmark") {
		return true
	}
	gap := s.skipBack(f.start, isIndent)
	afterWord := gap < f.start && isLetter(s.at(gap-1))
	if f.kind == token {
		return afterWord
	}
	end := s.skip(f.value, isLetter)
	beforeWord := s.at(end) == ' ' && isLetter(s.at(end+1)) || s.at(end) == ':' || s.at(end) == '/'
	// An error may start with the function that failed: "ParsePrivateKey: bad length".
	isFunction := len(splitWords(f.key)) > 1 && count(f.key, isUpper) > 1 && !strings.ContainsAny(f.key, "-_")
	return (afterWord || isFunction) && isIndent(s.at(f.value-1)) && end > f.value && beforeWord
}

// findValue blanks a field's value, and returns where that ends, or 0.
func (s *scan) findValue(f field, sure bool) int {
	if !sure {
		start, end, _ := s.near(f.value).valueAt(f)
		if !s.looksSecret(f, s.text[start:end]) {
			return 0
		}
	}
	start, end, after := s.valueAt(f)
	value := s.text[start:end]
	// A few digits are a count, unless they are called a password.
	isCount := f.kind != password && len(value) <= len("999999") && all(value, isDigit)
	if isStandIn(value) || isCount || f.form == spaced && value[0] == '-' {
		return end
	}
	if f.form == labelled {
		s.add(start, end)
	} else {
		s.add(f.value, after)
	}
	return after
}

// looksSecret judges a value whose key alone is not evidence enough.
func (s *scan) looksSecret(f field, value string) bool {
	if strings.Contains(value, "://") || f.form == spaced && (!f.last || strings.Contains(value, "=")) {
		return false
	}
	if f.kind != doubtful {
		return generated(value, f.kind)
	}
	// A map's key may look random too, but is seldom as long as 128 bits in base64.
	const longKey = 22
	before := s.at(f.start - 1)
	switch key := strings.ToLower(f.key); {
	case strings.HasPrefix(value, "/"):
		return false // PWD, or the path of a key
	case before == '?' || before == '&' || f.isFlag():
	case f.form == spaced, strings.HasPrefix(value, "Test"), strings.HasPrefix(value, "Benchmark"):
		return false // go test's PASS
	case key == "pass" || key == "pwd":
		return generated(value, password)
	case s.isName || before == '/':
		return false
	case f.form != assigned && key != "auth" && len(value) < longKey:
		return false
	}
	return generated(value, f.kind)
}

// isStandIn reports whether a value is none, has been blanked, or names a variable.
func isStandIn(value string) bool {
	if strings.Trim(value, "*") == "" || strings.HasPrefix(value, Blank) || placeholders[strings.ToLower(value)] {
		return true
	}
	name, isVariable := strings.CutPrefix(value, "$")
	if !isVariable || name == "" {
		return false
	}
	variable := scan{text: name}
	name = name[:max(1, variable.skip(0, func(c byte) bool { return isAlnum(c) || c == '_' }))]
	return oneOf(name[0], "{(") || isUpper(name[0]) && count(name, isLower) == 0 || isLower(name[0]) && count(name, isDigit)+count(name, isUpper) == 0
}

// authSchemes are kept, since they say what was blanked.
var authSchemes = setOf("bearer basic token digest negotiate ntlm apikey oauth bot aws4-hmac-sha256")

// findHeader blanks an Authorization or Cookie header's value, to the end of its line or its quotes.
func (s *scan) findHeader(f field) int {
	start := f.value
	if strings.HasPrefix(s.text[start:], "[]string{") { // as Go prints an http.Header
		start += len("[]string{")
	} else if s.at(start) == '[' {
		start++
	}
	start += len(s.quoteAt(start))
	scheme := s.skip(start, func(c byte) bool { return isAlnum(c) || c == '-' })
	hasScheme := authSchemes[strings.ToLower(s.text[start:scheme])] && s.isSpace(s.at(scheme))
	isCookie := oneOf(f.key[len(f.key)-1], "eE") && s.at(s.skip(start, inKey)) == '='
	if !hasScheme && !isCookie {
		f.kind = credential
		return s.findValue(f, !s.isName && s.at(f.start-1) != '/' && !s.isProse(f))
	}
	if hasScheme {
		start = s.skip(scheme, s.isSpace)
	}
	end := s.skip(start, func(c byte) bool { return inWord(c) && c != ']' && c != '\\' })
	for isCookie && s.at(end-1) == ';' && s.at(end) == ' ' {
		end = s.skip(end+1, inWord)
	}
	if !isStandIn(s.text[start:end]) {
		s.add(start, end)
	}
	return end
}

// findAfterScheme blanks what follows Bearer or Basic, if that is no ordinary word.
func (s *scan) findAfterScheme(scheme string, start int) int {
	inValue := func(c byte) bool { return inBase64(c) || inKey(c) }
	value := s.text[start:s.near(start).skip(start, inValue)]
	isSecret := generated(value, password)
	if scheme == "Basic" {
		pair, err := base64.StdEncoding.DecodeString(value)
		isSecret = err == nil && strings.Contains(string(pair), ":") && all(string(pair), func(c byte) bool { return ' ' <= c && c <= '~' })
	}
	if !isSecret {
		return 0
	}
	end := s.skip(start, inValue)
	s.add(start, end)
	return end
}
