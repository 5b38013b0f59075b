package testrun

import (
	"regexp"
	"strconv"
	"strings"
)

var groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)

// elapsed reads a time in seconds. One that is absent or unreadable gives no figure, never zero.
func (r *run) elapsed(text string) []Figure {
	// gotestsum gives a test that never ended the time -0.000000.
	if text = strings.TrimSpace(text); text == "" || text[0] == '-' {
		return nil
	} else if strings.Contains(text, ",") && groupedDigits.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	// ParseFloat alone would also take "NaN", "Inf" and hexadecimal.
	if value, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789.eE+-") == "" {
		return []Figure{{Name: "elapsed", Unit: "s", Value: value}}
	}
	if !r.badTime {
		r.badTime = true
		r.warn("times that are no number of seconds were left out; the first is %.40q", r.hide(text))
	}
	return nil
}
