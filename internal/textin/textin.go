// Package textin gives a file as people save it the form of a clean one:
// unpacked, in UTF-8, with plain line ends, and without colours or a CI
// system's timestamps.
package textin

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most that a file may hold once it is unpacked.
const MaxSize = 2 << 30

// The ways in which a file is refused.
var (
	ErrTooLarge = errors.New("it holds more than 2 GiB")
	ErrBinary   = errors.New("it is not text, or is UTF-16 without a byte order mark")
)

const chunk = 64 << 10

// Clean returns the text of r.
func Clean(r io.Reader) (io.Reader, error) { return clean(r, MaxSize) }

func clean(r io.Reader, limit int64) (io.Reader, error) {
	in := bufio.NewReader(r)
	if start, _ := in.Peek(2); string(start) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(unpacked)
	}
	start, _ := in.Peek(512)
	r = &limited{in, limit}
	if len(start) > 0 && (start[0] == 0xef || start[0] >= 0xfe) {
		r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	} else if bytes.Count(start, []byte{0}) > len(start)/64 {
		return nil, ErrBinary
	}
	return &cleaner{source: r, raw: make([]byte, 0, 2*chunk), lineStart: true}, nil
}

// CheckSize refuses a file that is too large before any time goes into parsing it.
func CheckSize(f *os.File) error {
	const bestRatio = 1032 // of deflate
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() < MaxSize/bestRatio {
		return nil
	} else if info.Size() > MaxSize {
		return ErrTooLarge
	}
	if unpacked, err := gzip.NewReader(io.NewSectionReader(f, 0, info.Size())); err == nil {
		if _, err := io.Copy(io.Discard, &limited{unpacked, MaxSize}); errors.Is(err, ErrTooLarge) {
			return err
		}
	}
	return nil
}

type limited struct {
	source io.Reader
	left   int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}

type cleaner struct {
	source io.Reader
	err    error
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
	for len(c.raw) < cap(c.raw) && c.err == nil {
		var n int
		n, c.err = c.source.Read(c.raw[len(c.raw):cap(c.raw)])
		c.raw = c.raw[:len(c.raw)+n]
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

// ReadFile returns the clean text of a small file. Its errors leave the path out.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, inner.Err
	}
	text, err := Clean(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}
