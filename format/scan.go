package format

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/report"
)

// A scanner finds the results in a text that may hold logs too. It offers each
// line to the text formats, and each JSON or XML document to the others.
type scanner struct {
	*file
	in     *textin.Scanner
	parser *jsontree.Parser
	// sets has one for each document.
	sets []*resultSet

	golang    *goText
	libtest   *libtest
	console   *criterionConsole
	criterion *resultSet
	// printed has a reader for each of textFormats, and printedSets what they find.
	printed     []lineReader
	printedSets []*resultSet
	owners      []rowOwner
	audience    audience
	// table is set if the text begins like CSV, and leftover then has its lines.
	table    *table
	leftover []byte
	// plainSets are in the formats that any program's JSON could resemble. Their errors go to plain.
	plainSets []*resultSet
	plain     *file
	// broken is the first JSON that was no known format and no good JSON either.
	broken error
}

// longestLine is what a line of text results may take. A longer one is a log or JSON, and is taken in pieces.
const longestLine = 1 << 20

func (f *file) scan(in *textin.Scanner) []*report.Report {
	s := &scanner{
		file: f, in: in, parser: jsontree.NewParser(in, f.options.tally), golang: newGoText(f.newResultSet("go")), criterion: f.newResultSet("cargo-criterion"),
		libtest: &libtest{resultSet: f.newResultSet("libtest")}, console: &criterionConsole{resultSet: f.newResultSet("criterion-text")},
		plain: f.aside(),
	}
	if start := in.Peek(tableStart); !isValgrindProfile(start) {
		s.table = findTable(f.aside(), start)
	}
	for _, format := range textFormats {
		set := f.newResultSet(format.name)
		reader := format.open(set)
		s.printed = append(s.printed, reader)
		s.printedSets = append(s.printedSets, set)
		s.audience.add(reader)
		if owner, ok := reader.(rowOwner); ok {
			s.owners = append(s.owners, owner)
		}
	}
	if s.table != nil {
		s.leftover = make([]byte, 0, in.Size)
	}
	for fresh := true; f.err == nil && len(in.Peek(1)) > 0; {
		fresh = s.step(fresh)
	}
	var reports []*report.Report
	for _, set := range s.choose() {
		if r := set.report(); r != nil {
			reports = append(reports, r)
		}
	}
	switch {
	case len(reports) > 0 || f.err != nil:
	case s.broken != nil:
		f.err = s.broken
	case len(s.sets) > 0:
		f.fail(ErrUnknown, 0, "it is in the %s format, but holds no results", s.sets[0].format)
	case in.Offset() == 0:
		f.fail(ErrUnknown, 0, "it is empty")
	default:
		f.fail(ErrUnknown, 0, "it holds no benchmark results in a format that tare knows; `tare compare --help` lists them")
	}
	// Almost any text can begin like a table, so that reading's error may be beside the point.
	noTable := s.table != nil && s.table.err != nil && errors.Is(f.err, s.table.err)
	if len(reports) == 0 && len(s.sets) == 0 && (noTable || errors.Is(f.err, ErrUnknown)) {
		f.nameUnreadHarness()
	}
	return reports
}

// choose ends the text formats, and settles what could be read in two ways.
func (s *scanner) choose() []*resultSet {
	filled := func(sets ...*resultSet) []*resultSet {
		return slices.DeleteFunc(slices.Clone(sets), func(set *resultSet) bool { return len(set.cases) == 0 })
	}
	s.libtest.finish()
	s.console.finish(s.libtest)
	printed := s.finishPrinted()
	// cargo-criterion prints its results both ways.
	if len(s.criterion.cases) > 0 {
		s.console.cases = nil
	}
	rust := []*resultSet{s.libtest.resultSet, s.console.resultSet, s.criterion}
	found := filled(slices.Concat(s.sets, printed, rust)...)
	// Rows such as "BenchmarkA 1 12 ms" pass for Go text, but not below a header that fits them.
	if s.table != nil && len(found)+len(s.plainSets) == 0 && s.err == nil {
		s.table.read(s.leftover)
		fitsHeader := s.table.err == nil && s.table.header != nil && len(s.table.cases) >= len(s.golang.order)
		if fitsHeader || !s.golang.hasResults() {
			s.notes = nil
			s.claim = s.table.claim()
			return s.adopt(s.table.file, s.table.resultSet)
		}
	}
	s.golang.finish()
	if found = append(found, filled(s.golang.resultSet)...); len(found) == 0 {
		return s.adopt(s.plain, s.plainSets...)
	}
	if len(s.plainSets) > 0 {
		s.warn(report.Assumed, 0, "JSON that could be in the %s format was taken for log text, "+
			"since there are other results", s.plainSets[0].format)
	}
	return found
}

// finishPrinted ends the readers of textFormats, and returns what they have found.
func (s *scanner) finishPrinted() (sets []*resultSet) {
	for i, reader := range s.printed {
		reader.finish()
		if several, ok := reader.(interface{ runs() []*resultSet }); ok {
			sets = append(sets, several.runs()...)
		} else {
			sets = append(sets, s.printedSets[i])
		}
	}
	return sets
}

// isOwned reports a row of another harness whose name would make it pass for a damaged result of Go's.
func (s *scanner) isOwned(text []byte) bool {
	for _, owner := range s.owners {
		if owner.owns(text) {
			return true
		}
	}
	return false
}

// aside returns a file for a reading that may be given up, with its errors.
func (f *file) aside() *file { return &file{path: f.path, options: f.options, input: f.input} }

// adopt makes such a reading the file's own.
func (f *file) adopt(reading *file, sets ...*resultSet) []*resultSet {
	f.err, f.notes, f.unshown = cmp.Or(f.err, reading.err), append(f.notes, reading.notes...), reading.unshown
	for _, set := range sets {
		set.file = f
	}
	return sets
}

// step takes a line or a document. fresh says that it stands at the start of a line.
func (s *scanner) step(fresh bool) (nowFresh bool) {
	if start := s.in.Peek(128); opensJSON(start[:min(len(start), 128)]) {
		return s.document()
	}
	line, number := s.in.PeekLine(longestLine), s.in.Line()
	text := bytes.TrimSuffix(line, []byte("\n"))
	if s.table != nil && len(s.sets) == 0 {
		s.leftover = append(s.leftover, line...)
	}
	if s.isOwned(text) || !s.golang.plain.line(number, text) {
		if at := catchRoot(text); at >= 0 {
			s.in.Skip(at)
			readCatch(s.open("catch2"), s.in)
			return false
		}
		s.libtest.line(number, text)
		s.console.line(number, text)
		s.audience.line(number, text)
		if at := embeddedJSON(text); fresh && at >= 0 {
			s.in.Skip(at)
			return s.document()
		}
	}
	s.in.Skip(len(line))
	return len(text) < len(line)
}

func opensJSON(text []byte) bool {
	for i, c := range text {
		if c == '{' || c == '[' {
			rest := bytes.TrimLeft(text[i+1:], " \t")
			return len(rest) == 0 || rest[0] == '\n' || c == '{' && rest[0] == '"' || c == '[' && (rest[0] == '{' || bytes.HasPrefix(rest, []byte("[[")))
		} else if c != ' ' && c != '\t' {
			break
		}
	}
	return false
}

// embeddedJSON finds a document that follows a program's own output on a line.
func embeddedJSON(line []byte) int {
	if line = bytes.TrimRight(line, " \t"); len(line) == 0 {
		return -1
	}
	switch line[len(line)-1] {
	case '{', '[':
		return len(line) - 1
	case '}':
		return bytes.Index(line, []byte(`{"`))
	case ']':
		return bytes.Index(line, []byte(`[{"`))
	}
	return -1
}

func (s *scanner) open(format string) *resultSet {
	s.hold(0, resultSetSize)
	if format == "bmf" || format == "action-custom" {
		s.plainSets = append(s.plainSets, s.plain.newResultSet(format))
		return s.plainSets[len(s.plainSets)-1]
	}
	s.sets = append(s.sets, s.newResultSet(format))
	return s.sets[len(s.sets)-1]
}

// document reads one JSON value. If that is of no known format, it is log text.
func (s *scanner) document() (fresh bool) {
	start, began := s.in.Peek(128), s.in.Line()
	read := s.object
	if start[bytes.IndexAny(start, "{[")] == '[' {
		read = s.array
	}
	known, err := read()
	switch line := s.in.Line(); {
	case err == nil || s.err != nil:
	case known || errors.Is(err, limit.ErrExceeded):
		s.fail(report.ErrSyntax, line, "%w", err)
	default:
		if s.broken == nil && (began == 1 || line > began+2) {
			s.broken = &fault{report.ErrSyntax, s.place(line), err}
		}
		if line > began+2 {
			s.warn(report.LeftOut, line, "the JSON from line %d is broken, and was passed over: %v", began, err)
		}
		// What stands on a later line may be a result, after a brace in a log.
		if line > began {
			return true
		}
		s.in.Skip(len(s.in.PeekLine(longestLine)))
	}
	return false
}

func (s *scanner) object() (known bool, err error) {
	v, err := s.parser.Value()
	switch {
	case isGoEvent(v):
		s.golang.event(v)
	case isCriterionMessage(v):
		if err == nil {
			readCriterionMessage(s.criterion, v)
		}
	default:
		i := slices.IndexFunc(objectFormats, func(f jsonFormat) bool { return f.is(v) })
		if i >= 0 && err == nil {
			set := s.open(objectFormats[i].name)
			objectFormats[i].read(set, v)
			set.holdContext(v.Line())
		}
		return i >= 0, err
	}
	return true, err
}

func (s *scanner) array() (known bool, err error) {
	var format *jsonFormat
	var set *resultSet
	count := 0
	err = s.parser.Each(func(item jsontree.Value, complete bool) error {
		if i := slices.IndexFunc(arrayFormats, func(f jsonFormat) bool { return f.is(item) }); i >= 0 && format == nil {
			if format, set = &arrayFormats[i], s.open(arrayFormats[i].name); count > 0 {
				set.fail(report.ErrStructure, item.Line(), "the items before this one are not in the %s format", format.name)
			}
		}
		switch count++; {
		case format == nil || !complete:
		case format.is(item):
			format.read(set, item)
		default:
			set.fail(report.ErrStructure, item.Line(), "item %d of the list is not a result in the %s format", count, format.name)
		}
		return s.err
	})
	return format != nil, err
}
