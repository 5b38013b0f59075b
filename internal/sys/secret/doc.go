// # Variables
//
// A variable is secret by the words of its name: GITHUB_TOKEN, PGPASSWORD, DB_PASS, STRIPE_KEY, NPM_AUTH and
// SLACK_WEBHOOK are, and so is the password in DATABASE_URL. TOKEN_FILE, MAX_TOKENS and CACHE_KEY are not. A job knows
// the variables that tare inherits, and those that its settings give the builds. A reader of files knows the former.
//
// A value is replaced by its variable's name. It is also found URL-encoded, in base64, escaped as in JSON or Go, line
// by line, and cut short at either end. Values that would occur by chance are left alone: any under 6 characters,
// a word or a number under 8, and stock passwords such as "postgres".
//
// # Forms
//
// These need no variable, and are replaced by [Blank]:
//
//   - a password or a token in a URL or a DSN
//   - an argument such as -api-key X, curl -u me:X or mysql -pX
//   - an Authorization, X-Api-Key or Cookie header
//   - a field of JSON, YAML, TOML, XML or Go that is named like a secret
//   - a token of a known shape, such as GitHub's, GitLab's or AWS's, a JWT, and a PEM private key
//
// # Names
//
// A value in a benchmark's name is blanked only if it looks generated, as in Get/token=aB3dE9fG1. The blanked name
// stays the same when its secret changes, so the sides still pair and a history goes on. Names that differ only in a
// secret get a mark, such as #3f; see [Blanker.Identities]. Such a name starts a new series when its secret changes,
// or when it gains or loses its only twin. Commands that differ so are numbered in their order.
//
// Acceptances, thresholds and a history's --bench see the blanked name. When Go benchmarks are measured, --bench sees
// the real one. A document that an older release saved is blanked as it is read, and the file stays as it is.
//
// # Printed commands
//
// The commands that a report suggests have Blank for each value that may be secret. Those are most values of --env,
// a linker's -X, a command that has a --name, and --jmh, --cmake-args or --cargo-args with a "=" in it.
// tare explain refuses to run until the value is put back.
package secret
