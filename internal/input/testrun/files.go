package testrun

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// Read returns the cases of files and folders, sorted by item and name. The path
// "-" is stdin. env has the variables whose secrets are hidden in messages.
// An error matches report.ErrIO if the fault is not in the content.
func Read(stdin io.Reader, env []string, paths ...string) (cases []Case, warnings []string, err error) {
	return read(limit.NewTally(), stdin, env, paths...)
}

func read(tally *limit.Tally, stdin io.Reader, env []string, paths ...string) (cases []Case, warnings []string, err error) {
	r := &reader{run: run{seen: map[[3]string]struct{}{}, secrets: secret.New(env)}, consoles: map[string]*console{}, done: map[string]bool{}}
	r.meter = &meter{run: &r.run, tally: tally}
	for _, path := range paths {
		if path == "-" {
			err = r.stream(stdinName, stdin)
		} else {
			err = r.path(path)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if err := r.benchmarkFiles(); err != nil {
		return nil, nil, err
	}
	if err := r.meter.check(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	if !slices.ContainsFunc(r.attempts, func(a *Attempt) bool { return a.name != packageCase || a.Status == fail }) {
		return nil, nil, fmt.Errorf("%s: no test or benchmark was run", strings.Join(paths, ", "))
	}
	nameJobs(r.inputs, r.hadFolder)
	cases = r.cases()
	if err := tally.Check(limit.Tests, len(cases)); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.Join(paths, ", "), err)
	}
	return cases, r.warnings, nil
}

const stdinName = "standard input"

var errPlain = errors.New("it is the plain output of go test, which does not list every test; run go test -json")

// A reader finds the tests in each file, and leaves the other files to package format.
type reader struct {
	run
	meter *meter
	// others are read in one go, since format tells same-named benchmarks of different programs apart.
	others []string
	// consoles has what the text around their results says, by clean path.
	consoles map[string]*console
	// done says of each file that has been scanned whether it held tests.
	done map[string]bool
	// inputs are the files that held tests, and hadFolder says that some were found in a folder.
	inputs    []input
	hadFolder bool
}

func (r *reader) path(path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		// It may be FOLDER@BASELINE, and otherwise format says what is wrong.
		r.others = append(r.others, path)
		return nil
	case info.IsDir():
		return r.folder(path)
	case !info.Mode().IsRegular():
		return withFile(path, func(f *os.File) error { return r.stream(path, f) })
	}
	if hasTests, err := r.file(path); hasTests || err != nil {
		return err
	}
	if c := r.consoles[filepath.Clean(path)]; c != nil && c.goTest && !c.goBenchmarks {
		if err := probe(path); errors.Is(err, format.ErrUnknown) {
			return fmt.Errorf("%s: %w", path, errPlain)
		}
	}
	r.others = append(r.others, path)
	return nil
}

func withFile(path string, use func(*os.File) error) error {
	f, err := os.Open(path)
	if err != nil {
		return ioError(path, err)
	}
	defer func() { _ = f.Close() }()
	return use(f)
}

func (r *reader) file(path string) (hasTests bool, err error) {
	whole, _ := filepath.Abs(path)
	if r.done[whole] {
		r.warn("%s is named twice, and was read once", path)
		return true, nil
	}
	s := r.newScan(path)
	err = withFile(path, func(f *os.File) error {
		_, err := s.read(f)
		return err
	})
	r.done[whole] = s.hasTests()
	if s.hasTests() {
		r.inputs = append(r.inputs, input{path: whole, root: filepath.Dir(whole), attempts: s.tests()})
	} else {
		r.consoles[filepath.Clean(path)] = s.console
		r.meter.add(limit.Memory, recordSize+len(path))
	}
	return s.hasTests(), err
}

// stream reads what cannot be opened a second time.
func (r *reader) stream(name string, source io.Reader) error {
	s := r.newScan(name)
	input, err := s.read(source)
	if err != nil || s.hasTests() {
		return err
	} else if input == nil {
		return explain(&restated{format.ErrUnknown, name + ": " + textin.ErrBinary.Error()})
	}
	results, err := r.readBenchmarks(name, input.Bytes())
	if s.console.goTest && (errors.Is(err, format.ErrUnknown) || err == nil && onlyPackages(results)) {
		return fmt.Errorf("%s: %w", name, errPlain)
	} else if err != nil {
		return explain(err)
	}
	r.addBenchmarks(results, r.addConsoles(s.console))
	return nil
}

func (r *reader) folder(root string) error {
	known := len(r.inputs)
	hasTests, rest, err := r.walk(root)
	for i := known; i < len(r.inputs); i++ {
		r.inputs[i].root, _ = filepath.Abs(root)
		r.hadFolder = true
	}
	if err != nil {
		return err
	} else if !hasTests {
		r.others = append(r.others, root)
		return nil
	}
	var passed []string
	for _, path := range rest {
		if err := probe(path); errors.Is(err, format.ErrUnknown) {
			passed = append(passed, path)
		} else {
			r.others = append(r.others, path)
		}
	}
	if n := len(passed); n > 3 {
		passed = append(passed[:3], fmt.Sprintf("and %d more", n-3))
	}
	if len(passed) > 0 {
		r.warn("passed over, as holding no known results: %s", strings.Join(passed, ", "))
	}
	return nil
}

// resultName is a file that would hold results, had its writer come that far.
var resultName = regexp.MustCompile(`(?i)\.(xml|jsonl?)(\.gz)?$`)

// walk reads the tests below dir. rest has the other files, and whole those
// folders that hold no tests, since Criterion's results are a folder.
func (r *reader) walk(dir string) (hasTests bool, rest []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return false, nil, ioError(dir, err)
	}
	if err := r.meter.tally.Add(limit.Files, countFiles(entries)); err != nil {
		return false, nil, fmt.Errorf("%s: %w", dir, err)
	}
	for _, entry := range entries {
		path, found, below := filepath.Join(dir, entry.Name()), false, []string(nil)
		switch info, statErr := os.Stat(path); {
		case entry.Name() == ".git", !entry.IsDir() && strings.HasPrefix(entry.Name(), "."), isSurefireText(path):
			continue
		case entry.IsDir():
			found, below, err = r.walk(path)
		case statErr != nil || !info.Mode().IsRegular():
			r.warn("%s is no file, or a link to none, and was passed over", path)
			continue
		case info.Size() < 2 && resultName.MatchString(path):
			err = fmt.Errorf("%s: it is empty; was the run interrupted?", path)
		default:
			found, err = r.file(path)
		}
		if err != nil {
			return false, nil, err
		}
		if hasTests = hasTests || found; !found {
			below = []string{path}
		}
		rest = append(rest, below...)
	}
	return hasTests, rest, nil
}

func countFiles(entries []fs.DirEntry) (n int) {
	for _, entry := range entries {
		if !entry.IsDir() {
			n++
		}
	}
	return n
}

// isSurefireText knows the summary and the output that Surefire writes beside a report.
func isSurefireText(path string) bool {
	dir, name := filepath.Split(path)
	class, ok := strings.CutSuffix(name, ".txt")
	if !ok {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, "TEST-"+strings.TrimSuffix(class, "-output")+".xml"))
	return err == nil
}

// probe returns format.ErrUnknown if path has no benchmarks.
func probe(path string) error {
	results, err := format.Read(format.ReadOptions{}, path)
	if err == nil && onlyPackages(results) {
		return format.ErrUnknown
	}
	return err
}

func onlyPackages(results *report.Report) bool {
	return !slices.ContainsFunc(results.Cases, func(c report.Case) bool { return c.Name != packageCase })
}

func (r *reader) benchmarkFiles() error {
	if len(r.others) == 0 {
		return nil
	}
	results, err := format.Read(format.ReadOptions{KeepSecrets: true}, r.others...)
	if err != nil {
		return explain(err)
	}
	var consoles []*console
	for _, input := range results.Context.Inputs {
		if c := r.consoles[filepath.Clean(input.Path)]; c != nil {
			consoles = append(consoles, c)
		}
	}
	for _, note := range results.Notes.Texts() {
		r.warn("%s", note)
	}
	r.addBenchmarks(results, r.addConsoles(consoles...))
	return nil
}

// explain adds what format's refusal cannot know.
func explain(err error) error {
	if errors.Is(err, format.ErrUnknown) {
		return &restated{err, err.Error() + "; nor is there any go test -json or JUnit XML"}
	}
	return err
}

// A restated error has another text than its cause.
type restated struct {
	cause error
	text  string
}

func (e *restated) Error() string { return e.text }
func (e *restated) Unwrap() error { return e.cause }

func ioError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the gzip data breaks off before its end")
	}
	return &restated{report.ErrIO, path + ": " + err.Error()}
}
