package format

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A goStream reads the lines of go test. It does without package benchfmt,
// which takes log lines for configuration and loses the results that they split.
type goStream struct {
	*goText
	pkg   string
	cases map[string]*goCase
	// process numbers the headers. inHeader says that the last line was part of one.
	process  int
	inHeader bool
	// open says that the lines belong to pkg. It is false between two packages.
	open bool
	// waiting is a name whose figures are yet to come, from line since.
	// announced is the benchmark that go test -v has said it will run.
	waiting, announced string
	since              int
	// doubtful is the last "commit:" line that came while a name was waiting.
	doubtful commitLine
	// failure takes the indented lines that follow. orphans wait for their package's name.
	failure *goFailure
	orphans []*goFailure
	// failed says that a benchmark of the package has failed, and accounted that
	// the process has said so itself, or has panicked. panic is a message that no benchmark owns yet.
	failed, accounted bool
	panic             string
	// early has package bench's lines that came before their package's name.
	early []string
	// partial is the start of a line from go test -json.
	partial []byte
	fields  [][]byte
	values  []float64
}

// line reports whether a line was a whole result.
func (s *goStream) line(number int, text []byte) bool {
	wasInHeader := s.inHeader
	s.inHeader = false
	if s.fields = split(s.fields[:0], text); len(s.fields) == 0 {
		return false
	}
	if bytes.HasPrefix(s.fields[0], benchmark) && s.result(number, s.fields[0], s.fields[1:]) {
		return true
	}
	first := string(s.fields[0])
	rest := strings.TrimSpace(string(text[bytes.Index(text, s.fields[0])+len(first):]))
	if s.failure != nil && text[0] <= ' ' && first != "---" && len(s.failure.message) < 1000 {
		s.failure.message = strings.TrimSpace(s.failure.message + "\n" + strings.TrimSpace(string(text)))
		s.hold(number, len(text))
		return false
	}
	s.failure = nil
	switch {
	case s.waiting != "" && s.tail(number, text):
		return true
	case isBenchmarkName(first):
		s.begin(number, first, rest, text)
	case first == "goos:" || first == "goarch:" || first == "pkg:" || first == "cpu:":
		s.header(number, strings.TrimSuffix(first, ":"), rest, wasInHeader)
	case first == "Unit":
		s.hold(number, entrySize+len(rest))
		s.metadata(strings.Fields(rest))
	case first == "Direction":
		s.qualify(number, strings.Fields(rest))
	case first == "Suite" || first == "Meta" || first == "Note":
		s.declare(number, first+" "+rest)
	case first == "commit:" && len(s.order) == 0 && len(s.fields) == 2:
		s.record(report.CommitKey, rest)
	case first == "commit:" && len(s.fields) == 2 && text[0] > ' ' && s.context.Provenance.Commit() != "":
		s.laterCommit(commitLine{number, rest})
	case (first == "FAIL" || first == "ok") && len(s.fields) > 2 && text[0] > ' ' && bytes.IndexByte(text, '\t') > 0:
		s.end(first == "FAIL", string(s.fields[1]), strings.Join(strings.Fields(rest), " "))
	case first == "FAIL" && rest == "":
		s.accounted = true
	case first == "goroutine" && s.panic != "" && s.open && strings.HasSuffix(rest, "]:"):
		// A benchmark's first call comes before its name is printed.
		s.noteFailure(&goFailure{pkg: s.pkg, status: report.Failed, message: s.panic})
		s.panic = ""
	case len(s.fields) == 2 && configKey.MatchString(first) && text[0] > ' ' && s.waiting+s.announced == "":
		s.configure(first, rest)
	case mayBeOutcome(first) && s.outcome(first+" "+rest):
	default:
		return s.behindLog(number, text)
	}
	return false
}

var (
	benchmark = []byte("Benchmark")
	configKey = regexp.MustCompile(`^[a-z][\w-]*:$`)
)

// configure takes a line that is configuration or a log. It splits no case, but
// a case whose rows lie on both sides of a change gets a warning.
func (s *goStream) configure(key, value string) {
	if s.outcome(key+" "+value) || key == "panic:" {
		return
	}
	if old, ok := s.config[key]; ok && old != value {
		s.changes, s.change = s.changes+1, fmt.Sprintf("%q and %q", key+" "+old, key+" "+value)
	} else if !ok && len(s.config) >= 100 {
		return
	}
	s.config[key] = value
}

func split(fields [][]byte, text []byte) [][]byte {
	for i := 0; i < len(text); i++ {
		if text[i] > ' ' {
			from := i
			for i < len(text) && text[i] > ' ' {
				i++
			}
			fields = append(fields, text[from:i])
		}
	}
	return fields
}

func isBenchmarkName(name string) bool {
	rest, ok := strings.CutPrefix(name, "Benchmark")
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && rest != "" && !unicode.IsLower(next) && next != ':'
}

// result takes a count and pairs of a value and a unit.
func (s *goStream) result(number int, name []byte, fields [][]byte) bool {
	if len(fields) < 3 || len(fields)%2 == 0 || string(name) == "Benchmarking" {
		return false
	}
	count, err := strconv.ParseFloat(string(fields[0]), 64)
	if err != nil || count < 0 || count > 1e18 || count != float64(int64(count)) {
		return false
	}
	s.values = s.values[:0]
	for i := 1; i < len(fields); i += 2 {
		value, err := strconv.ParseFloat(string(fields[i]), 64)
		// A number in a unit's place is a group of digits.
		if err != nil || isDigits(fields[i+1]) {
			return false
		}
		s.values = append(s.values, value)
	}
	s.giveUp()
	s.open, s.announced, s.failure = true, "", nil
	s.caseNamed(number, name).add(s, number, iterations(count), fields[1:])
	return true
}

func isDigits(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return (c < '0' || c > '9') && c != '.' && c != ',' })
}

func (s *goStream) caseNamed(number int, name []byte) *goCase {
	// Under -count a name comes many times in a row.
	if n := len(s.order); n > 0 && s.order[n-1].name == string(name) && s.order[n-1].pkg == s.pkg {
		return s.order[n-1]
	}
	c := s.cases[string(name)]
	if c == nil {
		c = &goCase{pkg: s.pkg, name: string(name), line: number}
		s.cases[c.name] = c
		s.order = append(s.order, c)
		s.within(number, limit.Cases, len(s.order))
	}
	return c
}

// begin takes a name without a whole result. go test prints a name and a tab,
// runs the benchmark, and only then prints the figures.
func (s *goStream) begin(number int, name, rest string, text []byte) {
	after := text[bytes.Index(text, []byte(name))+len(name):]
	if !bytes.HasPrefix(bytes.TrimLeft(after, " "), []byte("\t")) && (len(s.fields) < 3 || !isDigits(s.fields[1])) {
		if rest == "" {
			s.announced = name
		}
		return
	}
	s.giveUp()
	s.waiting, s.since, s.open = name, number, true
	if !s.outcome(rest) {
		s.tail(number, after)
	}
}

// tail takes the figures that end a line, for the name that is waiting.
func (s *goStream) tail(number int, text []byte) bool {
	name := s.waiting
	untimed := len(s.books[s.pkg].Of(name).Suites) > 0 // there the first unit may be any word
	// The count follows the benchmark's last output at once, and a tab follows the count.
	for at, tries := 0, 0; at < len(text) && tries < 8; tries++ {
		tab := bytes.IndexByte(text[at:], '\t')
		end := at + tab
		if tab < 0 {
			end = at
		}
		fields := split(nil, text[len(bytes.TrimRight(text[:end], "0123456789")):])
		if s.waiting = ""; len(fields) > 2 && (bytes.IndexByte(fields[2], '/') > 0 || untimed) && s.result(number, []byte(name), fields) {
			return true
		}
		if s.waiting, at = name, end+1; tab < 0 {
			break
		}
	}
	return false
}

// behindLog takes a whole result that follows output without a line end.
func (s *goStream) behindLog(number int, text []byte) bool {
	at := bytes.Index(text, benchmark)
	if at < 0 || bytes.IndexByte(text[at:], '\t') < 0 {
		return false
	}
	fields := split(nil, text[at:])
	return isBenchmarkName(string(fields[0])) && s.result(number, fields[0], fields[1:])
}

// giveUp reports the waiting name's result as lost.
func (s *goStream) giveUp() {
	if s.waiting != "" {
		s.caseNamed(s.since, []byte(s.waiting))
		s.warn(report.Lost, s.since,
			"a result of %s is lost: its figures are missing, or are not numbers as Go writes them", s.waiting)
		s.waiting = ""
		if s.doubtful.number > s.since {
			s.laterCommit(s.doubtful)
		}
	}
}

func (s *goStream) header(number int, key, value string, continued bool) {
	// A benchmark's own "cpu: 45%" is no header.
	if s.waiting != "" && key != "goos" || key == "cpu" && !continued && len(s.order) > 0 || key != "cpu" && strings.Contains(value, " ") {
		return
	}
	s.giveUp()
	if s.inHeader = true; !continued {
		s.process++
	}
	switch {
	case key == "pkg":
		s.checkNames(number, value)
		s.enter(value)
	case key != "cpu":
		s.record(report.Key(strings.TrimPrefix(key, "go")), value)
	case value != "" && !slices.Contains(s.cpus, value) && len(s.cpus) < 10:
		s.cpus = append(s.cpus, value)
	}
}

func (s *goStream) enter(pkg string) {
	if s.packages[pkg] == nil {
		s.hold(0, resultSetSize+len(pkg))
		s.packages[pkg] = map[string]*goCase{}
	}
	for _, f := range s.orphans {
		f.pkg = pkg
	}
	s.pkg, s.cases, s.open, s.orphans = pkg, s.packages[pkg], true, nil
	s.readEarly(pkg)
}

func (s *goStream) declare(number int, line string) {
	book := &benchtext.Book{}
	if s.open {
		book = s.book(s.pkg)
	}
	note, ours := book.Read(line)
	if ours && note == "" {
		s.hold(number, entrySize*len(s.fields)+len(line))
	}
	if note != "" {
		s.warn(report.LeftOut, number, "%s", note)
	} else if ours && !s.open {
		s.early = append(s.early, line)
	}
}

func (s *goStream) readEarly(pkg string) {
	for _, line := range s.early {
		s.book(pkg).Read(line)
	}
	s.early = nil
}

func isGoEvent(v jsontree.Value) bool {
	return v.Get("Action").Kind == jsontree.String && v.Len() < 10
}

// event takes a line of go test -json. Packages interleave, and split their lines anywhere.
func (g *goText) event(v jsontree.Value) {
	pkg := v.Get("Package").Text()
	s := g.streams[pkg]
	if s == nil {
		s = g.newStream(pkg)
		g.streams[pkg], g.format = s, "go-json"
	}
	for piece := range strings.Lines(v.Get("Output").Text()) {
		// The rest of a line that is too long for a result is dropped.
		s.partial = append(s.partial, piece[:min(len(piece), longestLine-len(s.partial))]...)
		if g.err != nil {
			return
		} else if strings.HasSuffix(piece, "\n") {
			s.line(v.Line(), bytes.TrimRight(s.partial, "\r\n"))
			s.partial = s.partial[:0]
		}
	}
}
