package format

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// headedBlocks gathers printed results of a JavaScript harness that does not name its suites. Where a name
// repeats, each time below another line of the program's own, those lines are the groups. Other names get
// no group, since the line above them is as likely to be any log.
type headedBlocks struct {
	*resultSet
	// heading is the last line with words in it that was no result, and block its copy for the results below it.
	heading []byte
	block   string
	found   []headedCase
}

type headedCase struct {
	report.Case
	line    int
	heading string
}

// other takes a line that is no result.
func (b *headedBlocks) other(text []byte) {
	const longest = 200
	if len(text) <= longest && hasLetter(text) {
		b.heading = append(b.heading[:0], text...)
	}
}

// hasLetter is asked of every line of a log, most of which end in a word.
func hasLetter(text []byte) bool {
	for _, c := range slices.Backward(text) {
		if 'a' <= c && c <= 'z' {
			return true
		}
	}
	return bytes.ContainsFunc(text, unicode.IsLetter)
}

func (b *headedBlocks) result(line int, c report.Case) {
	if heading := bytes.TrimSpace(b.heading); string(heading) != b.block {
		b.block = string(bytes.ToValidUTF8(heading, []byte("?")))
	}
	if b.count(line, &c) && b.hold(line, len(b.block)) {
		b.found = append(b.found, headedCase{c, line, b.block})
	}
}

func (b *headedBlocks) finish() {
	uses, unclear := map[string]int{}, map[string]bool{}
	taken := map[[2]string]bool{}
	for _, c := range b.found {
		place := [2]string{c.heading, c.Name}
		uses[c.Name]++
		unclear[c.Name] = unclear[c.Name] || c.heading == "" || taken[place]
		taken[place] = true
	}
	for _, c := range b.found {
		if uses[c.Name] > 1 && !unclear[c.Name] {
			c.Group = c.heading
		}
		b.add(c.line, c.Case)
	}
}

// meanWithMargin summarises count samples by their printed mean, and the half-width of its 95% interval
// as a percentage, which may be empty.
func meanWithMargin(mean, percent string, count int) *report.Summary {
	value := parseFigure(mean).value
	summary := &report.Summary{Mean: &value, Count: max(count, 0)}
	if percent == "" || count == 1 {
		return summary
	}
	quantile := z95
	if count > 1 {
		quantile = stats.StudentQuantile(0.05, float64(count-1))
	}
	standard := value * max(parseFigure(percent).value, rounding(percent)) / 100 / quantile
	summary.Error = new(max(standard, rounding(mean)))
	if count > 1 {
		summary.SD = new(standard * math.Sqrt(float64(count)))
	}
	return summary
}

// plainSpaces undoes what a copy from a web page does to the spaces between columns.
func plainSpaces(text []byte) string { return strings.ReplaceAll(string(text), "\u00a0", " ") }
