package secret

import "strings"

// A urlSpelling has the marks of a URL, as they are or as they are escaped in another text.
type urlSpelling struct{ slashes, colon, at, slash string }

var urlSpellings = [...]urlSpelling{
	{"://", ":", "@", "/"},
	{`:\/\/`, ":", "@", `\/`},
	{"%3A%2F%2F", "%3A", "%40", "%2F"},
}

// findURLs blanks the password of each URL and DSN, and a token that stands for the user.
func (s *scan) findURLs() {
	if strings.IndexByte(s.text, ':') < 0 && strings.IndexByte(s.text, '%') < 0 {
		return
	}
	for _, marks := range urlSpellings {
		for rest := s.text; ; {
			_, after, found := strings.Cut(rest, marks.slashes)
			if !found {
				break
			}
			address, _, _ := strings.Cut(after, marks.slashes)
			s.findUserInfo(len(s.text)-len(after), address, marks)
			rest = after
		}
	}
	s.findDSNs()
	s.findPortInError()
}

// findPortInError blanks what Go's URL parser took for a port: the start of a password that has a # or / in it.
func (s *scan) findPortInError() {
	const before, after = `invalid port ":`, `" after host`
	for at := 0; ; {
		start := strings.Index(s.text[at:], before)
		if start < 0 {
			return
		}
		start += at + len(before)
		at = s.endOfQuoted(start, `"`)
		if strings.HasPrefix(s.text[at:], after) && !isStandIn(s.text[start:at]) {
			s.add(start, at)
		}
	}
}

// findUserInfo takes the text from after a URL's slashes, which is at start, up to the next URL.
func (s *scan) findUserInfo(start int, address string, marks urlSpelling) {
	if end := strings.IndexAny(address, " \t\r\n\""); end >= 0 {
		address = address[:end]
	}
	authority, _, _ := strings.Cut(address, marks.slash)
	user, afterColon, hasColon := strings.Cut(authority, marks.colon)
	end := strings.LastIndex(authority, marks.at)
	if end < 0 {
		if !hasColon || strings.HasPrefix(user, "[") || !canBePassword(afterColon) {
			return
		}
		// What is no port is a password: one with a slash in it, or one that was cut short.
		if end = strings.Index(address, marks.at); end < 0 {
			if authority != address || s.isName {
				return
			}
			end = len(address)
		}
	}
	if !hasColon || len(user) > end {
		// No login is as long as a token.
		const longestLogin = 20
		if generated(address[:end], credential) || end > longestLogin && all(address[:end], isAlnum) {
			s.addInURL(start, start+end)
		}
		return
	}
	from := len(user) + len(marks.colon)
	word := address[from:end]
	if word == "PASSWORD" {
		return // a message that shows the form
	}
	if (word == "" || word == Blank || word == "x-oauth-basic") && generated(user, credential) {
		s.addInURL(start, start+len(user))
	}
	s.addInURL(start+from, start+end)
}

// canBePassword tells what follows a colon from a port, and from a template's stand-in for one.
func canBePassword(text string) bool {
	afterNumber := strings.TrimLeft(text, "0123456789")
	if afterNumber == "" || afterNumber != text && !isLetter(afterNumber[0]) {
		return false
	}
	return !oneOf(text[0], "$%{<:*") && !strings.HasPrefix(strings.ToLower(text), "port")
}

func (s *scan) addInURL(start, end int) {
	if start < end {
		s.found = append(s.found, span{start: start, end: end, inURL: true})
	}
}

// findDSNs blanks passwords in addresses without slashes: app:PASSWORD@tcp(db)/x,
// app:PASSWORD@db, and jdbc:oracle:thin:app/PASSWORD@db.
func (s *scan) findDSNs() {
	for done := 0; ; {
		at := strings.IndexByte(s.text[done:], '@')
		if at < 0 {
			return
		}
		start := max(done, s.skipBack(done+at, inWord))
		done = s.skip(done+at, inWord)
		word := s.text[start:done]
		if strings.Contains(word, "://") || strings.Contains(word, `:\/\/`) {
			continue
		}
		end := strings.LastIndexByte(word, '@')
		if driver := strings.Index(word, "@tcp("); driver >= 0 {
			end = driver
		}
		info, host := word[:end], word[end+1:]
		separator, from := ":", 0
		if before, _, isOracle := strings.Cut(info, ":thin:"); isOracle {
			separator, from = "/", len(before)
		}
		// A URL that was taken for a path has lost a slash.
		scheme, _, wasURL := strings.Cut(info, ":/")
		if wasURL {
			from = len(scheme) + len(":/")
		}
		colon := strings.Index(info[from:], separator)
		if colon < 0 {
			continue
		}
		from += colon + 1
		isDriver := strings.HasPrefix(host, "tcp(") || strings.HasPrefix(host, "unix(") || oneOf(s.at(start+end+1), "/(")
		_, port, _ := strings.Cut(host, ":")
		isDSN := isDriver || separator == "/" || wasURL
		// An image's tag@digest, a module's path@version and Maven's group:name:version@type are alike.
		isOther := strings.HasPrefix(host, "sha256:") || strings.ContainsAny(info[from:], ":/")
		if isDSN || !isOther && (port != "" && isDigit(port[0]) || generated(info[from:], password)) {
			s.addInURL(start+from, start+end)
		}
	}
}
