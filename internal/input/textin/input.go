package textin

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/tare-bench/tare/internal/input/limit"
)

// An Input is the bytes of a file or a pipe, which are known to be within the
// limit of size. It can be read more than once.
type Input struct {
	raw   *io.SectionReader
	tally limit.Tally
	// validate reports the first byte that is no valid text.
	validate func() error
	// Size is the number of bytes once they are unpacked.
	Size int
	// Held is the number of bytes that are in memory, since they came from a pipe.
	Held int
}

// Admit refuses a source that is too large before any time goes into parsing
// it, which may be a hundred times slower than unpacking. For that it takes in
// all of a pipe. A file must stay open while the Input is in use.
func Admit(source io.Reader, tally *limit.Tally) (*Input, error) {
	enough := int64(tally.Left(limit.FileSize)) + 1
	in := &Input{raw: unread(source), tally: *tally}
	in.validate = sync.OnceValue(in.findStrayByte)
	if in.raw == nil {
		data, err := io.ReadAll(io.LimitReader(source, enough))
		if err != nil {
			return nil, err
		}
		in.raw, in.Held = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), len(data)
	}
	// This comes first, so that a large profile among results is passed over as no text.
	if _, err := in.Text(io.Discard); err != nil {
		return nil, err
	}
	unpacked, isPacked, err := unpack(in.Bytes())
	if err != nil {
		return nil, err
	}
	size := in.raw.Size()
	var lines lineCounter
	if size < enough && (isPacked || size > int64(tally.Left(limit.Lines))) {
		size, _ = io.CopyN(&lines, unpacked, enough) // whoever reads the text meets any error again
	}
	in.Size = int(min(size, enough))
	if err := cmp.Or(tally.Check(limit.FileSize, in.Size), tally.Check(limit.Lines, int(lines))); err != nil {
		return nil, err
	}
	return in, nil
}

type lineCounter int

func (c *lineCounter) Write(text []byte) (int, error) {
	*c += lineCounter(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}

// unread returns the rest of a source that can be read at any offset, or else nil.
func unread(source io.Reader) *io.SectionReader {
	var size int64
	switch s := source.(type) {
	case *os.File:
		if info, err := s.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	case interface{ Size() int64 }:
		size = s.Size()
	}
	seekable, ok := source.(interface {
		io.ReaderAt
		io.Seeker
	})
	// The files in /proc have content, but no size.
	if !ok || size == 0 {
		return nil
	}
	start, err := seekable.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(seekable, start, size-start)
}

// Bytes reads the input from its start, as it was saved.
func (in *Input) Bytes() io.Reader { return io.NewSectionReader(in.raw, 0, in.raw.Size()) }

// Text reads the clean text from its start. The bytes behind it go to raw as they are read.
func (in *Input) Text(raw io.Writer) (io.Reader, error) {
	return clean(io.TeeReader(in.Bytes(), raw), in.tally)
}

// ReadAll returns all of the clean text.
func (in *Input) ReadAll() ([]byte, error) {
	text, err := in.Text(io.Discard)
	if err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, in.Size+bytes.MinRead))
	_, err = all.ReadFrom(text)
	return all.Bytes(), err
}

// Clean returns the text of r.
func Clean(r io.Reader) (io.Reader, error) {
	in, err := Admit(r, limit.NewTally())
	if err != nil {
		return nil, err
	}
	return in.Text(io.Discard)
}

// ReadFile returns the clean text of a file that may hold logs. Its errors leave the path out.
func ReadFile(path string) ([]byte, error) { return readFile(path, limit.NewTally(), (*Input).ReadAll) }

// ReadDocument is ReadFile for a file without logs, in which any stray byte is an error.
func ReadDocument(path string) ([]byte, error) {
	return readFile(path, limit.NewTally(), (*Input).readValid)
}

// ReadSmallFile is ReadDocument for a file that is written by hand.
func ReadSmallFile(path string) ([]byte, error) {
	tally := limit.NewTally()
	return readFile(path, tally.With(limit.FileSize, tally.Left(limit.SmallFile)), (*Input).readValid)
}

func (in *Input) readValid() ([]byte, error) {
	text, err := in.ReadAll()
	if err == nil && bytes.Contains(text, []byte(replacement)) {
		err = in.validate()
	}
	return text, err
}

func readFile(path string, tally *limit.Tally, read func(*Input) ([]byte, error)) ([]byte, error) {
	data, err := openAndRead(path, tally, read)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, inner.Err
	}
	return data, err
}

func openAndRead(path string, tally *limit.Tally, read func(*Input) ([]byte, error)) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	in, err := Admit(f, tally)
	if err != nil {
		return nil, err
	}
	return read(in)
}
