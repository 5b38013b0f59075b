package secret

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// All secrets in these tests are made up. Those with a known shape are put together, so that no scanner takes them for real.
var (
	githubToken = "ghp" + "_" + strings.Repeat("aB3", 12)
	webToken    = "eyJ" + "hbGciOiJub25lIn0.eyJzdWIiOiJtZSJ9.c2lnbmF0dXJl"
	keyLines    = "TUFERVVQS0VZTElORU9ORTAwMDAwMDAw\nTUFERVVQS0VZTElORVRXTzAwMDAwMDAw"
	begin, end  = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE" + " KEY-----"
)

var testEnv = []string{
	"API_TOKEN=Zq81mmTT04kkLw", "DB_PASS=a b&c/d+9Q", "SIGNING_KEY=" + keyLines, "SHORT_PASSWORD=tiger7", "WORD_SECRET=compress", "TOKEN_OWNER=some-team",
	"DATABASE_URL=postgres://app:Wv7%40pp3x@db/x",
	"USE_KEY=true", "KEYBOARD=international", "PWD=/home/me/work1", "SSH_AUTH_SOCK=/tmp/agent.123", "POSTGRES_PASSWORD=postgres",
	"TOKENIZER=wordpiece", "MAX_TOKENS=10000000", "CACHE_KEY=linux-3f9a77c1", "GIT_CONFIG_KEY_0=safe.directory", "TOKEN_FILE=/run/token",
}

// check takes texts in which «» surround what must be blanked, and «x→y» what must become y.
func check(t *testing.T, blank func(string) string, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		var text, want string
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if i%2 == 0 {
				text, want = text+part, want+part
			} else if from, to, named := strings.Cut(part, "→"); named {
				text, want = text+from, want+to
			} else {
				text, want = text+part, want+Blank
			}
		}
		if got := blank(text); got != want {
			t.Errorf("%q\n became %q,\n    not %q", text, got, want)
		} else if again := blank(got); again != got {
			t.Errorf("%q became %q the second time", got, again)
		}
	}
}

func TestVariables(t *testing.T) {
	check(t, New(testEnv).Text,
		"got «Zq81mmTT04kkLw→$API_TOKEN», x«Zq81mmTT04kkLw→$API_TOKEN»x",
		"load --token=«Zq81mmTT04kkLw→$API_TOKEN» https://me:«Zq81mmTT04kkLw»@h",
		"«a b&c/d+9Q→$DB_PASS» «a+b%26c%2Fd%2B9Q→$DB_PASS» «a%20b%26c%2Fd%2B9Q→$DB_PASS» «a_b&c/d+9Q→$DB_PASS»",
		`"«a b\u0026c/d+9Q→$DB_PASS»" «WnE4MW1tVFQwNGtrTHc→$API_TOKEN»=`,
		"    x_test.go:3: «TUFERVVQS0VZTElORU9ORTAwMDAwMDAw→$SIGNING_KEY»\n        «TUFERVVQS0VZTElORVRXTzAwMDAwMDAw→$SIGNING_KEY»",
		"«tiger7→$SHORT_PASSWORD», not tiger77; «compress→$WORD_SECRET», not compression",
		"role app, «Wv7@pp3x» refused",
		// Cut to length, at either end.
		`"xx«Zq81mmTT→$API_TOKEN»" is not a number`, "«Zq81mmT→$API_TOKEN»…", "[9 bytes left out]\n«TT04kkLw» refused",
		"true international /home/me/work1 /tmp/agent.123 postgres wordpiece 10000000 linux-3f9a77c1 safe.directory /run/token",
	)
	check(t, New(testEnv).Anonymous().Text, "-x «Zq81mmTT04kkLw»")
}

// everywhere has the forms that are blanked in names as in other text.
var everywhere = []string{
	"psql postgres://me:«p@ss»@localhost/db", "redis://:«pw»@h:6379", "amqp://me:«ab/cd+e»@h/v", "https://«Tok3nXy77»@git.example.invalid/x",
	"https://«Tok3nXy77»:«x-oauth-basic»@h", `"postgres:\/\/me:«pw»@h\/x"`, "next=postgres%3A%2F%2Fme%3A«pw»%40h%2Fx",
	"open /w/postgres:/me:«pw»@h/x", "app:«pw»@tcp(db:3306)/x", "app:«Hunter22x»@db.local", "jdbc:oracle:thin:app/«tiger»@db:1521",
	"host=db user=app password=«word» dbname=x", "Server=db;Uid=app;Pwd=«word»;Port=1", "jdbc:mysql://h/x?user=a&password=«word»&ssl=1",
	"AccountName=a;AccountKey=«abc/dEF+g==»;EndpointSuffix=x", "https://h/x?sv=1&sig=«aB3dE9fG1»&n=1", "/x?access_token=«word»&n=1", "/x%3Ftoken%3D«word»%26n%3D1",
	"PGPASSWORD=«word» psql", "AWS_SECRET_ACCESS_KEY=«ab/cD» aws", "MYSQL_PWD=«word» x", "STRIPE_KEY=«word» x", "DB_PASSWORD=«'a b'» x",
	"java -Ddb.password=«word» -jar x", "load --password «word» --api-key=«'a b'» -token «word»", `["load", "--password", «"word"»]`,
	"curl -u admin:«word» h", "curl --user 'admin:«a b»' h", "curl -uadmin:«word» h", "mysql -uroot -p«word» db", "sshpass -p «word» ssh -p 22 h",
	"redis-cli -a «word» ping", "docker login -u me -p «word»",
	`curl -H "X-Api-Key: «word»" h`, "curl -H 'Authorization: Bearer «word»' h", "PRIVATE-TOKEN: «word»", "Cookie: «a=1; sid=xyz»",
	`http.Header{"X-Api-Key":[]string{"«word»"}, "Authorization":[]string{"Basic «d29yZA==»"}}`, `{"password":["«a","b»"],"n":1}`,
	`os.Setenv("API_TOKEN", "«word»")`, `parse "postgres://me:«pw#1»@h/x": invalid port ":«pw»" after host`,
	"map[Authorization:[Basic «d29yZA==»]]", "sent Bearer «aB3dE9fG1»", "sent Basic «bWU6cHc=»",
	`{"user":"a","password":"«a \" b»","n":1}`, `{\"api_key\": \"«word»\"}`, `{'client_secret': '«word»'}`, "<password>«word»</password>",
	`<add key="ApiKey" value=«"word"»/>`, `{"name":"DB_PASSWORD","value":"«word»"}`, "CREATE USER a IDENTIFIED BY «'word'»",
	"me:«word»@db:5432/x", "java -Dapi.key=«word»", "load --key «aB3dE9fG1»", "curl --oauth2-bearer «word»",
	"ALTER ROLE a PASSWORD «'word'»", "machine h login me password «Hunter22x»",
	"x «" + githubToken + "» y", "x=«" + webToken + "».", "«AKIA" + "ABCDEFGH12345678»", "«xoxb" + "-1234-5678-abcd»", "«glpat" + "-abcdefghij0123456789»",
	"«glcbt" + "-" + webToken + "».", "«glpat" + "-abcdefghij0123456789.01.0w1abcdef»", "«glagent" + "-abcdefghij0123»",
	"PRIVATE-TOKEN: «aB3dE9fG1hJ2kL»", "JOB-TOKEN: «aB3dE9fG1hJ2kL»",
	"https://«hooks.slack" + ".com/services/T0/B0/abcdef»",
	begin + "«\n" + keyLines + "\n»" + end, begin + "«\n" + keyLines + "»\nexit status 1", "it said:\n«" + keyLines + "\n»" + end, `"` + begin + `«\nTUFERQ\nTUFE»"`,
}

// harmless has what is never blanked.
var harmless = []string{
	"lex --max-tokens=5 --token-file=/run/t --password-stdin --no-password x", "load --token=$T --password \"${PW}\" -u me:$PW",
	"http://localhost:80/a@b http://[::1]:80/a@b ssh://git@h/x git@h:o/r.git http://h:%d http://h:8080: refused", `{"url":"http://h:80","mail":"a@b"}`,
	"golang:1.26rc1@sha256:0123abcd example.org/m@v1.2.3 g:a:1.0b3x9z@jar", "docker run -u 1000:1000 -p 80:80 x; sort -u a", "tokens=1000 key=2048 pass=3",
	"--- PASS: TestToken (0.00s)", "--- FAIL: BenchmarkLex/token=ident", "token.go:12:3: undefined: x", "secret_test.go:40: want 1", "auth::token::parse",
	"syntax error: unexpected token: EOF", "cannot hash password: context canceled", `password authentication failed for user "app"`,
	"x509.ParsePrivateKey: bad length", "--- PASS: TestSum3x7 (0.00s)", "of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE",
	"example.org/m/token: no Go files", "BenchmarkHashPassword: timed out", "password: null, token=true, secret=***", "Basic usage; Bearer tokens",
	"task-list sk-learn-with-a-long-ordinary-name npm_config_cache", "usage: login <password> now", "PWD=/home/me/w0rk3x1", "if token == x {",
	"-----BEGIN CERTIFICATE-----\nTUFERQ\n-----END CERTIFICATE-----",
}

func TestText(t *testing.T) {
	text := New(nil).Text
	check(t, text, everywhere...)
	check(t, text, harmless...)
	check(t, text,
		"password=«word» token=«word» apiKey=«word»", "db:\n  password: «word»\n  token: «word»\n  port: 1", `password = "«a b»"`, `{"token": "«word»"}`,
		"{User:app Password:«word»}", `Config{Password:"«word»"}`, "wrong password: «Hunter22x» given", "bad token: «aB3dE9fG1»", "password=«a&b;c,d»; next",
		"db:\n  passphrase: «correct horse battery»\n  port: 1", "the password is «Hunter22x»", "API key: «word»", "KEY=«aB3dE9fG1» x", "using password «'word'»",
		"secret: «|\n  one\n  two»\nport: 1", `"postgres://app:«halfOfI»" is not a number`, `'--prepare=PGPASSWORD=«'\''word'\''» true'`,
	)
}

func TestNames(t *testing.T) {
	name := New(testEnv).Name
	check(t, name, everywhere...)
	check(t, name, harmless...)
	check(t, name,
		"Lex/token=ident", "Lex/token=IDENT", "Lex/TOKEN=IDENT", "Lex/token=StringLiteralWithEscapes", "Lex/token=float64-16", "Lex/token=ident123", "token=ident",
		"Sign/key=2048", "Sign/key=ed25519", "Sign/secret=secp256k1", "Sign/private_key=ecdsa-p256", "Sign/apiKey=missing", "Get/key=550e8400-e29b-41d4-a716-446655440000",
		"Hash/password=short", "Hash/password=12chars/cost=10", "Hash/password=argon2id", "Hash/password=length12", "Hash/secret=1024bytes", "Hash/password=1000000",
		"tokens=1000", "Auth/token=HS256", "Auth/token:expired", "BM_Lex/token:1024", "lex token=ident", "Auth/Bearer_token", "Parse/cookie=large", "Opt/pass=inline",
		"Login/user=valid/password=wrong", "Dial/host=local/password=none2", "example.org/some-team/m", "Query/postgres", "Codec/compress", "TestPassword_too_short",
		"Get/token=«aB3dE9fG1»/size=1", "Get/password=«hunter2»/small", "Get/secret=«wJa1rXU7n/K7MDENG/bPxRfi»", "Get/«Zq81mmTT04kkLw→$API_TOKEN»", "Get/token=«Zq81mmTT04kkLw»",
		// Go writes a space as an underscore.
		"Get/«a_b&c/d+9Q→$DB_PASS»", "DB/host=db_password=«word»_dbname=x", "Get/Authorization:_Bearer_«word»", "Get/X-Api-Key:_«word»", "Get/Bearer_«aB3dE9fG1»",
		"Run/load_--password_«word»_--fast", "Run/curl_-u_me:«word»", "Run/PGPASSWORD=«word»", `Run/{"password":_"«word»"}`, "Get/with_«"+githubToken+"»",
	)
}

func TestErrorKeepsItsCause(t *testing.T) {
	err := New(nil).Error(fmt.Errorf("postgres://me:pw@h: %w", fs.ErrNotExist))
	if strings.Contains(err.Error(), "pw") || !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}

var fragments = strings.Fields(`password token Authorization Cookie Bearer PGPASSWORD --password -u -p mysql host x aB3dE9fG1 Zq81mmTT 1 eyJ sk-
	= : :// @ / _ - . , ; & ? " ' \ \" < > </ | { [ $ … % %3D %26 ` + armour)

func TestNoTextBreaksIt(t *testing.T) {
	b := New(testEnv)
	pieces := rapid.SliceOfN(rapid.SampledFrom(append([]string{" ", "\n", begin, end}, fragments...)), 0, 12)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(pieces.Draw(t, "pieces"), "")
		b.Text(text)
		b.Name(text)
	})
}

// Were the work to grow with the square of these texts, the test would run into its timeout.
func TestRepeatsTakeLinearTime(t *testing.T) {
	b := New(testEnv)
	for _, unit := range []string{"-u@", "_-u_", "Bearer_/", "token=", "://a:", "eyJ-", armour, "Zq81mmTT"} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Text(text)
		b.Name(text)
	}
}
