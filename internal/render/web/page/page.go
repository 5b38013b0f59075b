// Package page makes self-contained HTML pages. It has the shell, the design
// and the scripts that all of tare's pages share.
//
// Scripts are ES modules, so that each can be checked by itself. A page has
// them joined into one, without their imports. They must therefore have only
// named imports and exports, and no two may declare the same top-level name.
// They run in the order of their paths, so only functions may use an imported constant.
package page

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

//go:embed assets
var shared embed.FS

// A Page is a script with its data.
type Page struct {
	Title string
	// Fallback is plain text that shows until the script replaces it, and so
	// wherever scripts are forbidden.
	Fallback string
	// Assets has the page's own .css and .js files. They follow the shared ones in the order of their paths.
	Assets fs.FS
	// Data is written as JSON. One of the scripts declares main(data), which
	// gets it and returns the page's elements.
	// Data that can be large may be a JSONWriter.
	Data any
	// Loads lets the page run further scripts from its own site or from files,
	// whose addresses must come from the one Trusted Types policy "loader".
	Loads bool
}

// A JSONWriter writes itself in pieces, with "<" escaped as json.Marshal does.
type JSONWriter interface{ WriteJSON(io.Writer) error }

// Only the page's own style and script may run. They can load nothing, and cannot turn a string into HTML.
const policy = "default-src 'none'; style-src '%s'; script-src '%s'%s; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

// Not every browser counts a neighbouring file as 'self'.
const loading = " 'self' file:; trusted-types loader"

const opening = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
</head>
<body>
<main><pre>%s</pre></main>
<script type="application/json" id="data">`

const closing = `</script>
<script type="module">%s</script>
</body>
</html>
`

var moduleSyntax = regexp.MustCompile(`(?m)^import [^;]*;\n|^export `)

// Write writes the page. The same page gives the same bytes.
func (p Page) Write(w io.Writer) error {
	style, err := join(".css", shared, p.Assets)
	if err != nil {
		return err
	}
	script, err := join(".js", shared, p.Assets)
	if err != nil {
		return err
	}
	script = moduleSyntax.ReplaceAllString(script, "") + "start(main);\n"
	var data []byte
	pieces, inPieces := p.Data.(JSONWriter)
	if !inPieces {
		// Marshal escapes "<", so no text in the data can end its element.
		if data, err = json.Marshal(p.Data); err != nil {
			return fmt.Errorf("the page's data: %w", err)
		}
	}
	sources := ""
	if p.Loads {
		sources = loading
	}
	// The buffer keeps the first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = fmt.Fprintf(out, opening, fmt.Sprintf(policy, digest(style), digest(script), sources), html.EscapeString(p.Title), style, html.EscapeString(p.Fallback))
	if !inPieces {
		_, _ = out.Write(data)
	} else if err := pieces.WriteJSON(out); err != nil {
		return err
	}
	_, _ = fmt.Fprintf(out, closing, script)
	return out.Flush()
}

func join(extension string, folders ...fs.FS) (string, error) {
	var all strings.Builder
	for _, folder := range folders {
		err := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != extension {
				return err
			}
			text, err := fs.ReadFile(folder, name)
			all.Write(append(text, '\n'))
			return err
		})
		if err != nil {
			return "", err
		}
	}
	// Git may check files out with CRLF, and a browser takes the digest without it.
	return strings.ReplaceAll(all.String(), "\r\n", "\n"), nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
