package format

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// z95 is the half-width of a 95% interval in standard errors.
const z95 = 1.959964

// criterionConsole reads what Criterion prints.
type criterionConsole struct {
	*resultSet
	// previous is the last line that was not empty, and running the benchmark that has begun.
	previous []byte
	running  string
	// last is the line of the latest result.
	last int
	// runningIn is what cargo had started when the running benchmark began.
	cargo, runningIn cargoRun
}

var (
	criterionFigures  = regexp.MustCompile(`^(.*?)\s*\b(time|thrpt):\s+\[\s*([\d.]+) (\S+)\s+([\d.]+) (\S+)\s+([\d.]+) (\S+?)\s*\]`)
	criterionProgress = regexp.MustCompile(`Benchmarking (.+?): (?:Warming up|Collecting|Analyzing)`)
	// A line of progress that no other text has been written over.
	criterionWhole = regexp.MustCompile(`^Benchmarking .*(: Warming up for \S+ \S+|iterations\)|: Analyzing)$`)
	// A Windows console turns µ into all sorts of things.
	micro = regexp.MustCompile(`^[^\x00-\x3e\x40-\x7f]+s$`)
)

func (r *criterionConsole) line(number int, text []byte) {
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return
	}
	r.cargo.starts(text) // moves on to the executable that the line may name
	defer func() { r.previous = append(r.previous[:0], text...) }()
	if bytes.HasPrefix(text, []byte("Benchmarking ")) {
		match := criterionProgress.FindSubmatch(text[bytes.LastIndex(text, []byte("Benchmarking ")):])
		if match != nil {
			r.running = string(match[1])
			r.runningIn = r.cargo
		}
		if match == nil && !bytes.HasSuffix(text, []byte("]")) || criterionWhole.Match(text) {
			text = r.previous // it can come between a long name and its figures
			return
		}
		// In a copy from a terminal, the name and the figures follow what is left of it.
		at := bytes.LastIndex(text, []byte("time: "))
		if at < 0 {
			at = len(text)
		}
		text = append([]byte(r.running+" "), text[at:]...)
		text = bytes.TrimSpace(text)
	}
	if crashed(text) {
		r.crash(number, string(text))
	}
	if !bytes.HasSuffix(text, []byte("]")) || !bytes.Contains(text, []byte("time: ")) && !bytes.Contains(text, []byte("thrpt: ")) {
		return
	}
	match := criterionFigures.FindStringSubmatch(string(text))
	if match == nil {
		if !bytes.Contains(text, []byte("%")) && bytes.Contains(text, []byte("time:   [")) {
			r.fail(report.ErrSyntax, number, "Criterion's figures are not three numbers with units: %.100q", text)
		}
		return
	}
	r.checkNames(number, match[4], match[6], match[8])
	unit, figures := micro.ReplaceAllString(match[6], "us"), [3]float64{}
	for i := range figures {
		value, err := strconv.ParseFloat(match[3+2*i], 64)
		factor, ok := units.Factor(micro.ReplaceAllString(match[4+2*i], "us"), unit)
		if figures[i] = value * factor; err != nil || !ok && match[2] == "time" {
			r.fail(report.ErrSyntax, number, "Criterion's figures are not three numbers of one kind: %.100q", text)
		}
	}
	if match[2] == "time" {
		m := r.guess(unit + "/op")
		m.Summary = &report.Summary{Mean: &figures[1], Error: new(max(math.Abs(figures[2]-figures[0])/2/z95, rounding(match[5])))}
		c := r.cargo.newCase(cmp.Or(match[1], string(r.previous)))
		c.Metrics = []report.Metric{m}
		r.keep(number, c)
		r.running, r.last = "", number
	} else if r.last == number-1 && len(r.cases) > 0 {
		c := &r.cases[len(r.cases)-1]
		c.Metrics = append(c.Metrics, rateOf(unit, &figures[1]))
	}
}

// crashed knows the lines that Rust and cargo print when a benchmark dies.
func crashed(line []byte) bool {
	return bytes.HasPrefix(line, []byte("error: bench failed")) ||
		bytes.HasPrefix(line, []byte("thread '")) && (bytes.Contains(line, []byte("panicked at")) || bytes.Contains(line, []byte("overflowed its stack")))
}

const noOutcome = "it began, and the output ends without its result"

func (r *criterionConsole) crash(line int, message string) {
	if c := r.runningIn.newCase(r.running); r.running != "" && !r.endsWith(c) {
		c.Status, c.Message = report.Failed, message
		r.keep(line, c)
	}
	r.running = ""
}

// finish is told of libtest's results, since Criterion can print its own in that form.
func (r *criterionConsole) finish(other *libtest) {
	if !other.endsWith(r.runningIn.newCase(r.running)) {
		r.crash(0, noOutcome)
	}
}

// endsWith reports whether the latest cases, those of one bench target, have this one.
func (s *resultSet) endsWith(c report.Case) bool {
	if s.seen[c.ID()] == 0 {
		return false
	}
	target := c.Trait(report.TargetTrait)
	for i := len(s.cases) - 1; i >= 0 && s.cases[i].Trait(report.TargetTrait) == target; i-- {
		if s.cases[i].Name == c.Name {
			return true
		}
	}
	return false
}

// rounding is the standard error that a number has from the digits that it was printed with.
func rounding(number string) float64 {
	_, decimals, _ := strings.Cut(number, ".")
	return math.Pow10(-len(decimals)) / math.Sqrt(12)
}

// libtest reads what Rust's own harness prints, and Criterion with --output-format bencher.
type libtest struct {
	*resultSet
	// waiting is a test whose outcome other output has pushed to a later line.
	waiting string
	cargo   cargoRun
}

var (
	libtestStart = regexp.MustCompile(`^test (.+?)\s+\.\.\.(?:\s+(.*))?$`)
	libtestBench = regexp.MustCompile(`bench:\s+(\d[\d,]*(?:\.\d+)?) ([^\s\d(]\S*)(?: \(\+/- (\d[\d,]*(?:\.\d+)?)\))?(?: = (\d[\d,]*(?:\.\d+)?) (\S+))?`)
	libtestGroup = regexp.MustCompile(`^(\d{1,3}(,\d{3})+|\d+)(\.\d+)?$`)
)

func (r *libtest) line(number int, text []byte) {
	if next := r.cargo; next.starts(text) {
		r.finish()
		r.cargo = next
	}
	if text = bytes.TrimSpace(text); r.waiting == "" && !bytes.HasPrefix(text, []byte("test ")) {
		return
	}
	outcome := string(text)
	if match := libtestStart.FindStringSubmatch(outcome); match != nil {
		r.waiting, outcome = match[1], match[2]
	} else if strings.HasPrefix(outcome, "test result:") || r.waiting == "" {
		r.waiting = ""
		return
	}
	c := r.cargo.newCase(r.waiting)
	switch match := libtestBench.FindStringSubmatch(outcome); {
	case match != nil:
		c.Metrics = r.metrics(number, match)
		r.keep(number, c)
	case strings.HasPrefix(outcome, "bench:"):
		r.fail(report.ErrSyntax, number, "the result of %s is not a number with a unit: %.100q", r.waiting, outcome)
	case outcome == "FAILED":
		c.Status, c.Message = report.Failed, "libtest says FAILED"
		r.keep(number, c)
	case crashed([]byte(outcome)):
		c.Status, c.Message = report.Failed, outcome
		r.keep(number, c)
	case outcome != "ok" && !strings.HasPrefix(outcome, "ignored"): // cargo bench lists every test as ignored
		return
	}
	r.waiting = ""
}

func (r *libtest) finish() {
	if r.waiting != "" {
		c := r.cargo.newCase(r.waiting)
		c.Status, c.Message = report.Failed, noOutcome
		r.keep(0, c)
	}
	r.waiting = ""
}

func (r *libtest) metrics(line int, match []string) []report.Metric {
	parse := func(text string) *float64 {
		value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
		if err != nil || !libtestGroup.MatchString(text) {
			r.fail(report.ErrSyntax, line, "%q is not a number as Rust writes it", text)
		}
		return &value
	}
	unit := match[2]
	if amount, perIteration := strings.CutSuffix(unit, "/iter"); perIteration {
		unit = amount + "/op"
	} else if match[3] == "" && !strings.Contains(unit, "/") {
		r.fail(report.ErrSyntax, line, "%q is not a whole unit, such as ns/iter; does the output break off?", unit)
	}
	m := r.guess(unit)
	m.Summary = &report.Summary{Median: parse(match[1])}
	// The samples' range, or in Criterion's version their deviation. Without
	// their number, either is taken as the width of an interval.
	if match[3] != "" {
		m.Summary.Error = new(max(*parse(match[3])/2/z95, rounding(match[1])))
	}
	if match[4] != "" {
		return []report.Metric{m, rateOf(match[5], parse(match[4]))}
	}
	return []report.Metric{m}
}
