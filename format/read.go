package format

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// ErrUnknown is a file or folder without results in a known format.
var ErrUnknown = errors.New("no benchmark results")

// ReadOptions are the settings of Read.
type ReadOptions struct {
	// Stdin is read for the path "-". It defaults to os.Stdin.
	Stdin io.Reader
	// KeepUnits leaves times and rates as the file has them, not in ns/op and ops/s.
	KeepUnits bool
	// BaseSide takes the base of a tare analysis, not its head.
	BaseSide bool
	// KeepSecrets leaves tokens and passwords in the results, though not in errors.
	// Without it they are blanked, as docs/reference/limits.md describes.
	KeepSecrets bool

	// tally counts all the files of one call against the limits.
	tally *limit.Tally
}

// Read reads files and folders of any known format into one report. A case
// that is in several files gets the samples of all, each file as a trial.
//
// Its errors match report.ErrIO, ErrSyntax, ErrStructure or ErrVersion, or ErrUnknown.
func Read(opts ReadOptions, paths ...string) (results *report.Report, err error) {
	defer func() { err = opts.blank(err, results) }()
	r := newReader(opts)
	for _, path := range paths {
		if err := r.readPath(path); err != nil {
			return nil, err
		} else if r.runs != nil {
			return nil, &fault{ErrUnknown, path, errManyRuns}
		}
	}
	if err := r.refuseASVHistory(paths); err != nil {
		return nil, err
	}
	return r.join(paths...)
}

// ReadRuns is Read for one path that may also be github-action-benchmark's data.js. That gives a report for
// each entry, with the Suite, and the commit, commit_time, commit_subject and repository in its Provenance.
// A folder of asv's results gives one for each commit and machine. The first report has the notes.
func ReadRuns(opts ReadOptions, path string) (runs []*report.Report, err error) {
	defer func() { err = opts.blank(err, runs...) }()
	r := newReader(opts)
	if err := r.readPath(path); err != nil {
		return nil, err
	} else if r.runs != nil && len(r.parts) == 0 {
		r.runs[0].Notes = r.notes
		return r.runs, nil
	} else if r.runs != nil {
		return nil, &fault{report.ErrStructure, path, errors.New("it holds both a data.js and other results; name them one by one")}
	}
	if len(r.asvCommits()) > 1 {
		return r.asvRuns(path)
	}
	one, err := r.join(path)
	if err != nil {
		return nil, err
	}
	return []*report.Report{one}, nil
}

func newReader(opts ReadOptions) *reader {
	if opts.Stdin == nil {
		opts.Stdin = os.Stdin
	}
	if opts.tally == nil {
		opts.tally = limit.NewTally()
	}
	return &reader{ReadOptions: opts, digests: map[string]string{}, formatOf: map[*report.Report]string{}}
}

func (r *reader) join(paths ...string) (*report.Report, error) {
	if len(r.parts) == 0 {
		return nil, fmt.Errorf("%w: no file was named", ErrUnknown)
	}
	r.dropEchoes()
	merged, label := merge(r.parts), strings.Join(paths, ", ")
	if err := checkPooled(merged, r.tally); err != nil {
		return nil, &fault{report.ErrStructure, label, err}
	}
	merged.Notes = append(merged.Notes, r.notes...)
	if merged.Context.Inputs = r.inputs; merged.Context.Label == "" {
		merged.Context.Label = label
	}
	return merged, nil
}

// A reader gathers the reports of several files.
type reader struct {
	ReadOptions
	parts    []*report.Report
	formatOf map[*report.Report]string
	// runs are those of a data.js, which must stay apart.
	runs   []*report.Report
	inputs []report.Input
	notes  report.Notes
	// digests has the path of each content that has been read.
	digests map[string]string
}

func (r *reader) readPath(path string) error {
	if path == "-" {
		return r.take(r.parseStream("standard input", r.Stdin))
	}
	info, err := os.Stat(path)
	if at := strings.LastIndex(path, "@"); err != nil && at > 0 {
		if info, _ := os.Stat(path[:at]); info != nil && info.IsDir() {
			return r.readFolder(path[:at], path[at+1:])
		}
	}
	switch {
	case err != nil:
		return ioFault(path, err)
	case info.IsDir():
		return r.readFolder(path, "")
	case isCriterionSample(path):
		return r.readCriterion([]string{path})
	}
	return r.readFile(path)
}

func (r *reader) readFile(path string) error { return r.take(r.parseFile(path)) }

// A parsedFile has the results of a file, or its error, before they count as the reader's.
type parsedFile struct {
	*file
	parts, runs []*report.Report
	digest      string
}

func (r *reader) newParsedFile(path string) *parsedFile {
	return &parsedFile{file: &file{path: path, options: r.ReadOptions, formatOf: r.formatOf}}
}

func (r *reader) parseFile(path string) *parsedFile {
	source, err := os.Open(path)
	if err != nil {
		f := r.newParsedFile(path)
		f.err = ioFault(path, err)
		return f
	}
	defer func() { _ = source.Close() }()
	return r.parseStream(path, source)
}

func (r *reader) parseStream(path string, source io.Reader) *parsedFile {
	f := r.newParsedFile(path)
	if !f.hold(0, entrySize+len(path)) {
		return f
	}
	f.digest, f.err = f.withText(source, func(in *textin.Scanner) {
		if isDataJS(in) {
			f.runs = f.readDataJS(in)
		} else {
			f.parts = f.scan(in)
		}
	})
	// A folder's files wait for each other, and must not keep their text meanwhile.
	f.input = nil
	return f
}

// take adds a file's results to the reader's, or returns its error.
func (r *reader) take(f *parsedFile) error {
	if f.err != nil {
		return f.err
	}
	// A copy would pass for a second run that agrees perfectly with the first.
	if first, ok := r.digests[f.digest]; ok {
		r.notes.Addf(report.LeftOut, "%s is a copy of %s, and was left out", f.path, first)
		return nil
	}
	r.digests[f.digest] = f.path
	r.parts = append(r.parts, f.parts...)
	r.runs = append(r.runs, f.runs...)
	r.notes = append(r.notes, f.warnings()...)
	r.inputs = append(r.inputs, report.Input{Path: f.path, Format: strings.Join(f.formats, ", "), SHA256: f.digest})
	return nil
}

// withText hands the clean text of source to use, and returns the digest of its bytes.
func (f *file) withText(source io.Reader, use func(*textin.Scanner)) (digest string, err error) {
	sum := sha256.New()
	var text io.Reader
	input, err := textin.Admit(source, f.options.tally)
	if err == nil {
		text, err = input.Text(sum)
	}
	if errors.Is(err, textin.ErrBinary) {
		return "", &fault{ErrUnknown, f.path, err}
	} else if err != nil {
		return "", ioFault(f.path, err)
	}
	f.hold(0, input.Held)
	defer f.hold(0, -input.Held)
	f.input = input
	in := textin.NewScanner(text)
	in.Size = input.Size
	use(in)
	if in.Err() != nil {
		return "", ioFault(f.path, in.Err())
	} else if f.err != nil {
		return "", f.err
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// A fault is an error of some kind at some place. Its text leaves the kind out.
type fault struct {
	kind  error
	place string
	cause error
}

func (f *fault) Error() string   { return f.place + ": " + f.cause.Error() }
func (f *fault) Unwrap() []error { return []error{f.kind, f.cause} }

func ioFault(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the gzip data breaks off before its end")
	}
	return &fault{report.ErrIO, path, err}
}
