package columns

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/input/csvtable"
)

const (
	clock = `(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:[ \x{202f}]?([AaPp])\.?[Mm]\.?)?`
	month = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
)

var (
	// Harnesses, git and date(1) put the time of day and the zone in different places, so those are taken out first.
	clockPart = regexp.MustCompile(`[T_ ]` + clock + `Z?(?: ?(?:UTC|GMT)?([+-])(\d\d):?(\d\d)?)?`)
	zonePart  = regexp.MustCompile(` ([+-])(\d\d):?(\d\d)$`)
	idleParts = regexp.MustCompile(`^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|\b(?:UTC|GMT|[A-Z]{1,3}[SDE]T)\b|` +
		`\(.*\)|\[.*\]|,`)
	dateCell = regexp.MustCompile(`^(?:(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d|` +
		`\d\d?/\d\d?/\d\d|` +
		`\d\d?[- ]` + month + `[- ]\d\d(?:\d\d)?|(?:[A-Z][a-z]+,? )?(?:\d\d? )?` + month + ` +\d\d?\d*,?)(?:$|[T_ ,])`)
	dateSeparators = strings.NewReplacer("/", " ", ".", " ", "-", " ")
)

var (
	// yearFirst matches a date as it is written in the names of files and builds, and in East Asia.
	yearFirst = regexp.MustCompile(`^(?:\pL+[-_ ])?((?:19|20)\d\d)[-_./年년] ?(\d\d?)[-_./月월] ?(\d\d?)[日일]?` +
		`(?:[-T_ ]?(\d\d)[-_.:]?(\d\d)(?:[-_.:]?(\d\d))?Z?)?$`)
	// serverLogDate matches the start of "31/Jan/2025:03:00:00 +0000".
	serverLogDate = regexp.MustCompile(`^(\d\d)/(` + month + `)/(\d{4}):`)
)

func looksLikeDate(cell string) bool {
	return dateCell.MatchString(cell) || yearFirst.MatchString(cell) || serverLogDate.MatchString(cell)
}

// parseYearFirst reads what yearFirst matches.
func parseYearFirst(cell string) (time.Time, bool) {
	match := yearFirst.FindStringSubmatch(cell)
	if match == nil {
		return time.Time{}, false
	}
	for i, part := range match {
		match[i] = cmp.Or(part, "0")
	}
	t, err := time.Parse("2006 1 2 15 4 5", strings.Join(match[1:], " "))
	return t, err == nil
}

// The layouts are for dates whose separators have become spaces.
var (
	clearLayouts = []string{
		"2006 1 2", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2006 1", "Jan 2006",
		"January 2006", "20060102T150405Z", "20060102T150405", "20060102 150405", "20060102_150405",
	}
	dayFirstLayouts   = []string{"2 1 2006", "2 1 06"}
	monthFirstLayouts = []string{"1 2 2006", "1 2 06"}
)

// ParseDate reads a date, with or without a time of day. One without a zone is in UTC.
// dayFirst says how to take "01/02/2025".
func ParseDate(cell string, dayFirst bool) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, cell); err == nil {
		return t, true
	}
	if x, ok := csvtable.Plain(cell); ok {
		return timeOfNumber(x)
	}
	if t, ok := parseYearFirst(cell); ok {
		return t, true
	}
	cell, sinceMidnight, offset := cutClock(serverLogDate.ReplaceAllString(cell, "$1 $2 $3 "))
	cell = strings.Join(strings.Fields(dateSeparators.Replace(idleParts.ReplaceAllString(cell, " "))), " ")
	unclearLayouts := monthFirstLayouts
	if dayFirst {
		unclearLayouts = dayFirstLayouts
	}
	for _, layouts := range [][]string{clearLayouts, unclearLayouts} {
		for _, layout := range layouts {
			if t, err := time.ParseInLocation(layout, cell, time.FixedZone("", offset)); err == nil {
				return t.Add(sinceMidnight), true
			}
		}
	}
	return time.Time{}, false
}

// cutClock takes the time of day out of a date, and the zone's offset in seconds.
func cutClock(cell string) (date string, sinceMidnight time.Duration, offset int) {
	match := clockPart.FindStringSubmatch(cell)
	if match == nil {
		return cell, 0, 0
	}
	number := func(text string) float64 {
		x, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return x
	}
	date = strings.Replace(cell, match[0], " ", 1)
	hour := number(match[1])
	switch strings.ToLower(match[4]) {
	case "a":
		hour = math.Mod(hour, 12)
	case "p":
		hour = math.Mod(hour, 12) + 12
	}
	seconds := 3600*hour + 60*number(match[2]) + number(match[3])
	zone := match[5:]
	if last := zonePart.FindStringSubmatch(date); last != nil {
		date = strings.TrimSuffix(date, last[0])
		zone = last[1:]
	}
	offset = int(3600*number(zone[1]) + 60*number(zone[2]))
	if zone[0] == "-" {
		offset = -offset
	}
	return date, time.Duration(seconds * float64(time.Second)), offset
}

// unixSeconds takes a time from 2001 to 2039, in seconds or in any of their thousandths.
func unixSeconds(x float64) (float64, bool) {
	for range 4 {
		if x >= 1e9 && x < 2.2e9 {
			return x, true
		}
		x /= 1000
	}
	return 0, false
}

func isUnixTime(x float64) bool {
	_, ok := unixSeconds(x)
	return ok
}

// timeOfNumber reads 20250131, a Unix time, or a spreadsheet's count of days.
func timeOfNumber(x float64) (time.Time, bool) {
	digits := strconv.FormatFloat(x, 'f', -1, 64)
	for _, layout := range []string{"20060102", "200601021504", "20060102150405"} {
		if t, err := time.Parse(layout, digits); err == nil && t.Year() >= 1990 && t.Year() < 2100 {
			return t, true
		}
	}
	if seconds, ok := unixSeconds(x); ok {
		return time.UnixMicro(int64(seconds * 1e6)).UTC(), true
	}
	if x > 36000 && x < 60000 {
		start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		return start.Add(time.Duration(x * float64(24*time.Hour))), true
	}
	return time.Time{}, false
}
