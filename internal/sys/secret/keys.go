package secret

import "strings"

// A kind is what the name of a variable, a flag or a field says of its value.
// Each is more surely a secret than the one before.
type kind int

const (
	ordinary kind = iota
	// doubtful is a key, a signature or a session: mostly of a map, a function or a test.
	doubtful
	// token is the bare word, which a lexer uses too.
	token
	// credential is an API key, an access token and the like.
	credential
	password
	// header is one whose value may be several words.
	header
)

var (
	// A last word like these makes a name one about a secret: TOKEN_FILE, passwordLength.
	aboutWords = setOf(`file files path dir directory folder sock socket url uri endpoint host port server name names user username id ids
		type kind mode method methods scheme format algorithm alg provider helper command cmd env var stdin prompt header field prefix
		size len length bits bytes count limit max min budget rate cost rounds ttl timeout expiry expires expiration lifetime at
		enabled disabled required policy source store backend version index go java py rs js ts error exception`)
	// A first word like these makes it a number or a switch: --max-token, --no-password.
	countWords = setOf("max min num no use skip ask has is")
	// These make a key a secret one, and the next ones keep even a variable's KEY from being one.
	secretKeys = setOf(`api access secret private priv account license licence signing encryption master auth client
		subscription shared app deploy service admin session hmac ssh gpg functions`)
	publicKeys = setOf("cache sort partition primary foreign public pub project config idempotency routing hash range object lookup group map")
	// These stand where there is no secret, and in too much other text to be blanked there.
	placeholders = setOf(`true false yes no on off null nil none undefined empty unset required optional disabled enabled
		redacted <nil> <redacted> [redacted] <empty> <none>`)
)

// kindOf judges a name by its words. last says that the word which decided is the name's last.
func kindOf(name string) (k kind, last bool) {
	if !mentionsSecret(name) {
		return ordinary, false
	}
	// Java's and Gradle's properties follow their flag without a gap.
	if len(name) > len("-D") && name[0] == '-' && oneOf(name[1], "DP") && isLower(name[2]) {
		name = name[len("-D"):]
	}
	words := splitWords(name)
	if len(words) == 0 || len(words) > 1 && (countWords[words[0]] || aboutWords[words[len(words)-1]]) {
		return ordinary, false
	}
	isVariable := count(name, isLower) == 0
	before := ""
	for i, word := range words {
		own := kindOfWord(before, word, isVariable)
		if own != ordinary {
			k, last = max(k, own), i == len(words)-1
		}
		before = word
	}
	return k, last
}

// kindOfWord takes a word in lower case, and the one before it, if any.
func kindOfWord(before, word string, isVariable bool) kind {
	switch word {
	case "authorization", "cookie":
		return header
	case "token":
		if before == "" {
			return token
		}
		return credential
	case "key":
		if secretKeys[before] || isVariable && before != "" && !publicKeys[before] {
			return credential
		}
		return doubtful
	case "pass", "pwd", "pw", "auth", "pat":
		if before != "" && (isVariable || word == "pwd" || before == "db") {
			return credential
		}
		return doubtful
	case "sig", "signature", "session", "sessionid", "jsessionid", "jwt":
		return doubtful
	case "credential", "credentials", "creds", "sshpass", "storepass", "keypass", "requirepass", "dbpass", "pgpass":
		return credential
	}
	for _, ending := range [...]string{"password", "passwd", "passphrase", "secret", "secrets"} {
		if strings.HasSuffix(word, ending) {
			return password
		}
	}
	if stem, ok := strings.CutSuffix(word, "key"); ok && secretKeys[stem] || strings.HasSuffix(word, "token") {
		return credential
	}
	return ordinary
}

// stems has how each of kindOfWord's words, or their endings, begin, by the first two letters.
var stems = func() (byPair [32][32][]string) {
	for stem := range setOf("auth cookie token key pass pat pw sig session jwt cred secret") {
		byPair[stem[0]%32][stem[1]%32] = append(byPair[stem[0]%32][stem[1]%32], stem)
	}
	return byPair
}()

// mentionsSecret spares most texts a closer look.
func mentionsSecret(text string) bool {
	for i := 0; i+1 < len(text); i++ {
		// A letter has the same remainder in either case.
		for _, stem := range stems[text[i]%32][text[i+1]%32] {
			if len(text)-i >= len(stem) && strings.EqualFold(text[i:i+len(stem)], stem) {
				return true
			}
		}
	}
	return false
}

// splitWords gives the words of API_KEY_2, x-api-key or apiKey in lower case, without numbers.
func splitWords(name string) (words []string) {
	lower := strings.ToLower(name)
	if len(lower) != len(name) {
		name = lower
	}
	start := 0
	for i := 0; i <= len(name); i++ {
		ends := i == len(name) || !isLetter(name[i])
		if !ends && (i == 0 || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if start < i {
			words = append(words, lower[start:i])
		}
		start = i
		if ends {
			start++
		}
	}
	return words
}
