// Package limit says how much input tare reads, and counts an input against that.
// Every reader takes a Tally, from the bytes of a file to the report or cube made of them.
//
// The limits are chosen together. A process whose address space is capped at
// 4 GB has about 2.3 GB left for its heap, and two inputs that are within all
// limits must fit in that, with their comparison and its rendering.
// docs/reference/limits.md states them.
//
// # How they are counted
//
// An input is all the files of one side, one conversion or one cube, or all shards of a merge. Of several
// candidates each is an input, though all are in memory at once. A case that is in several files counts once.
// A histogram's bucket is one sample, and so is a cell of a history's table. The tests of all cubes of an index count
// together. A file's size is limited both as it was saved and as UTF-8, and a line of bencher's coverage text as a row.
//
// Size and lines are checked before any parsing, so a pipe is first taken in whole, and counts towards [Memory].
// Output of ab --parse that is past a limit ends the run, and is no failure of that side.
//
// Memory catches what the other limits miss. It depends on the input alone, and is reached at about:
//
//   - 12 million values in one JSON document, though JMH's list counts item by item
//   - an analysis of 50,000 cases with three metrics, so one of two inputs near the limits may not open again
//   - 380,000 results with three metrics, over all the files of a folder or all the entries of a data.js
//   - 2 million rows in a document of builds, or a million in one of its tables
//   - 1.7 million lines of bencher's coverage text
//   - 1.8 million points that are added to a history at once
//   - 1,000 builds of 200,000 tests in an index
//
// # Under ulimit -v
//
// On Linux the program reads the cap and collects garbage early enough, unless GOMEMLIMIT is set. For a machine with
// many cores, build it with CGO_ENABLED=0: the C library would reserve 72 MB of the cap for each thread.
package limit

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
)

// A Kind is something that an input may have only so much of.
type Kind int

// The kinds. An input is all the files of one side, or of one cube.
const (
	FileSize  Kind = iota // bytes of a file, once unpacked
	Lines                 // lines of a file
	SmallFile             // bytes of a file that is written by hand, such as settings
	Files                 // files of an input
	Nesting               // levels of JSON or XML
	String                // bytes of a JSON string, or of a text in XML
	Tag                   // bytes of an XML tag, with its attributes
	Row                   // bytes of a row of CSV
	Keys                  // keys of a JSON object
	Cases                 // benchmarks
	Tests                 // tests and benchmarks of a cube or an index
	Metrics               // metrics of all benchmarks
	CaseWidth             // metrics, or parameters, of one case
	Samples               // samples of all metrics
	Names                 // bytes of the names, units and messages of all benchmarks
	Facts                 // attempts, assertions and figures of all tests
	Memory                // bytes that are kept while reading, by the readers' estimate
	kinds
)

const mib = 1 << 20

var stated = [kinds]struct {
	most   int
	bytes  bool
	excess string
}{
	// Unpacking this much takes a second or two, and some files are held whole.
	FileSize: {256 * mib, true, "it holds more than %s"},
	// Each line costs time, however short it is. Results in JSON reach FileSize first.
	Lines: {20_000_000, false, "it has more than %s lines"},
	// Parsed, it may take a hundred times as much.
	SmallFile: {4 * mib, true, "it holds more than %s"},
	// Criterion writes about 20 for each benchmark.
	Files:   {200_000, false, "it has more than %s files"},
	Nesting: {200, false, "it is nested more than %s deep"},
	// All that a test suite printed may be one text.
	String: {64 * mib, true, "it has a string or a text of more than %s"},
	// Each attribute, like each cell of a row, takes some 50 bytes however short it is.
	Tag:  {8 * mib, true, "it has an XML tag of more than %s"},
	Row:  {1 * mib, true, "it has a row of more than %s"},
	Keys: {250_000, false, "it has a JSON object with more than %s keys"},
	// A comparison takes about 3 KB for each metric, and the two sides may have none in common.
	Cases:   {100_000, false, "it has more than %s cases"},
	Metrics: {200_000, false, "its cases have more than %s metrics in all"},
	// A comparison of two cubes has the facts of both, and must be small enough to be read again.
	Tests: {250_000, false, "it has more than %s tests"},
	// A case's metrics are searched one by one.
	CaseWidth: {1000, false, "a case has more than %s metrics or parameters"},
	// A sample takes up to 40 bytes, and is copied to be pooled and sorted.
	Samples: {5_000_000, false, "it has more than %s samples"},
	// A page has each name several times, and escaping may make it six times as long.
	Names: {32 * mib, true, "its names, units and messages take more than %s"},
	// Each is a row of a cube, which must stay within FileSize to be read again.
	Facts: {1_000_000, false, "its tests have more than %s attempts, assertions and figures in all"},
	// An analysis of 50,000 benchmarks with three metrics takes about 650 MiB as a tree.
	Memory: {700 * mib, true, "reading it would take more than %s of memory"},
}

// ErrExceeded matches every refusal of input that is past a limit.
var ErrExceeded = errors.New("past a limit")

// An Error says which limit an input is past.
type Error struct {
	Kind Kind
	most int
}

func (e *Error) Error() string {
	amount := humanize.Comma(int64(e.most))
	if stated[e.Kind].bytes && e.most%mib == 0 {
		amount = humanize.Comma(int64(e.most/mib)) + " MiB"
	} else if stated[e.Kind].bytes {
		amount += " bytes"
	}
	return fmt.Sprintf(stated[e.Kind].excess, amount) + ", which is tare's limit"
}

// Is makes the error match ErrExceeded.
func (e *Error) Is(target error) bool { return target == ErrExceeded }

// A Tally counts what one input has used of each limit. It is not safe for concurrent use.
type Tally struct{ most, used [kinds]int }

// NewTally returns an empty tally with the stated limits.
func NewTally() *Tally {
	t := &Tally{}
	for kind := range kinds {
		t.most[kind] = stated[kind].most
	}
	return t
}

// With changes a limit, as a test does to reach it with a small input.
func (t *Tally) With(kind Kind, most int) *Tally {
	t.most[kind] = most
	return t
}

// Left is how much more of a kind the input may have.
func (t *Tally) Left(kind Kind) int { return t.most[kind] - t.used[kind] }

// Check refuses n more of a kind if they do not fit. It does not count them.
func (t *Tally) Check(kind Kind, n int) error {
	if n > t.Left(kind) {
		return t.Refuse(kind)
	}
	return nil
}

// Add is Check, and counts them. A negative n gives back what is no longer held.
func (t *Tally) Add(kind Kind, n int) error {
	err := t.Check(kind, n)
	t.used[kind] += n
	return err
}

// Refuse returns the error for an input that is past a limit.
func (t *Tally) Refuse(kind Kind) error { return &Error{kind, t.most[kind]} }
