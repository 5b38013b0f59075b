package secret

import "strings"

// A shape is a kind of token that tells itself by how it begins.
type shape struct {
	prefix string
	// least is the length of the shortest rest that counts.
	least int
	// rest is the class of what follows the prefix.
	rest func(byte) bool
	// accepts, if set, tells the rest from ordinary text that begins in the same way.
	accepts func(rest string) bool
}

func inToken(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func inDotted(c byte) bool { return inToken(c) || c == '.' }
func inPath(c byte) bool   { return inToken(c) || c == '/' }

// shapes has the shapes by their first two bytes, folded into a table that stays in the cache.
var shapes = func() (byPair [32][32][]shape) {
	add := func(prefixes string, least int, rest func(byte) bool, accepts func(string) bool) {
		for prefix := range strings.FieldsSeq(prefixes) {
			slot := &byPair[prefix[0]%32][prefix[1]%32]
			*slot = append(*slot, shape{prefix, least, rest, accepts})
		}
	}
	isRandom := func(rest string) bool { return generated(rest, password) }
	isAWS := func(rest string) bool { return count(rest, isLower) == 0 }
	isJWT := func(rest string) bool { return strings.Count(rest, ".") >= 2 }
	// Real ones are longer, but these prefixes are evidence enough, and a token may have been cut.
	add("ghp_ gho_ ghu_ ghs_ ghr_ sk_live_ sk_test_ rk_live_ rk_test_ whsec_ shpat_ shpss_ dop_v1_ lin_api_", 8, isAlnum, nil)
	add(`github_pat_ xoxb- xoxp- xoxa- xoxr- xoxs- xapp-1- pypi-Ag dckr_pat_
		sk-ant- sk-proj- GOCSPX- AGE-SECRET-KEY- glsa_ bkua_`, 8, inToken, nil)
	// GitLab's newer tokens have dots, and a job's is a JWT after its prefix.
	add("glpat- gldt- glrt- glrtr- glcbt- glptt- gloas- glft- glimt- glagent- glsoat- glffct- glwt-", 8, inDotted, nil)
	add("npm_ hf_ dapi", 24, isAlnum, isRandom)
	add("sk- AIza", 20, inToken, isRandom)
	add("ya29. SG. hvs.", 20, inKey, isRandom)
	add("AKIA ASIA", 16, isAlnum, isAWS)
	add("eyJ", 16, inKey, isJWT)
	add("hooks.slack.com/services/ discord.com/api/webhooks/", 8, inPath, nil)
	return byPair
}()

func (s *scan) findShapes() {
	for i := 0; i+1 < len(s.text); i++ {
		candidates := shapes[s.text[i]%32][s.text[i+1]%32]
		if len(candidates) == 0 || !s.startsWord(i) {
			continue
		}
		for _, shape := range candidates {
			if !strings.HasPrefix(s.text[i:], shape.prefix) {
				continue
			}
			from := i + len(shape.prefix)
			rest := strings.TrimRight(s.text[from:s.skip(from, shape.rest)], ".")
			if len(rest) < shape.least {
				continue
			}
			if shape.accepts == nil || shape.accepts(rest) {
				s.add(i, from+len(rest))
			}
			i = from + len(rest) - 1
			break
		}
	}
	s.findPrivateKeys()
}

// startsWord allows for an escape before the word, such as \n or %20.
func (s *scan) startsWord(i int) bool {
	return !isAlnum(s.at(i-1)) || s.at(i-2) == '\\' || s.at(i-3) == '%'
}

// armour surrounds the BEGIN and END lines of a PEM block.
const armour = "-----"

// findPrivateKeys blanks the body of each, also of one that has lost its first or its last lines.
func (s *scan) findPrivateKeys() {
	// Real labels are as long as "BEGIN PGP PRIVATE KEY BLOCK".
	const longestLabel = 40
	body := -1 // where the open key's body starts
	done := 0
	for {
		at := strings.Index(s.text[done:], armour)
		if at < 0 {
			break
		}
		at += done
		from := s.skip(at, func(c byte) bool { return c == '-' })
		label, _, closed := strings.Cut(s.text[from:min(len(s.text), from+longestLabel)], armour)
		if !closed || !strings.Contains(label, "PRIVATE") {
			done = from
			continue
		}
		after := from + len(label) + len(armour)
		switch {
		case strings.HasPrefix(label, "BEGIN"):
			s.addBodyAfter(body, at)
			body = after
		case body >= 0:
			s.add(body, at)
			body = -1
		default:
			s.addBodyBefore(done, at)
		}
		done = after
	}
	s.addBodyAfter(body, len(s.text))
}

// addBodyAfter blanks the lines of base64 that follow start, if that is a place.
func (s *scan) addBodyAfter(start, limit int) {
	if start < 0 {
		return
	}
	end := start
	for line := range strings.Lines(s.text[start:limit]) {
		if !isBodyLine(line) {
			break
		}
		end += len(line)
	}
	if end == start {
		// The key is on one line, with its line breaks escaped.
		end = s.skip(start, func(c byte) bool { return inBase64(c) || oneOf(c, `\_ `) })
	}
	s.add(start, start+len(strings.TrimRight(s.text[start:end], " \r\n")))
}

// addBodyBefore blanks the lines of base64 that precede end.
func (s *scan) addBodyBefore(limit, end int) {
	start := end
	for start > limit {
		line := limit + strings.LastIndexByte(s.text[limit:start-1], '\n') + 1
		if !isBodyLine(s.text[line:start]) {
			break
		}
		start = line
	}
	s.add(start, end)
}

func isBodyLine(line string) bool {
	line = strings.TrimSpace(line)
	return count(line, inBase64) == len(line)
}
