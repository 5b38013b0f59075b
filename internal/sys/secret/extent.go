package secret

import "strings"

// quotes has the longest first: a shell's quote within quotes, and those that another text escapes.
var quotes = [...]string{`'\''`, "&quot;", `\"`, `"`, `'`, "`"}

func (s *scan) quoteAt(i int) string {
	if c := s.at(i); !isQuote(c) && c != '\\' && c != '&' {
		return ""
	}
	for _, quote := range quotes {
		if strings.HasPrefix(s.text[i:], quote) {
			return quote
		}
	}
	return ""
}

// valueAt finds a field's value. after is past its closing quote.
func (s *scan) valueAt(f field) (start, end, after int) {
	start = f.value
	quote := s.quoteAt(start)
	switch first := s.firstInList(start); {
	case first > start:
		return s.itemsAt(first)
	case quote != "":
		start += len(quote)
		// A quote before a space closes a text that ends in the key, as in 'password=' + x.
		if s.at(start) > ' ' {
			end = s.endOfQuoted(start, quote)
			return start, end, end + len(s.quoteAt(end))
		}
		end = start
	case f.form == tagged:
		end = s.skip(start, func(c byte) bool { return c != '<' && inLine(c) })
		if s.at(end+1) != '/' {
			end = start // a usage line's <password>
		}
	case f.form == labelled && oneOf(s.at(start), "|>") && !inLine(s.at(s.skip(start+1, func(c byte) bool { return c == '-' }))):
		end = s.endOfBlock(f)
	case f.form == labelled && s.at(start) == '{':
		end = start // an object, whose own fields are looked at
	case f.form == labelled && f.kind == password && !f.quoted && !s.isName && s.startsLine(f.start):
		// YAML needs no quotes around several words.
		end = start + len(strings.TrimRight(s.text[start:s.skip(start, inLine)], " ,"))
	default:
		end = s.endOfBare(f)
	}
	return start, end, end
}

// firstInList returns the opening quote of the first item, if a list of texts is at i, as headers and forms have. Otherwise it returns i.
func (s *scan) firstInList(i int) int {
	for _, opening := range [...]string{"[]string{", "["} {
		if strings.HasPrefix(s.text[i:], opening) && s.quoteAt(i+len(opening)) != "" {
			return i + len(opening)
		}
	}
	return i
}

// itemsAt is valueAt for all the texts of a list, from the opening quote of the first.
func (s *scan) itemsAt(i int) (start, end, after int) {
	quote := s.quoteAt(i)
	start = i + len(quote)
	for s.quoteAt(i) == quote {
		end = s.endOfQuoted(i+len(quote), quote)
		after = end + len(s.quoteAt(end))
		if s.at(after) != ',' {
			break
		}
		i = s.skip(after+1, isIndent)
	}
	return start, end, after
}

// startsLine reports whether only an indent, and perhaps a list's dash, is before i on its line.
func (s *scan) startsLine(i int) bool {
	start := s.skipBack(i, func(c byte) bool { return isIndent(c) || c == '-' })
	return s.at(start-1) == '\n'
}

// endOfQuoted returns the place of the closing quote, or of the line's end.
func (s *scan) endOfQuoted(i int, quote string) int {
	for i < len(s.text) && inLine(s.text[i]) && !strings.HasPrefix(s.text[i:], quote) {
		if s.text[i] == '\\' {
			i++
		}
		i++
	}
	return min(i, len(s.text))
}

// endOfBlock returns the end of the lines of a YAML block, which are indented further than its key.
func (s *scan) endOfBlock(f field) int {
	indent := f.start - s.skipBack(f.start, isIndent)
	end := s.skip(f.value, inLine)
	for {
		next := s.skip(end, func(c byte) bool { return !inLine(c) })
		if s.skip(next, isIndent)-next <= indent {
			return end
		}
		end = s.skip(next, inLine)
	}
}

// endOfBare returns the end of a value without quotes. A password may hold any
// mark, so a mark ends the value only where the next field, or nothing, follows.
func (s *scan) endOfBare(f field) int {
	inName := s.isName || s.at(f.start-1) == '/'
	i := f.value
	for ; inWord(s.at(i)); i++ {
		c := s.text[i]
		if c == '\\' && oneOf(s.at(i+1), `nr"`) || strings.HasPrefix(s.text[i:], "%26") && s.precedesKey(i+len("%26")) {
			break
		}
		if oneOf(c, "&;,") && (!inWord(s.at(i+1)) || s.at(i+1) == '&' || s.precedesKey(i+1)) {
			break
		}
		if inName && (c == '_' && (s.precedesKey(i+1) || s.at(i+1) == '-') || c == '/' && s.precedesLevel(i+1)) {
			break
		}
	}
	return f.value + len(strings.TrimRight(s.text[f.value:i], ")]}:"))
}

// precedesKey reports whether a word and an equals sign are at i, and no padding of base64.
func (s *scan) precedesKey(i int) bool {
	end := s.skip(i, isLetter)
	return end > i && (s.at(end) == '=' && inWord(s.at(end+1)) && s.at(end+1) != '=' || strings.HasPrefix(s.text[end:], "%3D"))
}

// precedesLevel tells the next level of a benchmark's name from more of a secret in base64.
func (s *scan) precedesLevel(i int) bool {
	level := s.text[i:s.skip(i, isAlnum)]
	return s.precedesKey(i) || level != "" && count(level[1:], isUpper) == 0 && !generated(level, password)
}
