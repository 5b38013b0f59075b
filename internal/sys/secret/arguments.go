package secret

import "strings"

// passwordFlagOf returns the short flag by which a well-known program takes a password.
func passwordFlagOf(program string) string {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlslap", "mariadb", "mongo", "mongosh", "sshpass", "login":
		return "-p"
	case "redis-cli", "redis-benchmark", "valkey-cli", "valkey-benchmark":
		return "-a"
	case "ldapsearch":
		return "-w"
	case "sqlcmd":
		return "-P"
	}
	return ""
}

// findArgument blanks a secret that is part of a command line, and that no key=value
// announces. The word is at start. It returns where the secret ends, or 0.
func (s *scan) findArgument(start, end int, l *line) int {
	word := s.text[start:end]
	if flag := passwordFlagOf(word); flag != "" {
		l.passwordFlag = flag
		return 0
	}
	if s.isName && strings.Contains(word, "_") {
		if done := s.findInGoName(start, end); done > 0 {
			return done
		}
	}
	if word == "IDENTIFIED" && strings.HasPrefix(s.text[end:], " BY '") {
		return s.findValue(field{key: word, start: start, value: end + len(" BY "), form: spaced, kind: password}, true)
	}
	if word[0] != '-' {
		return 0
	}
	f := field{key: word, start: start, value: s.skip(end, isIndent), form: spaced, kind: password}
	if s.at(end) == '=' {
		f.value = end + 1
	}
	switch {
	case l.passwordFlag != "" && strings.HasPrefix(word, l.passwordFlag):
		if word != l.passwordFlag {
			f.value = start + len(l.passwordFlag)
		}
		l.passwordFlag = ""
		return s.findValue(f, true)
	case word == "--oauth2-bearer":
		return s.findValue(f, true)
	case word == "-u", word == "-U", word == "--user", word == "--proxy-user", word == "--auth", word == "-A":
		return s.findUserAndPassword(f.value)
	case strings.HasPrefix(word, "-u") && s.at(end) == ':':
		return s.findUserAndPassword(start + len("-u"))
	}
	return 0
}

// findUserAndPassword blanks the second half of curl's user:password.
func (s *scan) findUserAndPassword(start int) int {
	quote := s.quoteAt(start)
	colon := s.near(start).skip(start+len(quote), func(c byte) bool { return inKey(c) || c == '@' || c == '$' })
	if s.at(colon) != ':' || s.at(colon+1) == '/' {
		return 0
	}
	end := s.skip(colon+1, inWord)
	if s.at(end-1) == ';' {
		end-- // the command's end
	}
	if quote != "" {
		end = s.endOfQuoted(colon+1, quote)
	}
	// Docker's -u takes a user's and a group's number, and a load generator's a host and a port.
	user, value := s.text[start:colon], s.text[colon+1:end]
	number, _, _ := strings.Cut(value, "/")
	if !isStandIn(value) && value != user && (!all(number, isDigit) || len(number) > len("65535")) {
		s.add(colon+1, end)
	}
	return end
}

// findInGoName looks within one word for a flag or a scheme and its value, which Go has joined with underscores.
func (s *scan) findInGoName(start, end int) int {
	for at := start; at < end; {
		part, _, joined := strings.Cut(s.text[at:end], "_")
		if !joined {
			return 0
		}
		f := field{key: part, start: at, value: at + len(part) + 1, form: spaced}
		done := 0
		switch {
		case part == "-u" || part == "--user":
			done = s.findUserAndPassword(f.value)
		case part == "Bearer" || part == "Basic":
			return s.findAfterScheme(part, f.value)
		case strings.HasPrefix(part, "-"):
			if f.kind, f.last = kindOf(part); f.kind > doubtful && f.last {
				done = s.findValue(f, true)
			}
		}
		if done > 0 {
			return done
		}
		at = f.value
	}
	return 0
}
