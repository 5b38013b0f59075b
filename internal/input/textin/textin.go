// Package textin gives a file as people save it the form of a clean one:
// unpacked, in UTF-8, with plain line ends, and without colours or a CI
// system's timestamps. Every reader of results stands behind it.
package textin

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"

	"github.com/tare-bench/tare/internal/input/limit"
)

// ErrBinary refuses a file that is no text.
var ErrBinary = errors.New("it is not text; if it should be, save the file as UTF-8")

// chunk is how much is read at a time: enough to make the cost of a call nothing, and little enough for the cache.
const chunk = 64 << 10

// unpack undoes gzip, if r is in it.
func unpack(r io.Reader) (unpacked io.Reader, isPacked bool, err error) {
	buffered := bufio.NewReaderSize(r, chunk)
	if start, _ := buffered.Peek(2); string(start) != "\x1f\x8b" {
		return buffered, false, nil
	}
	unpacked, err = gzip.NewReader(buffered)
	return unpacked, true, err
}

// clean returns the text of r, in which a stray byte is U+FFFD. It refuses a file that is no text at all.
func clean(r io.Reader, tally limit.Tally) (io.Reader, error) {
	unpacked, _, err := unpack(r)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReader(decode(unpacked, unicode.UTF8.NewDecoder()))
	// A log may have a few zeros, but programs and profiles begin with many.
	const looked, bytesPerZero = 512, 64
	if start, _ := text.Peek(looked); bytes.Count(start, []byte{0}) > len(start)/bytesPerZero {
		return nil, ErrBinary
	}
	return &cleaner{source: text, tally: tally, lineStart: true}, nil
}

type cleaner struct {
	source io.Reader
	err    error
	// tally counts the text, which can be three times as long as its bytes.
	tally limit.Tally
	// raw is read but not cleaned. ready is the part of out that is yet to be returned.
	raw, out, ready []byte
	lineStart       bool
}

func (c *cleaner) Read(p []byte) (int, error) {
	for len(c.ready) == 0 {
		if c.err != nil {
			return 0, c.err
		}
		c.fill()
	}
	n := copy(p, c.ready)
	c.ready = c.ready[n:]
	return n, nil
}

// fill cleans whole lines, or a piece of one that is very long.
func (c *cleaner) fill() {
	if c.raw == nil {
		c.raw = make([]byte, 0, 2*chunk)
	}
	for len(c.raw) < cap(c.raw) && c.err == nil {
		var n int
		n, c.err = c.source.Read(c.raw[len(c.raw):cap(c.raw)])
		c.raw = c.raw[:len(c.raw)+n]
		c.err = cmp.Or(c.tally.Add(limit.FileSize, n), c.err)
	}
	end := len(c.raw)
	if last := bytes.LastIndexByte(c.raw, '\n'); last >= 0 && c.err == nil {
		end = last + 1
	}
	text := c.raw[:end]
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = escapes.ReplaceAll(text, nil)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		// A lone CR ends a progress line that the next one writes over.
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	c.out = c.out[:0]
	if !mayHaveStamps(text) && len(text) > 0 {
		c.out, c.lineStart, text = append(c.out, text...), text[len(text)-1] == '\n', nil
	}
	for line := range bytes.Lines(text) {
		if c.lineStart {
			line = unstamp(line)
		}
		c.out, c.lineStart = append(c.out, line...), bytes.HasSuffix(line, []byte("\n"))
	}
	c.ready, c.raw = c.out, c.raw[:copy(c.raw, c.raw[end:])]
}

var (
	escapes = regexp.MustCompile("\x1b(\\[[0-?]*[ -/]*[@-~]|\\][^\a\x1b\n]*(\a|\x1b\\\\)|\\([0-B])")
	// The stamps of GitHub Actions and `gh run view --log`, GitLab, Azure, Jenkins, TeamCity, ts and Go's log.
	stamp = regexp.MustCompile(`^(?:(?:[^\t]*\t[^\t]*\t\x{feff}?)?\d{4}-\d\d-\d\dT` + clock + `(?: \d\d[OE][ +]| |\n)` +
		`|\[(?:\d{4}-\d\d-\d\d[T ])?` + clock + `\](?:[ iWE]?:\t? ?| |\n)` +
		`|(?:\d{4}[-/]\d\d[-/]\d\d |[A-Z][a-z][a-z] [ \d]\d )?` + clock + `(?:  ?|\n))`)
)

const clock = `\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`

// mayHaveStamps looks for a time of day, far faster than the pattern would.
func mayHaveStamps(text []byte) bool {
	for {
		i := bytes.IndexByte(text, ':')
		if i < 0 || i+3 >= len(text) {
			return false
		}
		if text[i+3] == ':' && text[i+1]-'0' < 10 {
			return true
		}
		text = text[i+1:]
	}
}

func unstamp(line []byte) []byte {
	start := line[:min(len(line), 400)]
	if !mayHaveStamps(start) {
		return line
	}
	n := len(stamp.Find(start))
	if n > 0 && line[n-1] == '\n' {
		n--
	}
	return line[n:]
}
