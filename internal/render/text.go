package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// A Screen is where text is shown.
type Screen struct {
	// Lines and Columns are its size. They default to those of a large terminal.
	Lines, Columns int
	Colour         bool
	// Full asks for everything, however long that is.
	Full bool
	// Saved is the file that the analysis was saved in, if any.
	Saved string
}

const (
	defaultLines   = 40
	defaultColumns = 132
	// smallestScreen is the number of lines that even a small terminal shows at once.
	smallestScreen = 24
	// mostHighlights is the most cases that are shown of a suite which does not fit. More would not be read.
	mostHighlights = 15
)

// Text is the analysis for a terminal. If not every benchmark fits the screen, it has
// those that fail the gate or changed, and then counts. It begins and ends with the headline.
func Text(a *compare.Analysis, screen Screen) []byte {
	screen = screen.withDefaults()
	d := newDigest(a)
	if screen.Full {
		return []byte(wholeText(d, screen, d.entries, full))
	}
	affected := d.where(func(e entry) bool { return e.standing != unaffected })
	if len(affected) < screen.Lines {
		if text := wholeText(d, screen, affected, usual); screen.holds(text) {
			return []byte(text)
		}
	}
	var text string
	for _, room := range rooms {
		text = briefText(d, screen, room)
		if screen.holds(text) {
			break
		}
	}
	return []byte(text)
}

// A room is how much a text that leaves benchmarks out shows of each thing.
type room struct {
	cases, packages, notes, messageLines int
	// tight keeps only the first step, and has the sides on one line.
	tight bool
}

// rooms are tried in order. With the last, a small terminal may lose the first lines, but it keeps the headline.
var rooms = []room{
	{cases: mostHighlights, packages: 8, notes: 4, messageLines: 10},
	{cases: 12, packages: 6, notes: 3, messageLines: 8},
	{cases: 10, packages: 5, notes: 3, messageLines: 6},
	{cases: 8, packages: 5, notes: 2, messageLines: 5},
	{cases: 8, packages: 4, notes: 2, messageLines: 4, tight: true},
	{cases: 6, packages: 3, notes: 1, messageLines: 3, tight: true},
	{cases: 4, packages: 3, notes: 1, messageLines: 2, tight: true},
	{cases: 4, notes: 1, messageLines: 2, tight: true},
	{cases: 3, notes: 1, messageLines: 1, tight: true},
}

func (s Screen) withDefaults() Screen {
	s.Lines = max(smallestScreen, cmp.Or(s.Lines, defaultLines))
	s.Columns = cmp.Or(s.Columns, defaultColumns)
	return s
}

// holds reports whether a text fits, with its long lines wrapped.
func (s Screen) holds(text string) bool {
	lines := 0
	for line := range strings.Lines(text) {
		lines += 1 + max(0, width(strings.TrimSuffix(line, "\n"))-1)/s.Columns
	}
	return lines <= s.Lines
}

// A textReport is the text of an analysis that is being written.
type textReport struct {
	terminal
	digest *digest
	screen Screen
}

func newTextReport(d *digest, screen Screen) *textReport {
	return &textReport{terminal: terminal{colour: screen.Colour}, digest: d, screen: screen}
}

// wholeText has a row for each of the entries, and every note in full.
func wholeText(d *digest, screen Screen, entries []entry, level detail) string {
	out := newTextReport(d, screen)
	out.conclusion(d.details, d.steps)
	out.sides()
	out.notes(d.Notes.Texts())
	var t table
	t.addNested(d, entries, level)
	out.table(t.lines, level)
	out.footnotes(t.footnotes)
	if level == full {
		out.packages(d.packages(len(entries) + 1))
		out.stepsAgain()
	}
	out.ending()
	return out.String()
}

// briefText has what fails the gate or changed, as far as there is room, and counts the rest.
func briefText(d *digest, screen Screen, room room) string {
	out := newTextReport(d, screen)
	if room.tight {
		// The counts have the unaffected benchmarks too.
		spare := d.unaffectedLine()
		details := slices.DeleteFunc(slices.Clone(d.details), func(line prose) bool { return line == spare })
		out.conclusion(details, d.steps[:min(len(d.steps), 1)])
		out.sidesInALine()
	} else {
		out.conclusion(d.details, d.steps)
		out.sides()
	}
	notes := d.Notes.Texts()
	if len(notes) > room.notes+1 {
		notes = append(notes[:room.notes], "and "+count(len(notes)-room.notes, "more note"))
	}
	out.notes(shortened(notes, 1))

	shown, rest := d.highlights(room.cases)
	var t table
	for _, e := range shown {
		t.add(d, e, clipped(e.name(), 2*widest), brief)
	}
	out.table(t.lines, brief)
	out.footnotes(shortened(t.footnotes, room.messageLines))
	out.packages(d.packages(room.packages))

	everything := "--full"
	if screen.Saved != "" {
		everything = explainLine([]string{"tare", "view", screen.Saved, "--full"})
	}
	if len(rest) > 0 {
		out.printf("\n%s %s\n", out.paint(faint, "Not shown: "+tallyOf(rest).String()+". For every row:"), everything)
	} else {
		out.printf("\n%s %s\n", out.paint(faint, "For every detail:"), everything)
	}
	out.ending()
	return out.String()
}

// shortened cuts each message to its first lines, and each of those to a readable length.
func shortened(messages []string, most int) (short []string) {
	for _, message := range messages {
		lines := strings.Split(message, "\n")
		if len(lines) > most {
			lines = lines[:most]
			lines[most-1] += " …"
		}
		for i, line := range lines {
			lines[i] = clipped(line, 2*longestInDetails)
		}
		short = append(short, strings.Join(lines, "\n"))
	}
	return short
}

func (r *textReport) headline() {
	r.printf("%s\n", r.paint(headlineStyles[r.digest.tone], r.digest.headline.plain()))
}

func (r *textReport) conclusion(details []prose, steps []advice) {
	r.headline()
	for _, line := range details {
		r.printf("%s\n", line.plain())
	}
	for i, step := range steps {
		if i == 0 {
			r.WriteString("\n")
		}
		r.advice(step)
	}
}

// advice gives a long command a line of its own, where it is easy to select.
func (r *textReport) advice(step advice) {
	gap := " "
	if width(step.String()) > r.screen.Columns {
		gap = "\n  "
	}
	r.printf("%s%s%s\n", step.lead, gap, r.paint(bold, step.command))
}

// ending repeats the headline where the eye lands.
func (r *textReport) ending() {
	r.WriteString("\n")
	r.headline()
}

// stepsAgain repeats what to do next, after so many rows that it has scrolled away.
func (r *textReport) stepsAgain() {
	if r.screen.holds(r.String()) {
		return
	}
	commands := r.digest.explainCommands()
	if len(commands) > 0 {
		r.printf("\n%s\n  %s\n", explainLead, strings.Join(commands, "\n  "))
	} else if len(r.digest.steps) > 0 {
		r.WriteString("\n")
		r.advice(r.digest.steps[0])
	}
}

func (r *textReport) sides() {
	r.WriteString("\n")
	d := r.digest
	for _, fact := range [][2]string{{"base", label(d.Base)}, {"head", label(d.Head)}, {"in  ", d.group}} {
		if fact[1] != "" {
			r.printf("%s  %s\n", r.paint(faint, fact[0]), oneLine(fact[1]))
		}
	}
}

func (r *textReport) sidesInALine() {
	sides := oneLine(r.digest.Head.Label)
	if base := r.digest.Base.Label; base != "" {
		sides = oneLine(base) + " → " + sides
	}
	r.printf("\n%s\n", sides)
}

func (r *textReport) notes(notes []string) {
	for _, note := range notes {
		r.printf("%s  %s\n", r.paint(wary, "note"), oneLine(note))
	}
}

func (r *textReport) footnotes(notes []string) {
	if len(notes) > 0 {
		r.WriteString("\n")
	}
	for i, note := range notes {
		r.printf("%s %s\n", r.paint(faint, fmt.Sprintf("[%d]", i+1)), strings.ReplaceAll(Plain(note), "\n", "\n    "))
	}
}

func (r *textReport) packages(counts []packageCount) {
	if len(counts) == 0 {
		return
	}
	headings, rows := packageGrid(counts, prose.plain)
	var numbers []int
	for i := range headings[1:] {
		numbers = append(numbers, i+1)
	}
	r.WriteString("\n")
	r.grid(headings, rows, numbers...)
}
