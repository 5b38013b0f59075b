package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"
)

// IndentedJSON writes a document that is small enough to be held whole.
func IndentedJSON(w io.Writer, document any, indent string) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// A terminal collects text that may have colour.
type terminal struct {
	strings.Builder
	colour bool
}

func (t *terminal) printf(format string, args ...any) { fmt.Fprintf(&t.Builder, format, args...) }

func (t *terminal) paint(style lipgloss.Style, text string) string {
	if !t.colour || text == "" {
		return text
	}
	return style.Render(text)
}

// grid writes a table, with the given columns aligned to the right.
func (t *terminal) grid(headings []string, rows [][]string, right ...int) {
	var painted []string
	for _, heading := range headings {
		painted = append(painted, t.paint(faint, heading))
	}
	writeGrid(&t.Builder, append([][]string{painted}, rows...), right...)
}

// grid writes a table. rule is the line below its headings, which aligns the columns.
func (m *markdown) grid(headings []string, rule string, rows [][]string) {
	m.printf("| %s |\n%s\n", strings.Join(headings, " | "), rule)
	for _, row := range rows {
		for _, cell := range row {
			m.printf("| %s ", strings.ReplaceAll(strings.TrimSpace(cell), "|", `\|`))
		}
		m.WriteString("|\n")
	}
}
